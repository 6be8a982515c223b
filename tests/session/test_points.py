import numpy as np
import pytest

from pmviz.cli import main
from pmviz.errors import InputError
from pmviz.resources import SAMPLES
from pmviz.session.fields import Attachment, Matrix
from pmviz.session.kinds import KINDS, scene_type
from pmviz.session.points import PointScene
from pmviz.session.points_edit import add_points, clear_points, erase_points, move_point
from pmviz.session.samples import samples
from pmviz.session.scene_file import load_scene, read_toml, save_scene


class Clusters(PointScene):
    PLACED = frozenset({"centres"})
    kind: str = "kmeans"
    centres: Matrix | None = None


class Classes(PointScene):
    NEEDS_LABELS = True
    kind: str = "knn"


def on_table(scene_type, name, **keys):
    return scene_type.parse({"data": name, **keys}, SAMPLES / "data")


def test_a_table_gives_its_numeric_columns_and_counts_the_rows_left_out():
    data = on_table(Classes, "penguins.csv").dataset()
    assert data.points.shape == (342, 4)
    assert data.left_out == 2
    assert data.class_names == ("Adelie", "Chinstrap", "Gentoo")
    assert np.bincount(data.labels).tolist() == [151, 68, 123]
    assert data.plane.pair is None


def test_the_dataset_is_shared_until_the_data_changes():
    scene = on_table(Clusters, "iris.csv")
    data = scene.dataset()
    assert scene.replace(centres=[[1, 2, 3, 4]], selected=3).dataset() is data
    turned = scene.replace(view=["petal_width", "Sepal_Length"]).dataset()
    assert turned.points is data.points
    assert turned.positions[0].tolist() == [0.2, 5.1]
    assert scene.replace(standardize=True).dataset().points.std(axis=0) == pytest.approx(1)


def test_centres_are_in_the_units_of_the_data():
    data = Clusters.parse({"points": [[0, 10], [2, 30]], "standardize": True}).dataset()
    assert data.to_model(np.array([[2.0, 20.0]]), "centres").tolist() == [[1, 0]]
    with pytest.raises(InputError, match="has 3 numbers, but the data has 2 columns"):
        data.to_model(np.zeros((1, 3)), "centres")


def test_columns_name_typed_points_or_choose_among_them():
    named = Clusters.parse({"points": [[1, 2]], "columns": ["height", "mass"]})
    assert named.dataset().columns == ("height", "mass")
    assert named.with_columns(("mass",), None).dataset().points.tolist() == [[2]]
    one = Classes.parse({"generator": {"shape": "overlap"}, "columns": ["y"]}).dataset()
    assert one.truth.means.tolist() == [[-0.3], [0.3]]


def test_labels_sort_as_numbers_then_words():
    data = Classes.parse({"points": [[0]] * 4, "labels": [10, "b", 9, "A"]}).dataset()
    assert data.class_names == ("9", "10", "A", "b")
    assert data.labels.tolist() == [1, 3, 0, 2]


@pytest.mark.parametrize(
    ("keys", "at"),
    [
        ({"points": [[1]], "labels": ["a", "b"]}, "labels"),
        ({"points": [[1]], "generator": {"shape": "moons"}}, "generator"),
        ({"generator": {"shape": "stars"}}, "generator"),
        ({"points": [[]]}, "points"),
        ({"points": [[1, 2]], "columns": ["z"]}, "columns"),
        ({"points": [[1, 2]], "view": ["x", "x"]}, "view"),
        ({"data": Attachment("points.npy", b"\x93NUMPY junk")}, "data"),
        ({"data": Attachment("big.csv", b"a,b\n1e200,1\n2,3")}, "data"),
    ],
)
def test_a_bad_key_is_named(keys, at):
    with pytest.raises(InputError) as refusal:
        Classes.parse(keys).dataset()
    assert refusal.value.at[0] == at


def test_edits_keep_classes_names_and_the_selected_point():
    scene = on_table(Classes, "iris.csv", columns=["petal_length", "petal_width"], selected=60)
    scene = add_points(scene, np.array([[9.0, 9.0]]), "a new one")
    scene = move_point(scene, 60, np.array([-1.0, -2.0]))
    scene = erase_points(scene, np.arange(50))
    data = scene.dataset()
    assert data.columns == ("petal_length", "petal_width")
    assert data.class_names == ("setosa", "versicolor", "virginica", "a new one")
    assert np.bincount(data.labels).tolist() == [0, 50, 50, 1]
    assert data.raw[scene.selection()].tolist() == [-1, -2]
    assert len(clear_points(scene).dataset()) == 0


def test_a_point_added_without_a_class_joins_its_neighbour():
    scene = Clusters.parse({"points": [[0], [10]], "labels": ["a", "b"]})
    assert add_points(scene, np.array([[8.0]])).labels.tolist() == ["a", "b", "b"]


@pytest.mark.parametrize("n", [30, 50_000])
def test_edited_points_reopen_exactly(tmp_path, n):
    scene = Classes.parse({"generator": {"shape": "blobs", "n": n}})
    scene = add_points(scene, np.array([[0.1, 1 / 3]]), "0 first by name")
    save_scene(scene, tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").stat().st_size < 5000
    before = scene.dataset()
    after = Classes.parse(read_toml(tmp_path / "mine.toml"), tmp_path).dataset()
    assert np.array_equal(after.points, before.points)
    assert np.array_equal(after.labels, before.labels)
    assert after.class_names == before.class_names


def test_a_new_file_keeps_only_the_keys_that_fit_it():
    scene = on_table(Clusters, "faithful.csv", columns=["waiting"], centres=[[50], [80]])
    alike = scene.with_file(Attachment("mine.csv", b"age,Waiting\n3,60\n4,70"))
    assert (alike.dataset().columns, alike.centres.shape) == (("Waiting",), (2, 1))
    other = scene.with_file(Attachment("mine.csv", b"a,b\n3,60\n4,70"))
    assert (other.dataset().columns, other.centres) == (("a", "b"), None)


def test_an_answer_about_one_file_is_not_applied_to_the_next():
    scene = Clusters.parse({"data": Attachment("a.csv", b"x;y\n1,250;2"), "decimal": ","})
    assert scene.with_file(Attachment("b.csv", b"x,y\n1.250,2")).dataset().raw[0, 0] == 1.25


def test_solve_says_what_the_reader_left_out(capsys):
    assert main(["solve", "faithful", "--data", str(SAMPLES / "data/penguins.csv"), "--json"]) == 0
    assert "missing values: 2" in capsys.readouterr().err


def test_data_sent_to_another_tab_keeps_its_label_out_of_the_columns():
    wine = on_table(Classes, "wine.csv", standardize=True)
    sent = Clusters.parse({"centres": [[1]]}).with_data_of(wine)
    assert np.array_equal(sent.dataset().points, wine.dataset().points)
    assert sent.centres is None


MINE = Attachment("mine.csv", b"x,y,z,kind\n0,0,1,a\n1,0,2,a\n5,5,1,b\n6,5,3,b\n9,1,1,b\n2,8,2,a\n")


@pytest.mark.parametrize(
    "sample", [s for s in samples().values() if ".xlsx" in KINDS[s.kind].opens]
)
def test_a_table_opened_over_a_sample_gets_the_defaults(sample):
    plain = scene_type(sample.kind).parse({"data": MINE})
    assert load_scene(sample.path).opening(MINE) == plain


def test_a_table_opened_over_a_sample_keeps_what_the_user_chose():
    scene = (
        load_scene(samples()["kmeans-restarts"].path).replace(k=2, standardize=True).opening(MINE)
    )
    assert (scene.k, scene.standardize, scene.method, scene.start) == (2, True, "k-means", "best")
    again = scene.replace(columns=["x"], centres=[[0], [9]]).opening(MINE)
    assert again.centres.tolist() == [[0], [9]]


def test_solve_keeps_the_start_of_a_scene_that_had_points_of_its_own(tmp_path):
    (tmp_path / "mine.csv").write_bytes(MINE.content)
    keys = 'kind = "kmeans"\npoints = [[1, 2, 3]]\ncentres = [[9, 0, 0], [0, 0, 0]]\niterations = 1'
    (tmp_path / "mine.toml").write_text(keys)
    scene = load_scene(tmp_path / "mine.toml", tmp_path / "mine.csv")
    assert (scene.centres[0].tolist(), scene.iterations, len(scene.dataset())) == ([9, 0, 0], 1, 6)

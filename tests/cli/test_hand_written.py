"""Scenes and tables as people write them by hand, through `pmviz solve`."""

import json

import numpy as np
import pytest
import tomli_w

from pmviz.cli import main
from pmviz.session.topics.hmm import training

HMM = {
    "kind": "hmm",
    "symbols": list("abc"),
    "start": [0.5, 0.5],
    "transition": [[0.5, 0.5], [0.5, 0.5]],
    "emission": [[0.5, 0.5, 0], [0.9, 0.1, 0]],
    "observations": [list("ab")],
}


@pytest.fixture
def solve(tmp_path, capsys):
    def solve(keys, table=None):
        """The result, or None where it is refused; and standard error."""
        (tmp_path / "s.toml").write_text(tomli_w.dumps(keys), encoding="utf-8")
        (tmp_path / "d.csv").write_text(table or "", encoding="utf-8")
        data = ["--data", str(tmp_path / "d.csv")] if table else []
        code = main(["solve", str(tmp_path / "s.toml"), "--json", *data])
        out, said = capsys.readouterr()
        assert code == (0 if out else 2)
        return json.loads(out or "null"), said

    return solve


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ({"transition": [[0.5, 0.5], [1.2, -0.2]]}, "transition: Entry (2, 1):"),
        ({"emission": [[0.5, 0.5, 0], [0.33, 0.33, 0.33]]}, "emission: Row 2:"),
        ({"start": [0.5, -0.5]}, "start: Entry (2):"),
    ],
)
def test_the_cell_at_fault_is_named(solve, keys, place):
    result, said = solve(HMM | keys)
    assert result is None and place in said


@pytest.mark.parametrize("algorithm", ["baum-welch", "viterbi-training"])
def test_training_on_an_impossible_sequence_gives_nulls_and_the_cause(solve, algorithm):
    keys = HMM | {"algorithm": algorithm}
    result, said = solve(keys | {"observations": [list("acb")]})
    nothing = dict.fromkeys(["log_probability", "posterior", "path", "path_log_probability"])
    assert result.items() >= (nothing | {"history": [None], "emission": HMM["emission"]}).items()
    assert "observation 2" in said
    result, said = solve(keys | {"observations": [list("ab"), list("c")]})
    assert result is None and "Sequence 2" in said


def test_a_large_model_trains_under_the_default_limit(solve, monkeypatch):
    monkeypatch.setattr(training, "MAX_KEPT_NUMBERS", 3 * 12)
    keys = HMM | {"algorithm": "baum-welch", "tolerance": 0}
    assert len(solve(keys)[0]["history"]) == 4
    assert "at most 3" in solve(keys | {"iterations": 4})[1]


@pytest.mark.parametrize("observations", [[list("aa a")], ["aa a"], "aa a", "a a ␣ a"])
def test_a_space_may_be_a_symbol(solve, observations):
    keys = {"symbols": ["a", " "], "emission": [[1, 0], [0, 1]], "observations": observations}
    assert solve(HMM | keys)[0]["path"] == ["S1", "S1", "S2", "S1"]


def test_choices_may_be_in_any_letter_case(solve):
    keys = {"kind": "GMM", "points": [[0, 0], [2, 2]], "k": 1}
    assert solve(keys | {"covariance": "Diagonal"})[0]["covariances"] == [[[1, 0], [0, 1]]]
    assert "“Round”" in solve(keys | {"covariance": "Round"})[1]


@pytest.mark.parametrize(("columns", "centre"), [(["b", "a"], [20, 2]), (["p", "q"], [2, 20])])
def test_own_data_keeps_the_columns_of_typed_points_if_it_has_them(solve, columns, centre):
    keys = {"kind": "kmeans", "points": [[0, 0]], "columns": columns, "k": 1}
    assert solve(keys, "a,b\n1,10\n3,30\n")[0]["centres"] == [centre]


@pytest.mark.parametrize(
    ("table", "centre"),
    [
        (",0,1\n0,1,10\n1,3,30\n", [2, 20]),
        (",0\n0,1.5\n1,2.5\n2,3.5\n3,4.5\n", [3]),
        ("x,y,grade\n1,10,poor\n2,20,good\n6,60,average\n", [3, 30]),
        ("x,y,grade\n1,10,poor\n2,20,good\n1.5,15,average\n", [1.5, 15]),
        ("x,y,grade\n1,10,poor\n2,20,good\n3,30,total\n", [1.5, 15]),
        ("x,y,c\n" + "1,1,a\n" * 7 + "7,7,a\n", [1.75, 1.75]),
    ],
)
def test_rows_of_data_are_told_from_headers_and_totals(solve, table, centre):
    assert solve({"kind": "kmeans", "k": 1}, table)[0]["centres"] == [centre]


@pytest.mark.parametrize("name", ["x" * 300, "x" * 300 + ".toml"], ids=["sample", "file"])
def test_a_name_that_the_system_refuses_is_bad_input(name):
    assert main(["solve", name]) == 2


def test_a_state_far_tighter_than_another_keeps_its_variance(solve):
    even = np.linspace(-1, 1, 30)
    tight, wide = even * 0.01, even * 100 + 1e4
    keys = {key: HMM[key] for key in ("kind", "start", "transition")}
    keys |= {"algorithm": "baum-welch", "means": [[0], [1e4]], "covariances": [[[1]], [[1e4]]]}
    result, _ = solve(keys | {"observations": np.r_[tight, wide].tolist()})
    assert np.ravel(result["covariances"]) == pytest.approx([tight.var(), wide.var()])

"""`scenes/` holds files as the first release wrote them. Every later one must open them whole.

Never rewrite them to make a test pass.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

from pmviz.session.kinds import new_run
from pmviz.session.lesson import load_lesson
from pmviz.session.samples import samples
from pmviz.session.scene_file import load_scene, read_toml, save_scene

FOLDER = Path(__file__).with_name("scenes")
RESULTS = {
    "bayes": ("posteriors", [0.18 / 0.22, 0.04 / 0.22]),
    "density": ("variance", 29 / 8),
    "knn": ("predictions", ["女", "男"]),
    "kmeans": ("centres", [[0.5, 0], [17 / 3, 6]]),
    "gmm": ("means", [[0.5], [11]]),
    "markov": ("probability", 1.536e-4),
    "hmm": ("log_probability", np.log(4.513573e-16)),
    "exercise": ("path", ["S1", "S2", "S2"]),
    "mfcc": ("fft_size", 256),
    "digits": ("digits", "7"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_scene_gives_its_result_and_keeps_every_key(name, tmp_path):
    path = shutil.copytree(FOLDER, tmp_path / "moved") / f"{name}.toml"
    scene, (key, expected) = load_scene(path), RESULTS[name]
    found = new_run(scene).solve().result()[key]
    if np.asarray(expected).dtype.kind == "U":
        assert list(found) == list(expected)
    else:
        np.testing.assert_allclose(found, expected, rtol=1e-6)
    save_scene(scene, path)
    assert read_toml(path) == read_toml(FOLDER / path.name)


def test_a_lesson_opens_with_every_slide_and_step():
    lesson = load_lesson(FOLDER / "format-1-lesson.toml")
    card, sample, file, spoken = map(lesson.beats, range(4))
    assert card[0].scene is None
    assert [(beat.scene.k, beat.hidden) for beat in sample] == [
        *[(2, None), (2, 2), (2, None), (2, None), (2, None)],
        (3, None),
    ]
    assert (file[0].scene.algorithm, file[0].index > 0) == ("forward", True)
    assert spoken[0].scene.language == "zh"


def test_no_sample_that_a_lesson_may_name_has_gone():
    assert set(FOLDER.with_name("sample-names.txt").read_text().split()) <= set(samples())

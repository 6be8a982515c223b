"""Scenes and checks for the tests of write-ups."""

import contextlib
import csv
import io
from functools import cache

import numpy as np

from pmviz.session.fields import Attachment
from pmviz.session.scene_file import parse_scene
from pmviz.session.writeup.files import python_script
from tests.support import scenes
from tests.support.scenes import scene_of

NAMES = ["<b>x", "a_b$", "=1+1", '"; import os']
FILE_NAME = "<b>x a_b$ =1+1 \"; import os'.csv"


solved = cache(scenes.solved)


def read_csv(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def hostile_scenes():
    """A scene of every kind and method that takes names, with NAMES wherever one can stand."""
    rng = np.random.default_rng(0)
    text = io.StringIO()
    rows = [[*(rng.normal(size=3) + i % 4).round(2), NAMES[i % 4]] for i in range(24)]
    csv.writer(text).writerows([NAMES, *rows])
    table = {"data": Attachment(FILE_NAME, text.getvalue().encode()), "label": NAMES[3]}
    chain = {"states": NAMES, "start": [0.25] * 4, "transition": rng.dirichlet([3] * 4, 4)}
    hidden = chain | {"symbols": NAMES, "emission": rng.dirichlet([3] * 4, 4)}
    sound = Attachment(FILE_NAME + ".wav", scene_of("mfcc-seven").data.content)
    keys = {
        "bayes": [
            {"names": NAMES, "actions": NAMES, "clues": NAMES[:2], "loss": 1 - np.eye(4)}
            | {"likelihoods": rng.random((2, 4))},
            {"names": NAMES, "means": [0, 1, 2, 3]},
            table,
        ],
        "density": [table | {"by_class": True}],
        "knn": [table | {"columns": NAMES[:2]}],
        "kmeans": [table, table | {"method": "isodata", "k": 1}],
        "gmm": [table | {"method": "labelled", "columns": NAMES[1:3]}],
        "markov": [
            chain | {"sequence": NAMES},
            *(chain | {"algorithm": a, "length": 3} for a in ("sample", "distribution", "stay")),
            {"algorithm": "ngram", "text": "\n".join(NAMES)},
        ],
        "hmm": [
            hidden | {"observations": [NAMES[1:]], "algorithm": algorithm, "iterations": 1}
            for algorithm in ("generate", "posterior", "viterbi", "baum-welch")
        ],
        "mfcc": [{"data": sound}],
        "digits": [{"data": sound}],
    }
    words = {"title": " ".join(NAMES), "note": "\n".join(NAMES)}
    return {
        f"{kind}-{number}": parse_scene(each | words | {"kind": kind})
        for kind, scenes in keys.items()
        for number, each in enumerate(scenes)
    }


def run_script(script, folder=None):
    space = {"__file__": str(folder / "script.py")} if folder else {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(script.text(), space)
    assert all(f"{name}:" in printed.getvalue() for name in script.shown)
    return space


def check_script(run, folder=None):
    """Run the exported script, and compare all that it shows with the run's own result."""
    script = python_script(run, folder)
    space, result = run_script(script, folder), run.result()
    if "words" in result:
        result["scores"] = [word["scores"] for word in result["words"]]
    if run.scene.kind == "knn" and not run.asked:
        result["predictions"] = [row[-1] for row in run.tables()[1].rows]
    compared = [name for name in script.shown if name in result]
    assert compared
    for name in compared:
        found, wanted = np.asarray(space[name]), np.asarray(result[name])
        assert found.shape == wanted.shape, name
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(found, wanted, rtol=1e-9, err_msg=name)
        else:
            assert found.tolist() == wanted.tolist(), name
    return script

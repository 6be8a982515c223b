"""Input past a limit is refused by name, in a process with little memory and little time."""

import io
import resource
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import soundfile

from pmviz.session.scene_file import load_scene

MEGABYTE = 2**20
KMEANS = 'kind = "kmeans"\n'
HMM = 'kind = "hmm"\nsymbols = ["a"]\nstart = [1]\ntransition = [[1]]\nemission = [[1]]\n'


def capped(folder, *words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1500 * MEGABYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    command = [sys.executable, "-m", "pmviz", *words]
    return subprocess.run(command, cwd=folder, preexec_fn=cap, capture_output=True, text=True)


def sparse(path):
    with path.open("wb") as file:
        file.truncate(5000 * MEGABYTE)


def claimed_array():
    header = io.BytesIO()
    described = {"descr": "<f8", "fortran_order": False, "shape": (10**10, 2)}
    np.lib.format.write_array_header_1_0(header, described)
    return header.getvalue()


def claimed_images(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("images.npy", claimed_array())


def many_states(count):
    rows = np.eye(count, dtype=int).tolist()
    return f"start = {rows[0]}\ntransition = {rows}\n"


CASES = {
    "a huge scene": (sparse, None, "32 MB"),
    "a huge table": (KMEANS + 'data = "x.csv"', sparse, "256 MB"),
    "nested lists": (KMEANS + "x = " + "[" * 10**6, None, "too deeply"),
    "nested tables": (KMEANS + "x = " + "{a = " * 10**5, None, "too deeply"),
    "nested keys": (KMEANS + "a." * 10**5 + "a = 1", None, "too deeply"),
    "nested headings": (KMEANS + "[" + "'a' . " * 10**5 + "a]\nb = 1", None, "too deeply"),
    "a long number": (KMEANS + "k = " + "9" * 10**6, None, "not valid TOML"),
    "rows": (KMEANS + 'data = "x.csv"', "1,2\n" * 2_100_000, "2,000,000 rows"),
    "columns": (KMEANS + 'data = "x.csv"', ("1," * 5000 + "1\n") * 9, "1,000 columns"),
    "generated points": (KMEANS + 'generator = {shape = "blobs", n = 1e10}', None, "2000000"),
    "claimed points": (KMEANS + 'data = "x.npy"', claimed_array(), "x.npy"),
    "claimed pictures": (
        'kind = "gmm"\nk = 1\npoints = [[0], [1]]\nimages = "x.npz"',
        claimed_images,
        "x.npz",
    ),
    "clusters": (KMEANS + "k = 100000", None, "256"),
    "Markov states": ('kind = "markov"\n' + many_states(300), None, "30"),
    "HMM states": (
        f'kind = "hmm"\nsymbols = ["a"]\nemission = {[[1]] * 300}\n' + many_states(300),
        None,
        "100",
    ),
    "drawn observations": (HMM + "length = 10_000_000_000", None, "1000000"),
    "observations": (HMM + 'data = "x.txt"', "a" * 30_000_000, "1,000,000"),
    "slides": ('kind = "lesson"\n' + '[[slides]]\ncard = "a"\n' * 5000, None, "500"),
}


def put(path, content):
    if callable(content):
        content(path)
    elif content:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("case", CASES)
def test_too_much_is_refused_with_the_limit_or_the_cause(case, tmp_path):
    scene, data, words = CASES[case]
    put(tmp_path / "scene.toml", scene)
    if data:
        put(tmp_path / scene.rsplit('"')[-2], data)
    command = ["render", "-o", "a.pdf"] if case == "slides" else ["solve"]
    done = capped(tmp_path, *command, "scene.toml")
    assert done.returncode == 2, done.stderr[-500:]
    assert words in done.stderr
    assert len(done.stderr) < 400


def test_hours_of_sound_are_refused(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.flac", "w", 8000, 1) as file:
        for _ in range(120):
            file.write(np.zeros(8000 * 60, np.int16))
    done = capped(tmp_path, "recognize", "a.flac", "--language", "en")
    assert done.returncode == 2
    assert "10 minutes" in done.stderr


SAVE = """
import os, resource, signal, sys
from pathlib import Path
from pmviz.errors import InputError
from pmviz.session.scene_file import load_scene, save_scene
scene = load_scene(Path("scene.toml")).replace(points=[[n] for n in range(1500)])
{mishap}
try:
    save_scene(scene, Path("scene.toml"))
except InputError as error:
    sys.exit(str(error))
"""
MISHAPS = {
    "no room": ("resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))", 1, "File too large"),
    "killed halfway": (
        "resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))\n"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)",
        -signal.SIGXFSZ,
        "",
    ),
    "a read-only folder": (
        "os.chmod('.', 0o555)\nos.geteuid() or os.seteuid(65534)",
        1,
        "Permission denied",
    ),
}


@pytest.mark.parametrize("name", MISHAPS)
def test_a_save_that_fails_leaves_the_earlier_file_whole(name, tmp_path):
    mishap, code, words = MISHAPS[name]
    (tmp_path / "scene.toml").write_text(KMEANS + "points = [[7]]")
    command = [sys.executable, "-B", "-c", SAVE.format(mishap=mishap)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    assert words in done.stderr and "Traceback" not in done.stderr
    assert load_scene(tmp_path / "scene.toml").points.tolist() == [[7]]

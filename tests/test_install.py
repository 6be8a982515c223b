"""The package as a user gets it: built, installed elsewhere, and run outside the checkout."""

import json
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from pmviz.resources import SAMPLES
from pmviz.session.samples import samples

CHECKOUT = Path(__file__).parent.parent
SOLVE_ALL = """
import contextlib, io, json, pmviz
from pmviz.cli import main
from pmviz.session.lesson import bundled_lessons, load_lesson
from pmviz.session.samples import samples
with contextlib.redirect_stdout(io.StringIO()):
    codes = {name: main(["solve", name, "--json"]) for name in samples()}
slides = sum(len(load_lesson(path).slides) for path in bundled_lessons().values())
print(json.dumps([pmviz.__file__, codes, slides]))
"""


def run(*words, folder):
    done = subprocess.run(list(map(str, words)), cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    """A new environment with its own pmviz. It borrows only the dependencies from this one."""
    venv.create(tmp_path / "env")
    python = tmp_path / "env" / "bin" / "python"
    pip = [sys.executable, "-m", "pip"]
    source = f"git+{CHECKOUT.as_uri()}"
    if request.param == "wheel":
        run(*pip, "wheel", "--no-deps", CHECKOUT, folder=tmp_path)
        source = next(tmp_path.glob("*.whl"))
    run(*pip, "--python", python, "install", "--no-deps", source, folder=tmp_path)
    packages = next((tmp_path / "env" / "lib").glob("*/site-packages"))
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    return python


def test_an_install_runs_every_sample_a_rendering_and_a_recognition(installed, tmp_path):
    where, codes, slides = json.loads(run(installed, "-c", SOLVE_ALL, folder=tmp_path))
    assert Path(where).is_relative_to(tmp_path)
    assert codes == dict.fromkeys(samples(), 0)
    assert slides > 0
    pmviz = installed.with_name("pmviz")
    run(pmviz, "render", "dna", "--lang", "zh", "-o", "dna.png", folder=tmp_path)
    assert (tmp_path / "dna.png").stat().st_size > 10_000
    clip = SAMPLES / "clips" / "en-allison-7.wav"
    assert run(pmviz, "recognize", clip, "--language", "en", folder=tmp_path) == f"{clip}\t7\n"

"""pmviz [FILE or SAMPLE]"""

from argparse import Namespace
from pathlib import Path

from pmviz.cli.doctor import display_problem
from pmviz.errors import InputError
from pmviz.io.files import read_bytes
from pmviz.session.lesson import bundled_lessons, is_lesson, load_lesson
from pmviz.session.samples import locate
from pmviz.session.scene import Scene
from pmviz.session.scene_file import load_scene


def run(arguments: Namespace) -> int:
    path = find(arguments.file) if arguments.file else None
    scene: Scene | None = None
    if path and path.suffix.lower() != ".toml":
        read_bytes(path)
    elif path and is_lesson(path):
        load_lesson(path)
    elif path:
        scene = load_scene(path)
    if problem := display_problem():
        raise InputError(problem)
    from pmviz.ui.app import run_app

    return run_app(scene, path, arguments.lang)


def find(name: str) -> Path:
    """A file, a sample or a bundled lesson."""
    return bundled_lessons().get(name) or locate(name).absolute()

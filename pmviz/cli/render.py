"""pmviz render"""

from argparse import Namespace

from pmviz.cli.open import find
from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import write_bytes
from pmviz.session.lesson import is_lesson, load_lesson
from pmviz.session.scene_file import load_scene


def run(arguments: Namespace) -> int:
    suffix = arguments.output.suffix.lower()
    if suffix not in (".png", ".svg", ".pdf", ".gif"):
        raise InputError(Text("Name the output with .png, .svg, .pdf or .gif at its end."))
    path = find(arguments.scene)
    source = load_lesson(path) if is_lesson(path) else load_scene(path, arguments.data)
    from pmviz.ui.render import Options, render

    options = Options(suffix, arguments.step, arguments.size, arguments.dark, arguments.bare)
    write_bytes(arguments.output, render(source, path, options))
    return 0

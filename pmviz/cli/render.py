"""pmviz render"""

from argparse import Namespace

from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene


def run(arguments: Namespace) -> int:
    from pmviz.ui.render import render

    path = locate(arguments.scene)
    step = -1 if arguments.step is None else arguments.step
    render(
        load_scene(path, arguments.data),
        path,
        arguments.output,
        step,
        arguments.size,
        arguments.dark,
    )
    return 0

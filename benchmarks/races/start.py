"""From a new process to the first usable window, against a bare pyqtgraph window."""

import os
import subprocess
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.race import Race

# Both end at their first painted frame; ours must have its picture and its sentence in it.
# Its formulas follow a moment later.
OURS = """
import os
from pmviz.cli import main
from pmviz.ui import app
def shown(window):
    while window.document.moment is None:
        app.application().processEvents()
    app.application().processEvents()
    window.repaint()
    print(bool(window.stage.explanation.explanation.sentence), flush=True)
    os._exit(0)
app.guard = shown
main([])
"""
PEER = """
import os
import pyqtgraph as pg
window = pg.plot([0, 1, 4])
window.resize(1280, 720)
pg.mkQApp().processEvents()
window.repaint()
print(True, flush=True)
os._exit(0)
"""


def started(program: str) -> str:
    with TemporaryDirectory() as home:
        environment = {"QT_QPA_PLATFORM": "xcb" if "DISPLAY" in os.environ else "offscreen"}
        environment |= {**os.environ, "PMVIZ_HOME": home}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an install has its bytecode
        command = [sys.executable, "-c", program]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout


def races(seed: int) -> Iterator[Race]:
    yield Race(
        "Start to first usable window",
        "a bare pyqtgraph window",
        1 / 1.5,
        lambda: started(OURS),
        lambda: started(PEER),
        lambda ours, peer: ours == peer == "True\n",
    )

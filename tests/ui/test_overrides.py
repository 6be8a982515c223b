import subprocess
import sys

PROGRAM = """
from pmviz.ui import app
from pmviz.ui.canvas.picture import Picture
from pmviz.ui.settle import settle
from PySide6.QtCore import QTimer

window = app.open_window(None, None, "en")
settle(window)
app.guard(window)
Picture._field_marks = lambda self: [][0]
QTimer.singleShot(0, window.grab)
QTimer.singleShot(0, window.update)
QTimer.singleShot(300, lambda: (print(window.banner.message.text()), window.close()))
app.application().exec()
"""


def test_an_error_that_python_itself_raises_while_painting_is_reported_without_a_crash():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-500:]
    assert "Your work is safe" in done.stdout

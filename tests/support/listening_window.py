"""The real window, listening, as a program: `python -m tests.support.listening_window SAMPLE N`.

PortAudio reads its environment once, so a real input needs a process of its own. This prints
"ready", and then the string on screen once N digits are there.
"""

import sys

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene
from pmviz.ui import app
from pmviz.ui.formula import load_font, load_symbols
from pmviz.ui.settle import settle


def wait_until(condition, seconds=60):
    for _ in range(20 * seconds):
        if condition():
            return
        loop = QEventLoop()  # QTest.qWait would keep the interpreter from the microphone
        QTimer.singleShot(50, loop.quit)
        loop.exec()


def listening_window(sample):
    window = app.open_window(load_scene(locate(sample)).cleared(), None, "en")
    window.resize(1280, 720)
    load_font()
    load_symbols()
    app.share_time_with_workers(window)
    settle(window)
    view = window.page.stage.view
    QTest.mouseClick(view.microphone.button, Qt.MouseButton.LeftButton)
    wait_until(lambda: view.listener.seconds or view.listener.problem)
    assert not view.listener.problem, str(view.listener.problem)
    return window


if __name__ == "__main__":
    window = listening_window(sys.argv[1])
    headline = window.page.stage.view.headline
    print("ready", flush=True)
    wait_until(lambda: len(headline.text) >= int(sys.argv[2]))
    print(headline.text)
    window.close()

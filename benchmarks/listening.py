"""The Digits tab while it listens: `python -m benchmarks.listening [--hour]`. Linux only.

Real recordings go through a private PulseAudio server into PortAudio, as in the tests. A word
ends with its last sample within 30 dB of its peak, timed as PortAudio hands it over, and the
result is there when the window has been painted. `--hour` feeds an hour of speech through the
tests' double of the microphone, as fast as it goes, and prints the memory in use.
"""

import os
import sys
import tempfile
import threading
import time
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from pmviz.speech.sound import RATE
from pmviz.ui.settle import settle
from tests.support.listening_window import listening_window, wait_until
from tests.support.microphones import FakeSoundDevice, Room, clip

SPEAKERS = {"digits-en": "en-allison", "digits-zh": "zh-gcin3"}


def live(room: Room, sample: str) -> None:
    window = listening_window(sample)
    view = window.page.stage.view
    listener, origins, delays = view.listener, [], []
    listener.advanced.connect(lambda: origins.append(time.monotonic() - listener.seconds))

    def shown() -> None:
        if view.headline.text.isdigit() and len(view.headline.text) > len(delays):
            window.repaint()
            size = np.abs(listener.recent[-RATE:])
            since = (len(size) - np.flatnonzero(size > size.max() / 10**1.5)[-1]) / RATE
            delays.append(time.monotonic() - (min(origins) + listener.seconds - since))

    window.document.solver.arrived.connect(lambda _: QTimer.singleShot(0, shown))
    sounds = [clip(digit, SPEAKERS[sample]) for digit in range(10)]
    speaker = threading.Thread(target=lambda: list(map(room.say, sounds)))
    wall, processor = time.monotonic(), time.process_time()
    speaker.start()
    wait_until(lambda: not speaker.is_alive())
    share = (time.process_time() - processor) / (time.monotonic() - wall)
    print(
        f"{sample}: heard {view.headline.text}; end of word to screen, median "
        f"{np.median(delays):.2f} s, worst {max(delays):.2f} s; {share:.0%} of one core"
    )
    window.close()


def hour() -> None:
    audio = sys.modules["sounddevice"] = FakeSoundDevice()
    threading.Timer(1, audio.say, [clip(0)]).start()
    window = listening_window("digits-en")
    listener = window.page.stage.view.listener
    sounds = [clip(digit) for digit in range(10)]
    for minutes in range(10, 70, 10):
        while listener.seconds < 60 * minutes:
            sounds.append(sounds.pop(0))
            audio.say(sounds[0])
            time.sleep(0.025)
            settle(window)
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        megabytes = pages * os.sysconf("SC_PAGE_SIZE") / 2**20
        print(f"{minutes} min: {megabytes:.0f} MB, {window.document.history.count()} undo steps")
    window.close()


def main() -> None:
    app = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PMVIZ_HOME"] = folder
        if "--hour" in sys.argv:
            hour()
        else:
            with Room(Path(folder)) as room:
                os.environ.update(room.env)
                for sample in SPEAKERS:
                    live(room, sample)
    del app


if __name__ == "__main__":
    main()

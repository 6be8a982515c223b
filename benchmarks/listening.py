"""The Digits tab while it listens: `python -m benchmarks.listening`. Linux only.

Real recordings go through a private PulseAudio server into PortAudio, as in the tests. A word
ends with its last sample within 30 dB of its peak, timed as PortAudio hands it over, and the
result is there when the window has been painted. Then an hour of digits goes through the tests'
double of the microphone, as fast as it can, to show the memory in use.
"""

import argparse
import os
import sys
import tempfile
import threading
import time
from itertools import cycle
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from PySide6.QtCore import QTimer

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
        f"{np.median(delays):.2f} s, worst {max(delays):.2f} s; {share:.0%} of one core",
        flush=True,
    )
    window.close()


def megabytes() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def simulated(minutes: int) -> None:
    audio = sys.modules["sounddevice"] = FakeSoundDevice()
    greeting = QTimer(interval=100, timeout=lambda: audio.say(clip(0)))
    greeting.start()
    window = listening_window("digits-en")
    greeting.stop()
    listener = window.page.stage.view.listener
    sounds, used = cycle([clip(digit) for digit in range(10)]), []
    for until in np.linspace(1, minutes, 5):
        while listener.seconds < 60 * until:
            assert listener.on, listener.problem
            audio.say(next(sounds))
            time.sleep(0.04)
            settle(window)
        used.append(megabytes())
    print(
        f"From minute 1 to {minutes}: {', '.join(f'{each:.0f}' for each in used)} MB, a growth of "
        f"{used[-1] - used[0]:.0f} MB; {window.document.history.count()} undo steps"
    )
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60, help="to simulate; 0 for none")
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PMVIZ_HOME"] = folder
        with Room(Path(folder)) as room:
            os.environ.update(room.env)
            for sample in SPEAKERS:
                live(room, sample)
        if minutes:
            simulated(minutes)


if __name__ == "__main__":
    main()

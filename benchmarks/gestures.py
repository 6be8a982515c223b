"""Every gesture in every tab, through real key and mouse events: python -m benchmarks.gestures

A cell is the median time, in ms, from the event until its answer has been painted. "Drag" is until
the thing dragged has moved, and "Refit" until the model has followed. "Held" is the longest
that the window went without reading events, over all the gestures of that row.
With --every-sample there is a row for each sample; names of samples or cases choose rows.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from benchmarks.inputs import large_scenes
from pmviz.session.kinds import KINDS
from pmviz.session.lesson import bundled_lessons
from pmviz.session.samples import locate, samples, samples_of
from pmviz.session.scene_file import save_scene
from pmviz.ui import app
from pmviz.ui.background import working
from pmviz.ui.canvas import Canvas
from pmviz.ui.formula import load_font
from pmviz.ui.window import Window

LEFT = Qt.MouseButton.LeftButton
COLUMNS = ("Open", "Step", "Scrub", "Drag", "Refit", "Slider", "Tab", "Save", "Export")
TURNS = 9
FRAME = 1 / 60
A_BREATH = 0.6  # seconds that a lecturer stays on a slide, at the least
Event = Callable[[], object]


class Stopwatch(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window
        self.held = (0.0, "")
        self.gesture = ""
        self.painted = False
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.painted |= event.type() == QEvent.Type.UpdateRequest
        return False

    def turn(self, event: Event = QApplication.processEvents) -> None:
        start = time.perf_counter()
        event()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.held = max(self.held, (1e3 * (time.perf_counter() - start), self.gesture))

    def wait(self, done: Callable[[], bool]) -> None:
        while not done():
            time.sleep(0.0005)
            self.turn()

    def rest(self) -> None:
        self.wait(lambda: not working() and self.window.document.solver.idle)
        if self.window.stage:
            self.window.stage.view.finish_animation()
        self.turn()

    def state(self) -> tuple[object, ...]:
        document, lecture = self.window.document, self.window.lecture
        return id(document.scene), document.index, lecture and (lecture.number, lecture.beat_number)

    def pause(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.wait(lambda: time.perf_counter() > end)

    def answered(self) -> bool:
        window = self.window
        if window.in_lesson and window.lecture:
            return window.lecture.beat is not None and window.document.solver.current
        return window.document.solver.current

    def time(self, gesture: str, events: Iterator[Event], whole: bool = False) -> float | None:
        """With `whole`, the answer includes all work in the background, such as writing a file."""
        times, self.gesture = [], gesture
        for event in events:
            start, before = time.perf_counter(), self.state()
            self.turn(event)
            self.wait(lambda: self.answered() and not (whole and working()))
            self.turn()
            if (
                whole or self.state() != before
            ):  # a slider moved by less than a notch changes nothing
                times.append(1e3 * (time.perf_counter() - start))
            self.rest()
        return median(times) if times else None

    def follow(self, gesture: str, events: Iterator[Event]) -> float | None:
        """A mouse that moves at every frame, and waits for no work in the background."""
        times, self.gesture = [], gesture
        for event in events:
            start, self.painted = time.perf_counter(), False
            self.turn(event)
            self.turn()
            if self.painted:
                times.append(1e3 * (time.perf_counter() - start))
            self.pause(start + FRAME - time.perf_counter())
        self.rest()
        return median(times) if times else None


def key(window: Window, name: str) -> Event:
    keys = QKeySequence(name)[0]
    return partial(QTest.keyClick, window, keys.key(), keys.keyboardModifiers())


def stroke(widget: QWidget, start: QPoint, stride: QPoint) -> Iterator[Event]:
    QTest.mousePress(widget, LEFT, pos=start)
    for turn in range(1, TURNS + 1):
        yield partial(QTest.mouseMove, widget, start + stride * turn)
    QTest.mouseRelease(widget, LEFT, pos=start + stride * TURNS)


def slide(slider: QSlider | None) -> Iterator[Event]:
    if slider is not None and slider.maximum() > slider.minimum():
        share = (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())
        start = QPoint(8 + round(share * (slider.width() - 16)), slider.height() // 2)
        stride = slider.width() // (3 * TURNS) * (1 if share < 0.5 else -1)
        yield from stroke(slider, start, QPoint(stride, 0))


def steps(window: Window) -> Iterator[Event]:
    for _ in range(min(window.document.position()[1], TURNS)):
        yield key(window, "Right")


def drag(window: Window) -> Iterator[Event]:
    """A point, or the trellis."""
    picture = window.page.stage.view.picture
    canvases = [each for each in (picture, *picture.findChildren(Canvas)) if each.isVisible()]
    canvas = next((each for each in canvases if isinstance(each, Canvas)), None)
    if canvas is not None and canvas.data is not None and len(canvas.data):
        pixel = canvas.space.viewport.to_pixels(canvas.positions(canvas.data)[0])
        yield from stroke(canvas, QPoint(*np.rint(pixel).astype(int).tolist()), QPoint(5, 2))
    elif window.kind == "hmm":
        middle = picture.rect().center()
        widget = picture.childAt(middle) or picture
        yield from stroke(widget, widget.mapFrom(picture, middle), QPoint(5, 2))


def tab_row(watch: Stopwatch, path: Path, folder: Path) -> list[float | None]:
    window = watch.window
    opened = watch.time("open", iter([partial(window.files.open, path)]), whole=True)
    page, number = window.page, list(KINDS).index(window.kind) + 1
    watch.time("step", iter([key(window, "Home")]))
    sliders = [each for each in page.panel.findChildren(QSlider) if each.isVisible()]
    there_and_back = [key(window, f"Ctrl+{number % len(KINDS) + 1}"), key(window, f"Ctrl+{number}")]
    save = partial(window.files.save_to, window.document, folder / "saved.toml")
    export = partial(window.exports.save_picture, folder / "picture.png")
    return [
        opened,
        watch.time("step", steps(window)),
        watch.time("scrub", slide(page.player.scrubber)),
        watch.follow("drag", drag(window)),
        watch.time("refit", drag(window)),
        watch.time("slider", slide(sliders[0] if sliders else None)),
        watch.time("tab", iter(there_and_back * 3)),
        watch.time("save", iter([save] * 3), whole=True),
        watch.time("export", iter([export] * 3), whole=True),
    ]


def lesson_row(watch: Stopwatch) -> str:
    window, within, onward = watch.window, [], []
    for path in bundled_lessons().values():
        watch.time("open", iter([partial(window.files.open, path)]), whole=True)
        lecture = window.lecture
        while lecture.number < len(lecture.lesson.slides) - 1:
            before = lecture.number
            if lecture.beat_number == 0:
                watch.pause(A_BREATH)
            taken = watch.time(f"{path.stem}, slide {before + 1}", iter([key(window, "PgDown")]))
            if taken:
                (within if lecture.number == before else onward).append(taken)
    return (
        f"PageDown in the lessons: {median(within):.0f} ms within a slide, {median(onward):.0f} ms "
        f"to the next slide; held at most {watch.held[0]:.0f} ms ({watch.held[1]})."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--every-sample", action="store_true")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["PMVIZ_HOME"] = home
        folder, large = Path(home), large_scenes(arguments.seed)
        firsts = [samples_of(kind)[0].name for kind in KINDS]
        names = [*samples()] if arguments.every_sample else [*firsts, *large, "lessons"]
        window = app.open_window(None, None, "en")
        window.resize(1280, 720)
        load_font()
        app.load_ahead()
        app.share_time_with_workers(window)
        QTest.qWaitForWindowActive(window)
        watch = Stopwatch(window)
        for number, kind in enumerate(KINDS, start=1):
            first = watch.time(kind, iter([key(window, f"Ctrl+{number}")]))
            print(f"{kind} {first:.0f}", end=", ")
        print(f"ms at a tab's first use; held at most {watch.held[0]:.0f} ({watch.held[1]}).\n")
        print("| Scene |", " | ".join(COLUMNS), "| Held |\n|---" + "|--:" * 9 + "|---|")
        for name in arguments.names or names:
            watch.held = (0.0, "")
            if name == "lessons":
                print(f"\n{lesson_row(watch)}")
                continue
            path = folder / "large.toml" if name in large else locate(name)
            if name in large:
                save_scene(large[name](), path)
            cells = ["" if ms is None else f"{ms:.0f}" for ms in tab_row(watch, path, folder)]
            held = f"{watch.held[0]:.0f} ({watch.held[1]})"
            print(f"| {name} |", " | ".join(cells), f"| {held} |", flush=True)
        window.close()


if __name__ == "__main__":
    main()

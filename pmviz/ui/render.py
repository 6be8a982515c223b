"""Drawing a tab or a lesson to a file, with no display."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication, QWidget

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.session.lesson import Lesson
from pmviz.session.scene import Scene
from pmviz.ui import pictures
from pmviz.ui.app import application
from pmviz.ui.document import Document
from pmviz.ui.lecture.lecture import Prepared
from pmviz.ui.lecture.slide import SlideView
from pmviz.ui.settle import settle
from pmviz.ui.stage import Stage
from pmviz.ui.theme import apply_theme, projector_scale, theme
from pmviz.ui.window import Window

MAX_GIF_FRAMES = 120
_FRAME_MS, _LAST_FRAME_MS = 1100, 3000


@dataclass(frozen=True)
class Options:
    suffix: str
    step: int | None
    size: tuple[int, int]
    dark: bool
    bare: bool


def render(source: Scene | Lesson, path: Path, options: Options) -> bytes:
    _start_qt()
    with _without_user_settings():
        if isinstance(source, Lesson):
            apply_theme(options.dark, projector_scale(QSize(*options.size)))
            return _lesson(source, options)
        apply_theme(options.dark)
        return _scene(source, path, options)


@contextmanager
def final_picture(scene: Scene, size: tuple[int, int]) -> Iterator[QWidget]:
    """The picture of the last step, in the light theme, with no caption or explanation."""
    _start_qt()
    with _without_user_settings():
        apply_theme()
        stage = _bare_stage(Document(scene.replace(step=-1)))
        stage.caption.hide()
        stage.explanation.hide()
        _lay_out(stage, size)
        try:
            yield stage.pictures
        finally:
            stage.close()


def _start_qt() -> None:
    # On Windows the offscreen platform finds no fonts, and the usual one needs no display.
    if not QApplication.instance() and sys.platform != "win32":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()


def _bare_stage(document: Document) -> Stage:
    stage = Stage(document)
    document.setParent(stage)
    stage.start()
    for tools in stage.chrome():
        tools.hide()
    return stage


def _scene(scene: Scene, path: Path, options: Options) -> bytes:
    widget: QWidget
    if options.bare or options.suffix in (".svg", ".pdf"):
        document = Document(scene)
        widget = _bare_stage(document)
    else:
        widget = window = Window(scene, path)
        document = window.document
    _lay_out(widget, options.size)
    if problem := document.solver.run.problem:
        raise problem
    last = document.position()[1]
    step = last if options.step is None else options.step
    if not 0 <= step <= last:
        raise InputError(
            Text("There is no step {step}: they run from 0 to {last}.", step=step, last=last)
        )

    def at(position: int) -> QWidget:
        document.go_to(position)
        settle(widget)
        return widget

    try:
        if options.suffix == ".gif":
            positions = np.linspace(0, step, min(step + 1, MAX_GIF_FRAMES)).round().astype(int)
            return _gif(pictures.image(at(position)) for position in positions)
        return pictures.FORMATS[options.suffix](at(step))
    finally:
        widget.close()


def _lesson(lesson: Lesson, options: Options) -> bytes:
    count = len(lesson.slides)
    number = count if options.step is None else options.step
    if not 1 <= number <= count:
        raise InputError(
            Text(
                "There is no slide {number}: they run from 1 to {count}.",
                number=number,
                count=count,
            )
        )
    numbers = range(count) if options.step is None else [number - 1]
    if options.suffix == ".gif":
        beats = _slides(lesson, list(numbers), options.size, every_beat=True)
        return _gif(map(pictures.image, beats))
    if options.suffix == ".pdf" and options.step is None:
        return _handout(lesson, _slides(lesson, list(numbers), options.size))
    drawn = map(pictures.FORMATS[options.suffix], _slides(lesson, [number - 1], options.size))
    return list(drawn)[-1]


def _slides(
    lesson: Lesson, numbers: list[int], size: tuple[int, int], every_beat: bool = False
) -> Iterator[SlideView]:
    """Each slide at every beat, or at the last beat of each of its scripted changes."""
    for number in numbers:
        prepared = Prepared.solve(lesson, number)
        beats = prepared.beats
        prepared.document = Document(first) if (first := beats[0].scene) else None
        prepared.cue(beats[0])
        view = SlideView(lesson, prepared)
        if prepared.document:
            prepared.document.setParent(view)
        if view.problem:
            raise InputError(Text("{name}: {cause}", name=lesson.path.name, cause=view.problem))
        _lay_out(view, size)
        endings = {(id(beat.run), id(beat.caption)): beat for beat in beats}
        for beat in beats if every_beat else endings.values():
            prepared.cue(beat)
            view.show_beat(beat)
            settle(view)
            yield view
        view.retire()


def _handout(lesson: Lesson, slides: Iterator[SlideView]) -> bytes:
    """A4, two slides to a page."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(lesson.name)
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(14, 14, 14, 14), QPageLayout.Unit.Millimeter)
    width, height, heading = writer.width(), writer.height(), 40
    with QPainter(writer) as painter:
        for place, slide in enumerate(slides):
            page, half = divmod(place, 2)
            if page and not half:
                writer.newPage()
            if not half:
                painter.setFont(theme().font(15 / theme().scale, bold=True))
                painter.setPen(Qt.GlobalColor.black)
                painter.drawText(QRectF(0, 0, width, heading), lesson.name)
                painter.drawText(
                    QRectF(0, 0, width, heading), Qt.AlignmentFlag.AlignRight, str(page + 1)
                )
            room = (height - heading) / 2
            scale = min(width / slide.width(), 0.95 * room / slide.height())
            painter.save()
            painter.translate(0, heading + half * room)
            painter.scale(scale, scale)
            pictures.paint(slide, painter)
            painter.setPen(theme().colour("line"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(slide.rect())
            painter.restore()
    return bytes(buffer.data().data())


def _gif(images: Iterator[QImage]) -> bytes:
    from PIL import Image

    # Median cut gives each flat area its exact colour, so that it does not flicker.
    frames = [
        Image.frombytes(
            "RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "BGRX"
        ).quantize(method=Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
        for image in images
    ]
    durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _lay_out(widget: QWidget, size: tuple[int, int]) -> None:
    widget.setFixedSize(*size)
    widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    widget.show()
    settle(widget)


@contextmanager
def _without_user_settings() -> Iterator[None]:
    """A rendering neither depends on the user's settings and drafts nor changes them."""
    before = os.environ.get("PMVIZ_HOME", "")
    with TemporaryDirectory() as folder:
        os.environ["PMVIZ_HOME"] = folder
        try:
            yield
        finally:
            os.environ["PMVIZ_HOME"] = before

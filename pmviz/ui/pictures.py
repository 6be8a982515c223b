"""A widget as PNG, SVG or PDF bytes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from pmviz.ui.stage import Stage
from pmviz.ui.theme import theme


@contextmanager
def without_tools(*stages: Stage) -> Iterator[None]:
    shown = [tools for stage in stages for tools in stage.chrome() if not tools.isHidden()]
    for stage in stages:
        stage.view.finish_animation()
    for tools in shown:
        tools.hide()
    try:
        yield
    finally:
        for tools in shown:
            tools.show()


def image(widget: QWidget, scale: float = 1.0) -> QImage:
    picture = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(scale)
    picture.fill(theme().colour("page"))
    if scale == 1:
        widget.render(picture)
    else:
        with QPainter(picture) as painter:
            paint(widget, painter)
    return picture


def png(widget: QWidget) -> bytes:
    return encoded(image(widget))


def encoded(picture: QImage) -> bytes:
    with _buffer() as buffer:
        picture.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(widget: QWidget) -> bytes:
    with _buffer() as buffer:
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setTitle("pmviz")
        generator.setDescription("")
        generator.setSize(widget.size())
        generator.setViewBox(widget.rect())
        generator.setResolution(widget.logicalDpiX())
        with QPainter(generator) as painter:
            paint(widget, painter)
    # Qt names one font, and a computer without it would fall back to a serif.
    return re.sub(
        rb'(<(?:g|text) [^<>]*font-family="[^"]+)', rb"\1, sans-serif", buffer.data().data()
    )


def pdf(widget: QWidget) -> bytes:
    with _buffer() as buffer:
        writer = QPdfWriter(buffer)
        writer.setResolution(widget.logicalDpiX())
        points = QSizeF(widget.size()) * 72 / widget.logicalDpiX()
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exact))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            paint(widget, painter)
    return bytes(buffer.data().data())


def paint(widget: QWidget, painter: QPainter) -> None:
    """Draw with shapes and text, where the screen uses cached bitmaps."""
    items = [
        item
        for plot in widget.findChildren(QGraphicsView)
        for item in plot.scene().items()
        if hasattr(item, "setExportMode")
    ]
    for item in items:
        item.setExportMode(True, {"antialias": True})
    try:
        painter.fillRect(QRectF(widget.rect()), theme().colour("page"))
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    finally:
        for item in items:
            item.setExportMode(False)


@contextmanager
def _buffer() -> Iterator[QBuffer]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    yield buffer
    buffer.close()


FORMATS = {".png": png, ".svg": svg, ".pdf": pdf}

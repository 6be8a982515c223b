"""The whole clip on the left, on one time axis; the chosen frame on the right; the recipe above."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from pmviz.explain.mfcc import Focus
from pmviz.explain.numbers import num
from pmviz.i18n import Text, tr
from pmviz.speech.mfcc import Mfcc
from pmviz.ui.paint import LEFT, fill, text_width, write
from pmviz.ui.sound.painting import Axes, around_zero, energy_image, rows, signed_image
from pmviz.ui.sound.surface import Surface
from pmviz.ui.tabs.mfcc.graphs import Graph, graphs
from pmviz.ui.theme import BODY, theme

# The recipe in short: each link's name, its stages, and the strip that shows its outcome.
_CHAIN = [
    (Text("Sound"), ("sound", "dc"), 0),
    (Text("Pre-emphasis"), ("emphasis",), 0),
    (Text("Frames"), ("frames",), 0),
    (Text("Window"), ("window",), 0),
    (Text("FFT"), ("power", "warp"), 1),
    (Text("Mel"), ("filters", "mel", "subtract", "floor"), 2),
    (Text("Log"), ("log",), 2),
    (Text("DCT"), ("dct", "keep", "mean"), 3),
    (Text("Δ, ΔΔ"), ("delta", "delta2", "pitch"), 3),
    (Text("Cepstrum"), ("cepstrum", "lifter"), 1),
]
_MOST_DOTS = 45


class MfccPicture(Surface):
    stage_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__(tr("The clip and the chosen frame"))
        self._stage = ""
        self._focus: Focus | None = None
        self._images: list[QImage] = []

    def show_stage(self, stage: str, focus: Focus | None) -> None:
        if focus and not (self._focus and self._focus.analysis is focus.analysis):
            self._images = _images(focus.analysis)
        self._stage, self._focus = stage, focus
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self._focus is None:
            return
        px = theme().px
        whole = area.adjusted(px(12), px(4), -px(8), 0)
        body = whole.adjusted(0, px(36), 0, 0)
        split = 0.47 * body.width()
        self._chain(painter, QRectF(whole.left(), whole.top(), whole.width(), px(26)))
        self._clip(painter, body.adjusted(0, 0, split - body.width(), -px(20)), self._focus)
        halves = rows(body.adjusted(split + px(10), -px(4), 0, 0), [1, 1])
        pair = graphs(self._stage, self._focus)
        for name, half, graph in zip(("before", "after"), halves, pair, strict=True):
            self._graph(painter, name, half, graph)

    def _chain(self, painter: QPainter, area: QRectF) -> None:
        names = [str(name) for name, _, _ in _CHAIN]
        if self._stage == "pitch":
            names[-2] = tr("Pitch")
        for size in range(BODY, 5, -1):
            widths = np.array([text_width(name, size, True) for name in names])
            spare = (area.width() - widths.sum()) / len(names)
            if spare > theme().px(12):
                break
        left, gap = area.left(), min(theme().px(14), spare / 3)
        for name, width, (_, stages, _) in zip(names, widths + spare - gap, _CHAIN, strict=True):
            chip, lit = QRectF(left, area.top(), width, area.height()), self._stage in stages
            fill(painter, chip, theme().colour("result" if lit else "grid"), theme().px(13))
            write(painter, chip, name, "page" if lit else "muted", size, lit)
            self.targets[stages[0]] = (chip, partial(self._go_to, stages[0]))
            if stages not in (_CHAIN[-1][1], _CHAIN[-2][1]) and gap > theme().px(7):
                arrow = QRectF(chip.right(), chip.top(), gap, chip.height())
                write(painter, arrow, "›", "muted", size)
            left += width + gap

    def _clip(self, painter: QPainter, area: QRectF, focus: Focus) -> None:
        analysis, stage = focus.analysis, self._stage
        sound, times = analysis.sound, analysis.times
        half_step = analysis.step / sound.rate / 2
        half_frame = len(analysis.window) / sound.rate / 2
        signal = {"sound": sound.samples, "dc": analysis.centred}.get(stage, analysis.emphasised)
        with_deltas = stage in ("delta", "delta2")
        names = (
            tr("Waveform"),
            tr("Spectrogram, 0–{top} kHz", top=num(sound.rate / 2000, 5)),
            tr("{count} Mel energies", count=analysis.settings.filters),
            tr("MFCCs, Δ and ΔΔ") if with_deltas else tr("MFCCs"),
        )
        lit = next(strip for _, stages, strip in _CHAIN if stage in stages)
        now = times[focus.frame]
        for index, strip in enumerate(rows(area, [3, 4, 3, 3], theme().px(5))):
            axes = Axes(painter, strip, (0, sound.seconds), around_zero(signal))
            if index == 0:
                axes.shade(now - half_frame, now + half_frame, "result", 0.25)
                axes.wave(signal, sound.rate, "previous")
            else:
                image = self._images[index - 1 + (index == 3 and with_deltas)]
                axes.image(image, (times[0] - half_step, times[-1] + half_step))
                axes.upright(min(now, sound.seconds), "page", 4)
            axes.upright(min(now, sound.seconds), "result", 2)
            axes.frame(*(("result", 2) if index == lit else ("line", 1)))
            axes.tag(names[index], "result" if index == lit else "text")
        Axes(painter, strip, (focus.start, focus.start + sound.seconds)).x_ticks(tr("s"))
        self.targets["clip"] = (
            area,
            lambda x: self.picked.emit("time", round(axes.value_at(x), 3)),
        )

    def _graph(self, painter: QPainter, name: str, area: QRectF, graph: Graph) -> None:
        px = theme().px
        margin, reach = px(56), 0.6 if len(graph.x) <= _MOST_DOTS or graph.bars else 0
        title = QRectF(area.left() + margin, area.top(), area.width() - margin, px(22))
        write(painter, title, graph.title, graph.role, BODY, True, LEFT)
        inner = area.adjusted(margin, px(24), 0, -px(20))
        axes = Axes(painter, inner, (graph.x[0] - reach, graph.x[-1] + reach), graph.span)
        if graph.shaded:
            axes.shade(*graph.shaded, "result", 0.12)
        axes.y_ticks(margin)
        axes.x_ticks(graph.unit, whole=True)
        if graph.bars:
            axes.bars(graph.x, graph.y, graph.role, 1 if graph.marked is None else 0.55)
        else:
            axes.curve(graph.x, graph.y, graph.role, 2.2 if reach else 1.5)
        for overlay in graph.overlays:
            axes.curve(overlay.x, overlay.y, overlay.role, overlay.width, overlay.alpha)
        if graph.marked is not None:
            at = [graph.marked]
            if graph.bars:
                axes.bars(graph.x[at], graph.y[at], graph.role)
            else:
                axes.upright(graph.x[graph.marked], graph.role, 1, 0.4)
            axes.dot(graph.x[graph.marked], graph.y[graph.marked], graph.role)
        axes.frame()
        if graph.key:
            self.targets[name] = (inner, lambda x: self._pick(graph, axes.value_at(x)))

    def _go_to(self, stage: str, _: float) -> None:
        self.stage_wanted.emit(stage)

    def _pick(self, graph: Graph, x: float) -> None:
        if self._focus is None:
            return
        analysis, index = self._focus.analysis, int(np.abs(graph.x - x).argmin())
        value: float = index
        if graph.key == "lifter_ms":
            value = min(max(round(1000 * index / analysis.sound.rate, 1), 0.2), 20)
        elif graph.key == "filter" and graph.unit == "Hz":
            value = int(np.abs(analysis.filterbank.argmax(axis=1) - index).argmin()) + 1
        elif graph.key == "filter":
            value = index + 1
        self.picked.emit(graph.key, value)


def _images(analysis: Mfcc) -> list[QImage]:
    energies = map(energy_image, (analysis.warped, analysis.floored))
    return [*energies, signed_image(analysis.normalised), signed_image(analysis.features)]

"""The log-likelihood over μ and σ, with the way from the guess to the peak."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from pmviz.i18n import tr
from pmviz.models.estimation import Summary
from pmviz.session.topics.density.fitting import LikelihoodRun
from pmviz.ui.canvas.isolines import isolines
from pmviz.ui.plot import Plot, pen
from pmviz.ui.theme import BODY, theme

_CELLS = 70
_MEANS, _DEVIATIONS = np.linspace(-2, 2, _CELLS), np.linspace(0.3, 2.6, _CELLS)  # in units of σ̂
_DROPS = (0.02, 0.08, 0.18, 0.32, 0.5, 0.75, 1.2)  # of ℓ/n below the peak


class Surface(Plot):
    guessed = Signal(float, float, object)
    """A mean and a deviation under the mouse, and the token of the drag."""

    def __init__(self) -> None:
        super().__init__(tr("Log-likelihood ℓ(μ, σ)"), "μ", "σ")
        self.plotItem.titleLabel.item.setFont(theme().font(BODY - 1, bold=True))
        self.plotItem.setTitle(
            self.accessibleName(), color=theme().text, size=f"{theme().px(BODY - 1)}px"
        )
        self.plotItem.getAxis("bottom").setTickDensity(0.5)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self._image = pg.ImageItem()
        self.addItem(self._image)
        self._levels = self.plotItem.plot(
            pen=pen("result", 1, alpha=0.5), connect="finite", antialias=True
        )
        self._way = self.plotItem.plot(
            pen=pen("text", 1.5), symbol="o", symbolPen=pen("page", 1.5), antialias=True
        )
        self._summary: Summary | None = None
        self._gesture = object()

    def show_step(self, run: LikelihoodRun, index: int) -> None:
        if run.summary != self._summary:
            self._summary = run.summary
            self._draw(run.summary)
        way = [run.steps[0], *run.steps[2 : index + 1]]
        self._way.setData(
            [normal.mean for normal in way],
            [normal.deviation for normal in way],
            symbolSize=theme().px(12),
            symbolBrush=[
                theme().colour(role) for role in ("transition", "result", "result")[: len(way)]
            ],
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        box, at = self.plotItem.vb, self.mapToScene(event.position().toPoint())
        if self._summary and event.buttons() and box.sceneBoundingRect().contains(at):
            place = box.mapSceneToView(at)
            decimals = 2 - int(np.floor(np.log10(self._summary.most_likely.deviation)))
            self.guessed.emit(round(place.x(), decimals), round(place.y(), decimals), self._gesture)

    def _draw(self, summary: Summary) -> None:
        best = summary.most_likely
        means, deviations = best.mean + best.deviation * _MEANS, best.deviation * _DEVIATIONS
        heights = summary.log_likelihood(means, deviations[:, None] ** 2)
        drop = (heights.max() - heights) / summary.n
        pixels = np.empty((_CELLS, _CELLS, 4), np.uint8)
        pixels[:] = np.array(theme().colour("result").getRgb())
        pixels[..., 3] = 140 * np.exp(-2.5 * drop)
        low, size = (
            np.array([means[0], deviations[0]]),
            np.array([np.ptp(means), np.ptp(deviations)]),
        )
        self._image.setImage(pixels, levels=(0, 255))
        self._image.setRect(QRectF(*low, *size))
        gap = np.full((1, 2), np.nan)
        lines = [
            part for level in _DROPS for line in isolines(drop - level) for part in (line, gap)
        ]
        self._levels.setData(*(low + size * np.vstack([gap, *lines]) / (_CELLS - 1)).T)
        self.plotItem.setRange(QRectF(*low, *size), padding=0)

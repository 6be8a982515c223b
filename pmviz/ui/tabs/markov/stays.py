"""How likely each length of stay is."""

import numpy as np
import pyqtgraph as pg

from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.ui.plot import Plot, pen
from pmviz.ui.theme import BODY, theme


class StayPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Lengths of stay"), tr("Length of stay d"), "P(d)")
        self.bars = pg.BarGraphItem(x=[], height=[], width=0.7, pen=pg.mkPen(None))
        self.mean = pg.InfiniteLine(pen=pen("result", dashed=True))
        self.mean_label = pg.TextItem(color=theme().colour("result"), anchor=(0, 0))
        self.mean_label.setFont(theme().font(BODY, bold=True))
        for item in (self.bars, self.mean, self.mean_label):
            self.addItem(item)
        self.plotItem.getAxis("bottom").setTickSpacing(levels=[(1, 0)])

    def show_stays(self, chances: Floats, state: int, length: int | None, mean: float) -> None:
        """The bars up to `length`, or all of them and their mean if it is None."""
        shown, top = chances[:length], 1.15 * (chances[0] or 1.0)
        brushes = [theme().wash(state, 1.0 if length is None else 0.45)] * len(shown)
        if length:
            brushes[-1] = theme().colour("result")
        self.bars.setVisible(len(shown) > 0)
        if len(shown):
            self.bars.setOpts(x=np.arange(1, len(shown) + 1), height=shown, brushes=brushes)
        self.plotItem.setRange(xRange=(0.4, len(chances) + 0.6), yRange=(0, top), padding=0)
        in_sight = mean <= len(chances) - 3
        self.mean.setVisible(length is None and bool(mean <= len(chances)))
        self.mean.setValue(min(mean, len(chances)))
        self.mean_label.setVisible(length is None)
        self.mean_label.setAnchor((0, 0) if in_sight else (1, 0))
        self.mean_label.setPos(min(mean, len(chances)), top)
        self.mean_label.setText(tr("mean {mean}", mean=num(mean, 3)))

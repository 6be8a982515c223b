"""pyqtgraph plots in the app's style."""

import html
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPen

from pmviz.explain.palette import Role
from pmviz.ui.theme import BODY, SMALL, theme

_MOST_DOTS = 40


def pen(role: Role, width: float = 2, dashed: bool = False, alpha: float = 1.0) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(theme().colour(role, alpha), width=width * theme().scale, style=style)


class Plot(pg.PlotWidget):
    """Axes that only the code moves. Titles are plain text."""

    def __init__(self, name: str, x_title: str = "", y_title: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the cache would export as a bitmap
        self.plotItem.hideButtons()
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.setContentsMargins(0, theme().px(6), theme().px(10), 0)
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme().colour("line"))
            axis.setTextPen(theme().colour("muted"))
            axis.setStyle(tickFont=theme().font(SMALL), tickLength=4, maxTickLevel=1)
            axis.label.setFont(theme().font(BODY - 1))
        self.set_titles(x_title, y_title)

    def set_titles(self, x_title: str, y_title: str) -> None:
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.plotItem.getAxis(side)
            if axis.labelText != html.escape(title):
                axis.setLabel(html.escape(title), color=theme().colour("muted").name())

    def sizeHint(self) -> QSize:
        return QSize(theme().px(240), theme().px(180))


@dataclass(frozen=True, eq=False)
class Curve:
    x: ArrayLike
    y: ArrayLike
    role: Role = "result"
    name: str = ""
    dashed: bool = False
    upto: int | None = None
    """Draw only this many points. The axes still fit them all, and so hold still."""
    marked: int | None = None
    """The index of a point to ring."""


class Chart(Plot):
    """A small line chart for the side column: J, the log-likelihood, the error against k."""

    def __init__(self, title: str, x_title: str = "") -> None:
        super().__init__(title, x_title)
        self._lines: list[pg.PlotDataItem] = []
        self._rings = pg.ScatterPlotItem(size=theme().px(13), brush=None, antialias=True)
        self.addItem(self._rings)
        self._title = title
        self._heading = ""
        self.plotItem.titleLabel.item.setFont(theme().font(BODY - 1, bold=True))
        self.plotItem.getAxis("bottom").setTickDensity(0.6)
        self.plotItem.getAxis("left").setTickDensity(0.8)
        self.show_curves([])

    def show_curves(self, curves: Sequence[Curve], title: str | None = None) -> None:
        while len(self._lines) < len(curves):
            self._lines.append(self.plotItem.plot(antialias=True, connect="finite"))
        for line in self._lines[len(curves) :]:
            line.setData([], [])
        rings, seen = [], [np.empty((0, 2))]
        for line, curve in zip(self._lines, curves, strict=False):
            points = np.column_stack([np.asarray(curve.x, float), np.asarray(curve.y, float)])
            seen.append(points[np.isfinite(points).all(axis=1)])
            line.setData(
                *points[: curve.upto].T,
                pen=pen(curve.role, 2 if len(points) < 400 else 1, curve.dashed),
                symbol="o" if len(points) <= _MOST_DOTS and not curve.dashed else None,
                symbolSize=theme().px(6),
                symbolPen=None,
                symbolBrush=theme().colour(curve.role),
            )
            if curve.marked is not None and np.isfinite(points[curve.marked]).all():
                rings.append({"pos": points[curve.marked], "pen": pen(curve.role)})
        self._rings.setData(rings)
        self._fit(np.concatenate(seen))
        self._show_heading(title or self._title, curves)

    def _fit(self, points: np.ndarray) -> None:
        (left, low), (right, high) = (
            (points.min(axis=0), points.max(axis=0)) if len(points) else ((0, 0), (1, 1))
        )
        margin = 0.08 * (high - low) or 0.05 * abs(high) or 1.0
        self.plotItem.setXRange(left, max(right, left + 1e-9) if right > left else left + 1, 0.06)
        self.plotItem.setYRange(low - margin, high + margin, 0)
        counted = bool(np.all(points[:, 0] % 1 == 0)) and right - left < 6
        self.plotItem.getAxis("bottom").setTickSpacing(levels=[(1, 0)] if counted else None)

    def _show_heading(self, title: str, curves: Sequence[Curve]) -> None:
        """The title, with the legend under it."""
        legend = " &nbsp;".join(
            f'<span style="color:{theme().colour(curve.role).name()}">'
            f"{'┅' if curve.dashed else '━'}&nbsp;{html.escape(curve.name)}</span>"
            for curve in curves
            if curve.name
        )
        heading = html.escape(title)
        if legend:
            heading += f'<br><span style="font-weight:400">{legend}</span>'
        if heading != self._heading:
            self._heading = heading
            label = self.plotItem.titleLabel
            self.plotItem.setTitle(heading, color=theme().text, size=f"{theme().px(BODY - 1)}px")
            height = QFontMetrics(label.item.font()).height() * (2 if legend else 1) + 8
            label.setMaximumHeight(height)
            self.plotItem.layout.setRowFixedHeight(0, height)
            self.plotItem.layout.removeItem(label)
            self.plotItem.layout.addItem(label, 0, 0, 1, 3)

"""A pyqtgraph plot in the app's style. pyqtgraph is slow to import, so the frame does without."""

import html

import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPen

from pmviz.explain.palette import Role
from pmviz.ui.theme import BODY, SMALL, theme


def pen(role: Role, width: float = 2, dashed: bool = False, alpha: float = 1.0) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(theme().colour(role, alpha), width=width * theme().scale, style=style)


class Plot(pg.PlotWidget):
    """Axes that only the code moves. Titles are plain text."""

    def __init__(self, name: str, x_title: str = "", y_title: str = "") -> None:
        pg.setConfigOptions(foreground=theme().colour("muted"), imageAxisOrder="row-major")
        super().__init__(background=theme().page, enableMenu=False)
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
        # Left to itself, an axis takes its size at its first paint, and the picture then jumps.
        self.plotItem.getAxis("left").setWidth(theme().px(60))
        self.plotItem.getAxis("bottom").setHeight(theme().px(40))
        self.set_titles(x_title, y_title)

    def set_titles(self, x_title: str, y_title: str) -> None:
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.plotItem.getAxis(side)
            if axis.labelText != html.escape(title):
                axis.setLabel(html.escape(title), color=theme().colour("muted").name())

    def sizeHint(self) -> QSize:
        return QSize(theme().px(240), theme().px(180))

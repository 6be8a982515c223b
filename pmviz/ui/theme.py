"""Colours, fonts and sizes. Views read them when built, and are rebuilt when they change."""

from dataclasses import dataclass, replace
from functools import lru_cache
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from pmviz.explain.palette import COLOURS, Role, role_name
from pmviz.resources import ASSETS

SMALL, BODY, LARGE = 13, 15, 17
"""Text sizes in pixels at scale 1: ticks and hints, labels in a picture, sentences."""
ICON = 20
_CONTROL_TEXT = 14
_CHINESE_FAMILIES = ["Noto Sans CJK SC", "Microsoft YaHei UI", "PingFang SC"]


@dataclass(frozen=True)
class Theme:
    dark: bool
    page: str
    """Behind pictures."""
    panel: str
    """Behind controls."""
    line: str
    grid: str
    text: str
    accent: str
    scale: float = 1.0

    def colour(self, role: Role, alpha: float = 1.0) -> QColor:
        """A role of `explain.palette`, a class index, or the name of one of the fields above."""
        name = role_name(role)
        colour = QColor(COLOURS[name][self.dark] if name in COLOURS else getattr(self, name))
        colour.setAlphaF(alpha)
        return colour

    def wash(self, role: Role, strength: float = 0.15) -> QColor:
        """An opaque tint of the page, to go behind text of that role."""
        page, ink = self.colour("page"), self.colour(role)
        return QColor.fromRgbF(
            page.redF() + strength * (ink.redF() - page.redF()),
            page.greenF() + strength * (ink.greenF() - page.greenF()),
            page.blueF() + strength * (ink.blueF() - page.blueF()),
        )

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def font(self, size: float = BODY, bold: bool = False) -> QFont:
        font = QFont(QApplication.font())
        font.setPixelSize(self.px(size))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def icon(self, name: str, role: Role = "text") -> QIcon:
        """One of the Phosphor icons in assets/icons, such as "eraser"."""
        return _icon(name, self.colour(role).name(), self.line, _current.px(ICON))


LIGHT = Theme(False, "#ffffff", "#f5f6f9", "#d3d8e0", "#eceef3", "#1b2230", "#2f5fe0")
DARK = Theme(True, "#14171e", "#1d212b", "#3b4251", "#252a36", "#e8ebf1", "#4b7bf5")
_current = LIGHT


def theme() -> Theme:
    return _current


def projector_scale(screen: QSize) -> float:
    """Text is at least 20 px high at 1280×720, and grows with the screen."""
    return 1.4 * min(screen.width() / 1280, screen.height() / 720)


def apply_theme(dark: bool = False, scale: float = 1.0) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    new = replace(DARK if dark else LIGHT, scale=scale)
    if new == _current and app.styleSheet():
        return
    _current = new
    if not app.styleSheet():
        app.setStyle("Fusion")
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    wanted = ["Noto Sans", font.family(), *_CHINESE_FAMILIES]
    font.setFamilies(list(filter(QFontDatabase.hasFamily, wanted)))
    font.setPixelSize(new.px(_CONTROL_TEXT))
    app.setStyleSheet("")  # replacing a sheet restyles each widget once for each of its parents
    app.setFont(font)
    app.setPalette(_palette(new))
    app.setStyleSheet(_style_sheet(new))


@lru_cache(256)
def _icon(name: str, colour: str, disabled: str, size: int) -> QIcon:
    icon, svg = QIcon(), (ASSETS / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    for mode, ink in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled)):
        renderer = QSvgRenderer(svg.replace("currentColor", ink).encode())
        for side in (size, 2 * size):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            icon.addPixmap(pixmap, mode)
    return icon


def _palette(colours: Theme) -> QPalette:
    palette = QPalette(colours.colour("panel"), colours.colour("panel"))
    role = QPalette.ColorRole
    for target in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(target, colours.colour("text"))
        palette.setColor(QPalette.ColorGroup.Disabled, target, colours.colour("muted"))
    for target, name in {
        role.Base: "page",
        role.AlternateBase: "panel",
        role.ToolTipBase: "page",
        role.Highlight: "accent",
        role.Accent: "accent",
        role.Link: "accent",
        role.PlaceholderText: "muted",
    }.items():
        palette.setColor(target, colours.colour(name))
    palette.setColor(role.HighlightedText, QColor("white"))
    return palette


def _style_sheet(colours: Theme) -> str:
    names = ("page", "panel", "line", "grid", "text", "accent", "muted", "bad")
    return Template((ASSETS / "style" / "app.qss").read_text(encoding="utf-8")).substitute(
        {name: colours.colour(name).name() for name in names},
        accent_wash=colours.wash("accent", 0.16).name(),
        bad_wash=colours.wash("bad", 0.12).name(),
        folder=(ASSETS / "style").as_posix(),
        body=colours.px(BODY),
        small=colours.px(SMALL),
    )

"""What the back row reads: the digits heard, or the digit to say."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QTransform

from pmviz.explain.digits import WINNER, Hearing
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.ui.paint import LEFT, fill, text_width, write
from pmviz.ui.sound.surface import Surface
from pmviz.ui.theme import BODY, LARGE, theme

_SMALLEST = 44  # past this, a long string scrolls
_WIDTH = 0.72  # of a digit's tile, in ems
_OUTLINE_SIZE = 400


@cache
def _outline(letter: str) -> QPainterPath:
    """Centred on the origin. Drawn as text, a large glyph shifts slightly from paint to paint."""
    font, path = theme().font(bold=True), QPainterPath()
    font.setPixelSize(_OUTLINE_SIZE)
    path.addText(-QFontMetricsF(font).horizontalAdvance(letter) / 2, 0, font, letter)
    return path.translated(0, -path.boundingRect().center().y())


class Headline(Surface):
    def __init__(self) -> None:
        super().__init__(tr("The digits heard"))
        self.text = ""
        """As shown, with a question mark for each word that was refused."""
        self._chosen: int | None = None
        self._lines = ("", "")

    def show_hearing(self, hearing: Hearing) -> None:
        text = "".join("?" if word.digit is None else str(word.digit) for word in hearing.words)
        empty = tr("No digit heard") if hearing.sound else tr("Say a digit")
        self.show_text(text, "" if text.strip("?") else empty, chosen=hearing.chosen)

    def show_text(
        self, text: str, beside: str = "", below: str = "", chosen: int | None = None
    ) -> None:
        self.text, self._lines, self._chosen = text, (beside, below), chosen
        self.setAccessibleDescription(" ".join(filter(None, [text, beside, below])))
        self.update()

    def draw(self, painter: QPainter, area: QRectF) -> None:
        px, count = theme().px, len(self.text)
        fitting = area.width() / (_WIDTH * max(count, 1))
        size = min(0.92 * area.height(), max(fitting, px(_SMALLEST)))
        width = _WIDTH * size
        shown = max(int(area.width() / width + 1e-6), 1)
        first = min(max((self._chosen or 0) - shown // 2, 0), max(count - shown, 0))
        for place, letter in enumerate(self.text[first : first + shown]):
            index = first + place
            tile = QRectF(place * width, (area.height() - 1.06 * size) / 2, width, 1.06 * size)
            lit = index == self._chosen or self._chosen is None
            role = "muted" if letter == "?" else WINNER if lit else "text"
            if lit:
                fill(painter, tile, theme().wash(role), px(10))
            more = (place == 0 < first) or (place == shown - 1 and index < count - 1)
            _letter(painter, tile, "…" if more else letter, role, size / (1 + more))
            if self._chosen is not None:
                self.offer(tile, "word", index + 1)
        self._write_lines(painter, area.adjusted(count * width + px(14) * bool(count), 0, 0, 0))

    def _write_lines(self, painter: QPainter, area: QRectF) -> None:
        beside, below = self._lines
        if not beside:
            return
        size = min(36, 36 * area.width() / text_width(beside, 36, True) - 1)
        upper = area.adjusted(0, 0, 0, -0.45 * area.height() * bool(below))
        write(
            painter, upper, beside, "text" if self.text else "muted", max(size, LARGE), True, LEFT
        )
        painter.setFont(theme().font(BODY))
        painter.setPen(theme().colour("muted"))
        painter.drawText(area.adjusted(0, upper.height(), 0, 0), Qt.TextFlag.TextWordWrap, below)


def _letter(painter: QPainter, tile: QRectF, letter: str, role: Role, size: float) -> None:
    shape = QTransform.fromScale(size / _OUTLINE_SIZE, size / _OUTLINE_SIZE).map(_outline(letter))
    painter.fillPath(shape.translated(tile.center()), theme().colour(role))

"""A card: Markdown with typeset formulas and pictures, as large as will fit."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QImageReader,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPyTextObject,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
    QTextTableCellFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from pmviz.io.picture import BITMAP_MARKS
from pmviz.session.cards import PIECE, card_picture
from pmviz.ui import formula
from pmviz.ui.theme import theme

_TEXT_SIZES = (21, 19.5, 18, 16.5, 15, 13, 11)
_OBJECT = QTextFormat.ObjectTypes.UserObject.value
_IMAGE = QTextFormat.ObjectTypes.ImageObject.value
_INDEX = QTextFormat.Property.UserProperty.value
_PLACEHOLDER = "\ue000"
_MATH_AXIS = 0.26
_PICTURE_HEIGHT = 9.5  # ems


class _Formula:
    def __init__(self, latex: str, display: bool) -> None:
        self.box = formula.typeset(latex)
        self.scale = 1.2 if display else 1.1
        self.display = display

    def size(self, em: float, width: float) -> QSizeF:
        """Centred on the axis of its equals signs, which is how the line aligns it."""
        box = self.box
        reach = max(box.ascent - _MATH_AXIS, box.descent + _MATH_AXIS)
        return QSizeF(box.width + 0.1, 2 * reach) * em * self.scale

    def draw(self, painter: QPainter, area: QRectF) -> None:
        em = area.width() / (self.box.width + 0.1)
        self.box.paint(painter, area.left(), area.center().y() + _MATH_AXIS * em, em)


class _Picture:
    """In an SVG, currentColor is the colour of the text, so one drawing serves both themes."""

    display = True

    def __init__(self, content: bytes) -> None:
        themed = content.replace(b"currentColor", theme().text.encode())
        self.vectors = None if content.startswith(BITMAP_MARKS) else QSvgRenderer(themed)
        buffer = QBuffer()
        buffer.setData(b"" if self.vectors else content)
        self.bitmap = QImageReader(buffer).read()

    def size(self, em: float, width: float) -> QSizeF:
        own = self.vectors.defaultSize() if self.vectors else self.bitmap.size()
        return QSizeF(own).scaled(width, _PICTURE_HEIGHT * em, Qt.AspectRatioMode.KeepAspectRatio)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        if self.vectors:
            self.vectors.render(painter, area)
        else:
            painter.drawImage(area, self.bitmap)


class _Objects(QPyTextObject):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.items: list[_Formula | _Picture] = []

    def intrinsicSize(self, document: QTextDocument, _: int, style: QTextFormat) -> QSizeF:
        em = document.defaultFont().pixelSize()
        return self.items[style.intProperty(_INDEX)].size(em, document.textWidth() - em)

    def drawObject(
        self, painter: QPainter, area: Any, _: QTextDocument, __: int, style: QTextFormat
    ) -> None:
        self.items[style.intProperty(_INDEX)].draw(painter, area)


class _NoImages(QPyTextObject):
    """A card reads no file but its own pictures. Qt's handler would open any path it is given."""

    def intrinsicSize(self, *_: Any) -> QSizeF:
        return QSizeF(0, 0)

    def drawObject(self, *_: Any) -> None:
        pass


class Card(QWidget):
    followed = Signal(str)
    """The target of a link: a sample, or a scene file."""

    def __init__(self, markdown: str, folder: Path) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        self._objects = _Objects(self)
        self._folder = folder
        self._links: list[str] = []
        self.text = QTextDocument(self)
        self.text.documentLayout().registerHandler(_OBJECT, self._objects)
        self.text.documentLayout().registerHandler(_IMAGE, _NoImages(self))
        features = QTextDocument.MarkdownFeature
        self.text.setMarkdown(
            PIECE.sub(self._lift, markdown.replace(_PLACEHOLDER, "")),
            features.MarkdownDialectGitHub | features.MarkdownNoHTML,
        )
        self.setAccessibleName(self.text.toPlainText())
        self._style()
        self._fitted = QSizeF()

    def text_size(self) -> int:
        """In pixels, once it has shrunk to fit."""
        area = self._area().size()
        if area != self._fitted:
            self._fitted = area
            for size in _TEXT_SIZES:
                self.text.setDefaultFont(theme().font(size))
                self.text.setTextWidth(area.width())
                needed = self.text.size()
                if needed.height() <= area.height() and needed.width() <= area.width() + 1:
                    break
        return self.text.defaultFont().pixelSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.translate(self._origin())
            context = QAbstractTextDocumentLayout.PaintContext()
            context.palette = self.palette()
            self.text.documentLayout().draw(painter, context)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if self._link_at(event) else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if link := self._link_at(event):
            self.followed.emit(link)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._links and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.followed.emit(self._links[0])
        else:
            event.ignore()

    def _link_at(self, event: QMouseEvent) -> str:
        return self.text.documentLayout().anchorAt(event.position() - self._origin())

    def _area(self) -> QRectF:
        px = theme().px
        return QRectF(self.rect()).adjusted(px(18), px(4), -px(18), -px(8))

    def _origin(self) -> QPointF:
        self.text_size()
        spare = max(self._area().height() - self.text.size().height(), 0)
        return self._area().topLeft() + QPointF(0, 0.4 * spare)

    def _lift(self, piece: re.Match[str]) -> str:
        """Take a formula or picture out of the Markdown, which would misread its _ and *."""
        if piece["code"]:
            return piece[0]
        try:
            self._objects.items.append(
                _Picture(card_picture(piece["picture"], self._folder))
                if piece["picture"]
                else _Formula(piece["display"] or piece["inline"], bool(piece["display"]))
            )
        except Exception:  # the typesetter fails in many ways; it is shown as it was written
            return piece[0]
        return _PLACEHOLDER

    def _style(self) -> None:
        px = theme().px
        self.text.setIndentWidth(px(26))
        block = self.text.begin()
        while block.isValid():
            cursor, style = QTextCursor(block), block.blockFormat()
            code = style.hasProperty(QTextFormat.Property.BlockCodeFence.value)
            gap = 0 if code or cursor.currentTable() else px(10 if block.textList() else 14)
            style.setTopMargin(gap)
            style.setBottomMargin(gap)
            if code:
                style.setBackground(theme().colour("panel"))
            cursor.setBlockFormat(style)
            for span in block.textFormats():
                self._style_span(block.position() + span.start, span.length, span.format)
            block = block.next()
        for frame in self.text.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        cursor = QTextCursor(self.text)
        for index, item in enumerate(self._objects.items):
            cursor = self.text.find(_PLACEHOLDER, cursor)
            if cursor.isNull():
                break
            if item.display and cursor.block().text().strip(" " + _PLACEHOLDER) == "":
                centred = cursor.blockFormat()
                centred.setAlignment(Qt.AlignmentFlag.AlignHCenter)
                cursor.setBlockFormat(centred)
            mark = QTextCharFormat()
            mark.setObjectType(_OBJECT)
            mark.setProperty(_INDEX, index)
            mark.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
            cursor.insertText("\ufffc", mark)

    def _style_span(self, start: int, length: int, style: QTextCharFormat) -> None:
        style = QTextCharFormat(style)
        for size in (QTextFormat.Property.FontPointSize, QTextFormat.Property.FontPixelSize):
            style.clearProperty(size.value)  # code would keep its size while the rest shrinks
        if style.isAnchor():
            self._links.append(style.anchorHref())
            style.setFontUnderline(True)
        if style.isAnchor() or style.font().bold():
            style.setForeground(theme().colour("accent"))
        cursor = QTextCursor(self.text)
        cursor.setPosition(start)
        cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
        cursor.setCharFormat(style)


def _style_table(table: QTextTable) -> None:
    """Rules between the rows, and no grid."""
    style = table.format()
    style.setBorder(0)
    style.setTopMargin(theme().px(12))
    style.setBottomMargin(theme().px(12))
    style.setCellSpacing(0)
    style.setBorderCollapse(False)
    style.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    table.setFormat(style)
    for row in range(table.rows()):
        for column in range(table.columns()):
            cell = QTextTableCellFormat()
            cell.setPadding(theme().px(6))
            cell.setRightPadding(theme().px(20))
            cell.setBottomBorder(1)
            cell.setBottomBorderStyle(style.BorderStyle.BorderStyle_Solid)
            cell.setBottomBorderBrush(theme().colour("line"))
            cell.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
            table.cellAt(row, column).setFormat(cell)
    heading, muted = table.cellAt(0, 0).firstCursorPosition(), QTextCharFormat()
    heading.setPosition(
        table.cellAt(0, table.columns() - 1).lastPosition(), QTextCursor.MoveMode.KeepAnchor
    )
    muted.setForeground(theme().colour("muted"))
    heading.mergeCharFormat(muted)

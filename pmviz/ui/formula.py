"""Formulas on screen.

ziamath takes some 50 ms for a formula, and a step has 16. So it typesets each symbol once, and
a formula is put together from those symbols and digits, in rows that can break across lines.
"""

import re
import string
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtSvg import QSvgRenderer

from pmviz.explain.latex import EQUALS, arguments, atoms, split_scripts
from pmviz.ui.theme import theme

# Lengths are in ems, with y up from the baseline.
_DRAWN_AT = 100
_AXIS, _RULE, _CLEARANCE, _FRACTION_SCALE = 0.26, 0.055, 0.17, 0.92
_SCRIPT_SCALE, _X_HEIGHT, _ROW, _COLUMN_GAP = 0.7, 0.48, 1.15, 0.7
_NEW_CHAIN = "chain"
_RELATIONS = {*EQUALS, "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq"}
_RELATIONS |= {r"\to", r"\Rightarrow", r"\leftarrow"}
_RELATIONS |= {r"\mid", r"\in", r"\propto", r"\sim", r"\rightarrow", r"\gg", r"\ll"}
_SIGNS = {"+", "-", r"\times", r"\cdot", r"\pm", r"\div"}
_SPACES = {r"\,": 0.17, r"\:": 0.22, r"\;": 0.28, "\\ ": 0.3, r"\quad": 1.0, r"\qquad": 2.0}
_SPACES |= {r"\!": -0.17}
_OPERATOR = re.compile(r"\\(sum|prod|int|max|min|arg|ln|log|exp|cos|sin|lim|det|operatorname)")
_UNSPACED = {".": r"\text{.}", "-": r"\text{−}", r"{\times}": r"\text{×}"}
_INK = "#010203"
_font_in_use = threading.Lock()
_OPENERS = {"(", "[", ",", r"\{"}


class _Mark(NamedTuple):
    """A typeset symbol or, with no picture, a fraction's rule."""

    picture: QSvgRenderer | None
    area: QRectF
    colour: str


@dataclass
class Box:
    width: float = 0.0
    ascent: float = 0.72
    descent: float = 0.25
    marks: list[_Mark] = field(default_factory=list)

    def put(self, other: "Box", x: float, y: float = 0.0, scale: float = 1.0) -> None:
        for picture, area, colour in other.marks:
            moved = QRectF(
                x + scale * area.x(),
                scale * area.y() - y,
                scale * area.width(),
                scale * area.height(),
            )
            self.marks.append(_Mark(picture, moved, colour))
        self.width = max(self.width, x + scale * other.width)
        self.ascent = max(self.ascent, y + scale * other.ascent)
        self.descent = max(self.descent, scale * other.descent - y)

    def paint(self, painter: QPainter, x: float, baseline: float, size: float) -> None:
        for picture, area, colour in self.marks:
            target = QRectF(
                x + size * area.x(),
                baseline + size * area.y(),
                size * area.width(),
                size * area.height(),
            )
            if picture:
                picture.render(painter, target)
            else:
                painter.fillRect(target, QColor(colour))


@lru_cache(256)
def _phrases(latex: str, colour: str) -> tuple[tuple[str, Box], ...]:
    """The formula cut wherever a line may break, each piece with the atom that begins it."""
    pieces, previous, depth = [("", Box())], "", 0
    for atom in atoms(latex):
        unary = not previous or previous in _RELATIONS | _SIGNS | _OPENERS | _SPACES.keys()
        spaced = atom in _RELATIONS or (atom in _SIGNS and not unary)
        depth += (atom[0] in "([") - (atom[0] in ")]")
        if (spaced and (depth == 0 or atom == "+")) or previous in (r"\quad", r"\qquad", ","):
            opener = _NEW_CHAIN if previous in (r"\quad", r"\qquad") else atom
            pieces.append((opener if depth == 0 else "", Box()))
        box = pieces[-1][1]
        before = after = (0.28 if atom in _RELATIONS else 0.2) * spaced
        if atom in (",", ";"):
            after = 0.25
        elif atom == "(" and _OPERATOR.match(previous):
            before = -0.1
        elif _OPERATOR.match(atom):
            before, after = 0.0 if unary else 0.15, 0.12
        box.put(_atom(atom, colour), box.width + before)
        box.width += after
        previous = atom
    return tuple(pieces)


def typeset(latex: str, colour: str | None = None) -> Box:
    """The formula on one line."""
    return _joined([box for _, box in _phrases(latex, colour or theme().text)])


def lines(latex: str, width: float) -> list[Box]:
    """The formula broken to fit a width in ems, before an equals sign if that will do."""
    clauses: list[list[Box]] = [[]]
    naming = False  # the symbol that starts a second chain stays with its first equals sign
    for opener, box in _phrases(latex, theme().text):
        if opener == _NEW_CHAIN or (opener in _RELATIONS and not naming):
            clauses.append([])
        naming = opener == _NEW_CHAIN or (naming and opener not in _RELATIONS)
        clauses[-1].append(box)
    result, indent = [Box()], 1.2
    for clause in clauses:
        whole = sum(box.width for box in clause) <= width - indent
        for box in [_joined(clause)] if whole else clause:
            if result[-1].marks and result[-1].width + box.width > width:
                result.append(Box(width=indent))
            result[-1].put(box, result[-1].width)
    return result


def _joined(boxes: list[Box]) -> Box:
    line = Box()
    for box in boxes:
        line.put(box, line.width)
    return line


def _atom(atom: str, colour: str) -> Box:
    if atom in _SPACES:
        return Box(width=_SPACES[atom])
    if re.fullmatch(r"[\d.]{2,}", atom):
        return _joined([_symbol(digit, colour) for digit in atom])
    base, scripts = split_scripts(atom)
    if scripts:
        return _with_scripts(_atom(base, colour), scripts, colour)
    if atom.startswith("{") and atom != r"{\times}":
        return typeset(atom[1:-1], colour)
    if accent := re.fullmatch(r"\\hat\b(.+)", atom):  # ziamath stretches it too wide
        return _with_hat(typeset(accent[1], colour), colour)
    if cells := re.fullmatch(r"\\begin\{bmatrix\}((?:(?!\\begin).)*)\\end\{bmatrix\}", atom):
        return _matrix([line.split("&") for line in cells[1].split("\\\\")], colour)
    if tinted := arguments(atom, r"\textcolor"):
        return typeset(tinted[1], theme().colour(tinted[0]).name())
    if parts := arguments(atom, r"\frac"):
        return _fraction(typeset(parts[0], colour), typeset(parts[1], colour), colour)
    if under := arguments(atom, r"\sqrt"):
        return _root(typeset(under[0], colour), colour)
    named = re.sub(r"(?<=\\textcolor\{)\w+", lambda role: theme().colour(role[0]).name(), atom)
    return _symbol(named, colour)


def _with_scripts(base: Box, scripts: dict[str, str], colour: str) -> Box:
    box, scale = Box(), _SCRIPT_SCALE
    box.put(base, 0)
    for sign, latex in scripts.items():
        script = _joined([_atom(atom, colour) for atom in atoms(latex)])
        both = 0.08 * (len(scripts) - 1)
        raised = max(0.38 + both, base.ascent - 0.45)
        lowered = max(0.19 + both, base.descent - 0.12)
        box.put(script, base.width, raised if sign == "^" else -lowered, scale)
    box.width += 0.04
    return box


def _with_hat(letter: Box, colour: str) -> Box:
    hat = _symbol(r"\text{ˆ}", colour)
    height = -min(mark.area.top() for mark in letter.marks) if letter.marks else _X_HEIGHT
    letter.put(hat, (letter.width - hat.width) / 2 + 0.06, height - _X_HEIGHT)
    return letter


def _matrix(rows: list[list[str]], colour: str) -> Box:
    cells = [[typeset(cell, colour) for cell in row] for row in rows]
    widths = [max(cell.width for cell in column) for column in zip_longest(*cells, fillvalue=Box())]
    top = _AXIS + _ROW * len(cells) / 2
    box = Box(ascent=top, descent=_ROW * len(cells) - top)
    for down, row in enumerate(cells):
        x = 0.3
        for cell, width in zip(row, widths, strict=False):
            box.put(cell, x + (width - cell.width) / 2, top - 0.85 - _ROW * down)
            x += width + _COLUMN_GAP
    box.width = sum(widths) + _COLUMN_GAP * (len(widths) - 1) + 0.6
    height, serif = _ROW * len(cells), 0.2
    for stem, ends in ((0.06, 0.06), (box.width - 0.06 - _RULE, box.width - 0.06 - serif)):
        rules = [QRectF(ends, y, serif, _RULE) for y in (-top, height - top - _RULE)]
        box.marks += [
            _Mark(None, rule, colour) for rule in (*rules, QRectF(stem, -top, _RULE, height))
        ]
    return box


def _fraction(top: Box, bottom: Box, colour: str) -> Box:
    scale = _FRACTION_SCALE
    width = scale * max(top.width, bottom.width) + 0.4
    rule = QRectF(0.1, -_AXIS - _RULE / 2, width - 0.2, _RULE)
    box = Box(width, marks=[_Mark(None, rule, colour)])
    box.put(top, (width - scale * top.width) / 2, _AXIS + 0.08 + scale * top.descent, scale)
    lowered = _AXIS - _CLEARANCE - scale * bottom.ascent
    box.put(bottom, (width - scale * bottom.width) / 2, lowered, scale)
    return box


def _root(under: Box, colour: str) -> Box:
    top, lead = under.ascent + _CLEARANCE, 0.7
    sign = QRectF(0.05, -top, lead, top + under.descent)
    rule = QRectF(sign.right() - 0.02, -top, under.width + 0.14, _RULE)
    box = Box(ascent=top, marks=[_Mark(_radical(colour), sign, colour), _Mark(None, rule, colour)])
    box.put(under, sign.right() + 0.04)
    box.width += 0.1
    return box


@lru_cache(64)
def _radical(colour: str) -> QSvgRenderer:
    outline = "0,62 24,53 48,86 95,0 100,0 100,4.5 47,100 42,100 15,62 3,66"
    svg = f'<svg viewBox="0 0 100 100"><polygon points="{outline}" fill="{colour}"/></svg>'
    return QSvgRenderer(QByteArray(svg.encode()))


@lru_cache(4096)
def _symbol(latex: str, colour: str) -> Box:
    svg, width, ascent, descent = _outline(latex)
    picture = QSvgRenderer(QByteArray(svg.replace(_INK, colour).encode()))
    frame = picture.viewBoxF()
    area = QRectF(frame.topLeft() / _DRAWN_AT, frame.size() / _DRAWN_AT)
    return Box(width, ascent, descent, [_Mark(picture, area, colour)])


@lru_cache(4096)
def _outline(latex: str) -> tuple[str, float, float, float]:
    """A symbol's SVG, width, ascent and descent."""
    import ziamath

    ziamath.config.svg2 = False  # QtSvg reads SVG Tiny
    with _font_in_use:
        math = ziamath.Latex(_UNSPACED.get(latex, latex), size=_DRAWN_AT, color=_INK, inline=True)
        bounds, svg = math.node.bbox, math.svg()
        width = 0.5 * _DRAWN_AT if latex.isdigit() else max(math.node.xadvance(), bounds.xmax)
    svg = svg.replace("<svg ", '<svg stroke-width="0" ', 1)  # or Qt outlines each glyph in a PDF
    return svg, width / _DRAWN_AT, bounds.ymax / _DRAWN_AT, -bounds.ymin / _DRAWN_AT


def load_font() -> None:
    """It takes many frames, so the app does it in the background once the window is up."""
    for latex in [*"0123456789.=+-(),[]ijkmntxPN", r"\times", r"\sum", r"\max", r"\ln", r"\|"]:
        _outline(latex)


def load_symbols() -> None:
    """The rest of the usual symbols, so that no first step waits for them."""
    names = "alpha beta gamma delta lambda mu xi pi psi sigma omega Sigma approx cdot cdots mid in"
    for latex in [*string.ascii_letters, *(f"\\{name}" for name in names.split())]:
        _outline(latex)

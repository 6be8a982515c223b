"""Typing and pasting into a sheet."""

import re
from collections.abc import Iterator
from itertools import product

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.matrix_draft import MAX_PASTED_CELLS, read_block
from pmviz.io.numbers import MAX_LENGTH, is_number, parse_number
from pmviz.session.practice.exercise import Cell, Entry, Fixed, Grid
from pmviz.session.practice.exercises import with_answers
from pmviz.session.practice.reading import read
from pmviz.session.scene import Scene

Rows = list[list[str]]
Spot = tuple[int, int]
_BLANKS = ("", "-", "–", "—")


def entered(scene: Scene, grid: Grid, texts: dict[Spot, str]) -> Scene:
    """Answers are kept as they are typed. A given that cannot be used raises InputError."""
    answers = {}
    for (row, column), text in texts.items():
        entry = grid.entries[row][column]
        if isinstance(entry, Cell):
            answers[entry.key] = text[:MAX_LENGTH]
        elif entry and entry.edit and text.strip() not in ("", entry.text):
            scene = entry.edit(scene, text)
    return with_answers(scene, answers) if answers else scene


def pasted(scene: Scene, grid: Grid, at: Spot, text: str) -> Scene:
    """At the selected cell if the block fits there; else wherever it does, without its headings,
    or turned on its side."""
    entry = grid.entries[at[0]][at[1]]
    rows = _rows(text, isinstance(entry, Cell) and bool(entry.options))
    if grid.replace_rows and at == (0, 0) and len(rows) > 1:
        for block in _trimmed(rows):
            if all(is_number(row[0]) for row in block) and (
                other := grid.replace_rows(scene, block)
            ):
                return other
    spots = product(range(len(grid.rows)), range(len(grid.columns)))
    first = next((s for s in spots if isinstance(grid.entries[s[0]][s[1]], Cell)), (0, 0))
    upright = list(_trimmed(rows))
    blocks = upright + [[[*column] for column in zip(*block, strict=True)] for block in upright]
    fitting = [
        {(top + i, left + j): text for i, row in enumerate(block) for j, text in enumerate(row)}
        for block in blocks
        for top, left in (at, (at[0], first[1]), first, (first[0], 0), (0, 0))
        if top + len(block) <= len(grid.rows) and left + len(block[0]) <= len(grid.columns)
    ]
    if not fitting:
        size, room = f"{len(rows)}×{len(rows[0])}", f"{len(grid.rows)}×{len(grid.columns)}"
        raise InputError(
            Text("The pasted {pasted} numbers do not fit into {room}.", pasted=size, room=room)
        )
    sound = (
        texts
        for texts in fitting
        if all(_suits(text, grid.entries[i][j]) for (i, j), text in texts.items())
    )
    return entered(scene, grid, next(sound, fitting[0]))


def _rows(text: str, names: bool) -> Rows:
    if "\t" in text:
        rows = [line.split("\t") for line in text.strip("\r\n").splitlines()]
    elif names:
        rows = [
            re.split(r"\s*(?:[,，、;→]|->)\s*|\s+", line.strip())
            for line in text.strip().splitlines()
        ]
    elif (len(text.split()) == 1 and is_number(text)) or not text.strip():
        rows = [[text]]
    else:
        return read_block(text).cells
    width = max(map(len, rows), default=1)
    if width * len(rows) > MAX_PASTED_CELLS:
        raise InputError(Text("At most {limit:,} cells can be pasted.", limit=MAX_PASTED_CELLS))
    return [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows] or [[""]]


def _trimmed(rows: Rows) -> Iterator[Rows]:
    """The block, and the block without what may be its headings."""
    above = len(rows) > 1 and not all(map(is_number, rows[0]))
    beside = len(rows[0]) > 1 and not all(is_number(row[0]) for row in rows)
    for top, left in product(range(1 + above), range(1 + beside)):
        yield [row[left:] for row in rows[top:]]


def _suits(text: str, entry: Entry) -> bool:
    if isinstance(entry, Fixed) and not is_number(entry.text):
        return entry.edit is not None or text in (*_BLANKS, "0", entry.text)
    try:
        if text not in _BLANKS:
            read(text, entry) if isinstance(entry, Cell) else parse_number(text)
    except InputError:
        return False
    return True

"""The chosen columns of a table as points and labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.tables import cells
from pmviz.io.tables.options import Question
from pmviz.io.tables.table import MAX_CLASSES, NO_WORD, Column, Table
from pmviz.models.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Selection:
    points: Floats  # (n, D)
    labels: Ints | None  # (n,), indices into class_names
    class_names: tuple[str, ...]  # numbers by value, then words in alphabetical order
    columns: tuple[str, ...]
    rows: Ints  # (n,), the row of the table that each point came from
    left_out: int  # rows that miss a value in a chosen column
    notes: tuple[Text, ...]


def select(table: Table, columns: Sequence[str] | None, label: str | None = None) -> Selection:
    """With no `columns`, every column of numbers that is not the label or an ID."""
    notes = list(table.notes)
    labelling = None if label is None else table.column(label, ("label",))
    if columns is None:
        columns = table.default_columns(labelling.name if labelling else None)
        notes += _unused_columns(table, columns, labelling)
    chosen = [table.column(name, ("columns", i)) for i, name in enumerate(columns)]
    _check(table, chosen, labelling)

    complete = np.logical_and.reduce([~np.isnan(column.values) for column in chosen])
    labels = None
    class_names: tuple[str, ...] = ()
    if labelling:
        labels, class_names = _classes(labelling, table.missing, complete, notes)
        complete &= labels >= 0
    rows = np.flatnonzero(complete)
    if len(rows) == 0:
        raise InputError(Text("Every row misses a value in the chosen columns."), ("columns",))
    if left_out := len(table) - len(rows):
        notes.insert(0, Text("Rows left out for missing values: {count:,}.", count=left_out))
    return Selection(
        np.column_stack([column.values[rows] for column in chosen]),
        None if labels is None else labels[rows],
        class_names,
        tuple(column.name for column in chosen),
        rows,
        left_out,
        tuple(notes),
    )


def _unused_columns(table: Table, used: Sequence[str], label: Column | None) -> list[Text]:
    unused = [c for c in table.columns if c.name not in used and c is not label]
    notes = []
    if ids := ", ".join(column.name for column in unused if column.is_id):
        notes.append(Text("Left out as an ID or a date: {names}.", names=ids))
    if texts := ", ".join(column.name for column in unused if not column.is_id):
        notes.append(Text("Left out, as not numbers: {names}.", names=texts))
    return notes


def _check(table: Table, chosen: list[Column], label: Column | None) -> None:
    if not chosen:
        raise InputError(Text("Choose at least one column of numbers."), ("columns",))
    for index, column in enumerate(chosen):
        at = ("columns", index)
        if column is label or column in chosen[:index]:
            raise InputError(Text("The column “{name}” is chosen twice.", name=column.name), at)
        words = np.flatnonzero(column.has_word(table.missing))
        if len(words) == 0:
            continue
        word = column.cell(words[0])
        if not column.numeric:
            raise InputError(
                Text(
                    "The column “{name}” holds text such as “{word}”, and text has no mean or "
                    "distance. Choose columns of numbers.",
                    name=column.name,
                    word=word[:60],
                ),
                at,
            )
        every_word = dict.fromkeys(column.words[code] for code in np.unique(column.codes[words]))
        raise Question(
            Text(
                "Line {line} has “{word}” in the column “{name}”, which is not a number. Correct "
                'it, or set missing = ["{word}"] in a scene to leave such rows out.',
                line=int(table.lines[words[0]]),
                word=word[:60],
                name=column.name,
            ),
            (Text("Leave such rows out"), {"missing": (*table.missing, *every_word)}),
        )


def _classes(
    column: Column, missing: tuple[str, ...], wanted: np.ndarray, notes: list[Text]
) -> tuple[Ints, tuple[str, ...]]:
    """Each wanted row's class, or −1, and the classes' names."""
    labels = np.full(len(wanted), -1, np.intp)
    is_number = wanted & ~np.isnan(column.values)
    numbers = np.unique(column.values[is_number])
    labels[is_number] = np.searchsorted(numbers, column.values[is_number])

    absent = cells.MISSING_LABELS | set(map(cells.key, missing))
    counts = np.bincount(column.codes[wanted] + 1, minlength=len(column.words) + 1)[1:]
    spellings: dict[str, list[int]] = {}
    for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
        if cells.key(word := column.words[code]) not in absent:
            # Case tells short labels apart (A and a, Aa and AA); in longer ones it is a slip.
            same = cells.key(word).rstrip(".。") if len(word) > 2 else cells.plain(word)
            spellings.setdefault(same, []).append(code)
    if len(numbers) + len(spellings) > MAX_CLASSES:
        raise InputError(
            Text(
                "The column “{name}” has more than {limit} different values. "
                "Choose a column of classes as the label.",
                name=column.name,
                limit=MAX_CLASSES,
            ),
            ("label",),
        )
    names = [f"{number:.15g}" for number in numbers]
    by_code = np.full(len(column.words) + 1, -1)
    for _, codes in sorted(spellings.items()):
        by_code[codes] = len(names)
        names.append(column.words[codes[0]])
        for code in codes[1:]:
            notes.append(
                Text("Read “{word}” as “{name}”.", word=column.words[code], name=names[-1])
            )
    return np.where(column.codes == NO_WORD, labels, by_code[column.codes]), tuple(names)

"""Sequences of observations as people type and save them.

    ACT      红白红      walk, clean, shop      ACT; GGA      0 50 1      (0, 0) (3, −3)

A line, a part between semicolons or a FASTA record is one sequence, unless each holds a single
observation. In a table, a column named `sequence` groups the rows into several.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby
from statistics import mode

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import MEGABYTE, decode
from pmviz.io.numbers import parse_number, plain
from pmviz.models.arrays import read_only

MAX_OBSERVATIONS = 1_000_000
MAX_SEQUENCES = 20_000
MAX_TEXT = 32 * MEGABYTE
SPACE = "␣"  # the name of a symbol that is a space
_MAX_TITLE_LINES = 5

_GAPS = r"\s,;、。|/\"'“”‘’()\[\]{}→"
_COMMENT = r"|\s*#(?!N/A|[A-Z/0]+[!?]).*"  # but not a spreadsheet's #N/A or #REF!
_GROUP_NAME = re.compile(r"(seq(uence)?|utterance)([ _]?(id|no|number|name))?|序列(号|编号)?", re.I)
_TIME_NAME = re.compile(
    r"|t|time|day|date|step|frame|id|index|no\.?|#|时间|时刻|日期|天|序号", re.I
)
_VALUE_NAME = re.compile(r"[xyo]|obs.*|symbols?|seq.*|data|values?|bases?|观测.*|符号|序列", re.I)


@dataclass(frozen=True, eq=False)
class Observations:
    """Each array is (T,) indices into `symbols` or, where there are none, (T, D) numbers."""

    arrays: tuple[np.ndarray, ...] = ()
    symbols: tuple[str, ...] = ()
    notes: tuple[Text, ...] = ()

    def __post_init__(self) -> None:
        if self.count > MAX_OBSERVATIONS or len(self.arrays) > MAX_SEQUENCES:
            raise _too_many()
        for array in self.arrays:
            read_only(array)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Observations)
            and (self.symbols, len(self.arrays)) == (other.symbols, len(other.arrays))
            and all(map(np.array_equal, self.arrays, other.arrays))
        )

    @property
    def count(self) -> int:
        return sum(map(len, self.arrays))

    def lists(self) -> list[list]:
        names = np.array(self.symbols, dtype=object)
        return [(names[array] if self.symbols else array).tolist() for array in self.arrays]

    def text(self, digits: int | None = None) -> str:
        """As it would be typed, with numbers in full or rounded."""
        if self.symbols:
            letters = all(len(symbol) == 1 for symbol in self.symbols)
            gap = " " * (len(self.arrays) == 1) if letters else ", "
            return "; ".join(map(gap.join, self.lists()))
        return "; ".join(
            " ".join(_vector_text(x, digits) for x in sequence) for sequence in self.lists()
        )

    def indices(self, symbols: Sequence[str]) -> tuple[np.ndarray, ...]:
        """The sequences as indices into another list of symbols."""
        if self.symbols == tuple(symbols):
            return self.arrays
        alphabet = Alphabet(symbols)
        places = np.array([alphabet.find(symbol) for symbol in self.symbols], dtype=np.intp)
        arrays = tuple(places[array] for array in self.arrays)
        for index, array in enumerate(arrays):
            for t in np.flatnonzero(array < 0)[:1].tolist():
                raise alphabet.unknown(self.symbols[self.arrays[index][t]], index, t)
        return arrays


class Alphabet:
    """Finds symbols in text: in any letter case, unless case tells two of them apart."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = tuple(symbols)
        self._forms = next(
            forms
            for forms in ((_narrow, str.casefold), (_narrow,), ())
            if len({_through(forms, symbol) for symbol in symbols}) == len(symbols)
        )
        self._codes = {_through(self._forms, name): code for code, name in enumerate(symbols)}
        names = sorted(self._codes, key=len, reverse=True)
        known = "|".join(map(re.escape, names))
        # With symbols such as 1 and 12, letters that run together could be split in two ways.
        if any(name[:cut] in self._codes for name in names for cut in range(1, len(name))):
            known = f"(?:{known})(?![^{_GAPS}])"
        self._tokens = re.compile(f"{known}|[^{_GAPS}]+")
        self._whole_numbers = all(map(str.isdigit, names))
        self._spells_words = SPACE in names and len(names[0]) == 1

    def find(self, name: str) -> int:
        return self._codes.get(_through(self._forms, visible(name)), -1)

    def split(self, text: str) -> list[int]:
        """The index of each symbol in the text; −1 for what is none."""
        return [self._codes.get(token, -1) for token in self._tokens.findall(self._clean(text))]

    def read(self, text: str, sequence: int = 0) -> np.ndarray:
        if len(text) > 2 * MAX_OBSERVATIONS * (1 + max(map(len, self.symbols))):
            raise _too_many()
        codes = self.split(text)
        if -1 in codes:
            t, clean = codes.index(-1), self._clean(text)
            found = next(m for index, m in enumerate(self._tokens.finditer(clean)) if index == t)
            word = found[0]
            if all(len(symbol) == 1 for symbol in self.symbols):
                word = word[0] if len(word) > 12 or self.split(word[1:])[:1] != [-1] else word
            else:
                word = re.split(f"[{_GAPS}]", clean[: found.start()][-20:])[-1] + word
            typed = re.search(re.escape(word[:40]), text, re.I)
            raise self.unknown(typed[0] if typed else word, sequence, t)
        return np.array(codes, dtype=np.intp)

    def unknown(self, word: str, sequence: int, t: int) -> InputError:
        text = Text(
            "Observation {time}, “{word}”, is not one of the symbols {symbols}. "
            "Correct it, or add it as a column of B.",
            time=t + 1,
            word=word[:40],
            symbols=", ".join(self.symbols[:12]) + "…" * (len(self.symbols) > 12),
        )
        if sequence:
            text = Text("Sequence {number}: {cause}", number=sequence + 1, cause=text)
        return InputError(text, ("observations", sequence, t))

    def _clean(self, text: str) -> str:
        text = _through(self._forms, text)
        if not any(symbol.endswith(".") for symbol in self.symbols):
            text = text.rstrip().removesuffix(".")
        if self._spells_words and SPACE not in text and re.search(r"\w\w", text):
            text = text.strip().replace(" ", SPACE)
        return re.sub(r"(?<=\d)\.0+\b", "", text) if self._whole_numbers else text


def visible(name: str) -> str:
    return SPACE if name == " " else name.strip()


def read_symbols(text: str, symbols: Sequence[str], column: str | None = None) -> Observations:
    alphabet, lines = Alphabet(symbols), _lines(text, symbols)
    notes: list[Text] = []
    if ">" not in symbols and any(line.startswith(">") for line in lines):
        parts = _records(lines)
    elif len(lines) == 1 and ";" not in "".join(symbols):
        parts = _joined_if_single(re.split("[;；]", lines[0]), alphabet)
    else:
        titles = 0
        while titles < min(_MAX_TITLE_LINES, len(lines) - 1) and _is_title(lines[titles], alphabet):
            titles += 1
        if titles:
            notes.append(Text("Lines skipped as a title or header: {count}.", count=titles))
        header = lines[titles - 1] if titles else ""
        parts = _from_rows(lines[titles:], header, alphabet, column)
    if len(parts) > MAX_SEQUENCES:
        raise _too_many()
    arrays = (alphabet.read(part, index) for index, part in enumerate(parts))
    return Observations(tuple(filter(len, arrays)), alphabet.symbols, tuple(notes))


def read_numbers(text: str, size: int) -> Observations:
    """Typed observations of `size` numbers each."""
    lines = _lines(text, ())
    if any(line.startswith(">") for line in lines):
        parts = _records(lines)
    else:
        parts = plain(lines[0]).split(";") if len(lines) == 1 else lines
    rows = [row for part in parts if (row := _numbers(part, size))]
    if rows and all(len(row) == size for row in rows):
        rows = [[number for row in rows for number in row]]
    for index, row in enumerate(rows):
        groups = re.findall(r"[(\[]([^()\[\]]*)[)\]]", plain(parts[index])) if size > 1 else []
        if len(row) % size or (len(groups) > 1 and len(groups) * size != len(row)):
            cause = Text("Write each observation as {size} numbers in brackets.", size=size)
            raise InputError(cause, ("observations", index))
    return Observations(tuple(np.reshape(row, (-1, size)) for row in rows if row))


def read_file(
    content: bytes, name: str, symbols: Sequence[str], size: int, columns: Sequence[str] = ()
) -> Observations:
    """A text, CSV or FASTA file of these symbols or, with none, of `size` numbers a time."""
    text = decode(content) if content else ""
    if symbols:
        found = read_symbols(text, symbols, columns[0] if columns else None)
    elif len(_lines(text[:MEGABYTE], ())) <= 1 or re.match(r"\s*[>(\[]", text):
        found = read_numbers(text, size)
    else:
        found = _read_table(content, name, size, columns)
    if not found.arrays:
        raise InputError(Text("{name} holds no observations.", name=name), ("observations",))
    return found


def _read_table(content: bytes, name: str, size: int, columns: Sequence[str]) -> Observations:
    from pmviz.io.tables import read_table, select

    table = read_table(content, name)
    group = next((c for c in table.columns if _GROUP_NAME.fullmatch(c.name)), None)
    names = list(columns) or table.default_columns(group.name if group else None)
    if len(names) > size:
        names = [each for each in names if not _TIME_NAME.fullmatch(each)]
    if len(names) != size:
        text = Text(
            "The model needs {size} columns of numbers, and {name} has {count}: {names}. "
            "Change the means, or the file.",
            size=size,
            name=name,
            count=len(names),
            names=", ".join(names[:12]),
        )
        raise InputError(text, ("observations",))
    chosen = select(table, names)
    if len(gaps := np.setdiff1d(np.arange(chosen.rows[-1]), chosen.rows)):
        # Leaving the row out would join two times that were not neighbours.
        text = Text(
            "Observation {time} misses a number. Fill it in, or delete its row.", time=gaps[0] + 1
        )
        raise InputError(text, ("observations",))
    labels = np.array([group.cell(row) for row in chosen.rows] if group else [])
    cuts = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    return Observations(tuple(np.split(chosen.points, cuts)), (), chosen.notes)


def _lines(text: str, symbols: Sequence[str]) -> list[str]:
    """Those that hold anything but gaps or a comment."""
    if len(text) > MAX_TEXT or text.count("\n") > 2 * MAX_OBSERVATIONS:
        raise _too_many()
    empty = re.compile(r"[\s,;\"]*|\"?sep=.\"?" + ("" if "#" in symbols else _COMMENT))
    return [line.strip(" ") for line in text.splitlines() if not empty.fullmatch(line)]


def _records(lines: list[str]) -> list[str]:
    kept = (line for line in lines if not line.startswith(";"))
    runs = groupby(kept, key=lambda line: line.startswith(">"))
    return [" ".join(run) for is_name, run in runs if not is_name]


def _is_title(line: str, alphabet: Alphabet) -> bool:
    """Words that are no symbols, and no slip in typing some."""
    cells = list(filter(None, _cells(line)))
    known = [cell for cell in cells if alphabet.find(cell) >= 0]
    if known == cells:
        return False
    if any(map(_VALUE_NAME.fullmatch, cells)) and all(map(_TIME_NAME.fullmatch, known)):
        return True
    words = re.findall(f"[^{_GAPS}]+", line)
    lowered = [symbol.casefold() for symbol in alphabet.symbols]

    def is_data(word: str) -> bool:
        letters = sum(alphabet.find(letter) >= 0 for letter in word)
        near = get_close_matches(word[:40].casefold(), lowered, 1, 0.7)
        return bool(near) or len(word) == 1 or word.isdigit() or letters > 0.6 * len(word)

    return 2 * sum(map(is_data, words[:50])) < len(words[:50])


def _cells(line: str) -> list[str]:
    return [cell.strip(" \"'") for cell in re.split("[,;\t，；|]", line)]


def _from_rows(lines: list[str], header: str, alphabet: Alphabet, column: str | None) -> list[str]:
    """The text of each sequence, from lines that may be a table with other columns too."""
    cut = _cells if any(len(_cells(line)) > 1 for line in lines[:20]) else str.split
    rows = [cut(line) for line in lines[:200]]
    width = mode(map(len, rows)) if rows else 0
    names = cut(header) if len(cut(header)) == width else []
    regular = [row for row in rows if len(row) == width]
    ragged = len(regular) < len(rows)
    if width < 2 or (ragged and not any(map(_TIME_NAME.fullmatch, names))):
        return _joined_if_single(lines, alphabet)
    place = _symbol_column(regular, names, alphabet, column)
    if place is None:
        return lines
    rows = [[*cut(line), *[""] * width] for line in lines]
    while rows and not rows[-1][place]:
        rows.pop()
    for line, row in zip(lines, rows, strict=False):
        if not row[place] or any(row[width:]):
            text = Text("The row “{row}” does not hold one observation. Correct it.", row=line[:60])
            raise InputError(text, ("observations",))
    group = [i for i, name in enumerate(names) if _GROUP_NAME.fullmatch(name) and i != place]
    if not group:
        return _joined_if_single([row[place] for row in rows], alphabet)
    runs = groupby(rows, key=lambda row: row[group[0]])
    return [" ".join(row[place] for row in run) for _, run in runs]


def _symbol_column(
    rows: list[list[str]], names: list[str], alphabet: Alphabet, wanted: str | None
) -> int | None:
    """The one column that holds the observations, or None if each row is a sequence."""
    lowered = [name.casefold() for name in names]
    if wanted is not None and wanted.casefold() in lowered:
        return lowered.index(wanted.casefold())
    fitting = [
        place
        for place, cells in enumerate(zip(*rows, strict=True))
        if 2 * sum(min(alphabet.split(cell), default=-1) >= 0 for cell in cells) > len(cells)
    ]
    if not names:
        counted = [row[0] for row in rows] == [str(t + 1) for t in range(len(rows))]
        return 1 if counted and fitting == [1] and len(rows[0]) == 2 else None
    if len(fitting) > 1:
        fitting = [place for place in fitting if not _TIME_NAME.fullmatch(names[place])]
    if len(fitting) > 1:
        fitting = [place for place in fitting if not _GROUP_NAME.fullmatch(names[place])]
    named = [place for place in fitting if _VALUE_NAME.fullmatch(names[place])]
    if wanted is None and (len(fitting) == 1 or len(named) == 1):
        return (named or fitting)[0]
    if wanted is None and all(name[-1:].isdigit() for name in names):
        return None
    text = Text(
        "No single column among {names} holds the symbols {symbols}. "
        "Keep only the column of observations.",
        names=", ".join(names[:12]),
        symbols=", ".join(alphabet.symbols[:12]),
    )
    raise InputError(text, ("observations",))


def _joined_if_single(parts: list[str], alphabet: Alphabet) -> list[str]:
    parts = [part for part in parts if part.strip()]
    lengths = {part: alphabet.split(part[:200]) for part in set(parts)}
    single = all(len(codes) <= 1 or -1 in codes for codes in lengths.values())
    return [" ".join(parts)] if single else parts


def _numbers(text: str, size: int) -> list[float]:
    text = plain(text)
    decimal_commas = size == 1 and re.fullmatch(r"(?:[-+]?\d+(?:,\d+)?(?:\s+|$)){2,}", text)
    words = re.findall(r"\S+" if decimal_commas else r"[^\s,;、()\[\]\"]+", text)
    if len(words) > size * MAX_OBSERVATIONS:
        raise _too_many()
    return [parse_number(word, ("observations",)) for word in words]


def _vector_text(values: list[float], digits: int | None) -> str:
    values = [float(f"{value:.{digits}g}") for value in values] if digits else values
    text = ", ".join(repr(value).removesuffix(".0") for value in values)
    return text if len(values) == 1 else f"({text})"


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _through(forms: Sequence, text: str) -> str:
    for form in forms:
        text = form(text)
    return text


def _too_many() -> InputError:
    text = Text(
        "The limit is {count:,} observations, in at most {sequences:,} sequences.",
        count=MAX_OBSERVATIONS,
        sequences=MAX_SEQUENCES,
    )
    return InputError(text, ("observations",))

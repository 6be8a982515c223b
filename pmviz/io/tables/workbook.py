"""A sheet of an Excel workbook as tab-separated text, so that one reader serves both."""

import csv
import io
import re
import zipfile
from typing import IO

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import MAX_FILE_BYTES, MEGABYTE
from pmviz.io.tables.cells import doubtful_mark, key
from pmviz.io.tables.options import check_size

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def sheet_text(content: bytes, wanted: str | None) -> tuple[str, tuple[str, ...]]:
    """The wanted sheet or the first with numbers, and all the sheets' names with that one first."""
    from python_calamine import CalamineWorkbook

    try:
        if content.startswith(_ZIP):
            _check_unpacked_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [name for name in book.sheet_names if wanted is None or key(name) == key(wanted)]
        if not names:
            raise InputError(
                Text(
                    "The workbook has no sheet “{name}”. Choose from: {names}.",
                    name=wanted,
                    names=", ".join(book.sheet_names),
                ),
                ("sheet",),
            )
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(
            Text("This workbook is damaged or locked. Save it again as xlsx or CSV."), ("data",)
        ) from error
    filled = [name for name in names if sheets[name].height]
    with_numbers = (
        name
        for name in filled
        if any(isinstance(cell, float) for row in sheets[name].to_python(nrows=50) for cell in row)
    )
    chosen = next(with_numbers, (filled or names)[0])
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in sheets[chosen].iter_rows() if filled else ():
        writer.writerow(map(_cell_text, row))
    return text.getvalue(), (chosen, *(name for name in book.sheet_names if name != chosen))


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # 1.2340 cannot be taken for a number with its thousands marked.
    return text + "0" if text[-4:-3] == "." and doubtful_mark(text) else text


def _check_unpacked_size(content: bytes) -> None:
    """A small file can unpack to gigabytes, or put one cell a billion cells from the others."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        archive.getinfo("xl/workbook.xml")
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise InputError(
                Text(
                    "The workbook unpacks to more than {size} MB.", size=MAX_FILE_BYTES // MEGABYTE
                ),
                ("data",),
            )
        for part in archive.namelist():
            if "sheet" in part and part.endswith(".xml"):
                with archive.open(part) as sheet:
                    _check_extent(sheet)


def _check_extent(sheet: IO[bytes]) -> None:
    rows = columns = 0
    tail = b""
    while block := sheet.read(2**18):
        # Cells that only carry a format end in />, and take no room.
        places = re.findall(rb" r=[\"']([A-Za-z]{1,7})(\d{1,9})[\"'][^>/]*>", tail + block)
        tail = block[-200:]
        for letters in {letters.upper() for letters, _ in places}:
            columns = max(columns, sum((c - 64) * 26**i for i, c in enumerate(letters[::-1])))
        rows = max([rows, *(int(row) for _, row in places)])
        check_size(rows, columns)

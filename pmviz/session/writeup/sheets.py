"""The tables of a run that can be saved whole, as CSV."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pmviz.errors import InputError
from pmviz.explain.explanation import Table
from pmviz.i18n import Text, tr
from pmviz.io.tables import csv_bytes
from pmviz.session.run import Run
from pmviz.session.writeup.writer import writer_for


@dataclass(frozen=True)
class Sheet:
    name: str
    """For the command line, the same in every language: "labels", "parameters" or a number."""
    title: str
    make: Callable[[], Table]

    def csv(self) -> bytes:
        table = self.make()
        return csv_bytes(table.header, table.rows)


def sheets(run: Run[Any]) -> list[Sheet]:
    """The labels and the fitted parameters where there are any, then the tables of the result."""
    writer = writer_for(run)
    found = [Sheet("labels", tr("Labels"), writer.labels)] if writer.labels else []
    if parameters := writer.parameters():
        found.append(_ready("parameters", parameters))
    taken = {sheet.title for sheet in found}
    tables = [table for table in run.tables() if table.title not in taken]
    return found + [_ready(str(number), table) for number, table in enumerate(tables, 1)]


def sheet_named(found: list[Sheet], name: str) -> Sheet:
    """By its name or its title."""
    for spelled in (str, str.casefold):
        for sheet in found:
            if spelled(name) in (spelled(sheet.name), spelled(sheet.title)):
                return sheet
    raise InputError(Text("“{value}” is not one of {choices}.", value=name, choices=choices(found)))


def choices(found: list[Sheet]) -> str:
    return ", ".join(f"{sheet.name} ({sheet.title})" for sheet in found)


def _ready(name: str, table: Table) -> Sheet:
    return Sheet(name, table.title, lambda: table)

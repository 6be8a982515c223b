"""Users' tables: CSV, TSV, text, xlsx and pasted cells.

    table = read_table(content, "geyser.csv")        # every column, as it is in the file
    chosen = select(table, columns=None, label=None)  # points and labels of the complete rows

What the reader skips or leaves out is listed in `notes`. Where a file can be read in two ways it
raises a Question, whose answers are ReadOptions, which are also scene keys.
"""

from pmviz.io.tables.options import Question, ReadOptions
from pmviz.io.tables.read import read_table
from pmviz.io.tables.selection import Selection, select
from pmviz.io.tables.table import Column, Table
from pmviz.io.tables.write import csv_bytes

__all__ = [
    "Column",
    "Question",
    "ReadOptions",
    "Selection",
    "Table",
    "csv_bytes",
    "read_table",
    "select",
]

"""The Markdown of a card, with $formulas$ and pictures."""

import re
from itertools import accumulate
from pathlib import Path

from pmviz.errors import InputError
from pmviz.explain.latex import atoms
from pmviz.explain.plain import plain
from pmviz.i18n import Text
from pmviz.session.fields import Words, local_path

MAX_FORMULA_LENGTH = 600
MAX_FORMULA_DEPTH = 6  # the time to typeset doubles with each level

# Code comes first, so that a dollar sign inside it stays one. So does one in "$5 or $6".
PIECE = re.compile(
    r"(?P<code>```.*?```|`[^`\n]*`|\\\$)"
    r"|\$\$(?P<display>[^$]+)\$\$"
    r"|\$(?P<inline>[^\s$](?:[^$\n]*[^\s$])?)\$(?!\d)"
    r"|!\[[^\]\n]{0,200}\]\((?P<picture>[^)\n]{1,300})\)",
    re.DOTALL,
)


def check_card(card: Words, folder: Path) -> None:
    for markdown in card.values() if isinstance(card, dict) else [card]:
        for piece in PIECE.finditer(markdown):
            try:
                if piece["picture"]:
                    card_picture(piece["picture"], folder)
                elif latex := piece["display"] or piece["inline"]:
                    _check_formula(latex)
            except InputError as error:
                raise InputError(error.text, ("card",)) from error


def card_picture(name: str, folder: Path) -> bytes:
    from pmviz.io.picture import read_picture  # its XML library is slow to import

    return read_picture(local_path(name, folder))


def _check_formula(latex: str) -> None:
    nesting = re.findall(r"\\left|\\right|(?<!\\)[{}]", latex)
    depths = list(accumulate(1 if mark in ("{", r"\left") else -1 for mark in nesting)) or [0]
    if len(latex) > MAX_FORMULA_LENGTH or max(depths) > MAX_FORMULA_DEPTH:
        raise InputError(Text("The formula {formula}… is too long. Split it.", formula=latex[:40]))
    unreadable = InputError(Text("The formula {formula} is not valid LaTeX.", formula=latex))
    if depths[-1] or min(depths) < 0 or re.search(r"\\(newcommand|def|newenvironment)", latex):
        raise unreadable
    try:
        atoms(latex)
        if "\\" in plain(latex):  # an unknown command comes through as it was written
            raise unreadable
    except Exception as error:  # the converter has a dozen exceptions with no common base
        raise unreadable from error

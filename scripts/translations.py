"""Print, as .po entries, the strings under the given paths that have no Chinese translation."""

import sys
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

from pmviz.i18n import catalogue


def templates(*paths: Path) -> set[str]:
    """The first argument of every `tr(...)` and `Text(...)` in these files or folders."""
    files = [file for path in paths for file in ([path] if path.is_file() else path.rglob("*.py"))]
    return {
        message
        for file in files
        for _, message, *_ in extract_from_file("python", file, {"tr": (1,), "Text": (1,)})
    }


if __name__ == "__main__":
    for template in sorted(templates(*map(Path, sys.argv[1:] or ["pmviz"])) - set(catalogue("zh"))):
        print(polib.POEntry(msgid=template).__unicode__(0))

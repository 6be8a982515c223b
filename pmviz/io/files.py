"""Reading and writing whole files, with errors in plain words."""

import os
import re
import uuid
from codecs import BOM_UTF16_LE
from pathlib import Path

from pmviz.errors import InputError
from pmviz.i18n import Text

MEGABYTE = 2**20
MAX_FILE_BYTES = 256 * MEGABYTE
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "cp1252"),
)
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][\x40-\xff]*")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        if not path.exists():
            raise InputError(Text("There is no file {path}.", path=path))
        if not path.is_file():  # reading a pipe or a device might never end
            raise InputError(Text("{path} is not a file.", path=path))
        if path.stat().st_size > limit:
            size = limit // MEGABYTE
            raise InputError(
                Text("{name} is larger than the limit of {size} MB.", name=path.name, size=size)
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            Text("Cannot read {path}: {cause}.", path=path, cause=error.strerror)
        ) from error


def decode(content: bytes) -> str:
    """Text as people save it: UTF-8, UTF-16, GBK or Western Windows, with or without a BOM."""
    import chardet

    # chardet is shown each word once: a table's digits and repeated labels would mislead it.
    whole = content.isascii() or b"\0" in content[:1000] or content.startswith(BOM_UTF16_LE)
    words = content if whole else b" ".join(dict.fromkeys(_FOREIGN_WORD.findall(content)))
    encoding = chardet.detect(words, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(Text("This is not a text file."))
    return content.decode(encoding, errors="replace").removeprefix("\ufeff")


def write_bytes(path: Path, content: bytes) -> None:
    """Write all or nothing: a full disk or a crash leaves the earlier file whole."""
    target = path.resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            Text("Cannot write {path}: {cause}.", path=path, cause=error.strerror)
        ) from error

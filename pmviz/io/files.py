"""Reading and writing whole files, with errors in plain words."""

import os
import uuid
from pathlib import Path

from pmviz.errors import InputError
from pmviz.i18n import Text

MEGABYTE = 2**20
MAX_FILE_BYTES = 256 * MEGABYTE
# With a Western code page among these, chardet takes GBK labels such as 男 and 女 for it.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")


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
    """Text as people save it: UTF-8, UTF-16 or GBK, with or without a BOM."""
    import chardet

    encoding = chardet.detect(
        content, max_bytes=MAX_FILE_BYTES, include_encodings=ENCODINGS, no_match_encoding="gb18030"
    )["encoding"]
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

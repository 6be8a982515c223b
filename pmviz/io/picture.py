"""Pictures from someone else's lesson, in a form that leads to no other file.

Qt opens whatever an SVG names as an image or a style sheet, and Windows would fetch a network
path. So Qt is given only the elements and text of an SVG, written out afresh.
"""

import io
import re
from pathlib import Path
from xml.sax import SAXException, parseString
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import MEGABYTE, read_bytes

MAX_PICTURE_BYTES = 20 * MEGABYTE
BITMAP_MARKS = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")
# The same marks in base 64. Qt goes by them, whatever type is declared.
_EMBEDDED = re.compile(r"data:image/\w+;base64,\s*(iVBORw0KGg|/9j/)[A-Za-z0-9+/=\s]*")


def read_picture(path: Path) -> bytes:
    """A PNG or JPEG as it is, or an SVG that holds all that it shows."""
    content = read_bytes(path, MAX_PICTURE_BYTES)
    if content.startswith(BITMAP_MARKS):
        return content
    copy = _ClosedCopy(path.name)
    try:
        parseString(content, copy)
    except InputError:
        raise
    except (SAXException, ValueError, LookupError) as error:  # the last two: an odd encoding
        raise _no_picture(path.name) from error
    return copy.written.getvalue()


class _ClosedCopy(XMLGenerator):
    def __init__(self, name: str) -> None:
        self.name, self.written, self._opened = name, io.BytesIO(), False
        super().__init__(self.written, "utf-8")

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        tag = name.rpartition(":")[2].lower()
        if not self._opened and tag != "svg":
            raise _no_picture(self.name)
        self._opened = True
        for key, target in attrs.items():
            if key.endswith("href") and not _stays_inside(tag, target):
                text = Text(
                    "{name} refers to another file, {target}. Embed it as a PNG or JPEG.",
                    name=self.name,
                    target=target[:60],
                )
                raise InputError(text)
        super().startElement(name, attrs)

    def processingInstruction(self, target: str, data: str) -> None:
        """Left out: it may name a style sheet."""


def _stays_inside(tag: str, target: str) -> bool:
    if tag.endswith("image"):
        return bool(_EMBEDDED.fullmatch(target))
    return tag == "a" or target.startswith("#")  # a link in a picture is never followed


def _no_picture(name: str) -> InputError:
    return InputError(Text("{name} is not an SVG, PNG or JPEG picture.", name=name))

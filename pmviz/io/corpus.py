"""A folder of recordings: listed in manifest.csv, or else named like 7_anything.wav."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import MEGABYTE, decode, read_bytes
from pmviz.io.sound import SOUND_SUFFIXES, read_sound
from pmviz.io.tables.cells import key, tidy
from pmviz.io.tables.rows import SPACES, Row, split, top
from pmviz.speech.segmentation import Recording
from pmviz.speech.voice import OTHER

MAX_MANIFEST_BYTES = 16 * MEGABYTE
MAX_CLIPS = 40_000
MAX_HOURS = 12

_COLUMNS = {
    "path": ("path", "file", "filename", "file name", "文件", "文件名", "路径"),
    "text": ("text", "digit", "label", "transcript", "文本", "数字"),
    "language": ("language", "lang", "语言"),
    "speaker": ("speaker", "说话人"),
    "source": ("source", "来源"),
}
_LANGUAGES = {
    "en": ("en", "eng", "english", "英语", "英文"),
    "zh": ("zh", "cn", "cmn", "chinese", "mandarin", "中文", "汉语", "普通话"),
}
_NAMES = {
    "en": "zero one two three four five six seven eight nine",
    "zh": "零 一 二 三 四 五 六 七 八 九",
}
_VARIANTS = {"en": {"oh": "oh"}, "zh": {"yao": "yao", "幺": "yao", "〇": "0"}}
_DIGIT_FILE = re.compile(r"(\d|oh|yao)(?:[_ -]([^_]*).*)?")


@dataclass(frozen=True)
class Entry:
    path: Path
    words: tuple[str, ...]
    speaker: str = ""
    source: str = ""


def list_corpus(folder: Path, language: str) -> list[Entry]:
    """The clips in one language, and the background noises, which have none."""
    if not folder.is_dir():
        raise InputError(Text("There is no folder {path}.", path=folder))
    manifest = min(folder.glob("[Mm][Aa][Nn][Ii][Ff][Ee][Ss][Tt].[Cc][Ss][Vv]"), default=None)
    entries = _from_manifest(manifest, language) if manifest else _from_names(folder, language)
    if not any(entry.words for entry in entries):
        raise InputError(
            Text(
                "{path} holds no recordings in the language “{language}”. Name them like "
                "7_me_1.wav, or list them in manifest.csv under the headings path and text.",
                path=folder,
                language=language,
            )
        )
    if len(entries) > MAX_CLIPS:
        raise InputError(Text("A corpus may have up to {most} clips.", most=MAX_CLIPS))
    return entries


def read_recordings(entries: Iterable[Entry]) -> tuple[list[Recording], list[InputError]]:
    """The clips that can be read, at the recogniser's rate, and what is wrong with the others."""
    recordings, errors, seconds = [], [], 0.0
    for entry in entries:
        try:
            sound = read_sound(entry.path).at_rate()
        except InputError as error:
            errors.append(error)
            continue
        seconds += sound.seconds
        if seconds > MAX_HOURS * 3600:
            raise InputError(Text("A corpus may last up to {most} hours.", most=MAX_HOURS))
        name = str(entry.path)
        recordings.append(Recording(name, sound, entry.words, entry.speaker, entry.source))
    return recordings, errors


def _from_names(folder: Path, language: str) -> list[Entry]:
    entries = []
    for path in sorted(folder.rglob("*")):
        found = _DIGIT_FILE.fullmatch(key(path.stem))
        if found and path.suffix.lower() in SOUND_SUFFIXES and path.is_file():
            speaker = "" if not found[2] or found[2].isdigit() else found[2]
            entries.append(Entry(path, _words(found[1], language), speaker))
    return entries


def _from_manifest(manifest: Path, language: str) -> list[Entry]:
    lines = decode(read_bytes(manifest, MAX_MANIFEST_BYTES)).splitlines()
    rows, places = _table("\n".join(lines), manifest)
    entries = []
    for row in rows:
        cell = dict.fromkeys(_COLUMNS, "") | {
            name: row.cells[place].strip()
            for name, place in places.items()
            if place < len(row.cells)
        }
        if not cell["path"] or cell["path"].startswith(("#", "```")) or _places(row) == places:
            continue
        spoken = _language(cell["language"], row.line)
        if spoken in (None, language):
            path = manifest.parent / cell["path"].replace("\\", "/")
            words = _words(cell["text"], language) or ((OTHER,) if spoken else ())
            entries.append(Entry(path, words, key(cell["speaker"]), tidy(cell["source"])))
    return entries


def _table(text: str, manifest: Path) -> tuple[list[Row], dict[str, int]]:
    """The rows below the headings, with the separator under which the headings appear."""
    for separator in (",", ";", "\t", "|", "，", SPACES):
        for row in split(top(text), separator):
            places = _places(row)
            if {"path", "text"} <= places.keys():
                return [each for each in split(text, separator) if each.line > row.line], places
    raise InputError(
        Text(
            "{path} needs a row of headings with path and text. It may also have language and "
            "speaker.",
            path=manifest,
        )
    )


def _places(row: Row) -> dict[str, int]:
    headings = [key(cell) for cell in row.cells]
    return {
        name: headings.index(spelling)
        for name, spellings in _COLUMNS.items()
        for spelling in reversed(spellings)
        if spelling in headings
    }


def _language(cell: str, line: int) -> str | None:
    name = re.split("[-_]", key(cell))[0]
    for code, names in _LANGUAGES.items():
        if name in names:
            return code
    if name in ("", "na", "n/a", "null", "none", "nan"):
        return None
    raise InputError(
        Text(
            "Line {line} of manifest.csv has the language “{name}”. Use en or zh, or leave it "
            "empty for background noise.",
            line=line,
            name=cell,
        )
    )


def _words(text: str, language: str) -> tuple[str, ...]:
    """ "7", "7.0", "seven" and "七" are all 7, and "72" is 7 and 2."""
    known = {name: str(digit) for digit, name in enumerate(_NAMES[language].split())}
    known |= {digit: digit for digit in "0123456789"} | _VARIANTS[language]
    plain = re.sub(r"^(\d+)[.,]0+$", r"\1", key(text))
    return tuple(known.get(word, OTHER) for word in re.findall(r"[a-z]+|[^\W_]", plain))

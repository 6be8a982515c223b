"""Scenes as TOML files."""

import hashlib
import re
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from pmviz.errors import InputError
from pmviz.i18n import LANGUAGES, Text, language
from pmviz.io.files import MEGABYTE, decode, read_bytes, write_bytes
from pmviz.resources import is_bundled
from pmviz.session.fields import Attachment
from pmviz.session.kinds import scene_type
from pmviz.session.scene import Scene

FORMAT = 1
MAX_TOML_BYTES = 32 * MEGABYTE
# tomllib takes time and memory by the square of the parts of a key such as a.b.c.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"[\n\[{{,](?:(?:{_PART}\.){{16,}}+{_PART}[=\]]|(?:{_PART}\.){{1000}})")


def read_toml(path: Path) -> dict[str, Any]:
    """The keys of a scene or lesson file, if this version of pmviz knows its format."""
    try:
        content = read_bytes(path, MAX_TOML_BYTES)
        toml = content.decode() if is_bundled(path) else decode(content)
        if _DEEP_KEY.search(f"\n{toml}"):
            raise RecursionError
        keys = tomllib.loads(toml)
    except InputError:
        raise
    except RecursionError:
        raise InputError(
            Text("{name} nests its lists or keys too deeply.", name=path.name)
        ) from None
    except ValueError as error:
        text = Text("{name} is not valid TOML: {cause}.", name=path.name, cause=error)
        raise InputError(text) from error
    version = keys.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            Text(
                "{name} is in format {version}, from a newer pmviz. Update pmviz to open it.",
                name=path.name,
                version=version,
            )
        )
    return keys


def parse_scene(keys: dict[str, Any], folder: Path = Path()) -> Scene:
    shared = {key: value for key, value in keys.items() if not for_language(key, value)}
    return scene_type(keys.get("kind")).parse(shared, folder)


def for_language(key: str, value: Any) -> bool:
    """A table such as `zh` holds keys for that language alone, such as the names of states."""
    return key in LANGUAGES and isinstance(value, dict)


def load_scene(path: Path, data: Path | None = None) -> Scene:
    """Read a scene and its files. With `data`, the scene's own data file need not exist."""
    keys = read_toml(path)
    if not data and for_language(language(), own := keys.get(language(), {})):
        keys |= own
    own_data = keys.keys() & {"data", "points", "generator"}
    if data and own_data and not is_bundled(path):
        # Its columns and start were written for data like this, and a sample's were not.
        stale = {"points", "generator", "labels", "column_names"}
        kept = {key: value for key, value in keys.items() if key not in stale}
        scene = parse_scene(kept | {"data": Attachment.read(data)}, path.parent)
        if "columns" in keys and not keys.keys() & {"data", "column_names"}:
            scene = _without_absent_columns(scene)
    else:
        scene = parse_scene(keys, path.parent)
        scene = scene.with_file(Attachment.read(data)) if data else scene
    scene.read_files()
    return scene


def _without_absent_columns(scene: Scene) -> Scene:
    """Beside `points`, the columns may be no more than names for those points."""
    try:
        scene.read_files()
    except InputError as error:
        if error.at[:1] == ("columns",):
            return scene.replace(columns=None)
    return scene


def save_scene(scene: Scene, path: Path) -> None:
    write_bytes(path, toml_text(scene_keys(scene, path.parent)).encode())


def scene_keys(scene: Scene, folder: Path) -> dict[str, Any]:
    """The keys to store in `folder`. The scene's attachments are put there too."""
    keys = scene.for_saving().model_dump(
        exclude_unset=True,
        exclude_none=True,
        context={"store": lambda attachment: store(attachment, folder)},
    )
    return {"format": FORMAT, "kind": scene.kind} | keys


def toml_text(keys: dict[str, Any]) -> str:
    # tomli-w gives each number a line; a person reads a row of a matrix on one.
    return re.sub(
        r"\[\n((?: +[-+.e\d]+,\n)+) *\]",
        lambda row: f"[{' '.join(row[1].split())[:-1]}]",
        tomli_w.dumps(keys),
    )


def store(attachment: Attachment, folder: Path) -> str:
    """Make sure that `folder` holds the file, overwriting nothing, and give its name there."""
    folder = folder.resolve()
    name = Path(attachment.name)
    digest = hashlib.sha256(attachment.content).hexdigest()[:12]
    places = [folder / name.name, folder / f"{name.stem}-{digest}{name.suffix}"]
    if attachment.source and attachment.source.is_relative_to(folder):
        places.insert(0, attachment.source)
    for place in places:
        if not place.exists():
            write_bytes(place, attachment.content)
        elif not place.is_file() or read_bytes(place) != attachment.content:
            continue
        return place.relative_to(folder).as_posix()
    raise InputError(Text("Another file is already called {name}.", name=places[-1]))

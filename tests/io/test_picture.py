import base64
import gzip
from contextlib import chdir

import numpy as np
import pytest
import tomli_w
from PIL import Image

from pmviz.cli import main

MAGENTA = (255, 0, 255)


def svg(body, before=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'{before}<svg {spaces} width="90" height="90">{body}</svg>'.encode()


def showing(target, before=""):
    return svg(f'<image width="90" height="90" xlink:href="{target}"/>', before)


def embedded(content):
    return "data:image/png;base64," + base64.b64encode(content).decode()


def bitmap(path):
    Image.new("RGB", (9, 9), MAGENTA).save(path)
    return path


def shows_magenta(folder, content, card="![](p.svg)"):
    """None if the lesson is refused."""
    (folder / "p.svg").write_bytes(content)
    lesson, drawn = folder / "lesson.toml", folder / "drawn.png"
    slides = [{"title": "a", "card": card}]
    lesson.write_text(tomli_w.dumps({"kind": "lesson", "title": "t", "slides": slides}))
    if main(["render", str(lesson), "-o", str(drawn)]):
        return None
    pixels = np.array(Image.open(drawn).convert("RGB"), int)
    return bool((np.abs(pixels - MAGENTA) < 5).all(axis=-1).any())


@pytest.mark.parametrize(
    "picture",
    [
        showing,
        lambda other: showing(other, before=f"<!--{' ' * 3000}-->"),
        lambda other: showing("&other;", before=f'<!DOCTYPE svg [<!ENTITY other "{other}">]>'),
        lambda other: showing(other).decode().encode("utf-16"),
        lambda other: gzip.compress(showing(other)),
        lambda other: showing(embedded(showing(other))),
        lambda other: b"<html/>",
        lambda other: b"",
    ],
)
def test_a_picture_that_leads_to_another_file_is_refused(qapp, tmp_path, capsys, picture):
    assert shows_magenta(tmp_path, picture(bitmap(tmp_path / "other.png"))) is None
    assert "p.svg" in capsys.readouterr().err


def test_a_style_sheet_is_not_read(qapp, tmp_path):
    (tmp_path / "other.css").write_text("rect { fill: #ff00ff }")
    link = f'<?xml-stylesheet type="text/css" href="{tmp_path / "other.css"}"?>'
    assert shows_magenta(tmp_path, svg(link + '<rect width="90" height="90"/>', link)) is False


@pytest.mark.parametrize("name", ["own.png", "own.jpg"])
def test_bitmaps_show_alone_and_embedded(qapp, tmp_path, name):
    content = bitmap(tmp_path / name).read_bytes()
    assert shows_magenta(tmp_path, content)
    assert shows_magenta(tmp_path, showing(embedded(content)))


def test_an_svg_may_refer_to_its_own_parts(qapp, tmp_path):
    own = '<defs><rect id="r" width="90" height="90" fill="#f0f"/></defs><use xlink:href="#r"/>'
    assert shows_magenta(tmp_path, svg(own))


@pytest.mark.parametrize(
    "card", ["![a][r]\n\n[r]: PATH", "![a [b]](PATH)", '<img src="PATH">', r"$\href{PATH}{x}$"]
)
def test_no_other_markup_opens_a_file(qapp, tmp_path, card):
    bitmap(tmp_path / "other.png")
    with chdir(tmp_path):
        assert shows_magenta(tmp_path, b"", card.replace("PATH", "other.png")) is False

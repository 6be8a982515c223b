"""The manual's examples run, its links lead somewhere, and it names every key."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from pmviz.cli import main
from pmviz.resources import SAMPLES
from pmviz.session.kinds import KINDS, new_run, scene_type
from pmviz.session.lesson import Slide, is_lesson, load_lesson
from pmviz.session.scene_file import load_scene
from tests.support.sounds import clip, clip_path, m4a

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for page in PAGES for block in pattern.findall(text_of(page))]


COMMANDS = [re.findall(r"^pmviz .*", block, re.MULTILINE) for block in blocks("sh")]


@pytest.mark.parametrize("number", range(len(blocks("toml"))))
def test_an_example_file_is_solved(number, tmp_path):
    path = tmp_path / "example.toml"
    path.write_text(blocks("toml")[number], encoding="utf-8")
    if is_lesson(path):
        lesson = load_lesson(path)
        assert all(lesson.beats(slide) for slide in range(len(lesson.slides)))
    else:
        assert new_run(load_scene(path)).solve().result()


@pytest.mark.parametrize("lines", list(filter(None, COMMANDS)), ids=lambda lines: lines[0])
def test_the_example_commands_run(lines, tmp_path, monkeypatch, capsys, qapp):
    (tmp_path / "samples").symlink_to(SAMPLES)
    (tmp_path / "my-takes").mkdir()
    for digit in range(10):
        shutil.copy(clip_path(digit, "zh-gcin5"), tmp_path / "my-takes" / f"{digit}_me_1.ogg")
    (tmp_path / "call.m4a").write_bytes(m4a(clip(3, "zh-gcin5", 16000)))
    monkeypatch.chdir(tmp_path)
    for line in lines:
        words = shlex.split(line, comments=True)[1:]
        assert main(words) == 0, line
        printed = capsys.readouterr().out
        assert Path(words[words.index("-o") + 1]).stat().st_size if "-o" in words else printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("kind", [*KINDS, "lesson"])
def test_every_key_is_in_the_format_reference(kind):
    keys = (Slide if kind == "lesson" else scene_type(kind)).model_fields
    named = re.findall(r"`(?:\[\[slides\.)?(\w+)", text_of(ROOT / "docs" / "formats.md"))
    assert set(keys) - set(named) == set()

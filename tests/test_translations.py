import string
from collections import defaultdict
from pathlib import Path

import polib
import pytest

import pmviz
from pmviz.i18n import Text, catalogue, set_language
from pmviz.resources import ASSETS
from scripts.translations import templates


@pytest.fixture(scope="module")
def used():
    return templates(Path(pmviz.__file__).parent)


def placeholders(template):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name}


def test_every_string_is_translated(used):
    assert sorted(used - set(catalogue("zh"))) == []


def test_no_translation_is_left_over(used):
    assert sorted(set(catalogue("zh")) - used) == []


def test_placeholders_match():
    pairs = catalogue("zh").items()
    assert [en for en, zh in pairs if placeholders(en) != placeholders(zh)] == []


def test_a_string_has_one_translation():
    versions = defaultdict(set)
    for file in (ASSETS / "locale" / "zh").glob("*.po"):
        for entry in polib.pofile(str(file)):
            versions[entry.msgid].add(entry.msgstr)
    assert {english: found for english, found in versions.items() if len(found) > 1} == {}


def test_a_text_follows_the_language_and_leaves_values_alone():
    text = Text("There is no file {path}.", path="{x}<b>")
    assert str(text) == "There is no file {x}<b>."
    set_language("zh")
    assert "{x}<b>" in str(text)
    assert "文件" in str(text)

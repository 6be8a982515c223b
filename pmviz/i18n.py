"""Translation. `tr` translates now; a `Text` is translated whenever it is shown."""

from functools import cache

from pmviz.resources import ASSETS

LANGUAGES = {"en": "English", "zh": "简体中文"}
_language = "en"


def language() -> str:
    return _language


def set_language(code: str) -> None:
    global _language
    _language = code


@cache
def catalogue(code: str) -> dict[str, str]:
    """English template → its translation."""
    if code == "en":
        return {}
    import polib

    files = sorted((ASSETS / "locale" / code).glob("*.po"))
    entries = (entry for file in files for entry in polib.pofile(str(file), encoding="utf-8"))
    return {entry.msgid: entry.msgstr for entry in entries if entry.msgstr}


def tr(template: str, /, **values: object) -> str:
    """The template in the current language, with its {placeholders} filled."""
    return catalogue(_language).get(template, template).format(**values)


class Text:
    """A template and its values, for words that outlive a change of language."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return tr(self.template, **self.values)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"

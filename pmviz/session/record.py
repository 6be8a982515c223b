"""Immutable, validated records of TOML keys, with mistakes put into plain words."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from pmviz.errors import InputError
from pmviz.i18n import Text


class Record(BaseModel):
    """The base of scenes, lessons and their parts. A validator raises InputError."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, keys: Mapping[str, Any], folder: Path = Path()) -> Self:
        """Build a record; file names are relative to `folder`."""
        try:
            return cls.model_validate(keys, context={"folder": folder})
        except ValidationError as error:
            if lowered := _lower_case_choices(error):
                return cls.parse({**keys, **lowered}, folder)
            # A misspelt key also makes a required one go missing; the misspelling says more.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            raise _in_plain_words(first, list(cls.model_fields)) from None

    def given(self) -> dict[str, Any]:
        """The keys that were set, as against left at their defaults."""
        return {key: getattr(self, key) for key in self.model_fields_set}

    def replace(self, **changes: Any) -> Self:
        """A validated copy with these keys changed. None returns a key to its default."""
        keys = self.given() | changes
        return self.parse({key: value for key, value in keys.items() if value is not None})

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and not self.differences(other))

    def __hash__(self) -> int:
        return hash(type(self))

    def differences(self, other: Any) -> set[str]:
        keys = type(self).model_fields
        return {key for key in keys if not _same(getattr(self, key), getattr(other, key))}


def _same(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    try:
        return bool(one == other)
    except ValueError:  # sequences of arrays
        return len(one) == len(other) and all(map(_same, one, other))


def _lower_case_choices(error: ValidationError) -> dict[Any, str]:
    """The keys whose value is one of their choices in another letter case, such as "Full"."""
    return {
        each["loc"][0]: each["input"].lower()
        for each in error.errors()
        if each["type"] == "literal_error"
        and len(each["loc"]) == 1
        and isinstance(each["input"], str)
        and repr(each["input"].lower()) in each["ctx"]["expected"]
        and each["input"] != each["input"].lower()
    }


def _in_plain_words(error: Mapping[str, Any], known: list[str]) -> InputError:
    at, kind, context = error["loc"], error["type"], error.get("ctx", {})
    if isinstance(cause := context.get("error"), InputError):
        return InputError(cause.text, (*at, *cause.at))
    value = f"{error['input']!s:.40}"
    if kind == "extra_forbidden":
        close = get_close_matches(str(at[-1]).lower(), known, 1) if len(at) == 1 else []
        text = Text("There is no key “{key}”.", key=at[-1])
        if close:
            text = Text(
                "There is no key “{key}”. Did you mean “{close}”?", key=at[-1], close=close[0]
            )
    elif kind == "missing":
        text = Text("This key is missing.")
    elif kind in ("literal_error", "enum"):
        choices = context["expected"].replace(" or ", ", ")
        text = Text("“{value}” is not one of {choices}.", value=value, choices=choices)
    elif kind in _BOUNDS:
        limit = next(context[key] for key in ("gt", "ge", "lt", "le") if key in context)
        text = Text(_BOUNDS[kind].template, value=value, limit=limit)
    elif "max_length" in context:
        text = Text("This is longer than the limit of {limit}.", limit=context["max_length"])
    elif "min_length" in context:
        text = Text("The length must be at least {limit}.", limit=context["min_length"])
    else:
        expected = _EXPECTED.get(kind.partition("_")[0], Text("“{value}” cannot be used here."))
        text = Text(expected.template, value=value)
    return InputError(text, at)


_BOUNDS = {
    "greater_than": Text("{value} is too small: it must be above {limit}."),
    "greater_than_equal": Text("{value} is too small: the least is {limit}."),
    "less_than": Text("{value} is too large: it must be below {limit}."),
    "less_than_equal": Text("{value} is too large: the limit is {limit}."),
}
_EXPECTED = {
    "int": Text("“{value}” is not a whole number."),
    "bool": Text("Write true or false, not “{value}”."),
    "string": Text("Write text in quotes, not {value}."),
    **dict.fromkeys(["float", "finite"], Text("“{value}” is not a finite number.")),
    **dict.fromkeys(["list", "tuple"], Text("Write a list in square brackets, not “{value}”.")),
}

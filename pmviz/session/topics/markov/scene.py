"""A chain, a text, and the question being asked of one of them."""

from contextlib import suppress
from itertools import count, islice
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.files import decode
from pmviz.io.observations import Alphabet, read_symbols
from pmviz.models.arrays import read_only
from pmviz.models.hmm import Chain
from pmviz.models.markov import with_entry
from pmviz.models.ngram import Unit, is_unspaced
from pmviz.session.fields import Attachment, Matrix, Vector
from pmviz.session.scene import Scene

MAX_STATES = 30
MAX_NAME = 40
MAX_SEQUENCE = 100_000
MAX_LENGTH = 10_000
MAX_TEXT = 300_000
MAX_QUERY = 1_000
MAX_ORDER = 5
MIN_K, MAX_K = 1e-12, 1_000_000

Changes = dict[str, Any]


class MarkovScene(Scene):
    """A file that gives `transition` may leave out `states` (S1, S2, …) and `start` (even)."""

    DISPLAY: ClassVar[frozenset[str]] = Scene.DISPLAY | {"probabilities"}

    kind: Literal["markov"] = "markov"
    algorithm: Literal["probability", "sample", "distribution", "stay", "ngram"] = "probability"
    states: tuple[str, ...] = Field(("S1", "S2"), max_length=MAX_STATES)
    start: Vector = read_only(np.array([0.5, 0.5]))
    transition: Matrix = read_only(np.array([[0.7, 0.3], [0.4, 0.6]]))
    sequence: tuple[str, ...] = Field((), max_length=MAX_SEQUENCE)
    """State names; or one text, written as it would be typed."""
    length: int = Field(20, ge=1, le=MAX_LENGTH)
    """How many times are sampled, or followed by the distribution."""
    seed: int = Field(0, ge=0)

    text: str = Field(
        "I like tea\nI like coffee\nYou like tea\nI drink coffee", max_length=MAX_TEXT
    )
    unit: Unit = "word"
    order: int = Field(2, ge=1, le=MAX_ORDER)
    k: float = Field(0.0, ge=0, le=MAX_K)
    query: str = Field("", max_length=MAX_QUERY)
    """The sentence to score. Left empty, it is the first of the text, up to MAX_QUERY tokens."""
    probabilities: bool = False

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, keys: Any) -> Any:
        keys = dict(keys)
        rows = keys.get("transition")
        if isinstance(rows, list | tuple | np.ndarray) and len(rows):
            keys.setdefault("states", _new_names((), len(rows)))
            keys.setdefault("start", np.full(len(rows), 1 / len(rows)))
        states = keys.get("states", cls.model_fields["states"].default)
        if isinstance(keys.get("sequence"), str) and _are_names(states):
            keys["sequence"] = _read_sequence(keys["sequence"], tuple(states))
        return keys

    @model_validator(mode="after")
    def _check(self) -> Self:
        for index, name in enumerate(self.states):
            if not name.strip() or len(name) > MAX_NAME or name in self.states[:index]:
                text = Text("Give each state its own name, of 1 to {most} letters.", most=MAX_NAME)
                raise InputError(text, ("states", index))
        if self.states and len(self.start) != len(self.states):
            text = Text(
                "There are {states} states but {numbers} start probabilities.",
                states=len(self.states),
                numbers=len(self.start),
            )
            raise InputError(text, ("start",))
        self.chain().check()
        if 0 < self.k < MIN_K:
            raise InputError(Text("Use 0, or at least {least:g}.", least=MIN_K), ("k",))
        if not set(self.sequence) <= set(self.states):
            t = next(t for t, name in enumerate(self.sequence) if name not in self.states)
            raise _unknown(self.sequence[t], t, self.states)
        return self

    def chain(self) -> Chain:
        return Chain(self.start, self.transition)

    @staticmethod
    def typed(sequence: tuple[str, ...]) -> str:
        return ", ".join(sequence)

    def with_file(self, file: Attachment) -> Self:
        """A file that mostly names the states is a sequence; any other is a text to count."""
        text = decode(file.content)
        if self.algorithm != "ngram" and text.strip():
            try:
                return self.replace(algorithm="probability", sequence=text, **_UNTITLED)
            except InputError:
                codes = Alphabet(self.states).split(text[:2000])
                if codes.count(-1) < 0.4 * len(codes):
                    raise
        unit = "character" if is_unspaced(text) else self.unit
        return self.replace(algorithm="ngram", text=text, unit=unit, query=None, **_UNTITLED)

    def setting(self, row: int | None, column: int, value: float) -> Changes:
        """Set an entry of A, or of π if `row` is None. The rest of its row makes up the 1."""
        if row is None:
            return {"start": with_entry(self.start, column, value)}
        transition = self.transition.copy()
        transition[row] = with_entry(transition[row], column, value)
        return {"transition": transition}

    def renaming(self, names: tuple[str, ...]) -> Changes:
        new = dict(zip(self.states, names, strict=True))
        return {"states": names, "sequence": tuple(map(new.get, self.sequence))}

    def growing(self, size: int) -> Changes:
        """Nothing leads into a new state yet, so every result stays as it was."""
        extra = min(size, MAX_STATES + 1) - len(self.states)
        transition = np.pad(self.transition, (0, extra))
        transition[len(self.states) :] = 1 / len(transition)
        return {
            "states": self.states + _new_names(self.states, extra),
            "start": np.pad(self.start, (0, extra)),
            "transition": transition,
        }

    def removing(self, state: int) -> Changes:
        """Each row shares out what led to that state."""
        kept = np.arange(len(self.states)) != state
        rows = np.vstack([self.start, self.transition[kept]])
        rows = np.array([with_entry(row, state, 0.0) for row in rows])[:, kept]
        return {
            "states": self.states[:state] + self.states[state + 1 :],
            "start": rows[0],
            "transition": rows[1:],
            "sequence": tuple(name for name in self.sequence if name != self.states[state]),
        }


_UNTITLED: Changes = {"title": None, "note": None, "step": None}


def _new_names(taken: tuple[str, ...], wanted: int) -> tuple[str, ...]:
    names = (f"S{number}" for number in count(len(taken) + 1))
    return tuple(islice((name for name in names if name not in taken), wanted))


def _are_names(states: Any) -> bool:
    listed = isinstance(states, list | tuple) and all(isinstance(name, str) for name in states)
    return listed and all(states) and 0 < len(set(states)) == len(states) <= MAX_STATES


def _read_sequence(text: str, states: tuple[str, ...]) -> tuple[str, ...]:
    """The states by name or, as textbooks write them, by number: S3 S1."""
    try:
        found = read_symbols(text, states)
    except InputError as error:
        with suppress(InputError):
            if len(numbered := read_symbols(text, _new_names((), len(states))).arrays) == 1:
                return tuple(states[state] for state in numbered[0].tolist())
        if word := error.text.values.get("word"):  # its own wording speaks of B
            raise _unknown(str(word), int(error.at[-1]), states) from None
        raise InputError(error.text, ("sequence",)) from None
    if len(found.arrays) > 1:
        cause = Text("These are {count} sequences. Give one, on one line.", count=len(found.arrays))
        raise InputError(cause, ("sequence",))
    return tuple(name for names in found.lists() for name in names)


def _unknown(name: str, t: int, states: tuple[str, ...]) -> InputError:
    text = Text(
        "Step {time}, “{name}”, is not one of the states {states}.",
        time=t + 1,
        name=name[:MAX_NAME],
        states=", ".join(states),
    )
    return InputError(text, ("sequence", t))

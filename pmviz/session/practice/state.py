"""A scene's `practice` key."""

from typing import Annotated

from pydantic import ConfigDict, Field, StringConstraints

from pmviz.io.numbers import MAX_LENGTH
from pmviz.session.fields import Words
from pmviz.session.record import Record

PRACTISED = ("bayes", "knn", "kmeans", "gmm", "hmm")
HINTS = 3
MAX_ITERATION = 20
_MAX_ANSWERS = 20_000

Typed = Annotated[str, StringConstraints(max_length=MAX_LENGTH)]


class Practice(Record):
    """In a file, `practice = {}` is enough to hand the scene out as an exercise."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    open: bool = True
    """The answer sheet stands in place of the picture."""
    question: Words = ""
    iteration: int = Field(1, ge=1, le=MAX_ITERATION)
    """Which iteration of K-means, EM or Baum–Welch is asked for."""
    answers: dict[Typed, Typed] = Field({}, max_length=_MAX_ANSWERS)
    """As they were typed, by cell."""
    cell: Typed | None = None
    """The selected cell. By default the first that is wrong, or else the first that is empty."""
    hint: int = Field(0, ge=0, le=HINTS)
    seed: int = Field(0, ge=0, lt=2**31 - 1)
    """Of the problem that "Another one" made."""

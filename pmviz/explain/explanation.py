"""What a run hands to the explanation panel and to a write-up."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Explanation:
    """A plain sentence, and up to three LaTeX formulas with this step's numbers in them.

    A formula reads `symbol = rule = numbers = result`. It holds no words and no user's text:
    those belong in the sentence.
    """

    sentence: str
    formulas: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    """Results at full precision. A str cell is plain text; the rest are numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    per_point: bool = False
    """A row for each point or observation: exported as CSV, and shortened in a write-up."""

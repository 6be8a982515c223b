"""An exercise: cells in the order in which they are worked out, and tables to lay them out in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pmviz.errors import InputError
from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import Text, tr
from pmviz.session.practice.expression import Choices, Expr, Ref
from pmviz.session.practice.slips import Slip
from pmviz.session.scene import Scene

MAX_CELLS = 400
GIVEN_DIGITS = 6
THREE_DECIMALS = 5e-4


class Way(NamedTuple):
    """How a rule is to be applied: with which slip, if any, and after which earlier choices."""

    slip: Slip | None
    chosen: Callable[[str], Choices]
    other_form: bool = False
    """Where textbooks have two forms of a rule, which round differently: the second."""


class Step(NamedTuple):
    """Where the ordinary view works a cell out: its index in a run, and display keys to set."""

    find: Callable[[Any], int | None]
    keys: dict[str, Any] | None = None


@dataclass(frozen=True, eq=False)
class Cell:
    key: str
    name: str
    symbol: str
    """In LaTeX."""
    answer: Any
    """From the model layer: a float, or the Choices that are equally right."""
    rule: Callable[[Way], Expr]
    advice: str
    """The rule in words."""
    step: Step
    formula: str = ""
    """The rule in LaTeX, where that says more than the expression written out."""
    options: Sequence[str] = ()
    negligible: float = 0.0
    """An error this small is rounding, however small the answer."""
    logarithm: bool = False
    """The student works in logs, and types ln of a number."""
    binding: bool = True
    """Of tied options, later cells must go on from the one that was typed."""


@dataclass(frozen=True, eq=False)
class Fixed:
    """Something that the problem gives. `edit(scene, text)` puts another value in its place."""

    text: str
    edit: Callable[[Any, str], Scene] | None = None
    role: Role = "text"


NOTHING = Fixed("–", role="muted")
"""In place of a cell that has no answer."""
Entry = Cell | Fixed | None


@dataclass(frozen=True, eq=False)
class Grid:
    title: str
    columns: Sequence[str]
    rows: Sequence[str]
    entries: Sequence[Sequence[Entry]]
    in_panel: bool = False
    """The tab's controls show these givens too."""
    replace_rows: Callable[[Any, list[list[str]]], Scene | None] | None = None
    """Takes pasted givens of another length, if it can."""


@dataclass(eq=False)
class Exercise:
    title: str
    task: str
    scene: Any
    """The scene whose ordinary run works these cells out."""
    slips: Sequence[Slip]
    """Those to look for, the likelier first."""
    iteration: int | None = None
    cells: dict[str, Cell] = field(default_factory=dict)
    grids: list[Grid] = field(default_factory=list)

    def key(self, table: str, *indices: int) -> str:
        """alpha-2-1 for indices (1, 0); in the third iteration, 3-alpha-2-1."""
        later = [self.iteration] if (self.iteration or 1) > 1 else []
        return "-".join(map(str, [*later, table, *(index + 1 for index in indices)]))

    def ref(self, table: str, *indices: int) -> Ref:
        return Ref(self.key(table, *indices))

    def add(self, place: tuple[Any, ...], *details: Any, **more: Any) -> Cell:
        """`place` is the table and the indices; the rest are the fields of a Cell after its key."""
        if len(self.cells) == MAX_CELLS:
            raise too_large(Text("it needs more than {limit} answers", limit=MAX_CELLS))
        cell = self.cells[self.key(*place)] = Cell(self.key(*place), *details, **more)
        return cell

    def at(self, table: str, *indices: int) -> Cell | None:
        return self.cells.get(self.key(table, *indices))

    def show(
        self,
        title: str,
        columns: Iterable[str],
        rows: Iterable[str],
        entries: Iterable[Iterable[Entry]],
        **more: Any,
    ) -> None:
        self.grids.append(Grid(title, [*columns], [*rows], [[*row] for row in entries], **more))


def new(name: str) -> str:
    return tr("new {name}", name=name)


def fixed(
    value: float, edit: Callable[[Any, str], Scene] | None = None, role: Role = "text"
) -> Fixed:
    return Fixed(num(value, GIVEN_DIGITS), edit, role)


def reaching(scene: Any, iteration: int) -> Any:
    return scene.replace(iterations=iteration) if scene.iterations < iteration else scene


def too_large(cause: Text) -> InputError:
    return InputError(Text("This is too large to work by hand: {cause}.", cause=cause))


def require_at_most(count: int, limit: int, what: Text) -> None:
    if count > limit:
        text = Text(
            "it has {count} {what}, and the limit is {limit}", count=count, what=what, limit=limit
        )
        raise too_large(text)

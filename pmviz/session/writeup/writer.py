"""What a write-up needs from a kind of scene. A kind with no module in `topics` gets these."""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, NamedTuple, TypeVar

from pmviz.explain.explanation import Table
from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.session.fields import Attachment
from pmviz.session.run import Run
from pmviz.session.writeup.script import Code, Script

_TYPED_DIGITS, _ROUNDED_DIGITS = 10, 6
MOST_LISTED = 200
NO_BREAK = "\u00a0"

RunT = TypeVar("RunT", bound=Run[Any])


class Fact(NamedTuple):
    name: str
    value: str


Given = Fact | Table


class Writer(Generic[RunT]):
    labels: Callable[[], Table] | None = None
    """Makes the table of each row's class, cluster or state, where the run has one."""

    def __init__(self, run: RunT) -> None:
        self.run = run
        self.scene: Any = run.scene

    def givens(self) -> list[Given]:
        """The problem: all that a reader needs to work it out again."""
        return [Fact(key, str(value)) for key, value in self._keys().items()]

    def working(self, index: int) -> Table | None:
        """What the picture shows at this step and the formulas do not."""
        return None

    def parameters(self) -> Table | None:
        """All that was fitted, as one table."""
        return None

    def python(self, script: Script) -> None:
        """Write the code, and show each answer under its name in `Run.result`."""
        script.uses("pmviz.session.kinds", "new_run")
        script.uses("pmviz.session.scene_file", "parse_scene")
        files = {
            key: Code(script.path(value))
            for key, value in self.scene.given().items()
            if isinstance(value, Attachment)
        }
        script.set("keys", {"kind": self.scene.kind} | self._keys() | files)
        script.add("result = new_run(parse_scene(keys)).solve().result()")
        script.show("result")

    def _keys(self) -> dict[str, Any]:
        unwanted = {"format", "kind", *self.scene.DISPLAY}
        return self.scene.model_dump(exclude=unwanted, exclude_unset=True, exclude_none=True)


def writer_for(run: Run[Any]) -> Writer[Any]:
    module = f"pmviz.session.writeup.topics.{run.scene.kind}"
    return (import_module(module).WRITER if find_spec(module) else Writer)(run)


def exact(value: float) -> str:
    """A number as it was typed. One that was drawn or worked out is rounded."""
    typed = float(f"{value:.{_TYPED_DIGITS}g}") == value
    return num(value, _TYPED_DIGITS if typed else _ROUNDED_DIGITS)


def place(values: Iterable[float]) -> str:
    parts = list(map(exact, values))
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def equations(**values: float) -> str:
    return listed([f"{name} = {exact(value)}" for name, value in values.items()])


def listed(items: Sequence[str], count: int | None = None) -> str:
    """The items, with no line break inside one. Of very many, the first and their number."""
    count = len(items) if count is None else count
    text = ", ".join(item.replace(" ", NO_BREAK) for item in items[:MOST_LISTED])
    if count <= MOST_LISTED:
        return text
    return tr("{items}, … ({count:,} in all)", items=text, count=count)


def grid(title: str, rows: Sequence[str], columns: Sequence[str], values: Any) -> Table:
    """A matrix with names down its side and along its top."""
    return Table(
        title, ["", *columns], [[name, *row] for name, row in zip(rows, values, strict=True)]
    )

"""What the K-means and GMM scenes share: K, the start, and centres dragged in mid-run."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, Self, TypeVar, overload

import numpy as np
from pydantic import Field, model_validator

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.models.arrays import Floats
from pmviz.models.kmeans_cloud import Cloud
from pmviz.models.kmeans_starts import Start, count_distinct, require_points
from pmviz.session.fields import MAX_MAGNITUDE, Matrix, Vector
from pmviz.session.points import PointScene
from pmviz.session.points_data import Dataset
from pmviz.session.record import Record
from pmviz.session.run import Progress, Run

MAX_K = 256
MAX_K_COMPARED = 30
MAX_ITERATIONS = 10_000
MAX_DRAGS = 1000
MAX_HISTORY_NUMBERS = 10_000_000  # parameters × iterations; a larger model gets fewer iterations
TRAIL_STOPS = 40  # all are kept; of the later, shorter moves, as many again
LEAST_SPREAD = 1e-100  # squares of less would vanish


class Drag(Record):
    """In a file: drags = [{ step = 4, cluster = 0, to = [2.5, 1] }]"""

    step: int = Field(ge=0)
    """The last step before the drag."""
    cluster: int = Field(ge=0)
    to: Vector


class ClusterScene(PointScene):
    DISPLAY = PointScene.DISPLAY | {"cluster", "show_trails"}
    PLACED = frozenset({"centres", "drags", "cluster"})

    k: int = Field(3, ge=1, le=MAX_K)
    centres: Matrix | None = None
    """A start by hand, which goes before `start`."""
    start: Start = "best"
    seed: int = Field(0, ge=0, lt=2**31)
    max_k: int = Field(8, ge=1, le=MAX_K_COMPARED)
    """For method = "choose-k"."""
    drags: tuple[Drag, ...] = Field((), max_length=MAX_DRAGS)
    cluster: int | None = Field(None, ge=0)
    """The centre or component whose arithmetic is shown, from 0."""
    show_trails: bool = True

    @model_validator(mode="before")
    @classmethod
    def _k_from_centres(cls, keys: Any) -> Any:
        centres = keys.get("centres") if isinstance(keys, dict) else None
        if isinstance(centres, list | tuple | np.ndarray) and len(centres):
            return {"k": len(centres)} | keys
        return keys

    @model_validator(mode="after")
    def _k_centres(self) -> Self:
        if self.centres is not None and len(self.centres) != self.k:
            text = Text(
                "K = {k}, but {count} centres are given.", k=self.k, count=len(self.centres)
            )
            raise InputError(text, ("centres",))
        return self

    def replace(self, **changes: Any) -> Self:
        """A new K or start drops the start by hand, and a new run drops the old one's drags."""
        dropped: Sequence[str] = ()
        if changes.keys() & {"start", "seed"} or changes.get("k", self.k) != self.k:
            dropped = self.start_keys()
        elif changes.keys() & {"centres", "method"}:
            dropped = ("drags",)
        if changes.get("centres") is not None:
            dropped = (*dropped, "k")  # it follows from them
        return super().replace(**dict.fromkeys(dropped) | changes)

    def start_keys(self) -> tuple[str, ...]:
        return "centres", "drags", "cluster"


@dataclass(frozen=True, eq=False)
class Dragged:
    """The user has put one centre elsewhere."""

    state: Any
    """The centres, or the mixture, to go on from."""
    cluster: int


SceneT = TypeVar("SceneT", bound=ClusterScene)


class ClusterRun(Run[SceneT]):
    """Steps are in model space."""

    @cached_property
    def cloud(self) -> Cloud:
        return cloud_of(self.scene.dataset())

    @abstractmethod
    def centres_at(self, index: int) -> Floats:
        """(K, D), or fewer rows while the start is incomplete."""

    @abstractmethod
    def can_drag(self, index: int) -> bool: ...

    @abstractmethod
    def restarted(self, index: int, centres: Floats) -> SceneT | None:
        """The scene that starts from these centres, if no update has been made by this step."""

    def dragged(self, index: int, cluster: int, place: Floats) -> tuple[SceneT, int]:
        """The scene in which a centre goes to `place`, in the data's units, at this step; and
        the step to show then."""
        position = self.scene.dataset().scaling.to_model(place)
        centres = with_row(self.centres_at(index), cluster, position)
        if scene := self.restarted(index, centres):
            return scene, min(index, 1)
        drags = [drag for drag in self.scene.drags if drag.step < index]
        drags.append(Drag.parse({"step": index, "cluster": cluster, "to": place}))
        return self.scene.replace(drags=tuple(drags)), index + 2

    def trails(self, index: int) -> Floats:
        """(stops, K, D): where these centres have been, ending where they are."""
        path = [self.centres_at(index)]
        while index > 0 and self.centres_at(index := index - 1).shape == path[0].shape:
            path.append(self.centres_at(index))
        stops = np.array(path[::-1])
        stops = stops[np.append((stops[:-1] != stops[1:]).any(axis=(1, 2)), True)]
        late = np.arange(len(stops) - 1, TRAIL_STOPS - 1, -(len(stops) // TRAIL_STOPS + 1))
        return np.concatenate([stops[:TRAIL_STOPS], stops[late[::-1]]])

    def chosen_cluster(self, index: int) -> int | None:
        cluster = self.scene.cluster
        return cluster if cluster is not None and cluster < len(self.centres_at(index)) else None

    def require(self, k: int) -> None:
        require_points(self.scene.dataset().points, k)
        if 0 < self.cloud.reach.max() < LEAST_SPREAD:
            text = Text("The points differ by less than 1e-100. Use smaller units.")
            raise InputError(text, ("data",))

    def placed(self, places: Floats, key: str) -> Floats:
        """Places from a key of the scene, in model space."""
        data = self.scene.dataset()
        if np.abs(places).max(initial=0) > 2 * MAX_MAGNITUDE * data.scaling.scale.min():
            text = Text("A mean lies more than 1e100 standard deviations from the points.")
            raise InputError(text, (key,))
        return data.to_model(places, key)

    def most_k(self) -> int:
        self.require(1)
        return count_distinct(self.cloud.points, self.scene.max_k)

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.scene.seed)

    def follow(
        self, go_on: Callable[[], Iterator[Any]], place: Callable[[int, Floats], Any]
    ) -> Iterator[Progress]:
        """Append the steps of `go_on()`, which starts from the last step, broken by each drag.

        `place(cluster, position)` gives the state after a drag. A drag that no longer fits the
        run, because the data has been edited since, comes at its end or is left out.
        """
        for drag in (*self.scene.drags, None):
            room = None if drag is None else max(0, drag.step + 1 - len(self.steps))
            for step in islice(go_on(), room):
                self.steps.append(step)
                yield None
            if drag and drag.cluster < len(self.centres_at(len(self.steps) - 1)):
                position = self.placed(drag.to[None], "drags")[0]
                self.steps.append(Dragged(place(drag.cluster, position), drag.cluster))

    def point_table_columns(self) -> tuple[list[str], list[Any]]:
        """The header and columns that every table of points begins with."""
        data = self.scene.dataset()
        rows = np.arange(len(data)) if data.rows is None else data.rows
        return [tr("Row number"), *data.columns], [rows + 1, *data.raw.T]


def iteration_limit(wanted: int, parameters: int) -> int:
    return min(wanted, MAX_HISTORY_NUMBERS // parameters)


def with_row(rows: Floats, index: int, row: Floats) -> Floats:
    changed = rows.copy()
    changed[index] = row
    return changed


@lru_cache(maxsize=2)
def cloud_of(data: Dataset) -> Cloud:
    """Kept between runs, so that dragging a centre costs nothing but the run itself."""
    return Cloud(data.points)


class ColumnRows(Sequence[Sequence[float]]):
    """Columns read as rows, without a million lists being made."""

    def __init__(self, columns: Sequence[Any]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns[0])

    @overload
    def __getitem__(self, index: int) -> Sequence[float]: ...
    @overload
    def __getitem__(self, index: slice) -> "ColumnRows": ...
    def __getitem__(self, index: int | slice) -> "Sequence[float] | ColumnRows":
        if isinstance(index, slice):
            return ColumnRows([column[index] for column in self._columns])
        return [column[index].item() for column in self._columns]

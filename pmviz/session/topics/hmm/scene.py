"""A hidden Markov model, its observations, and the method to watch.

With N states, the emissions are one of
    discrete    symbols (M), emission (N × M)
    Gaussian    means (N × D), covariances (N × D × D)
    mixture     weights (N × K), means (N × K × D), variances (N × K × D): diagonal components

The observations are `observations`, or else the file `data`, or else `length` of them drawn from
the model. From Python: `HmmScene.parse(model_keys(hmm) | {"observations": [x], ...})`.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    PositiveInt,
    TypeAdapter,
    ValidationInfo,
    model_validator,
)

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.observations import (
    MAX_OBSERVATIONS,
    Alphabet,
    Observations,
    read_file,
    read_numbers,
    read_symbols,
    visible,
)
from pmviz.models.arrays import Floats, Ints
from pmviz.models.hmm import HMM, Chain, Discrete, Emission, Gaussian, Mixture
from pmviz.models.hmm.chain import check_shape
from pmviz.session.fields import Attachment, File, Matrices, Matrix, Vector
from pmviz.session.scene import Scene

MAX_STATES = 100
MAX_SYMBOLS = 1000
MAX_DIMENSIONS = 200
MAX_COMPONENTS = 64
MAX_NAME = 60
MAX_CELLS = 10_000_000  # observations × states, or × the numbers in one observation
MAX_ITERATIONS = 10_000
DEFAULT_LENGTH = 10

Algorithm = Literal[
    "generate", "enumerate", "forward", "backward", "posterior", "viterbi",
    "baum-welch", "viterbi-training",
]  # fmt: skip
Family = Literal["discrete", "gaussian", "mixture"]
TRAINING = ("baum-welch", "viterbi-training")
FAMILY_KEYS: dict[Family, tuple[str, ...]] = {
    "discrete": ("symbols", "emission"),
    "gaussian": ("means", "covariances"),
    "mixture": ("weights", "means", "variances"),
}

_array_of = lru_cache(TypeAdapter)


def _names(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or len(value) > MAX_SYMBOLS:
        raise InputError(Text("Write a list of at most {limit} names.", limit=MAX_SYMBOLS))
    names = tuple(visible(str(name)) for name in value)
    for index, name in enumerate(names):
        if not 0 < len(name) <= MAX_NAME or not name.isprintable():
            raise InputError(Text("A name has 1 to {limit} letters.", limit=MAX_NAME), (index,))
        if names.index(name) < index:
            raise InputError(Text("The name “{name}” is used twice.", name=name), (index,))
    return names


def _depth(value: Any) -> int:
    depth = 0
    while isinstance(value, list | tuple) and value:
        value, depth = value[0], depth + 1
    return depth + (value.ndim if isinstance(value, np.ndarray) else isinstance(value, list))


def _means(value: Any) -> Floats:
    return _array_of(Matrices if _depth(value) > 2 else Matrix).validate_python(value)


def _observations(value: Any, info: ValidationInfo) -> Observations:
    """A list of sequences. One sequence may stand alone, and any may be text, as it is typed."""
    if isinstance(value, Observations):
        return value
    symbols, means = info.data.get("symbols"), info.data.get("means")
    if not isinstance(value, str | list | tuple):
        raise InputError(Text('Write a list of sequences, such as [["A", "C", "T"]].'))
    try:
        if symbols:
            return _symbol_sequences(value, symbols)
        if means is None or not means.size:
            return Observations()  # the model's own fault is the one to report
        return _number_sequences(value, means.shape[-1])
    except InputError as error:
        raise InputError(error.text, error.at[1:]) from None


def _symbol_sequences(value: Any, symbols: tuple[str, ...]) -> Observations:
    if isinstance(value, str):
        return read_symbols(value, symbols)
    alphabet, codes = Alphabet(symbols), {name: code for code, name in enumerate(symbols)}
    if _depth(value) == 1 and all(len(alphabet.split(item)) < 2 for item in set(map(str, value))):
        value = [value] if value else []
    arrays = [
        np.array([codes.setdefault(str(item), len(codes)) for item in sequence], dtype=np.intp)
        if isinstance(sequence, list | tuple)
        else alphabet.read(str(sequence), index)
        for index, sequence in enumerate(value)
    ]
    return Observations(tuple(arrays), tuple(codes))


def _number_sequences(value: Any, size: int) -> Observations:
    if isinstance(value, str):
        return read_numbers(value, size)
    depth = _depth(value)
    if value and (depth == 1 or (depth == 2 and all(np.size(row) == size for row in value))):
        value = [value]
    arrays = (_array_of(Matrix if _depth(x) > 1 else Vector).validate_python(x) for x in value)
    return Observations(tuple(x if x.ndim == 2 else x[:, None] for x in arrays))


def _algorithm(value: Any) -> Any:
    return str(value).lower().replace("_", "-").replace("–", "-").replace(" ", "-")


Names = Annotated[tuple[str, ...], PlainValidator(_names), PlainSerializer(list)]
Means = Annotated[Floats, PlainValidator(_means), PlainSerializer(lambda array: array.tolist())]
Observed = Annotated[
    Observations, PlainValidator(_observations), PlainSerializer(Observations.lists)
]
StatePaths = tuple[tuple[str, ...], ...]


class HmmScene(Scene):
    DISPLAY: ClassVar[frozenset[str]] = Scene.DISPLAY | {
        "values",
        "zoom",
        "cell",
        "state",
        "curtain",
        "picture",
    }

    kind: Literal["hmm"] = "hmm"
    algorithm: Annotated[Algorithm, BeforeValidator(_algorithm)] = "forward"

    states: Names | None = None
    start: Vector
    transition: Matrix
    end: Vector | None = None
    symbols: Names | None = None
    emission: Matrix | None = None
    weights: Matrix | None = None
    means: Means | None = None
    covariances: Matrices | None = None
    variances: Matrices | None = None

    observations: Observed | None = None
    data: File | None = None
    columns: Names | None = None
    length: int | None = Field(None, ge=1, le=MAX_OBSERVATIONS)
    seed: int = Field(0, ge=0, le=2**31 - 1)
    sequence: int = Field(1, ge=1)
    """Which sequence the trellis shows, from 1."""
    true_states: StatePaths | None = None
    """The states that made each sequence, to compare a decoded path with."""

    iterations: int = Field(500, ge=0, le=MAX_ITERATIONS)
    tolerance: float = Field(1e-4, ge=0)
    begin: Literal["model", "guess"] = "model"
    """Train from the model as given, or from a seeded guess with the same zeros in π and A."""
    alignment: StatePaths | None = None
    """The paths along which Viterbi training makes its first count."""

    values: Literal["raw", "scaled", "log"] | None = None
    """By default raw, or logs for densities and where a float would underflow."""
    zoom: int | None = Field(None, ge=1, le=MAX_OBSERVATIONS)
    """How many times the trellis shows at once. By default it suits the step."""
    cell: tuple[PositiveInt, PositiveInt] | None = None
    """The time and the state, from 1, whose arithmetic a table in training shows."""
    state: int = Field(1, ge=1)
    """The state whose Gaussians are being edited."""
    curtain: bool = False
    picture: Literal["trellis", "diagram", "emissions"] = "trellis"

    @model_validator(mode="after")
    def _check(self) -> Self:
        wanted = FAMILY_KEYS[self.family]
        for key in dict.fromkeys(key for keys in FAMILY_KEYS.values() for key in keys):
            if (getattr(self, key) is None) == (key in wanted):
                text = Text(
                    "Give symbols and emission; or means and covariances; "
                    "or weights, means and variances."
                )
                raise InputError(text, (key,))
        sizes = {
            "states": (len(self.start), MAX_STATES),
            "means": (self.dimensions, MAX_DIMENSIONS),
            "weights": (0 if self.weights is None else self.weights.shape[1], MAX_COMPONENTS),
        }
        for key, (size, limit) in sizes.items():
            if size > limit:
                raise InputError(
                    Text("This is longer than the limit of {limit}.", limit=limit), (key,)
                )
        check_shape(self.start, (len(self.names),), "start")
        if self.emission is not None:
            check_shape(self.emission, (len(self.names), len(self.alphabet)), "emission")
        self.model.check()
        return self

    @property
    def family(self) -> Family:
        if self.weights is not None:
            return "mixture"
        return "discrete" if self.means is None else "gaussian"

    @cached_property
    def names(self) -> tuple[str, ...]:
        if self.states is None:
            return tuple(f"S{index + 1}" for index in range(len(self.start)))
        return self.states

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The symbols; none for numbers."""
        return self.symbols or ()

    @property
    def dimensions(self) -> int:
        return 0 if self.means is None else self.means.shape[-1]

    @property
    def is_drawn(self) -> bool:
        return self.observations is None and self.data is None and self.length is not None

    @cached_property
    def model(self) -> HMM:
        kinds: dict[str, Any] = {"discrete": Discrete, "gaussian": Gaussian, "mixture": Mixture}
        arrays = (getattr(self, key) for key in FAMILY_KEYS[self.family] if key != "symbols")
        return HMM(Chain(self.start, self.transition, self.end), kinds[self.family](*arrays))

    @cached_property
    def drawn(self) -> tuple[Ints, np.ndarray]:
        """Hidden states and observations, sampled from the model."""
        length = self.length or DEFAULT_LENGTH
        self._check_size(length)
        states, x = self.model.sample(length, np.random.default_rng(self.seed))
        return states, x

    def observed(self) -> Observations:
        if self.observations is not None:
            return self.observations
        if self.data is not None:
            return _read(self.data, self.alphabet, self.dimensions, self.columns or ())
        return Observations((self.drawn[1],) if self.is_drawn else (), self.alphabet)

    def sequences(self) -> tuple[np.ndarray, ...]:
        """(T,) symbol indices or (T, D) numbers, ready for the model."""
        observed = self.observed()
        if not observed.arrays or not all(map(len, observed.arrays)):
            raise InputError(Text("Give at least one observation."), ("observations",))
        if bool(observed.symbols) != bool(self.symbols):
            raise InputError(Text("These observations are of another kind."), ("observations",))
        self._check_size(observed.count)
        return observed.indices(self.symbols) if self.symbols else observed.arrays

    def paths(self, key: Literal["true_states", "alignment"]) -> list[Ints] | None:
        """The states under that key, as indices, for every sequence."""
        given = getattr(self, key)
        if given is None:
            return [self.drawn[0]] if key == "true_states" and self.is_drawn else None
        codes = {name: code for code, name in enumerate(self.names)}
        fits = list(map(len, given)) == list(map(len, self.observed().arrays))
        if not fits or not codes.keys() >= {name for path in given for name in path}:
            raise InputError(Text("Name one of the states for each observation."), (key,))
        return [np.array([codes[name] for name in path], dtype=np.intp) for path in given]

    def same_work(self, other: Scene) -> bool:
        shown = self.DISPLAY | ({"sequence"} if self.algorithm in TRAINING else set())
        return type(other) is type(self) and self.differences(other) <= shown

    def read_files(self) -> None:
        if self.data is not None:
            self.observed()

    def file_notes(self) -> tuple[Text, ...]:
        return () if self.data is None else self.observed().notes

    def with_file(self, file: Attachment) -> Self:
        return self.observing(None, data=file)

    def observing(self, observations: Any, **changes: Any) -> Self:
        """The same model on other observations, without what belonged to the old ones."""
        stale = ("data", "true_states", "alignment", "sequence", "cell", "zoom", "note", "title")
        return self.replace(**dict.fromkeys(stale) | changes, observations=observations)

    def _check_size(self, count: int) -> None:
        width = max(len(self.start), self.dimensions)
        if count * width > MAX_CELLS:
            text = Text(
                "This model can take at most {limit:,} observations, and there are {count:,}.",
                limit=MAX_CELLS // width,
                count=count,
            )
            raise InputError(text, ("observations",))


def model_keys(model: HMM) -> dict[str, Any]:
    """The parameters under the scene's keys. A discrete model also needs `symbols`."""
    chain = model.chain
    keys = {"start": chain.start, "transition": chain.transition}
    return keys | ({} if chain.end is None else {"end": chain.end}) | _emission_keys(model.emission)


def _emission_keys(emission: Emission) -> dict[str, Floats]:
    if isinstance(emission, Discrete):
        return {"emission": emission.probabilities}
    family: Family = "gaussian" if isinstance(emission, Gaussian) else "mixture"
    return {key: getattr(emission, key) for key in FAMILY_KEYS[family]}


@lru_cache(2)
def _read(
    file: Attachment, symbols: Sequence[str], size: int, columns: Sequence[str]
) -> Observations:
    return read_file(file.content, file.name, symbols, size, columns)

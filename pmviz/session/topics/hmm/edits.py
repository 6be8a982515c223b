"""Edits that change several keys of the scene together."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.io.observations import Observations
from pmviz.models.arrays import Floats
from pmviz.models.hmm import HMM, Chain, fully_connected, left_to_right
from pmviz.models.markov import with_entry
from pmviz.session.topics.hmm.scene import (
    DEFAULT_LENGTH,
    FAMILY_KEYS,
    MAX_COMPONENTS,
    MAX_DIMENSIONS,
    MAX_STATES,
    MAX_SYMBOLS,
    TRAINING,
    Family,
    HmmScene,
    model_keys,
)

_STAY, _END = 0.6, 0.1
_PATH_KEYS = ("true_states", "alignment")


def moves(scene: HmmScene) -> Floats:
    """A, with any end probabilities as a last column."""
    return scene.transition if scene.end is None else np.column_stack([scene.transition, scene.end])


def with_moves(scene: HmmScene, rows: Floats) -> HmmScene:
    return scene.replace(**_move_keys(rows))


def with_move(scene: HmmScene, i: int, j: int, value: float) -> HmmScene:
    """One arrow of the diagram set, where −1 is the start or the end. Its row still sums to 1."""
    if i < 0:
        return scene.replace(start=with_entry(scene.start, j, value))
    rows = moves(scene).copy()
    rows[i] = with_entry(rows[i], j % rows.shape[1], value)
    return with_moves(scene, rows)


def with_ends(scene: HmmScene, wanted: bool) -> HmmScene:
    if not wanted:
        return with_moves(scene, _normalised(scene.transition))
    ends = np.full(len(scene.start), _END)
    if scene.model.chain.is_left_to_right:
        ends[:-1] = 0
    return scene.replace(transition=(scene.transition * (1 - ends[:, None])).round(12), end=ends)


def topology(scene: HmmScene) -> str | None:
    """ "full", "left-to-right" or "skips", if the zeros of A make it one of those."""
    if scene.transition.all():
        return "full"
    if not scene.model.chain.is_left_to_right:
        return None
    return "skips" if np.triu(scene.transition, 2).any() else "left-to-right"


def with_topology(scene: HmmScene, name: str) -> HmmScene:
    size, ends = len(scene.start), scene.end is not None
    if name == "full":
        chain: Chain = fully_connected(size, stay=_STAY)
    else:
        chain = left_to_right(size, skips=int(name == "skips"), stay=_STAY)
    plain = scene.replace(start=chain.start, transition=chain.transition.round(12), end=None)
    return with_ends(plain, True) if ends else plain


def with_states(scene: HmmScene, size: int) -> HmmScene:
    """New states are copies of the last in what they emit, and nothing leads to them yet."""
    _check_size(size, MAX_STATES, "transition")
    old = len(scene.start)
    rows = np.insert(moves(scene), [old] * (size - old), 0.0, axis=1)
    added = np.eye(size, rows.shape[1])[old:]
    kept = np.minimum(np.arange(size), old - 1)
    return scene.replace(
        states=_more_names(scene.names, size, (f"S{number}" for number in count(old + 1))),
        start=np.pad(scene.start, (0, size - old)),
        **_move_keys(np.vstack([rows, added])),
        **{key: array[kept] for key, array in _emissions(scene).items()},
    )


def without_state(scene: HmmScene, state: int) -> HmmScene:
    """What led to it is shared among the rest."""
    _check_size(len(scene.start) - 1, MAX_STATES, "transition")
    return scene.replace(
        states=_without(scene.names, state),
        start=_normalised(np.delete(scene.start, state)),
        **_move_keys(_normalised(np.delete(np.delete(moves(scene), state, 0), state, 1))),
        **{key: np.delete(array, state, 0) for key, array in _emissions(scene).items()},
        **dict.fromkeys(_PATH_KEYS),
    )


def with_state_names(scene: HmmScene, names: Sequence[str]) -> HmmScene:
    new = dict(zip(scene.names, names, strict=True))
    paths = {key: getattr(scene, key) for key in _PATH_KEYS if getattr(scene, key)}
    renamed = {key: [[new.get(n, n) for n in path] for path in each] for key, each in paths.items()}
    return scene.replace(states=names, note=None, **renamed)


def with_symbol_names(scene: HmmScene, names: Sequence[str]) -> HmmScene:
    """The observations follow their symbols."""
    if scene.observations is None and scene.data is None:
        return scene.replace(symbols=names, note=None)
    new, observed = dict(zip(scene.alphabet, names, strict=True)), scene.observed()
    renamed = replace(observed, symbols=tuple(new.get(name, name) for name in observed.symbols))
    return scene.replace(symbols=names, observations=renamed, data=None, note=None)


def with_columns(scene: HmmScene, key: str, size: int) -> HmmScene:
    """More symbols, components or dimensions, as the columns of that key's table."""
    if key == "emission":
        _check_size(size, MAX_SYMBOLS, key)
        letters = (chr(code) for code in range(ord("a"), ord("z") + 1))
        fresh = (*letters, *(f"v{number + 1}" for number in range(size)))
        emission = np.pad(_emissions(scene)[key], [(0, 0), (0, size - len(scene.alphabet))])
        return scene.replace(symbols=_more_names(scene.alphabet, size, fresh), emission=emission)
    arrays, axis = _emissions(scene), 1 if key == "weights" else -1
    _check_size(size, MAX_COMPONENTS if key == "weights" else MAX_DIMENSIONS, key)
    old = arrays[key].shape[axis]
    for name, array in arrays.items():
        if name == "covariances":
            arrays[name] = np.tile(np.eye(size), (len(array), 1, 1))
            arrays[name][:, :old, :old] = array
        elif name != "weights" or key == "weights":
            widths = [(0, 0)] * array.ndim
            widths[axis] = 0, size - old
            arrays[name] = np.pad(array, widths, constant_values=name == "variances")
    return scene.replace(**arrays)


def without_column(scene: HmmScene, key: str, index: int) -> HmmScene:
    arrays = _emissions(scene)
    _check_size(arrays[key].shape[-1] - 1, MAX_SYMBOLS, key)
    if key == "emission":
        emission = _normalised(np.delete(arrays[key], index, 1))
        kept = {} if scene.data is None else {"observations": scene.observed(), "data": None}
        return scene.replace(symbols=_without(scene.alphabet, index), emission=emission, **kept)
    for name, array in arrays.items():
        if name == "covariances":
            arrays[name] = np.delete(np.delete(array, index, 1), index, 2)
        elif name != "weights":
            arrays[name] = np.delete(array, index, 1 if key == "weights" else -1)
        elif key == "weights":
            arrays[name] = _normalised(np.delete(array, index, 1))
    return scene.replace(**arrays)


def with_slice(scene: HmmScene, key: str, state: int, values: Floats) -> HmmScene:
    """One state's covariance, or its components' means or variances."""
    array = _emissions(scene)[key].copy()
    if key == "covariances":  # an entry that was changed alone takes its mirror image along
        values = np.where(values == array[state], values.T, values)
    array[state] = values
    return scene.replace(**{key: array})


def with_family(scene: HmmScene, family: Family) -> HmmScene:
    """Another kind of emission. Between symbols and numbers, new observations are drawn."""
    if family == scene.family:
        return scene
    size, old = len(scene.start), _emissions(scene)
    keys: dict[str, Any] = dict.fromkeys(key for keys in FAMILY_KEYS.values() for key in keys)
    if "weights" in old:
        means = np.einsum("nk,nkd->nd", old["weights"], old["means"])
        variances = old["variances"].mean(axis=1)
    elif "means" in old:
        means, variances = old["means"], old["covariances"].diagonal(axis1=1, axis2=2)
    else:
        means, variances = 3.0 * np.arange(size)[:, None], np.ones((size, 1))
    if family == "discrete":
        keys |= {
            "symbols": ("a", "b", "c"),
            "emission": (0.1 + 0.7 * np.eye(3))[np.arange(size) % 3].round(12),
        }
    elif family == "gaussian":
        keys |= {"means": means, "covariances": variances[:, None] * np.eye(means.shape[1])}
    else:
        apart = 0.5 * np.sqrt(variances)
        keys["weights"] = np.full((size, 2), 0.5)
        keys["means"] = np.stack([means - apart, means + apart], axis=1)
        keys["variances"] = np.stack([variances, variances], axis=1)
    if "discrete" in (family, scene.family):
        return scene.observing(None, **keys, length=scene.length or DEFAULT_LENGTH)
    return scene.replace(**keys)


def with_drawn(scene: HmmScene) -> HmmScene:
    """Keep the drawn sequence as the observations, and its states to compare with."""
    states, x = scene.drawn
    truth = [[scene.names[state] for state in states.tolist()]]
    return scene.observing(Observations((x,), scene.alphabet), true_states=truth)


def settled(scene: HmmScene) -> HmmScene:
    """Ready for a change to the model: drawn observations stay, unless drawing is the point."""
    drawing = scene.algorithm == "generate" or (
        scene.algorithm in TRAINING and scene.begin == "guess"
    )
    if drawing or not scene.is_drawn:
        return scene
    with suppress(InputError):
        scene = with_drawn(scene).replace(zoom=scene.zoom, cell=scene.cell)
    return scene


def with_table(scene: HmmScene, key: str, values: Floats) -> HmmScene:
    return scene.replace(**{key: values})


def with_new_draw(scene: HmmScene) -> HmmScene:
    """Other observations drawn from the model, as many as there were."""
    with suppress(InputError):
        if not scene.is_drawn and (count := scene.observed().count):
            scene = scene.replace(length=count)
    return scene.observing(None, length=scene.length or DEFAULT_LENGTH, seed=scene.seed + 1)


def decoding_drawn(scene: HmmScene) -> HmmScene:
    return with_method(with_drawn(scene), "viterbi")


def with_new_guess(scene: HmmScene) -> HmmScene:
    """Another start on the same observations."""
    return (with_drawn(scene) if scene.is_drawn else scene).replace(seed=scene.seed + 1)


def with_method(scene: HmmScene, algorithm: str) -> HmmScene:
    """Between sum and max all else stays. Other methods have other step sizes."""
    same_steps = {algorithm, scene.algorithm} <= {"forward", "viterbi"}
    changes: dict[str, Any] = {} if same_steps else {"step_by": None, "note": None}
    return scene.replace(algorithm=algorithm, **changes)


def sequence_count(scene: HmmScene) -> int:
    with suppress(InputError):
        return 1 if scene.is_drawn else len(scene.observed().arrays)
    return 0


def with_model(scene: HmmScene, model: HMM) -> HmmScene:
    """A trained model in place of the given one, on the same observations."""
    kept = with_drawn(scene) if scene.is_drawn else scene
    stale = ("begin", "alignment", "note", "title", *["true_states"] * (scene.begin == "guess"))
    return kept.replace(**model_keys(model), **dict.fromkeys(stale))


def _emissions(scene: HmmScene) -> dict[str, Floats]:
    return {key: getattr(scene, key) for key in FAMILY_KEYS[scene.family] if key != "symbols"}


def _move_keys(rows: Floats) -> dict[str, Any]:
    size = len(rows)
    return {"transition": rows[:, :size], "end": rows[:, size] if rows.shape[1] > size else None}


def _normalised(rows: Floats) -> Floats:
    """A row that has lost all its weight becomes even."""
    rows = np.where(rows.any(axis=-1, keepdims=True), rows, 1.0)
    return rows / rows.sum(axis=-1, keepdims=True)


def _more_names(names: Sequence[str], size: int, fresh: Any) -> list[str]:
    taken = {name.casefold() for name in names}
    unused = (name for name in fresh if name.casefold() not in taken)
    return [*names, *(next(unused) for _ in range(size - len(names)))]


def _without(names: Sequence[str], index: int) -> list[str]:
    return [*names[:index], *names[index + 1 :]]


def _check_size(size: int, limit: int, key: str) -> None:
    if not 1 <= size <= limit:
        raise InputError(Text("There must be between 1 and {limit} of these.", limit=limit), (key,))

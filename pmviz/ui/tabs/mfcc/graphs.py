"""For each stage, two graphs of the chosen frame: what goes in, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from pmviz.explain.mfcc import Focus
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.speech.mfcc import SMALLEST_ENERGY, Mfcc
from pmviz.ui.sound.painting import Range, around_zero, padded

_SPECTRUM_DB = 80


@dataclass(frozen=True, eq=False)
class Overlay:
    """Drawn over a graph's own values, on the same axes."""

    x: Floats
    y: Floats
    role: Role
    width: float = 2.2
    alpha: float = 1


@dataclass(frozen=True, eq=False)
class Graph:
    title: str
    unit: str
    x: Floats
    y: Floats
    span: Range
    """Of y."""
    key: str = ""
    """The scene key that a click sets."""
    marked: int | None = None
    role: Role = "previous"
    bars: bool = False
    overlays: list[Overlay] = field(default_factory=list)
    shaded: Range | None = None


def graphs(stage: str, focus: Focus) -> tuple[Graph, Graph]:
    before, after = _STAGES[stage](focus, focus.analysis)
    return before, replace(after, role="result") if after.role == "previous" else after


def _samples(focus: Focus, title: str, values: Floats) -> Graph:
    index = np.arange(len(values), dtype=float)
    return Graph(title, "n", index, values, around_zero(values), "sample", focus.sample)


def _framed(focus: Focus, title: str, signal: Floats) -> Graph:
    first, length = focus.frame * focus.analysis.step, len(focus.analysis.window)
    part = signal[first : first + length]
    graph = _samples(focus, title, np.pad(part, (0, length - len(part))))
    return replace(graph, x=first + graph.x)


def _nearby(focus: Focus, title: str, signal: Floats) -> Graph:
    """The frame, shaded, among its neighbours."""
    analysis = focus.analysis
    first, length = focus.frame * analysis.step, len(analysis.window)
    index = np.arange(max(0, first - length), min(len(signal), first + 2 * length))
    values = signal[index]
    return Graph(
        title, "n", index.astype(float), values, around_zero(values), shaded=(first, first + length)
    )


def _spectrum(focus: Focus, title: str, power: Floats) -> Graph:
    decibels = 10 * np.log10(np.maximum(power, SMALLEST_ENERGY))
    span = padded([max(decibels.min(), decibels.max() - _SPECTRUM_DB), decibels.max()])
    return Graph(title, "Hz", focus.analysis.frequencies, decibels, span, "bin", focus.bin)


def _energies(focus: Focus, title: str, values: Floats) -> Graph:
    index = np.arange(1.0, len(values) + 1)
    span = padded([0, *values] if values.min() >= 0 else values)
    return Graph(title, "m", index, values, span, "filter", focus.filter, bars=values.min() >= 0)


def _coefficients(focus: Focus, title: str, values: Floats) -> Graph:
    """c₀ is the loudness and would dwarf the rest, so it may run off the axes."""
    others = values[1:] if focus.coefficient else values
    index, span = np.arange(len(values), dtype=float), around_zero(others)
    return Graph(title, "i", index, values, span, "coefficient", focus.coefficient, bars=True)


def _track(focus: Focus, title: str, values: Floats, slopes: Floats) -> Graph:
    """One coefficient through the nearby frames, with its slope at this one."""
    t, i, reach = focus.frame, focus.coefficient, focus.analysis.settings.delta_width
    frames = np.arange(max(0, t - 20), min(len(values), t + 21))
    ends = np.array([-reach - 1.0, reach + 1])
    tangent = Overlay(t + 1 + ends, values[t, i] + slopes[t, i] * ends, "result", 3)
    track = values[frames, i]
    return Graph(
        title, "t", frames.astype(float) + 1, track, padded(track), "", t - frames[0],
        overlays=[tangent], shaded=(t + 1 - reach, t + 1 + reach),
    )  # fmt: skip


def _triangles(focus: Focus, span: Range, chosen_only: bool = False) -> list[Overlay]:
    overlays = []
    for m, weights in enumerate(focus.analysis.filterbank):
        inside = np.flatnonzero(weights)
        corners = [max(inside[0] - 1, 0), weights.argmax(), min(inside[-1] + 1, len(weights) - 1)]
        x = focus.analysis.frequencies[corners]
        y = span[0] + (span[1] - span[0]) * np.array([0, 1, 0])
        if m == focus.filter:
            overlays.append(Overlay(x, y, "likelihood", 3))
        elif not chosen_only:
            overlays.insert(0, Overlay(x, y, "likelihood", 1, 0.55))
    return overlays


def _sound(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    samples = analysis.sound.samples
    return _nearby(focus, tr("Close up"), samples), _framed(focus, tr("The samples x"), samples)


def _dc(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _framed(focus, tr("The samples x, and their mean"), analysis.sound.samples)
    mean = Overlay(before.x[[0, -1]], np.full(2, focus.offset), "prior")
    after = _framed(focus, tr("Centred on zero: s"), analysis.centred)
    return replace(before, overlays=[mean]), after


def _emphasis(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _framed(focus, tr("Centred on zero: s"), analysis.centred)
    return before, _framed(focus, tr("Pre-emphasised: y"), analysis.emphasised)


def _frames(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _nearby(focus, tr("Overlapping frames"), analysis.emphasised)
    top = before.span[1]
    brackets = [
        Overlay(
            t * analysis.step + np.array([0.0, len(analysis.window)]),
            np.full(2, top * (1.3 + 0.16 * (focus.frame - t))),
            "result" if t == focus.frame else "muted",
            3,
        )
        for t in range(max(0, focus.frame - 2), min(len(analysis.frames), focus.frame + 3))
    ]
    after = _samples(focus, tr("Frame {t}", t=focus.frame + 1), analysis.frames[focus.frame])
    return replace(before, overlays=brackets, span=(-top, 1.8 * top)), after


def _window(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _samples(focus, tr("The frame, and the window w"), analysis.frames[focus.frame])
    window = Overlay(before.x, analysis.window * before.span[1] * 0.97, "likelihood")
    after = _samples(focus, tr("Windowed: z"), analysis.windowed[focus.frame])
    return replace(before, overlays=[window]), replace(after, span=before.span)


def _power(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _samples(focus, tr("Windowed: z"), analysis.windowed[focus.frame])
    after = _spectrum(focus, tr("Power P, in dB"), analysis.power[focus.frame])
    return replace(before, marked=None, key=""), after


def _warp(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _spectrum(focus, tr("Power P, in dB"), analysis.power[focus.frame])
    after = _spectrum(focus, tr("Warped power, in dB"), analysis.warped[focus.frame])
    return replace(before, marked=None), replace(after, span=before.span)


def _filters(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _spectrum(focus, tr("Power P, in dB"), analysis.warped[focus.frame])
    bank = Graph(
        tr("The Mel filters H"), "Hz", before.x, np.zeros_like(before.x), (0, 1.08), "filter",
        role="likelihood", overlays=_triangles(focus, (0, 1)),
    )  # fmt: skip
    return replace(before, marked=None, key="filter"), bank


def _mel(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    title = tr("Power P, in dB, and filter {m}", m=focus.filter + 1)
    before = _spectrum(focus, title, analysis.warped[focus.frame])
    triangle = _triangles(focus, before.span, chosen_only=True)
    after = _energies(focus, tr("Mel energies E"), analysis.mel[focus.frame])
    return replace(before, marked=None, key="filter", overlays=triangle), after


def _subtract(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    levels = [analysis.mel[focus.frame], analysis.noise, analysis.cleaned[focus.frame]]
    decibels = 10 * np.log10(np.maximum(levels, SMALLEST_ENERGY))
    before = _energies(focus, tr("Mel energies, in dB, and the noise"), decibels[0])
    before = replace(before, span=padded(decibels.ravel()), bars=False)
    after = replace(before, title=tr("With the noise subtracted"), y=decibels[2])
    return replace(before, overlays=[Overlay(before.x, decibels[1], "prior")]), after


def _floor(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before, after = (
        10 * np.log10(np.maximum(energies[focus.frame], SMALLEST_ENERGY))
        for energies in (analysis.cleaned, analysis.floored)
    )
    floored = _energies(focus, tr("Against the peak, in dB, and the floor"), after)
    floor = Overlay(floored.x[[0, -1]], np.full(2, -(analysis.settings.floor_db or 0)), "prior")
    floored = replace(floored, overlays=[floor], span=padded([*after, *floor.y]), bars=False)
    return replace(_energies(focus, tr("Mel energies, in dB"), before), bars=False), floored


def _log(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _energies(focus, tr("Mel energies E"), analysis.floored[focus.frame])
    return before, _logs(focus, tr("Log energies L"))


def _logs(focus: Focus, title: str) -> Graph:
    values = focus.analysis.log_mel[focus.frame]
    return replace(_energies(focus, title, values), bars=False, span=padded(values))


def _dct(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _logs(focus, tr("Log energies L, and cosine {i}", i=focus.coefficient))
    shape = focus.cosines / np.abs(focus.cosines).max()
    cosine = Overlay(
        before.x, np.mean(before.span) + 0.45 * np.ptp(before.span) * shape, "likelihood"
    )
    after = _coefficients(focus, tr("Coefficients c"), analysis.dct[focus.frame])
    return replace(before, overlays=[cosine], marked=None, key=""), after


def _keep(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    count = analysis.settings.coefficients
    before = _coefficients(focus, tr("Coefficients c"), analysis.dct[focus.frame])
    after = _logs(focus, tr("L, and L rebuilt from {count} coefficients", count=count))
    smooth = Overlay(after.x, focus.smoothed, "result", 3)
    return (
        replace(before, shaded=(-0.5, count - 0.5), marked=None, key=""),
        replace(after, role="muted", overlays=[smooth], marked=None, key=""),
    )


def _mean(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    before = _coefficients(focus, tr("Coefficients c, and their mean"), analysis.kept[focus.frame])
    mean = Overlay(before.x, analysis.mean, "prior")
    after = _coefficients(focus, tr("With the mean subtracted"), analysis.normalised[focus.frame])
    return replace(before, overlays=[mean]), after


def _delta(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    title = tr("c{i} from frame to frame, and its slope", i=focus.coefficient)
    before = _track(focus, title, analysis.normalised, analysis.delta)
    return before, _coefficients(focus, tr("The slopes Δ"), analysis.delta[focus.frame])


def _delta2(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    title = tr("Δc{i} from frame to frame, and its slope", i=focus.coefficient)
    before = _track(focus, title, analysis.delta, analysis.delta2)
    return before, _coefficients(focus, tr("Their slopes ΔΔ"), analysis.delta2[focus.frame])


def _pitch(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    tone = focus.tone
    assert tone
    pitch, milliseconds = tone.pitch, 1000 * tone.times
    tracks = ((tr("Pitch in Hz, where voiced"), pitch.hz), (tr("Its height p"), pitch.contour))
    before, after = (
        Graph(title, "ms", milliseconds, values, padded(values), "", tone.frame)
        for title, values in tracks
    )
    voiced = np.flatnonzero(pitch.voicing >= pitch.voicing.max() / 2)
    stretches = np.split(voiced, np.flatnonzero(np.diff(voiced) > 1) + 1)
    overlays = [Overlay(milliseconds[part], pitch.hz[part], "previous", 3) for part in stretches]
    return replace(before, role="muted", overlays=overlays), after


def _log_spectrum(focus: Focus, title: str, values: Floats) -> Graph:
    return Graph(title, "Hz", focus.analysis.frequencies, values, padded(values), "bin", focus.bin)


def _cepstrum(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    parts = focus.liftered
    before = _log_spectrum(focus, tr("The log spectrum ln P"), parts.log_spectrum)
    index = np.arange(len(parts.cepstrum), dtype=float)
    low, high = around_zero(1.6 * parts.cepstrum[min(parts.cutoff, focus.period) :])
    after = Graph(
        tr("The cepstrum; the vocal tract is shaded"), "q", index, parts.cepstrum, (low, high),
        "lifter_ms", focus.period, shaded=(0, parts.cutoff),
    )  # fmt: skip
    return replace(before, marked=None, key=""), after


def _lifter(focus: Focus, analysis: Mfcc) -> tuple[Graph, Graph]:
    parts = focus.liftered
    whole = _log_spectrum(focus, tr("ln P, and the vocal tract"), parts.log_spectrum)
    tract = Overlay(whole.x, parts.vocal_tract, "result", 3)
    excitation = _log_spectrum(focus, tr("The excitation"), parts.excitation)
    return replace(whole, overlays=[tract], role="muted"), replace(excitation, role="transition")


_STAGES: dict[str, Callable[[Focus, Mfcc], tuple[Graph, Graph]]] = {
    "sound": _sound, "dc": _dc, "emphasis": _emphasis, "frames": _frames, "window": _window,
    "power": _power, "warp": _warp, "filters": _filters, "mel": _mel, "floor": _floor, "log": _log,
    "dct": _dct, "keep": _keep, "mean": _mean, "delta": _delta, "delta2": _delta2,
    "pitch": _pitch, "cepstrum": _cepstrum, "lifter": _lifter, "subtract": _subtract,
}  # fmt: skip

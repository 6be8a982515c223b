"""From the power spectrum to the features, and the cepstrum beside them."""

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import operand, series, tex, tint
from pmviz.explain.mfcc.focus import Focus, found, given
from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.speech.mfcc import LEAST_GAIN, SMALLEST_ENERGY, Mfcc


def _filters(focus: Focus, analysis: Mfcc) -> Explanation:
    count, (low, high) = analysis.settings.filters, focus.mel_band
    return Explanation(
        tr(
            "The ear tells low frequencies apart better than high ones, so {count} triangles are "
            "spaced evenly in Mel. Filter {m} peaks at {hz} Hz.",
            count=count,
            m=focus.filter + 1,
            hz=num(focus.peak_hz),
        ),
        [
            rf"\mathrm{{Mel}}(f) = 2595 \log_{{10}}(1 + f / 700)"
            rf" = 2595 \log_{{10}}(1 + {tex(focus.peak_hz)} / 700)"
            f" = {tint('likelihood', tex(focus.peak_mel))}",
            rf"\Delta\mathrm{{Mel}} = ({tex(high)} - {tex(low)}) / ({count} + 1)"
            f" = {found(focus.mel_spacing)}",
        ],
    )


def _mel(focus: Focus, analysis: Mfcc) -> Explanation:
    t, m = focus.frame, focus.filter
    weights = analysis.filterbank[m]
    bins = np.flatnonzero(weights)
    terms = _products(weights[bins], analysis.warped[t, bins])
    return Explanation(
        tr(
            "Each filter adds up the power under its triangle. Filter {m} takes bins {first} "
            "to {last}.",
            m=m + 1,
            first=bins[0],
            last=bins[-1],
        ),
        [r"E_m = \sum_k H_m[k]\, P[k]", f"E_{{{m + 1}}} = {terms} = {found(analysis.mel[t, m])}"],
    )


def _subtract(focus: Focus, analysis: Mfcc) -> Explanation:
    t, m = focus.frame, focus.filter
    nearby = max(analysis.nearby[t, m], SMALLEST_ENERGY)
    return Explanation(
        tr(
            "The quietest frames show the room's noise N. The recogniser turns each energy down "
            "by the noise's share of the energy around it."
        ),
        [
            rf"G = \max(1 - \alpha N_m / \bar{{E}}_m, {tex(LEAST_GAIN)})"
            rf" = \max(1 - {tex(analysis.settings.subtraction)} \times"
            f" {tint('prior', operand(tex(analysis.noise[m])))} / ({tex(nearby)}),"
            f" {tex(LEAST_GAIN)}) = {tint('likelihood', tex(analysis.gain[t, m]))}",
            rf"G\, E_{{{m + 1}}} = {tint('likelihood', tex(analysis.gain[t, m]))} \times"
            f" {given(analysis.mel[t, m])} = {found(analysis.cleaned[t, m])}",
        ],
    )


def _floor(focus: Focus, analysis: Mfcc) -> Explanation:
    t, m, floor = focus.frame, focus.filter, analysis.settings.floor_db or 0
    return Explanation(
        tr(
            "The recogniser divides by the clip's peak, so loudness does not matter, and adds a "
            "floor {db} dB down, so all quiet rooms look alike.",
            db=num(floor),
        ),
        [
            r"E'_m = E_m / E_{\max} + 10^{-D / 10}",
            f"E'_{{{m + 1}}} = {given(analysis.cleaned[t, m])} / {operand(tex(focus.peak_energy))}"
            f" + 10^{{-{tex(floor)} / 10}} = {found(analysis.floored[t, m])}",
        ],
    )


def _log(focus: Focus, analysis: Mfcc) -> Explanation:
    t, m = focus.frame, focus.filter
    energy = max(analysis.floored[t, m], SMALLEST_ENERGY)
    return Explanation(
        tr(
            "The ear hears ratios. The logarithm also turns the product of voice and vocal tract "
            "into a sum."
        ),
        [
            rf"L_{{{m + 1}}} = \ln E_{{{m + 1}}} = \ln({given(energy, True)})"
            f" = {found(analysis.log_mel[t, m])}"
        ],
    )


def _dct(focus: Focus, analysis: Mfcc) -> Explanation:
    t, i = focus.frame, focus.coefficient
    rule = r"c_i = \sum_m \sqrt{2/M} \cos(\pi i (m - 0.5) / M)\, L_m"
    terms = _products(focus.cosines, analysis.log_mel[t])
    return Explanation(
        tr(
            "The DCT matches the log energies against cosines. Neighbouring energies rise and "
            "fall together; the coefficients hardly do."
        ),
        [
            rule if i else r"c_0 = \sum_m \sqrt{1/M}\, L_m",
            f"c_{{{i}}} = {terms} = {found(analysis.dct[t, i])}",
        ],
    )


def _keep(focus: Focus, analysis: Mfcc) -> Explanation:
    kept = analysis.kept[focus.frame]
    values = series([tex(value, places=2) for value in kept], ",", most=9)
    return Explanation(
        tr(
            "The first {kept} of {count} coefficients are the MFCCs. They hold the smooth shape "
            "that tells sounds apart; the rest is ripple.",
            kept=len(kept),
            count=analysis.settings.filters,
        ),
        [rf"\mathbf{{c}}_{{{focus.frame + 1}}} = ({tint('result', values)})"],
    )


def _mean(focus: Focus, analysis: Mfcc) -> Explanation:
    t, i = focus.frame, focus.coefficient
    return Explanation(
        tr(
            "A microphone adds the same vector to every frame. The recogniser subtracts a share "
            "of the loud frames' mean; the whole of it would remove the vowel too."
        ),
        [
            rf"c'_{{{i}}} = c_{{{i}}} - \rho\, \bar{{c}}_{{{i}}}"
            f" = {given(analysis.kept[t, i], True)}"
            rf" - {tex(analysis.settings.mean_share)} \times"
            f" {tint('prior', operand(tex(analysis.mean[i])))}"
            f" = {found(analysis.normalised[t, i])}"
        ],
    )


def _delta(focus: Focus, analysis: Mfcc) -> Explanation:
    sentence = tr(
        "Δ is each coefficient's slope over the nearby frames: how the sound is changing. "
        "Here it is for c{i}.",
        i=focus.coefficient,
    )
    return Explanation(sentence, _slope(focus, "c", analysis.normalised, analysis.delta))


def _delta2(focus: Focus, analysis: Mfcc) -> Explanation:
    count = analysis.settings.coefficients
    sentence = tr(
        "ΔΔ is the slope of Δ. With {count} each of c, Δ and ΔΔ, a frame becomes {total} numbers: "
        "one observation for an HMM.",
        count=count,
        total=3 * count,
    )
    return Explanation(sentence, _slope(focus, r"\Delta c", analysis.delta, analysis.delta2))


def _pitch(focus: Focus, analysis: Mfcc) -> Explanation:
    assert focus.tone
    pitch, t = focus.tone.pitch, focus.tone.frame
    return Explanation(
        tr(
            "MFCCs drop the pitch, but Mandarin tones are made of it. So the recogniser adds "
            "its height p, in semitones from the word's mean, and its slope."
        ),
        [
            rf"f_0 = {given(pitch.hz[t], digits=3)},\quad p \approx 12 \log_2(f_0 / \bar{{f}}_0)"
            rf" = {found(pitch.contour[t])},\quad \Delta p = {found(pitch.slope[t])}"
        ],
    )


def _cepstrum(focus: Focus, analysis: Mfcc) -> Explanation:
    q, rate = focus.period, analysis.sound.rate
    return Explanation(
        tr(
            "The cepstrum is the spectrum of the log spectrum. In a voiced frame, the even ripple "
            "of the harmonics makes a peak at the pitch period."
        ),
        [
            rf"c[q] = \mathrm{{IFFT}}(\ln P)[q],\quad c[{q}] = {found(focus.liftered.cepstrum[q])}",
            rf"f_0 = f_s / q = {rate} / {q} = {found(rate / q)}",
        ],
    )


def _lifter(focus: Focus, analysis: Mfcc) -> Explanation:
    parts, k = focus.liftered, focus.bin
    return Explanation(
        tr(
            "Quefrencies below {cutoff} give back the vocal tract H, whose peaks are the formants. "
            "The rest is the excitation E from the vocal folds.",
            cutoff=parts.cutoff,
        ),
        [
            r"|X|^2 = |H|^2\, |E|^2 \;\Rightarrow\; \ln P = \ln |H|^2 + \ln |E|^2",
            rf"\ln P[{k}] = {tint('result', tex(parts.vocal_tract[k]))}"
            f" + {tint('transition', operand(tex(parts.excitation[k])))}"
            f" = {tex(parts.log_spectrum[k])}",
        ],
    )


def _slope(focus: Focus, name: str, values: Floats, slopes: Floats) -> list[str]:
    t, i = focus.frame, focus.coefficient
    reach = range(1, focus.analysis.settings.delta_width + 1)
    track, last = values[:, i], len(values) - 1
    terms = [
        rf"{k} \times ({given(track[min(t + k, last)], True)} - {given(track[max(t - k, 0)])})"
        for k in reach
    ]
    return [
        rf"\Delta {name}(t) = \sum_k k\,[{name}(t + k) - {name}(t - k)] \,/\, (2\sum_k k^2)",
        rf"\Delta {name}_{{{i}}}({t + 1}) = [{series(terms, most=3)}]"
        f" / {2 * sum(k * k for k in reach)} = {found(slopes[t, i])}",
    ]


def _products(weights: Floats, values: Floats) -> str:
    terms = [
        rf"{tint('likelihood', operand(tex(weight, 3)))} \times {given(value, digits=3)}"
        for weight, value in zip(weights, values, strict=True)
    ]
    return series(terms, most=4)


EXPLAINERS = {
    "filters": _filters,
    "mel": _mel,
    "subtract": _subtract,
    "floor": _floor,
    "log": _log,
    "dct": _dct,
    "keep": _keep,
    "mean": _mean,
    "delta": _delta,
    "delta2": _delta2,
    "pitch": _pitch,
    "cepstrum": _cepstrum,
    "lifter": _lifter,
}

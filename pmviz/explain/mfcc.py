"""Each stage of the MFCC recipe, worked out for one frame."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import operand, series, tex, tint
from pmviz.explain.numbers import num
from pmviz.i18n import Text, tr
from pmviz.models.arrays import Floats
from pmviz.speech.mfcc import SMALLEST_ENERGY, Liftered, Mfcc
from pmviz.speech.pitch import Pitch

STAGES = {
    "sound": Text("Sound"),
    "dc": Text("Remove DC"),
    "emphasis": Text("Pre-emphasis"),
    "frames": Text("Frames"),
    "window": Text("Hamming window"),
    "power": Text("Power spectrum"),
    "warp": Text("Warp"),
    "filters": Text("Mel filters"),
    "mel": Text("Mel energies"),
    "floor": Text("Noise floor"),
    "log": Text("Logarithm"),
    "dct": Text("DCT"),
    "keep": Text("Keep the first"),
    "mean": Text("Subtract the mean"),
    "delta": Text("Δ"),
    "delta2": Text("ΔΔ"),
    "pitch": Text("Pitch"),
    "cepstrum": Text("Cepstrum"),
    "lifter": Text("Lifter"),
}


@dataclass(frozen=True, eq=False)
class Tone:
    """The pitch track has frames of its own."""

    pitch: Pitch
    times: Floats
    frame: int


@dataclass(frozen=True, eq=False)
class Focus:
    """One frame of an analysis, and in it one sample, bin, filter and coefficient, all from 0."""

    analysis: Mfcc
    start: float
    file_seconds: float
    frame: int
    sample: int
    bin: int
    filter: int
    coefficient: int
    offset: float
    transform: complex
    """X[k] for the bin."""
    peak_hz: float
    peak_mel: float
    mel_band: tuple[float, float]
    mel_spacing: float
    peak_energy: float
    cosines: Floats
    """The coefficient's row of the DCT."""
    smoothed: Floats
    """The log energies as the kept coefficients alone rebuild them."""
    liftered: Liftered
    period: int
    """The quefrency of the cepstrum's peak among the pitches of the voice."""
    tone: Tone | None

    @property
    def position(self) -> int:
        """The sample's index in the clip."""
        index = self.frame * self.analysis.step + self.sample
        return min(index, len(self.analysis.centred) - 1)


def explain_stage(stage: str, focus: Focus) -> Explanation:
    return _EXPLAINERS[stage](focus, focus.analysis)


def _sound(focus: Focus, analysis: Mfcc) -> Explanation:
    sound, n = analysis.sound, focus.position
    sentence = tr(
        "A sound is air pressure, measured {rate} times a second. Click the waveform to choose "
        "the frame to follow.",
        rate=sound.rate,
    )
    if focus.file_seconds > sound.seconds + 0.01:
        sentence = tr(
            "These are seconds {start} to {end} of a file of {total} s, measured {rate} times a "
            "second. Click the waveform to choose the frame to follow.",
            start=num(focus.start),
            end=num(focus.start + sound.seconds),
            total=num(focus.file_seconds),
            rate=sound.rate,
        )
    length = (
        rf"L = f_s \cdot d = {sound.rate} \times {tex(sound.seconds, 7)} = {len(sound.samples)}"
    )
    return Explanation(sentence, [length, f"x[{n}] = {_out(sound.samples[n])}"])


def _dc(focus: Focus, analysis: Mfcc) -> Explanation:
    n, mean = focus.position, tint("prior", operand(tex(focus.offset)))
    return Explanation(
        tr("A microphone may add a constant offset. Subtracting the mean removes it."),
        [
            rf"\bar{{x}} = \sum_n x[n] / L = {tint('prior', tex(focus.offset))}",
            rf"s[{n}] = x[{n}] - \bar{{x}} = {_in(analysis.sound.samples[n], True)} - {mean}"
            f" = {_out(analysis.centred[n])}",
        ],
    )


def _emphasis(focus: Focus, analysis: Mfcc) -> Explanation:
    n, a = focus.position, tex(analysis.settings.emphasis)
    before = analysis.centred[n - 1] if n else 0.0
    return Explanation(
        tr(
            "Speech is weak at high frequencies. Subtracting most of the previous sample "
            "lifts them."
        ),
        [
            rf"y[n] = s[n] - a\,s[n-1],\quad a = {a}",
            rf"y[{n}] = {_in(analysis.centred[n], True)} - {a} \times {_in(before)}"
            f" = {_out(analysis.emphasised[n])}",
        ],
    )


def _frames(focus: Focus, analysis: Mfcc) -> Explanation:
    settings, rate = analysis.settings, analysis.sound.rate
    count, length = analysis.frames.shape
    step, first = analysis.step, focus.frame * analysis.step
    rest = max(len(analysis.centred), length)
    return Explanation(
        tr(
            "Speech holds nearly still for 10 to 30 ms, so it is cut into overlapping frames. "
            "Frame {t} is samples {first} to {last}.",
            t=focus.frame + 1,
            first=first,
            last=first + length - 1,
        ),
        [
            rf"N = {_in_samples(settings.frame_ms, rate, length)},\quad "
            f"S = {_in_samples(settings.step_ms, rate, step)}",
            rf"T = 1 + \lceil (L - N) / S \rceil = 1 + \lceil ({rest} - {length}) / {step} \rceil"
            f" = {_out(count)}",
        ],
    )


def _window(focus: Focus, analysis: Mfcc) -> Explanation:
    t, n, last = focus.frame, focus.sample, len(analysis.window) - 1
    weight = tint("likelihood", tex(analysis.window[n]))
    return Explanation(
        tr("Sharp edges would smear the spectrum, so a Hamming window fades the frame in and out."),
        [
            rf"w[{n}] = 0.54 - 0.46 \cos(2\pi n / (N - 1))"
            rf" = 0.54 - 0.46 \cos(2\pi \times {n} / {last}) = {weight}",
            rf"z[{n}] = y_{{{t + 1}}}[{n}]\, w[{n}] = {_in(analysis.frames[t, n], True)}"
            rf" \times {weight} = {_out(analysis.windowed[t, n])}",
        ],
    )


def _power(focus: Focus, analysis: Mfcc) -> Explanation:
    k, size, value = focus.bin, analysis.fft_size, focus.transform
    real, imaginary = operand(tex(value.real)), operand(tex(value.imag))
    return Explanation(
        tr(
            "A {size}-point FFT gives the power at each frequency. Bin {k} is {hz} Hz.",
            size=size,
            k=k,
            hz=num(analysis.frequencies[k]),
        ),
        [
            rf"X[{k}] = \sum_n z[n]\, e^{{-j 2\pi k n / K}} = {tex(value.real)} + {imaginary}\,j",
            f"P[{k}] = |X[{k}]|^2 / K = ({real}^2 + {imaginary}^2) / {size}"
            f" = {_out(analysis.power[focus.frame, k])}",
        ],
    )


def _warp(focus: Focus, analysis: Mfcc) -> Explanation:
    hz, warp = tex(analysis.frequencies[focus.bin]), tex(analysis.settings.warp)
    return Explanation(
        tr(
            "A shorter vocal tract raises every formant. The recogniser stretches the frequency "
            "axis to undo this, bending it near the top so that nothing is lost."
        ),
        [
            rf"P'(f) \approx P(\alpha f),\quad \alpha = {warp}",
            f"P'({hz}) = {_out(analysis.warped[focus.frame, focus.bin])}",
        ],
    )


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
            f" = {_out(focus.mel_spacing)}",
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
        [r"E_m = \sum_k H_m[k]\, P[k]", f"E_{{{m + 1}}} = {terms} = {_out(analysis.mel[t, m])}"],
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
            f"E'_{{{m + 1}}} = {_in(analysis.mel[t, m])} / {operand(tex(focus.peak_energy))}"
            f" + 10^{{-{tex(floor)} / 10}} = {_out(analysis.floored[t, m])}",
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
            rf"L_{{{m + 1}}} = \ln E_{{{m + 1}}} = \ln({_in(energy, True)})"
            f" = {_out(analysis.log_mel[t, m])}"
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
            f"c_{{{i}}} = {terms} = {_out(analysis.dct[t, i])}",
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
            rf"c'_{{{i}}} = c_{{{i}}} - \rho\, \bar{{c}}_{{{i}}} = {_in(analysis.kept[t, i], True)}"
            rf" - {tex(analysis.settings.mean_share)} \times"
            f" {tint('prior', operand(tex(analysis.mean[i])))}"
            f" = {_out(analysis.normalised[t, i])}"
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
            rf"f_0 = {_in(pitch.hz[t], digits=3)},\quad p \approx 12 \log_2(f_0 / \bar{{f}}_0)"
            rf" = {_out(pitch.contour[t])},\quad \Delta p = {_out(pitch.slope[t])}"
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
            rf"c[q] = \mathrm{{IFFT}}(\ln P)[q],\quad c[{q}] = {_out(focus.liftered.cepstrum[q])}",
            rf"f_0 = f_s / q = {rate} / {q} = {_out(rate / q)}",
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
        rf"{k} \times ({_in(track[min(t + k, last)], True)} - {_in(track[max(t - k, 0)])})"
        for k in reach
    ]
    return [
        rf"\Delta {name}(t) = \sum_k k\,[{name}(t + k) - {name}(t - k)] \,/\, (2\sum_k k^2)",
        rf"\Delta {name}_{{{i}}}({t + 1}) = [{series(terms, most=3)}]"
        f" / {2 * sum(k * k for k in reach)} = {_out(slopes[t, i])}",
    ]


def _in_samples(milliseconds: float, rate: int, count: int) -> str:
    sign = "=" if milliseconds * rate == 1000 * count else r"\approx"
    return rf"{tex(milliseconds / 1000)} \times {rate} {sign} {count}"


def _products(weights: Floats, values: Floats) -> str:
    terms = [
        rf"{tint('likelihood', operand(tex(weight, 3)))} \times {_in(value, digits=3)}"
        for weight, value in zip(weights, values, strict=True)
    ]
    return series(terms, most=4)


def _in(value: float, first: bool = False, digits: int = 4) -> str:
    """A number that the stage starts from. Unless it comes first, it may need brackets."""
    return tint("previous", tex(value, digits) if first else operand(tex(value, digits)))


def _out(value: float) -> str:
    return tint("result", tex(value))


_EXPLAINERS: dict[str, Callable[[Focus, Mfcc], Explanation]] = {
    "sound": _sound, "dc": _dc, "emphasis": _emphasis, "frames": _frames, "window": _window,
    "power": _power, "warp": _warp, "filters": _filters, "mel": _mel, "floor": _floor, "log": _log,
    "dct": _dct, "keep": _keep, "mean": _mean, "delta": _delta, "delta2": _delta2,
    "pitch": _pitch, "cepstrum": _cepstrum, "lifter": _lifter,
}  # fmt: skip

"""From the samples to one frame's power spectrum."""

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import operand, tex, tint
from pmviz.explain.mfcc.focus import Focus, found, given
from pmviz.explain.numbers import num
from pmviz.i18n import tr
from pmviz.speech.mfcc import Mfcc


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
    return Explanation(sentence, [length, f"x[{n}] = {found(sound.samples[n])}"])


def _dc(focus: Focus, analysis: Mfcc) -> Explanation:
    n, mean = focus.position, tint("prior", operand(tex(focus.offset)))
    return Explanation(
        tr("A microphone may add a constant offset. Subtracting the mean removes it."),
        [
            rf"\bar{{x}} = \sum_n x[n] / L = {tint('prior', tex(focus.offset))}",
            rf"s[{n}] = x[{n}] - \bar{{x}} = {given(analysis.sound.samples[n], True)} - {mean}"
            f" = {found(analysis.centred[n])}",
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
            rf"y[{n}] = {given(analysis.centred[n], True)} - {a} \times {given(before)}"
            f" = {found(analysis.emphasised[n])}",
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
            f" = {found(count)}",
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
            rf"z[{n}] = y_{{{t + 1}}}[{n}]\, w[{n}] = {given(analysis.frames[t, n], True)}"
            rf" \times {weight} = {found(analysis.windowed[t, n])}",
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
            f" = {found(analysis.power[focus.frame, k])}",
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
            f"P'({hz}) = {found(analysis.warped[focus.frame, focus.bin])}",
        ],
    )


def _in_samples(milliseconds: float, rate: int, count: int) -> str:
    sign = "=" if milliseconds * rate == 1000 * count else r"\approx"
    return rf"{tex(milliseconds / 1000)} \times {rate} {sign} {count}"


EXPLAINERS = {
    "sound": _sound,
    "dc": _dc,
    "emphasis": _emphasis,
    "frames": _frames,
    "window": _window,
    "power": _power,
    "warp": _warp,
}

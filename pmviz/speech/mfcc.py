"""Mel-frequency cepstral coefficients, one small function a stage.

Shapes: n samples, T frames of N samples, K = FFT size / 2 + 1 bins, M filters, C coefficients.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.models.arrays import Floats, Ints, read_only
from pmviz.speech.sound import Sound

MAX_FILTERS = 128
MAX_FFT_SIZE = 16384
MAX_SPECTRUM_CELLS = 20_000_000
SMALLEST_ENERGY = 1e-30  # keeps the log of digital silence finite
LEAST_GAIN = 0.03


@dataclass(frozen=True)
class Settings:
    """The defaults are the textbook's. The last four are stages that the recogniser adds."""

    emphasis: float = 0.95
    frame_ms: float = 25
    step_ms: float = 10
    filters: int = 26
    low_hz: float = 0
    high_hz: float | None = None  # None: half the sample rate
    coefficients: int = 13
    delta_width: int = 2
    warp: float = 1
    subtraction: float = 0
    floor_db: float | None = None
    mean_share: float = 0


TEXTBOOK = Settings()


@dataclass(frozen=True, eq=False)
class Mfcc:
    """Every stage of one sound, in order. A stage that is switched off repeats its input."""

    sound: Sound
    settings: Settings
    centred: Floats  # (n,)
    emphasised: Floats  # (n,)
    frames: Floats  # (T, N)
    window: Floats  # (N,)
    windowed: Floats  # (T, N)
    power: Floats  # (T, K)
    warped: Floats  # (T, K)
    filterbank: Floats  # (M, K)
    mel: Floats  # (T, M)
    noise: Floats  # (M,), the background's energies
    nearby: Floats  # (T, M), mel averaged with its neighbours
    gain: Floats  # (T, M)
    cleaned: Floats  # (T, M)
    floored: Floats  # (T, M)
    log_mel: Floats  # (T, M)
    dct: Floats  # (T, M)
    kept: Floats  # (T, C), from c₀
    mean: Floats  # (C,), of the loud frames
    normalised: Floats  # (T, C)
    delta: Floats  # (T, C)
    delta2: Floats  # (T, C)

    @property
    def features(self) -> Floats:
        """(T, 3C): the coefficients, Δ and ΔΔ."""
        return np.hstack([self.normalised, self.delta, self.delta2])

    @property
    def fft_size(self) -> int:
        return 2 * (self.power.shape[1] - 1)

    @property
    def frequencies(self) -> Floats:
        """(K,): each bin, in Hz."""
        return np.linspace(0, self.sound.rate / 2, self.power.shape[1])

    @property
    def step(self) -> int:
        """Frame t starts at sample t·step."""
        return samples_in(self.settings.step_ms, self.sound.rate)

    @property
    def times(self) -> Floats:
        """(T,): the middle of each frame, in seconds."""
        return (np.arange(len(self.frames)) * self.step + len(self.window) / 2) / self.sound.rate


def mfcc(sound: Sound, settings: Settings = TEXTBOOK) -> Mfcc:
    high = sound.rate / 2 if settings.high_hz is None else settings.high_hz
    length = samples_in(settings.frame_ms, sound.rate)
    step = samples_in(settings.step_ms, sound.rate)
    _check(settings, high, sound.rate, length, step)
    size = fft_size(length, settings.filters, settings.low_hz, high, sound.rate)
    if len(sound.samples) / step * size / 2 > MAX_SPECTRUM_CELLS:
        raise InputError(
            Text("This sound is too long for these settings. Use a shorter one or a longer step.")
        )
    centred = remove_dc(sound.samples)
    emphasised = pre_emphasise(centred, settings.emphasis)
    frames = split_frames(emphasised, length, step)
    window = hamming(length)
    windowed = frames * window
    power = power_spectrum(windowed, size)
    warped = warp_spectrum(power, settings.warp)
    filterbank = mel_filterbank(settings.filters, size, settings.low_hz, high, sound.rate)
    mel = warped @ filterbank.T
    noise, nearby = background(mel), local_mean(mel)
    gain = subtraction_gain(nearby, noise, settings.subtraction)
    cleaned = gain * mel
    floor_db = settings.floor_db
    floored = cleaned if floor_db is None else floor_below_peak(cleaned, floor_db)
    log_mel = np.log(np.maximum(floored, SMALLEST_ENERGY))
    dct = log_mel @ dct_matrix(settings.filters).T
    kept = dct[:, : settings.coefficients]
    mean = loud_mean(kept, cleaned)
    normalised = kept - settings.mean_share * mean
    delta = deltas(normalised, settings.delta_width)
    return Mfcc(
        sound, settings, centred, emphasised, frames, window, windowed, power, warped, filterbank,
        mel, noise, nearby, gain, cleaned, floored, log_mel, dct, kept, mean, normalised, delta,
        deltas(delta, settings.delta_width),
    )  # fmt: skip


def samples_in(milliseconds: float, rate: int) -> int:
    return int(milliseconds * rate / 1000 + 0.5)


def remove_dc(samples: Floats) -> Floats:
    """x[n] − mean(x)."""
    return samples - samples.mean() if len(samples) else samples


def pre_emphasise(samples: Floats, emphasis: float) -> Floats:
    """y[n] = x[n] − a·x[n − 1]."""
    return np.concatenate([samples[:1], samples[1:] - emphasis * samples[:-1]])


def split_frames(samples: Floats, length: int, step: int) -> Floats:
    """(T, N) overlapping frames. Zeros fill the last one."""
    count = 1 + max(0, -((length - len(samples)) // step))
    padded = np.zeros((count - 1) * step + length)
    padded[: len(samples)] = samples
    return sliding_window_view(padded, length)[::step]


def hamming(length: int) -> Floats:
    """w[n] = 0.54 − 0.46·cos(2πn / (N − 1))."""
    return 0.54 - 0.46 * np.cos(2 * np.pi * np.arange(length) / (length - 1))


def power_spectrum(frames: Floats, size: int) -> Floats:
    """P[k] = |X[k]|² / size, where X is the FFT of the frame padded with zeros to that size."""
    spectrum = np.fft.rfft(frames, size)
    return (spectrum.real**2 + spectrum.imag**2) / size


def warp_spectrum(power: Floats, warp: float) -> Floats:
    """P′(f) = P(warp·f), bent near the top so that the last bin stays put.

    A short vocal tract raises every formant, and a warp above 1 brings them back down.
    """
    if warp == 1:
        return power
    top = power.shape[1] - 1
    knee = 0.85 * top / max(warp, 1)
    source = np.interp(np.arange(top + 1), [0, knee, top], [0, warp * knee, top])
    below = np.minimum(source.astype(int), top - 1)
    share = source - below
    return power[:, below] * (1 - share) + power[:, below + 1] * share


def hz_to_mel(hz: Floats | float) -> Floats:
    """Mel(f) = 2595·log₁₀(1 + f / 700)."""
    return 2595 * np.log10(1 + np.asarray(hz) / 700)


def mel_to_hz(mel: Floats | float) -> Floats:
    return 700 * (10 ** (np.asarray(mel) / 2595) - 1)


def filter_corners(filters: int, size: int, low: float, high: float, rate: int) -> Ints:
    """(M + 2,) FFT bins, evenly spaced in Mel. Filter m spans corners m, m + 1 and m + 2."""
    hz = mel_to_hz(np.linspace(hz_to_mel(low), hz_to_mel(high), filters + 2))
    return np.floor((size + 1) * hz / rate).astype(np.intp)


@lru_cache(maxsize=32)
def fft_size(length: int, filters: int, low: float, high: float, rate: int) -> int:
    """The smallest power of two that holds a frame and gives every filter bins of its own."""
    size = 1 << (length - 1).bit_length()
    while size <= MAX_FFT_SIZE:
        if np.diff(filter_corners(filters, size, low, high, rate)).all():
            return size
        size *= 2
    raise InputError(
        Text(
            "These settings need an FFT of more than {size} points. "
            "Use a shorter frame, fewer filters or a wider band.",
            size=MAX_FFT_SIZE,
        ),
        at=("filters",),
    )


@lru_cache(maxsize=8)
def mel_filterbank(filters: int, size: int, low: float, high: float, rate: int) -> Floats:
    """(M, K) triangles of height 1."""
    corners = filter_corners(filters, size, low, high, rate)
    bins = np.arange(size // 2 + 1)
    triangles = [np.interp(bins, corners[m : m + 3], [0, 1, 0]) for m in range(filters)]
    return read_only(np.array(triangles))


def peak_energy(mel: Floats) -> float:
    """The largest mean filter energy that lasts five frames, so that a click cannot set it."""
    energy = mel.mean(axis=1)
    lasting = sliding_window_view(energy, min(5, len(energy))).min(axis=1)
    return max(float(lasting.max()), SMALLEST_ENERGY)


def background(mel: Floats) -> Floats:
    """(M,): the mean of the quietest quarter of the frames, leaving out the fade at each end.

    A tightly trimmed word has no background to measure, so this is kept 13 dB below the peak.
    """
    inner = mel[3:-3] if len(mel) > 6 else mel
    order = np.log(inner + SMALLEST_ENERGY).sum(axis=1).argsort()
    noise = local_mean(inner[order[: max(1, len(inner) // 4)]].mean(axis=0, keepdims=True))[0]
    return noise * min(1, 0.05 * peak_energy(mel) / (noise.mean() + SMALLEST_ENERGY))


def local_mean(mel: Floats) -> Floats:
    """Over five frames and three filters, so that the flicker of noise is not taken for speech."""
    steady = _neighbours(mel, 2).mean(axis=1)
    return (np.array([0.25, 0.5, 0.25]) @ _neighbours(steady.T, 1)).T


def subtraction_gain(nearby: Floats, noise: Floats, times: float) -> Floats:
    """Spectral subtraction (Berouti, 1979) as a gain: G = max(1 − α·N / Ē, LEAST_GAIN)."""
    return np.maximum(1 - times * noise / (nearby + SMALLEST_ENERGY), LEAST_GAIN)


def floor_below_peak(mel: Floats, floor_db: float) -> Floats:
    """E / peak + 10^(−floor / 10). The level no longer matters, and quiet rooms all look alike."""
    return mel / peak_energy(mel) + 10 ** (-floor_db / 10)


@lru_cache(maxsize=8)
def dct_matrix(size: int) -> Floats:
    """(M, M): row i is √(2/M)·cos(πi(m + ½) / M) for m = 0 … M − 1; row 0 is √(1/M)."""
    rows = np.sqrt(2 / size) * np.cos(
        np.pi * np.outer(np.arange(size), np.arange(size) + 0.5) / size
    )
    rows[0] /= np.sqrt(2)
    return read_only(rows)


def loud_mean(coefficients: Floats, mel: Floats) -> Floats:
    """The mean frame, counting fully those within 10 dB of the peak and hardly the silence."""
    weights = np.clip(10 * mel.mean(axis=1) / peak_energy(mel), 1e-9, 1)
    return weights @ coefficients / weights.sum()


def deltas(values: Floats, width: int) -> Floats:
    """Δₜ = Σₖ k·(cₜ₊ₖ − cₜ₋ₖ) / (2·Σₖ k²) for k = 1 … width. The end frames repeat."""
    offsets = np.arange(-width, width + 1)
    return offsets / (offsets @ offsets) @ _neighbours(values, width)


def _neighbours(values: Floats, reach: int) -> Floats:
    """(T, 2·reach + 1, C): the rows around each row."""
    around = np.arange(len(values))[:, None] + np.arange(-reach, reach + 1)
    return values.take(around, axis=0, mode="clip")


@dataclass(frozen=True, eq=False)
class Liftered:
    """One frame's log spectrum, split in two: log_spectrum = vocal_tract + excitation."""

    log_spectrum: Floats  # (K,), ln P
    cepstrum: Floats  # (K,), its inverse FFT; index q is a quefrency of q samples
    cutoff: int  # quefrencies below this are the vocal tract's
    vocal_tract: Floats  # (K,)
    excitation: Floats  # (K,)


def lifter(power: Floats, cutoff: int) -> Liftered:
    """Slow ripples of one frame's log spectrum (K,) are formants, and fast ones harmonics."""
    log_spectrum = np.log(np.maximum(power, SMALLEST_ENERGY))
    cepstrum = np.fft.irfft(log_spectrum)
    index = np.arange(len(cepstrum))
    slow = np.minimum(index, len(cepstrum) - index) < cutoff
    vocal_tract = np.fft.rfft(cepstrum * slow).real
    return Liftered(
        log_spectrum, cepstrum[: len(power)], cutoff, vocal_tract, log_spectrum - vocal_tract
    )


def _check(settings: Settings, high: float, rate: int, length: int, step: int) -> None:
    if length < 2 or not 1 <= step <= length:
        raise InputError(
            Text("A frame needs two samples or more, and the step must not be longer than it."),
            at=("step_ms",),
        )
    if not 0 <= settings.low_hz < high <= rate / 2:
        raise InputError(
            Text("The filters need a band between 0 and {top} Hz.", top=rate // 2), at=("high_hz",)
        )
    if not 1 <= settings.filters <= MAX_FILTERS:
        raise InputError(Text("Use 1 to {most} filters.", most=MAX_FILTERS), at=("filters",))
    if not 1 <= settings.coefficients <= settings.filters:
        raise InputError(
            Text("{count} filters give 1 to {count} coefficients.", count=settings.filters),
            at=("coefficients",),
        )
    if settings.delta_width < 1:
        raise InputError(Text("Δ needs at least one frame on each side."), at=("delta_width",))

"""The frame, sample, bin, filter and coefficient to work out, with their terms."""

import numpy as np

from pmviz.explain.mfcc import Focus, Tone
from pmviz.session.topics.mfcc.scene import MfccScene
from pmviz.speech import mfcc as stages
from pmviz.speech.features import LEAD, Features
from pmviz.speech.mfcc import Mfcc

_HIGHEST_PITCH, _LOWEST_PITCH = 400, 60


def focus_on(analysis: Mfcc, tonal: Features | None, scene: MfccScene) -> Focus:
    sound, settings = analysis.sound, analysis.settings
    if scene.time is None:
        t = int(_energy(analysis).argmax())
    else:
        t = int(np.abs(analysis.times - scene.time).argmin())
    first = t * analysis.step
    heard = min(len(analysis.window), len(sound.samples) - first)
    k = _pick(scene.bin, analysis.power[t])
    m = _pick(scene.filter and scene.filter - 1, analysis.mel[t])
    i = min(1 if scene.coefficient is None else scene.coefficient, settings.coefficients - 1)
    cutoff = max(1, stages.samples_in(scene.lifter_ms, sound.rate))
    liftered = stages.lifter(analysis.power[t], cutoff)
    top = len(liftered.cepstrum) - 1
    shortest = min(sound.rate // _HIGHEST_PITCH, top)
    pitches = liftered.cepstrum[shortest : sound.rate // _LOWEST_PITCH + 1]
    peak_hz = float(analysis.frequencies[analysis.filterbank[m].argmax()])
    band = np.array([settings.low_hz, settings.high_hz or sound.rate / 2])
    mel_band = stages.hz_to_mel(band)
    return Focus(
        analysis=analysis,
        start=scene.start,
        file_seconds=scene.file_seconds,
        frame=t,
        sample=_pick(scene.sample, np.abs(analysis.windowed[t, : max(heard, 1)])),
        bin=k,
        filter=m,
        coefficient=i,
        offset=float(sound.samples.mean()),
        transform=complex(np.fft.rfft(analysis.windowed[t], analysis.fft_size)[k]),
        peak_hz=peak_hz,
        peak_mel=float(stages.hz_to_mel(peak_hz)),
        mel_band=(mel_band[0], mel_band[1]),
        mel_spacing=float(np.ptp(mel_band)) / (settings.filters + 1),
        peak_energy=stages.peak_energy(analysis.cleaned),
        cosines=stages.dct_matrix(settings.filters)[i],
        smoothed=analysis.kept[t] @ stages.dct_matrix(settings.filters)[: settings.coefficients],
        liftered=liftered,
        period=shortest + int(pitches.argmax()),
        tone=_tone(tonal, analysis.times[t]),
    )


def _tone(tonal: Features | None, time: float) -> Tone | None:
    if tonal is None or tonal.pitch is None:
        return None
    times = tonal.mfcc.times - LEAD
    return Tone(tonal.pitch, times, int(np.abs(times - time).argmin()))


def _energy(analysis: Mfcc) -> np.ndarray:
    """Of each frame before pre-emphasis, so that a vowel comes before a hiss."""
    frames = stages.split_frames(analysis.centred, len(analysis.window), analysis.step)
    return np.einsum("tn,tn->t", frames, frames)


def _pick(wanted: int | None, sizes: np.ndarray) -> int:
    return int(sizes.argmax()) if wanted is None else min(wanted, len(sizes) - 1)

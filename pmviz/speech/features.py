"""What the recogniser hears in one word: its MFCCs and, in Mandarin, its pitch."""

from dataclasses import dataclass, replace

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.speech.mfcc import Mfcc, Settings, mfcc, remove_dc
from pmviz.speech.periodicity import LENGTH
from pmviz.speech.pitch import Pitch, track_pitch
from pmviz.speech.sound import RATE, Sound

SETTINGS = Settings(
    emphasis=0.6,  # more would lift hiss above the vowel
    low_hz=100,
    high_hz=3800,
    delta_width=3,
    subtraction=2,
    floor_db=38,
    mean_share=0.3,
)
LEAD = 0.03  # seconds of silence added at each end, for the silence states of a trimmed word
TONAL = ("zh",)
PITCH_COLUMNS = 2


@dataclass(frozen=True, eq=False)
class Features:
    mfcc: Mfcc  # of the word at RATE, with LEAD seconds added at each end
    pitch: Pitch | None

    @property
    def vectors(self) -> Floats:
        """(T, 39), and two more columns where there is pitch."""
        if self.pitch is None:
            return self.mfcc.features
        return np.column_stack([self.mfcc.features, self.pitch.contour, 5 * self.pitch.slope])


def vector_size(language: str) -> int:
    return 3 * SETTINGS.coefficients + PITCH_COLUMNS * (language in TONAL)


def extract(word: Sound, language: str, warp: float = 1) -> Features:
    samples = remove_dc(word.at_rate().samples)
    index = np.arange(len(samples))
    fade = np.minimum(1, np.minimum(index, index[::-1]) / 24)  # or the cut itself would click
    padded = np.pad(samples * fade, round(LEAD * RATE))
    stages = mfcc(Sound(padded, RATE), replace(SETTINGS, warp=warp))
    if language not in TONAL:
        return Features(stages, None)
    # The pitch windows are longer than the frames, and are centred on them.
    before = (LENGTH - len(stages.window)) // 2
    after = (len(stages.frames) - 1) * stages.step + LENGTH - before - len(padded)
    return Features(stages, track_pitch(np.pad(padded, (before, after))))

"""The numbers that are worked out in full, and how they are written."""

from dataclasses import dataclass

from pmviz.explain.latex import operand, tex, tint
from pmviz.models.arrays import Floats
from pmviz.speech.mfcc import Liftered, Mfcc
from pmviz.speech.pitch import Pitch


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


def given(value: float, first: bool = False, digits: int = 4) -> str:
    """A number that the stage starts from. Unless it comes first, it may need brackets."""
    return tint("previous", tex(value, digits) if first else operand(tex(value, digits)))


def found(value: float) -> str:
    return tint("result", tex(value))

"""Each stage of the MFCC recipe, worked out for one frame."""

from pmviz.explain.explanation import Explanation
from pmviz.explain.mfcc import features, spectrum
from pmviz.explain.mfcc.focus import Focus, Tone
from pmviz.i18n import Text

__all__ = ["STAGES", "Focus", "Tone", "explain_stage"]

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
    "subtract": Text("Subtract the noise"),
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
_EXPLAINERS = spectrum.EXPLAINERS | features.EXPLAINERS


def explain_stage(stage: str, focus: Focus) -> Explanation:
    return _EXPLAINERS[stage](focus, focus.analysis)

"""One word, as a scene for the MFCC tab or for the HMM tab's trellis."""

from pmviz.i18n import tr
from pmviz.session.clips import attached
from pmviz.session.kinds import scene_type
from pmviz.session.scene import Scene
from pmviz.session.topics.mfcc.scene import MfccScene
from pmviz.speech.recognition import Heard


def mfcc_scene(heard: Heard) -> Scene:
    """The very samples and settings that the recogniser used."""
    stages = heard.features.mfcc
    keys = {"data": attached(stages.sound, "word"), "pitch": heard.features.pitch is not None}
    scene = MfccScene.parse(keys | {"title": tr("The word heard")})
    return scene.with_settings(stages.settings, stages.sound.rate)


def trellis_scene(heard: Heard) -> Scene:
    from pmviz.session.topics.hmm.scene import model_keys

    digit = heard.ranking[0]
    hmm = heard.matches[digit].hmm
    own = [f"S{state}" for state in range(1, len(hmm.chain) - 1)]
    keys = {
        "title": tr("The word heard"),
        "note": tr(
            "The model of {digit} on the word heard. Each observation is one frame's features.",
            digit=digit,
        ),
        "algorithm": "viterbi",
        "states": [tr("lead-in"), *own, tr("lead-out")],
        "observations": [heard.observations],
        "step": -1,
    }
    return scene_type("hmm").parse(model_keys(hmm) | keys)

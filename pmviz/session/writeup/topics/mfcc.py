"""MFCCs, written up."""

from dataclasses import asdict

from pmviz.i18n import tr
from pmviz.session.topics.mfcc.run import MfccRun
from pmviz.session.topics.mfcc.scene import MAX_SHOWN_SECONDS
from pmviz.session.writeup.script import Script, keywords, literal
from pmviz.session.writeup.writer import Fact, Given, Writer, equations, exact
from pmviz.speech.mfcc import TEXTBOOK

_NAMED = ("emphasis", "frame_ms", "step_ms", "filters", "low_hz", "high_hz", "coefficients")


class MfccWriter(Writer[MfccRun]):
    def givens(self) -> list[Given]:
        scene, sound = self.scene, self.run.analysis.sound
        span = f"{scene.start:g}–{scene.start + sound.seconds:.2f} s"
        frames = tr(
            "{length} ms, every {step} ms", length=exact(scene.frame_ms), step=exact(scene.step_ms)
        )
        band = f"{exact(scene.low_hz)}–{exact(scene.high_hz or sound.rate / 2)} Hz"
        return [
            Fact(tr("Data"), f"{scene.data.name}, {span}, {sound.rate} Hz"),
            Fact(tr("Pre-emphasis"), equations(a=scene.emphasis)),
            Fact(tr("Frames"), frames),
            Fact(tr("Mel filters"), f"{scene.filters}, {band}"),
            Fact(tr("Coefficients"), str(scene.coefficients)),
            *(
                Fact(key, exact(value))
                for key, value in self._changed().items()
                if key not in _NAMED
            ),
        ]

    def _changed(self) -> dict[str, float]:
        """The settings that differ from the textbook's."""
        usual, used = asdict(TEXTBOOK), asdict(self.scene.settings)
        return {key: value for key, value in used.items() if value != usual[key]}

    def python(self, script: Script) -> None:
        scene = self.scene
        script.uses("pmviz.io.sound", "read_sound")
        script.uses("pmviz.speech", "mfcc as stages")
        span = f"{literal(scene.start)}, {literal(scene.start + MAX_SHOWN_SECONDS)}"
        script.add(
            f"sound = read_sound({script.path(scene.data)})",
            f"clip = sound.between({span}).at_rate({self.run.analysis.sound.rate})",
            "",
            f"analysis = stages.mfcc(clip, stages.Settings({keywords(**self._changed())}))",
        )
        script.show(mfcc="analysis.normalised", features="analysis.features")


WRITER = MfccWriter

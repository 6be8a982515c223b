"""The analysis is made once. A step is the name of one of its stages."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.mfcc import STAGES, Focus, explain_stage
from pmviz.i18n import Text, tr
from pmviz.session.run import Progress, Run
from pmviz.session.topics.mfcc.focus import focus_on
from pmviz.session.topics.mfcc.scene import MfccScene
from pmviz.speech.features import TONAL, Features, extract
from pmviz.speech.mfcc import Mfcc, mfcc


class MfccRun(Run[MfccScene]):
    analysis: Mfcc
    tonal: Features | None = None

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        if scene.data is None:
            raise InputError(Text("Record a clip, or open a sound file."))
        clip = scene.clip()
        if len(clip.samples) < 2:
            raise InputError(Text("There is no sound from this point on."), ("start",))
        self.analysis = mfcc(clip, scene.settings)
        if scene.pitch:
            self.tonal = extract(clip, TONAL[0])
        self.steps += scene.stages()
        yield None

    def label(self, index: int) -> str:
        return str(STAGES[self.steps[index]])

    def frame(self, index: int) -> Focus:
        return focus_on(self.analysis, self.tonal, self.scene)

    def explain(self, index: int, frame: Focus) -> Explanation:
        return explain_stage(self.steps[index], frame)

    def result(self) -> dict[str, Any]:
        analysis = self.analysis
        return {
            "rate": analysis.sound.rate,
            "fft_size": analysis.fft_size,
            "times": self.scene.start + analysis.times,
            "mfcc": analysis.normalised,
            "features": analysis.features,
        }

    def tables(self) -> list[Table]:
        analysis = self.analysis
        names = [f"c{index}" for index in range(self.scene.coefficients)]
        t = self.frame(0).frame
        columns = (analysis.normalised[t], analysis.delta[t], analysis.delta2[t])
        return [
            Table(
                tr("The features of frame {t}", t=t + 1),
                ["", "c", "Δ", "ΔΔ"],
                list(zip(names, *columns, strict=True)),
            ),
            Table(
                tr("The features of every frame"),
                [tr("Seconds"), *(mark + name for mark in ("", "Δ", "ΔΔ") for name in names)],
                np.column_stack([self.scene.start + analysis.times, analysis.features]).tolist(),
                per_point=True,
            ),
        ]

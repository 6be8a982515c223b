"""Recording one clip into the scene."""

import numpy as np

from pmviz.models.arrays import Floats
from pmviz.session.clips import attached
from pmviz.speech.sound import Sound
from pmviz.ui.sound.listener import Listener

MAX_RECORDED_SECONDS = 10
_SHORTEST_SECONDS = 0.1


class Recorder(Listener):
    def began(self, rate: int) -> None:
        self._rate = rate
        self._blocks: list[Floats] = []

    def took(self, samples: Floats) -> None:
        self._blocks.append(samples)
        if self.seconds >= MAX_RECORDED_SECONDS:
            self.stop()

    def ended(self) -> None:
        blocks, self._blocks = self._blocks, []
        if self.seconds >= _SHORTEST_SECONDS:
            clip = attached(Sound(np.concatenate(blocks), self._rate), "recording")
            document = self.document
            document.load(document.scene.with_file(clip).replace(step=document.index))

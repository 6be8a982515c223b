"""Spoken digits: recognising them, recording takes of them, and training on those."""

from pmviz.session.run import Run
from pmviz.session.topics.digits.hearing import HearingRun
from pmviz.session.topics.digits.learning import TrainingRun
from pmviz.session.topics.digits.scene import DigitsScene
from pmviz.session.topics.digits.takes import TakesRun


def run_for(scene: DigitsScene) -> Run[DigitsScene]:
    if scene.task == "recognise":
        return HearingRun(scene)
    return TakesRun(scene) if scene.task == "record" else TrainingRun(scene)


SCENE, RUN = DigitsScene, run_for

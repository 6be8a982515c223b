"""Making a voice from takes, and testing the method on takes that it was not given."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.digits import Tested, explain_iteration, explain_test
from pmviz.explain.explanation import Explanation, Table
from pmviz.i18n import Text, tr
from pmviz.io.voice_file import bundled_voice
from pmviz.models.arrays import Floats
from pmviz.session.run import Progress, Run
from pmviz.session.topics.digits.scene import DigitsScene
from pmviz.session.topics.digits.takes import take_sound
from pmviz.session.voices import Learning, Take
from pmviz.speech import takes as speech
from pmviz.speech.adaptation import adapt
from pmviz.speech.alignment import Topology
from pmviz.speech.endpoint import Utterance
from pmviz.speech.features import extract
from pmviz.speech.recognition import recognise_word
from pmviz.speech.training import Iteration, Recipe, confusion, train
from pmviz.speech.voice import Voice

FOLDS = 3


class TrainingRun(Run[DigitsScene]):
    """The steps are Iterations, and then one Tested."""

    voice: Voice | None = None
    """Made from all the takes. It is there before the test is."""
    spectrograms: list[Floats]

    @property
    def iterations(self) -> list[Iteration]:
        return [step for step in self.steps if isinstance(step, Iteration)]

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        if not scene.takes:
            raise InputError(Text("There are no takes to learn from yet. Record some first."))
        takes = _for_training(scene.takes)
        self.spectrograms = [extract(take.sound, scene.language).mfcc.power for take in takes]
        for iteration in _iterations(takes, scene.language, scene):
            self.steps.append(iteration)
            yield None
        self.voice = self.steps[-1].voice
        counts, before = np.zeros((2, 10, 11), np.intp)
        for fold, held in enumerate(self._folds()):
            rest = [take for index, take in enumerate(takes) if index not in held]
            voice = bundled_voice(scene.language)
            for iteration in _iterations(rest, scene.language, scene) if rest else ():
                voice = iteration.voice
                yield (1 + fold) / (1 + FOLDS)
            tests = [takes[index] for index in held]
            counts += confusion(voice, tests)
            before += confusion(bundled_voice(scene.language), tests)
        self.steps.append(Tested(counts, int(before.trace())))
        yield None

    def label(self, index: int) -> str:
        if isinstance(self.steps[index], Tested):
            return tr("Test on held-out takes")
        if self.scene.method == "adapt":
            return tr("Adapt") if index else tr("The bundled voice")
        return tr("Iteration {number}", number=index) if index else tr("Even cuts")

    def explain(self, index: int, frame: None) -> Explanation:
        step = self.steps[index]
        if isinstance(step, Tested):
            return explain_test(step)
        before = self.steps[index - 1] if index else None
        return explain_iteration(step, before, self.scene.method == "adapt")

    def result(self) -> dict[str, Any]:
        history = [iteration.log_likelihood for iteration in self.iterations]
        return {"history": history, "confusion": self.steps[-1].counts}

    def tables(self) -> list[Table]:
        result = self.result()
        rows = [[str(digit), *row] for digit, row in enumerate(result["confusion"].tolist())]
        return [
            Table(tr("Log-likelihood a frame"), [tr("Step"), "ℓ"], [*enumerate(result["history"])]),
            Table(tr("Held-out takes"), [tr("Said"), *map(str, range(10)), tr("Refused")], rows),
        ]

    def _folds(self) -> list[list[int]]:
        """Each take is held out once, but for a digit's only one where training needs it."""
        least = 1 if self.scene.method == "adapt" else 2
        groups = [places for places in self.scene.places() if len(places) >= least]
        folds = ([i for places in groups for i in places[fold::FOLDS]] for fold in range(FOLDS))
        return [held for held in folds if held]


def learn(takes: Sequence[Take], language: str, learning: Learning) -> Voice:
    return deque(_iterations(_for_training(takes), language, learning), maxlen=1)[0].voice


def _for_training(takes: Sequence[Take]) -> list[speech.Take]:
    return [speech.Take(take_sound(take), str(take.digit)) for take in takes]


def _iterations(takes: list[speech.Take], language: str, how: Learning) -> Iterator[Iteration]:
    if how.method == "scratch":
        yield from train(takes, language, Recipe(Topology(how.topology), how.states, how.mixtures))
    else:
        yield _measured(0, bundled_voice(language), takes)
        yield _measured(1, adapt(bundled_voice(language), takes), takes)


def _measured(number: int, voice: Voice, takes: list[speech.Take]) -> Iteration:
    """How well each take fits its own digit, before adapting (0) or after (1)."""
    matches = [
        recognise_word(voice, Utterance(take.sound, 0)).matches[int(take.word)] for take in takes
    ]
    total = sum(match.score for match in matches if len(match.path))
    paths = [match.path for match in matches]
    return Iteration(number, voice, total / max(sum(map(len, paths)), 1), paths, bool(number))

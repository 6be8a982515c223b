"""An N-gram model counts a text, then scores a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from math import exp
from typing import Any

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.markov import ngram as words
from pmviz.explain.numbers import num_exp
from pmviz.i18n import Text, tr
from pmviz.models.ngram import END, START, Estimate, History, NGrams, Unit, grams, sentences
from pmviz.session.run import Progress, Run
from pmviz.session.topics.markov.scene import MAX_QUERY, MarkovScene

MOST_ROWS, MOST_COLUMNS = 30, 30


@dataclass(frozen=True)
class Focus:
    """What one step shows. Without an n-gram in hand, `estimate` is None."""

    tokens: list[str]
    """The sentence being read, with its marks."""
    place: int
    """The token in hand: -1 before the first, and past the end once all are scored."""
    before: int
    """The step before the sentence's first."""
    scoring: bool
    counted: int
    estimate: Estimate | None
    k: float
    """What is added to each count: nothing while counting."""
    histories: list[History]
    columns: list[str]
    """The rows and columns most worth the room, best first."""


class NGramRun(Run[MarkovScene]):
    """Step 0, a step for each n-gram of the text, one for each of the query, and the result."""

    _count = 0

    def compute(self) -> Iterator[Progress]:
        scene = self.scene
        self.model, self.query = _counted(scene.text, scene.query, scene.unit, scene.order)
        self.score = self.model.score(self.query, scene.k)
        self._count = len(self.model) + len(self.score.factors) + 2
        yield None

    def count(self) -> int:
        return self._count

    def step_sizes(self) -> dict[str, str]:
        return {"token": tr("token"), "sentence": tr("sentence"), "text": tr("whole text")}

    def stops(self) -> Sequence[int]:
        """The larger sizes hurry through the counting only."""
        counting = {"sentence": self.model.firsts, "text": [0, len(self.model)]}
        if self.scene.step_by not in counting:
            return range(self.count())
        return [*counting[self.scene.step_by], *range(len(self.model) + 1, self.count())]

    def label(self, index: int) -> str:
        if index == 0:
            return tr("The idea")
        if index <= len(self.model):
            return tr("Count the next")
        if index == self.count() - 1:
            return tr("The whole product")
        return tr("Factor {number}", number=index - len(self.model))

    def frame(self, index: int) -> Focus:
        model, scoring = self.model, index > len(self.model)
        if scoring:
            sentence, place = self.query, index - len(model) - 1
        else:
            sentence, place = model.locate(index - 1) if index else (model.corpus[0], -1)
        own, k = grams(sentence, model.order), self.scene.k if scoring else 0.0
        in_hand = own[place : place + 1] if place >= 0 else []
        nearby = [*in_hand, *own[max(place - MOST_ROWS, 0) :][:MOST_ROWS]]
        return Focus(
            tokens=[START] * (model.order - 1) + [*sentence, END],
            place=place + model.order - 1 if index else -1,
            before=index - place - 1,
            scoring=scoring,
            counted=index,
            estimate=model.estimate(*in_hand[0], k, index) if in_hand else None,
            k=k,
            histories=_first([gram[0] for gram in nearby], model.histories, MOST_ROWS),
            columns=_first([gram[1] for gram in nearby], model.vocabulary, MOST_COLUMNS),
        )

    def explain(self, index: int, frame: Focus) -> Explanation:
        if index == 0:
            return words.idea(self.scene.order, self.scene.k)
        if frame.estimate is None:
            return words.whole_sentence(self.score)
        if frame.scoring:
            return words.factor(self.score, index - len(self.model) - 1)
        return words.counted(frame.estimate, index == len(self.model))

    def result(self) -> dict[str, Any]:
        total = self.score.log_running[-1]
        return {
            "tokens": [*self.query, END],
            "factors": [factor.probability for factor in self.score.factors],
            "probability": exp(total),
            "log_probability": total,
            "perplexity": exp(self.score.log_perplexity),
            "vocabulary": len(self.model.vocabulary),
        }

    def tables(self) -> list[Table]:
        model, score = self.model, self.score
        seen = (
            model.estimate(history, token, self.scene.k)
            for history in model.histories
            for token in model.followers(history)
        )
        header, total = ["h", "w", "C(h, w)", "C(h)", "P(w | h)"], score.log_running[-1]
        return [
            Table(tr("Counts"), header, list(map(_row, seen)), True),
            Table(tr("Factors"), header, list(map(_row, score.factors))),
            Table(
                tr("The whole sentence"),
                ["P", "ln P", tr("Perplexity")],
                [[num_exp(total, 7), total, exp(score.log_perplexity)]],
            ),
        ]


@lru_cache(maxsize=1)  # sliding k need not count again
def _counted(text: str, query: str, unit: Unit, order: int) -> tuple[NGrams, list[str]]:
    corpus, asked = sentences(text, unit), sentences(query, unit)
    if not corpus:
        raise InputError(Text("Type or paste some text to count."), ("text",))
    if len(asked) > 1:
        raise InputError(Text("Score one sentence at a time."), ("query",))
    sentence = (asked or corpus)[0][:MAX_QUERY]
    return NGrams(corpus, order, sentence), sentence


def _first(wanted: list[Any], rest: Sequence[Any], most: int) -> list[Any]:
    return list(islice(dict.fromkeys(chain(wanted, rest[:most])), most))


def _row(estimate: Estimate) -> list[str | float]:
    history = " ".join(estimate.history)
    return [history, estimate.token, estimate.count, estimate.total, estimate.probability]

"""N-grams: a Markov chain whose state is the last n − 1 words or characters."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, log
from typing import Literal

Unit = Literal["word", "character"]
History = tuple[str, ...]

# No text splits into these, so they cannot be mistaken for a word or a character.
START, END = "<s>", "</s>"
SPACE = "␣"

_SENTENCE_END = re.compile(r"[\n\r。!?]+|\.(?!\w)|</?s>")
_WORD = re.compile(r"\w+(?:['.-]\w+)*")


def sentences(text: str, unit: Unit) -> list[list[str]]:
    """A line or a full stop ends a sentence. Letter case and other punctuation are dropped."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    found = filter(None, map(_WORD.findall, _SENTENCE_END.split(plain)))
    return [words if unit == "word" else list(SPACE.join(words)) for words in found]


def grams(sentence: list[str], order: int) -> list[tuple[History, str]]:
    """Each token, and the sentence's end, with the n − 1 tokens before it."""
    padded = [START] * (order - 1) + sentence + [END]
    return [
        (tuple(padded[t : t + order - 1]), padded[t + order - 1]) for t in range(len(sentence) + 1)
    ]


@dataclass(frozen=True)
class Estimate:
    """P(token | history) = (count + k) / (total + k·V); taken as 0 where that is 0 / 0."""

    history: History
    token: str
    count: int
    total: int
    k: float
    vocabulary: int

    @property
    def probability(self) -> float:
        above = self.count + self.k
        return above / (self.total + self.k * self.vocabulary) if above else 0.0

    @property
    def log_probability(self) -> float:
        return log(self.probability) if self.probability else -inf


class NGrams:
    """Counts of what follows each history. `extra` tokens join the vocabulary with no count."""

    def __init__(self, corpus: list[list[str]], order: int, extra: Iterable[str] = ()) -> None:
        self.order = order
        following: defaultdict[History, Counter[str]] = defaultdict(Counter)
        for sentence in corpus:
            for history, token in grams(sentence, order):
                following[history][token] += 1
        self.following = dict(following)
        self.totals = {history: counts.total() for history, counts in following.items()}
        self.frequencies = Counter(token for sentence in corpus for token in sentence)
        self.vocabulary = tuple(dict.fromkeys([*self.frequencies, *extra, END]))

    def estimate(self, history: History, token: str, k: float) -> Estimate:
        count = self.following[history][token] if history in self.following else 0
        total = self.totals.get(history, 0)
        return Estimate(history, token, count, total, k, len(self.vocabulary))

    def factors(self, sentence: list[str], k: float) -> list[Estimate]:
        """P(sentence) = Π P(wₜ | wₜ₋ₙ₊₁ … wₜ₋₁), the end included."""
        return [self.estimate(history, token, k) for history, token in grams(sentence, self.order)]

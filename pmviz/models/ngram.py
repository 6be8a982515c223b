"""N-grams: a Markov chain whose state is the last n − 1 words or characters."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from math import inf, log
from typing import Literal

Unit = Literal["word", "character"]
History = tuple[str, ...]

# No text splits into these, so they cannot be mistaken for a word or a character.
START, END = "<s>", "</s>"
SPACE = "␣"

_SENTENCE_END = re.compile(r"[\n\r。!?]+|\.(?!\w)|</?s>")
_IDEOGRAPH = r"[\u3040-\u30ff\u4e00-\u9fff]"
_UNSPACED = re.compile(_IDEOGRAPH + "{4,}")
_NO_SPACE = re.compile(f"(?<={_IDEOGRAPH}){SPACE}|{SPACE}(?={_IDEOGRAPH})")
_WORD = re.compile(r"\w+(?:['.-]\w+)*")


def sentences(text: str, unit: Unit) -> list[list[str]]:
    """A line or a full stop ends a sentence. Letter case and other punctuation are dropped."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    found = filter(None, map(_WORD.findall, _SENTENCE_END.split(plain)))
    return [
        words if unit == "word" else list(_NO_SPACE.sub("", SPACE.join(words))) for words in found
    ]


def is_unspaced(text: str) -> bool:
    """Whether it looks like Chinese or Japanese as usually written: no spaces between words."""
    opening = text[:5000]
    return sum(map(len, _UNSPACED.findall(opening))) > 0.4 * len(opening)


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


@dataclass(frozen=True)
class Score:
    """A sentence's factors, and the log of their product so far."""

    factors: list[Estimate]
    log_running: list[float]

    @property
    def log_perplexity(self) -> float:
        """Perplexity is P^(−1/T): among how many equal choices each token was, on average."""
        return -self.log_running[-1] / len(self.factors)


class NGrams:
    """The text's n-grams in order, and their counts. `extra` tokens join the vocabulary uncounted.

    Counts are kept as lists of places, so that they can be read at any stage of the counting.
    """

    def __init__(self, corpus: list[list[str]], order: int, extra: Iterable[str] = ()) -> None:
        self.corpus, self.order = corpus, order
        self.firsts = [0, *accumulate(len(sentence) + 1 for sentence in corpus)]
        """How many n-grams come before each sentence, and lastly how many there are."""
        self._histories: dict[History, list[int]] = {}
        self._following: dict[History, dict[str, list[int]]] = {}
        every = (gram for sentence in corpus for gram in grams(sentence, order))
        for place, (history, token) in enumerate(every):
            self._histories.setdefault(history, []).append(place)
            self._following.setdefault(history, {}).setdefault(token, []).append(place)
        self.histories = tuple(self._histories)
        self.seen = dict.fromkeys(token for sentence in corpus for token in sentence)
        self.vocabulary = tuple(dict.fromkeys([*self.seen, *extra, END]))

    def __len__(self) -> int:
        return self.firsts[-1]

    def locate(self, place: int) -> tuple[list[str], int]:
        """The sentence that holds this n-gram, and its number there."""
        sentence = bisect_right(self.firsts, place) - 1
        return self.corpus[sentence], place - self.firsts[sentence]

    def followers(self, history: History) -> list[str]:
        """What was seen after a history, commonest first."""
        places = self._following.get(history, {})
        return sorted(places, key=lambda token: -len(places[token]))

    def estimate(self, history: History, token: str, k: float, counted: float = inf) -> Estimate:
        """From the first `counted` n-grams."""
        count = bisect_left(self._following.get(history, {}).get(token, ()), counted)
        total = bisect_left(self._histories.get(history, ()), counted)
        return Estimate(history, token, count, total, k, len(self.vocabulary))

    def score(self, sentence: list[str], k: float) -> Score:
        """P(sentence) = Π P(wₜ | wₜ₋ₙ₊₁ … wₜ₋₁), the end included."""
        factors = [self.estimate(*gram, k) for gram in grams(sentence, self.order)]
        return Score(factors, list(accumulate(factor.log_probability for factor in factors)))

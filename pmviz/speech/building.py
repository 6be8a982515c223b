"""The whole recipe for a voice that strangers can use, as the bundled ones are built."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pmviz.speech.adaptation import adapt
from pmviz.speech.alignment import (
    Topology,
    align,
    best_words,
    flat_start,
    reestimate,
    restart,
    split,
)
from pmviz.speech.augment import bend, change_tempo, made_up_word, with_tone_of
from pmviz.speech.discriminative import BATCH, sharpen
from pmviz.speech.endpoint import find_words
from pmviz.speech.segmentation import Recording, cut_at_pauses, cut_by_alignment
from pmviz.speech.sound import Sound
from pmviz.speech.takes import Example, Take, check_every_digit, example, noise_examples, varied
from pmviz.speech.transform import learn_transform, soften
from pmviz.speech.voice import DIGITS, NO_DIGIT, NOISE, OTHER, Voice

Progress = Callable[[float], object]  # called with the share done, from 0 to 1

EPOCHS = 2.5
MOST_MADE_UP = 2500
CONNECTED_WEIGHT = 0.25
CONNECTED_TEMPO = 0.75  # in a string, "eight" is as brief as the vowel of a lone "six"
SAME_BACKWARDS = ("6", "9")  # near enough


@dataclass(frozen=True)
class Plan:
    floor_share: float
    other_models: int
    copies: int  # the most for one speaker's one word
    examples: int  # the most copies in all
    synthetic_weight: float
    wrong_tones: float  # the share of the copies that get another word's pitch
    bend: float
    detail: float  # what is left of the last coefficient when recognising
    topology: Topology = Topology.SKIPS
    states: int = 12
    mixtures: int = 4


PLANS = {
    "en": Plan(
        floor_share=0.5, other_models=12, copies=40, examples=33_000, synthetic_weight=0.3,
        wrong_tones=0, bend=0.4, detail=1,
    ),
    # In Mandarin, a model of other words takes the digits of unusual voices for its own.
    "zh": Plan(
        floor_share=0.7, other_models=0, copies=75, examples=28_000, synthetic_weight=0.1,
        wrong_tones=0.15, bend=0.55, detail=0.7,
    ),
}  # fmt: skip
FEW_SPEAKERS = 20


def choose_plan(language: str, speakers: int) -> Plan:
    """Mandarin models of a few speakers suit a stranger better if they are smaller and wider."""
    plan = PLANS[language]
    if language != "zh" or speakers > FEW_SPEAKERS:
        return plan
    smaller = replace(plan, topology=Topology.LEFT_TO_RIGHT, states=7)
    return replace(smaller, floor_share=1, bend=0.9, detail=0.5)


@dataclass(frozen=True, eq=False)
class Built:
    voice: Voice
    takes: int
    unused: list[str]  # recordings in which the words of the transcript were not found


def build(recordings: Sequence[Recording], language: str, progress: Progress) -> Built:
    plan = choose_plan(language, len({each.speaker for each in recordings}))
    rng = np.random.default_rng(0)
    noises = [each.sound.at_rate() for each in recordings if not each.words]
    cuts = _cut([each for each in recordings if each.words], language, plan, rng)
    takes = [
        replace(take, weight=plan.synthetic_weight) if "synthetic" in each.source.lower() else take
        for each, cut in cuts.items()
        for take in cut
        if take.word != OTHER or plan.other_models
    ]
    progress(0.1)
    examples = _examples(takes, noises, language, plan, rng, _part(progress, 0.1, 0.3))
    voice = _fit(examples, language, plan, rng, _part(progress, 0.3, 0.5))
    steps = round(EPOCHS * len(examples) / BATCH)
    for step, sharper in enumerate(sharpen(voice, examples, steps, rng), 1):
        voice = sharper
        progress(0.5 + 0.5 * step / steps)
    unused = [each.name for each, cut in cuts.items() if not cut]
    return Built(_finished(voice, plan), len(takes), unused)


def build_on(voice: Voice, recordings: Sequence[Recording], progress: Progress) -> Built:
    """Adapt a voice to the digits in the recordings."""
    takes, unused = [], []
    for index, each in enumerate(recordings):
        if DIGITS.keys() & each.words:
            cut = cut_at_pauses(each) or (cut_by_alignment(voice, each) if each.words[1:] else [])
            takes += [take for take in cut if take.word in DIGITS]
            unused += [] if cut else [each.name]
        progress(0.5 * index / len(recordings))
    adapted = adapt(voice, takes)
    progress(1)
    return Built(adapted, len(takes), unused)


def _cut(
    spoken: Sequence[Recording], language: str, plan: Plan, rng: np.random.Generator
) -> dict[Recording, list[Take]]:
    """At pauses where there are any. The words found so train a voice that aligns the rest."""
    cuts = {each: cut_at_pauses(each) for each in spoken}
    check_every_digit({DIGITS.get(take.word, NO_DIGIT) for cut in cuts.values() for take in cut})
    connected = [each for each in spoken if len(each.words) > 1 and not cuts[each]]
    for _ in range(2 if connected else 0):
        rough = _rough_voice([take for cut in cuts.values() for take in cut], language, plan, rng)
        cuts |= {each: cut_by_alignment(rough, each) for each in connected}
    return cuts | {each: [_as_if_alone(take) for take in cuts[each]] for each in connected}


def _rough_voice(
    takes: Sequence[Take], language: str, plan: Plan, rng: np.random.Generator
) -> Voice:
    """Good enough to find where known words begin and end."""
    examples = [example(take, language) for take in takes if take.word in DIGITS]
    rough = replace(plan, topology=Topology.LEFT_TO_RIGHT, states=8, mixtures=1)
    return _fit(_long_enough(examples, rough), language, rough, rng, lambda _: None)


def _as_if_alone(take: Take) -> Take:
    slower = Sound(change_tempo(take.sound.samples, CONNECTED_TEMPO), take.sound.rate)
    return replace(take, sound=slower, weight=CONNECTED_WEIGHT)


def _examples(
    takes: Sequence[Take],
    noises: Sequence[Sound],
    language: str,
    plan: Plan,
    rng: np.random.Generator,
    progress: Progress,
) -> list[Example]:
    """The more often a speaker said a word, the fewer copies each take of it gets."""
    repeats = Counter((take.speaker, take.word) for take in takes)
    shares = np.array([take.weight * repeats[take.speaker, take.word] ** -0.6 for take in takes])
    counts = np.ceil(shares * min(plan.copies, plan.examples / shares.sum())).astype(int)
    examples = []
    for index, (take, count) in enumerate(zip(takes, counts.tolist(), strict=True)):
        examples.append(example(take, language))
        for copy in varied(take, language, count, rng, noises):
            examples.append(Example(bend(copy.vectors, rng, plan.bend), copy.word))
        progress(index / len(takes))
    swaps = int(plan.wrong_tones * len(examples))
    for index, other in rng.integers(len(examples), size=(swaps, 2)):
        own = examples[index]
        examples[index] = Example(with_tone_of(own.vectors, examples[other].vectors), own.word)
    for sound in _made_up_words(takes, rng):
        examples += varied(Take(sound, OTHER), language, 1, rng, noises)
    events = [Take(word.sound, NOISE) for noise in noises for word in find_words(noise)]
    for take in events[:50]:
        examples += varied(take, language, 8, rng, noises)
    examples += noise_examples(language, min(1000, len(examples) // 6), rng, noises)
    return _long_enough(examples, plan)


def _made_up_words(takes: Sequence[Take], rng: np.random.Generator) -> Iterator[Sound]:
    """A corpus has a few dozen other words and a language thousands, so more are made of them."""
    # Part of "oh" would pass for all of it.
    takes = [take for take in takes if take.is_real_and_alone and take.word != "oh"]
    others = [take.sound for take in takes if take.word == OTHER]
    for _ in range(min(8 * len(others), MOST_MADE_UP)):
        other, take = others[rng.integers(len(others))], takes[rng.integers(len(takes))]
        if rng.random() < 0.7:
            pair = (other, take.sound) if rng.random() < 0.5 else (take.sound, other)
            yield made_up_word(*pair, rng)
        else:
            word = other if take.word in SAME_BACKWARDS else take.sound
            yield Sound(word.samples[::-1], word.rate)


def _long_enough(examples: Sequence[Example], plan: Plan) -> list[Example]:
    kept = [each for each in examples if len(each.vectors) >= plan.states + 2]
    check_every_digit({DIGITS.get(each.word, NO_DIGIT) for each in kept})
    return kept


def _fit(
    examples: Sequence[Example],
    language: str,
    plan: Plan,
    rng: np.random.Generator,
    progress: Progress,
) -> Voice:
    """Maximum likelihood: single Gaussians, then the transform, then ever larger mixtures."""
    names = sorted({each.word for each in examples})
    names += [OTHER] * (plan.other_models - 1) * (OTHER in names) + [NOISE] * (NOISE in names)
    voice, aligned = flat_start(
        language, names, examples, plan.states, plan.topology, plan.floor_share
    )
    for _ in range(3):
        aligned = align(voice, examples, best_words(voice, examples))
        voice = reestimate(voice, aligned)
    voice = restart(voice, aligned, learn_transform(voice, aligned), plan.floor_share)
    while (size := voice.emission.weights.shape[1]) < plan.mixtures:
        progress(size / plan.mixtures)
        aligned = align(voice, examples, best_words(voice, examples))
        voice = reestimate(split(voice, min(2 * size, plan.mixtures), rng), aligned, rounds=5)
    return reestimate(voice, align(voice, examples, aligned.words), rounds=2)


def _finished(voice: Voice, plan: Plan) -> Voice:
    return replace(voice, transform=soften(voice.transform, plan.detail))


def _part(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + (end - start) * done)

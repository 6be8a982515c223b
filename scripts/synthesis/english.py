"""What the synthetic voices say in English."""

from itertools import product
from random import Random

import espeak
from prosody import Word

# Falling, drifting down, level, asking and surprised.
TUNES = [
    (4, 4.2, 3.4, 2.4, 1.5),
    (3.6, 3.4, 3, 2.6, 2.2),
    (3, 3, 3, 3, 2.9),
    (2.8, 2.7, 2.9, 3.6, 4.6),
    (3.2, 4.3, 4, 2.5, 1.3),
]

# Each word is a row of sounds, and each sound has its variants; the first is the usual one.
# A, I, O, Q, W and Y are Kokoro's diphthongs, and "-" is nothing.
PRONUNCIATIONS = {
    "0": ["z z s ʣ ʤ", "ˈi ˈɪ ˈiː ˈiə ˈe ˈɛ", "ɹ ɾ ɾ ʁ l", "O o Q oː"],
    "oh": ["ˈO ˈO ˈQ ˈou"],
    "1": ["w w ʋ u", "ˈʌ ˈa ˈɑ ˈɒ", "n n n ŋ nə"],
    "2": ["t tʰ ʈ", "ˈu ˈuː ˈʊu"],
    "3": ["θ s t f", "ɹ ɹ ɾ ʁ", "ˈi ˈiː"],
    "4": ["f", "ˈɔ ˈɔː ˈo ˈoː", "ɹ - - ɾ ə"],
    "5": ["f", "ˈI ˈai ˈɑɪ", "v v f f və -"],
    "6": ["s", "ˈɪ ˈi ˈi ˈe", "ks ks ks ks kəs ksə"],
    "7": ["s", "ˈɛ ˈe ˈæ", "v v v w b", "ən ɛn en ɪn n"],
    "8": ["ˈA ˈei ˈeː ˈɛɪ", "t t t tʰ tə ʔ"],
    "9": ["n n nː", "ˈI ˈai ˈɑɪ", "n n nː nə ŋ"],
}
DIPHTHONGS = {"eɪ": "A", "aɪ": "I", "oʊ": "O", "əʊ": "Q", "aʊ": "W", "ɔɪ": "Y"}

# A made-up word is an onset, a vowel and an ending, unless a listener could take it for a digit.
SYLLABLE = (
    "- - b d ɡ p t k m n l ɹ w j h s ʃ f v ð ʧ ʤ st sp pl bl ɡɹ bɹ kl kw tɹ fl",
    "i ɪ ɛ æ ɑ ɔ ʌ ʊ u ɜɹ ɑɹ A I O W Y",
    "- - t d k ɡ p m n ŋ l s z f ʃ ʧ st nd ks ɾi li əl əɹ ən ɪŋ təɹ nə lO kA mənt wəɹd",
)
NEAR_DIGITS = {
    parts
    for sounds in (
        ("- h", "O A", "- t d k l"),
        ("w v", "ʌ ɑ ɔ", "n m ŋ nd nə"),
        ("t ʧ", "u ʊ", "- l"),
        ("tɹ fl", "i ɪ", "-"),
        ("f", "ɔ O I", "- f l əɹ"),
        ("s ʃ", "i ɪ ɛ", "ks k lO ən"),
        ("n l", "I", "- n m ŋ nd nə ən"),
    )
    for parts in product(*map(str.split, sounds))
}

# The digits, in the order of PRONUNCIATIONS, spelt for eSpeak's readers of other languages.
FOREIGN_SPELLINGS = {
    "de": "siro|ßiro|ßero|sirou oh|ou uann|wann tuh ßrie|frie|trie vohr|for feif|feiw ßicks "
    "ßewwen|ßewn eht|äit nein",
    "es": "siro|sero|sirou ou uan tu zri|tri|sri for|fo faif|faiv siks seven eit nain",
    "it": "ziro|zero|sirou ou uan tu tri|fri for|fo faiv siks seven eit nain",
    "fr": "ziro|zéro ôou ouanne tou sri|fri fore|fô faïve sikse sévène éïte naïne",
    "pl": "ziro|zero oł łan tu fri|tri for|fo fajf syks|siks sewen ejt najn",
}
SPELLINGS = FOREIGN_SPELLINGS | {
    f"en-{accent}": "zero oh one two three four five six seven eight nine"
    for accent in ("us", "gb", "gb-scotland", "029", "gb-x-rp", "gb-x-gbclan", "gb-x-gbcwmd")
}

# Words such as "line" and "wait" are left out: they would cost accented digits.
COMMON_WORDS = """
a about after again all also and answer any back bad be because bed best big bird book both boy
but by call can car cat check class close come could day did does dog done down each end enough
first follow forward friend from get girl give go good got great had happy has have he hello help
her here hey hi him his home house how if in is just know last learn left less let like listen
long look lost make many maybe me mean might most much must near need never next nice no not now
number of off okay old on only open or other our out over people pick play please point question
quite read ready really right said same say she should show side so some sorry start state step
still stop sure take talk tell test than thanks that the them then there they thing think this
those time try turn under up us use very visual walk was watch way we well what when where which
who why will with word work wow yeah year yes yet you your
"""


def digit(name: str, rng: Random) -> Word:
    sounds = [variants.split() for variants in PRONUNCIATIONS[name]]
    return _word("".join(rng.choice(own) if rng.random() < 0.75 else own[0] for own in sounds), rng)


def made_up_word(rng: Random) -> Word:
    parts = tuple(rng.choice(part.split()) for part in SYLLABLE)
    return made_up_word(rng) if parts in NEAR_DIGITS else _word("{}ˈ{}{}".format(*parts), rng)


def common_word(text: str, rng: Random) -> Word:
    phonemes = espeak.phonemes_of(text, rng.choice(["en-us", "en-gb"]))
    for pair, sign in DIPHTHONGS.items():
        phonemes = phonemes.replace(pair, sign)
    return _word(phonemes, rng)


def spelt_digit(name: str, rng: Random) -> tuple[str, str]:
    """The text and the language for eSpeak, which is a foreign one more often than not."""
    language = rng.choice([*SPELLINGS, *FOREIGN_SPELLINGS])
    spellings = dict(zip(PRONUNCIATIONS, SPELLINGS[language].split(), strict=True))
    return rng.choice(spellings[name].split("|")), language


def _word(phonemes: str, rng: Random) -> Word:
    return Word(phonemes.replace("-", ""), rng.choice(TUNES))

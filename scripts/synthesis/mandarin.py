"""What the synthetic voices say in Mandarin."""

from random import Random

from prosody import Word, voiced_frames

# Each tone's mark in Kokoro's phonemes, its usual length in frames, and the ways to say it.
TONES = {
    "→": (14, [(4.5, 4.6, 4.6, 4.6, 4.5)]),
    "↗": (14, [(2.8, 2.6, 2.9, 3.8, 4.8), (2.9, 2.5, 2.4, 2.9, 3.6)]),
    "↓": (15, [(2.8, 1.5, 0.8, 1.8, 3.5), (2.3, 1.5, 1.2, 1.5, 2.2), (2.6, 2, 1.3, 0.8, 0.5)]),
    "↘": (10, [(5, 5, 4, 2.3, 0.8), (4.4, 5, 4.2, 2.5, 1.2), (4.8, 4.3, 3.3, 2.4, 2)]),
}

# The vowels of 2 and 4 overlap on purpose, as do those of 3 and 8: accents mix them, and a model
# that can rely on a long vowel ignores the short consonant that tells the words apart.
PRONUNCIATIONS = {
    "0": "li↗ŋ li↗ŋ li↗ŋ liə↗ŋ li↗n",
    "1": "i→ i→ ji→",
    "yao": "jau→ jaːu→ jaːʊ→",
    "2": "ɚ↘ ɚ↘ ɚ↘ aɚ↘ aɚ↘ a↘ɻ a↘ ɤ↘ ə↘ ɤɚ↘ ɨ↘",
    "3": "sa→n sa→n sa→n sa→ŋ sɑ→n sɑ→ŋ",
    "4": "sɨ↘ sɨ↘ sɨ↘ sɨ↘ sɨ↘ sɨ↘ ʂɨ↘ sɤ↘ sɯ↘ sʊ↘",
    "5": "u↓ wu↓",
    "6": "ljou↘ ljoʊ↘",
    "7": "ʨʰi→",
    "8": "pa→ pa→ pa→ ba→ pɑ→ bæ→",
    "9": "ʨjou↓ ʨjoʊ↓",
}


def digit(name: str, rng: Random) -> Word:
    """Its length depends on its tone, and not on how many sounds it has."""
    phonemes = rng.choice(PRONUNCIATIONS[name].split())
    frames, tunes = next(TONES[mark] for mark in phonemes if mark in TONES)
    return Word(phonemes, rng.choice(tunes), frames / voiced_frames(phonemes))

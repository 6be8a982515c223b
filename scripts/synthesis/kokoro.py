"""Kokoro-82M, a neural synthesiser, made to follow our own lengths, pitch and loudness."""

import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from prosody import Word, compose, random_manner

RATE = 24_000
MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
# Where the network keeps its own guesses at the lengths, the pitch and the loudness.
GUESSES = ("/encoder/Clip_output_0", "/encoder/Squeeze_output_0", "/encoder/Squeeze_1_output_0")
HIGH_VOICES = r".f_.*|zm_yunxia"  # the women, and one boy


class Kokoro:
    def __init__(self, voices: Path) -> None:
        model = onnx.load(hf_hub_download(MODEL, "onnx/model.onnx"))
        for node in [node for node in model.graph.node if node.output[0] in GUESSES]:
            model.graph.node.remove(node)
            model.graph.input.append(
                onnx.helper.make_tensor_value_info(node.output[0], onnx.TensorProto.FLOAT, None)
            )
        self._model = onnxruntime.InferenceSession(model.SerializeToString())
        tokens = Path(hf_hub_download(MODEL, "tokenizer.json")).read_text(encoding="utf-8")
        self._tokens = json.loads(tokens)["model"]["vocab"]
        self._styles = {
            path.stem: np.fromfile(path, np.float32).reshape(-1, 256)
            for path in sorted(voices.glob("??_*.bin"))
        }

    def say(self, words: Sequence[Word], accent: str, seed: int) -> list[np.ndarray]:
        """In a new voice: a blend of one whose name starts with `accent`, and any other."""
        rng = np.random.default_rng(seed)
        high = bool(rng.integers(2))
        names = [name for name in self._styles if bool(re.fullmatch(HIGH_VOICES, name)) == high]
        first = self._styles[rng.choice([name for name in names if name.startswith(accent)])]
        blend = first + rng.uniform(0, 0.75) * (self._styles[rng.choice(names)] - first)
        score = compose(words, random_manner(high, rng), rng)
        ours = (score.frames, score.hz, score.loudness)
        inputs = {
            "input_ids": [[0, *(self._tokens[sign] for sign in score.phonemes), 0]],
            "style": blend[[len(score.phonemes)]],
            "speed": np.ones(1, np.float32),
            **{name: np.array([own], np.float32) for name, own in zip(GUESSES, ours, strict=True)},
        }
        samples = self._model.run(None, inputs)[0][0]
        return [samples[round(a * RATE) : round(b * RATE)] for a, b in pairwise(score.borders)]

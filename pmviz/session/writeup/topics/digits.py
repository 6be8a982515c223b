"""Spoken digits, written up."""

from typing import Any

from pmviz.i18n import LANGUAGES, tr
from pmviz.session.writeup.script import Code, Script, keywords, literal
from pmviz.session.writeup.writer import Fact, Given, Writer, listed
from pmviz.speech.recognition import MAX_WORD_SECONDS


class DigitsWriter(Writer[Any]):
    def givens(self) -> list[Given]:
        scene = self.scene
        spoken = Fact(tr("Language"), LANGUAGES[scene.language])
        if scene.task != "recognise":
            return [spoken, Fact(tr("Takes"), str(len(scene.takes)))]
        voice = (scene.voice_name or scene.voice.name) if scene.voice else tr("The bundled voice")
        files = [scene.data] if scene.data else [word.file for word in scene.words]
        heard = listed(list(dict.fromkeys(file.name for file in files)))
        return [Fact(tr("Data"), heard), spoken, Fact(tr("Voice"), voice)]

    def python(self, script: Script) -> None:
        scene = self.scene
        script.uses("pmviz.io.sound", "read_sound")
        if scene.voice and scene.task == "recognise":
            script.uses("pmviz.io.voice_file", "read_voice")
            script.add(f"voice = read_voice({script.path(scene.voice)})")
        elif scene.task != "train" or scene.method == "adapt":
            script.uses("pmviz.io.voice_file", "bundled_voice")
            script.add(f"voice = bundled_voice({literal(scene.language)})")
        if scene.task == "recognise":
            self._hearing(script)
            return
        script.uses("pmviz.speech.takes", "Take")
        script.set("files", [[Code(script.path(t.file)), str(t.digit)] for t in scene.takes])
        script.uses("pmviz.speech.takes", "cut_word")
        script.add(
            "takes = []",
            "for file, digit in files:",
            "    sound = read_sound(file).at_rate()",
            f"    if sound.seconds > {MAX_WORD_SECONDS}:",
            f"        sound = cut_word(sound) or sound.between(0, {MAX_WORD_SECONDS})",
            "    takes.append(Take(sound, digit))",
            "",
        )
        if scene.task == "train" and scene.method == "scratch":
            script.uses("pmviz.speech.alignment", "Topology")
            script.uses("pmviz.speech.training", "Recipe", "train")
            sizes = keywords(states=scene.states, mixtures=scene.mixtures)
            script.add(
                f"recipe = Recipe(Topology({literal(scene.topology)}), {sizes})",
                f"iterations = list(train(takes, {literal(scene.language)}, recipe))",
            )
            script.show(history="[iteration.log_likelihood for iteration in iterations]")
        else:
            self._checking(script)

    def _hearing(self, script: Script) -> None:
        scene = self.scene
        script.uses("pmviz.speech.recognition", "digit_string")
        if scene.data:
            script.uses("pmviz.speech.recognition", "recognise")
            script.add(f"heard = recognise(voice, read_sound({script.path(scene.data)}))")
        else:
            _one_word_at_a_time(script)
            script.set("files", [Code(script.path(word.file)) for word in scene.words])
            script.add(
                "sounds = [read_sound(file).at_rate() for file in files]",
                "heard = [recognise_word(voice, Utterance(sound, 0)) for sound in sounds]",
            )
        kept = "heard"
        if not scene.data and any(word.faint for word in scene.words):
            loud = [index for index, word in enumerate(scene.words) if not word.faint]
            kept = f"[heard[index] for index in {loud}]"
        script.show(
            scores="np.array([word.scores for word in heard])", digits=f"digit_string({kept})"
        )

    def _checking(self, script: Script) -> None:
        _one_word_at_a_time(script)
        hear = "[recognise_word(model, Utterance(take.sound, 0)) for take in takes]"
        if self.scene.task == "record":
            script.add(f"words = {hear.replace('model', 'voice')}")
            script.show(heard="[word.digit for word in words]")
            return
        script.uses("pmviz.speech.adaptation", "adapt")
        script.add(
            "history = []",
            "for model in (voice, adapt(voice, takes)):",
            f"    words = {hear}",
            "    own = [word.matches[int(take.word)] for word, take in zip(words, takes)]",
            "    total = sum(match.score for match in own if len(match.path))",
            "    history.append(total / max(sum(len(match.path) for match in own), 1))",
        )
        script.show("history")


def _one_word_at_a_time(script: Script) -> None:
    script.uses("pmviz.speech.endpoint", "Utterance")
    script.uses("pmviz.speech.recognition", "recognise_word")


WRITER = DigitsWriter

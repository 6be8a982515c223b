"""The Digits tab's controls, and which picture goes with which task."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit, QStackedWidget

from pmviz.explain.digits import Hearing, Tested, spoken_as
from pmviz.explain.numbers import percent
from pmviz.i18n import tr
from pmviz.session.clips import sound_of
from pmviz.session.run import Moment
from pmviz.session.scene import Scene
from pmviz.session.topics.digits.learning import TrainingRun
from pmviz.session.topics.digits.onward import mfcc_scene, trellis_scene
from pmviz.session.topics.digits.scene import DigitsScene
from pmviz.session.topics.digits.takes import take_sound
from pmviz.session.voices import MAX_NAME, MAX_TAKES_A_DIGIT
from pmviz.speech.recognition import Heard
from pmviz.speech.training import MAX_MIXTURES, MAX_STATES
from pmviz.ui import widgets
from pmviz.ui.charts import Chart, Curve
from pmviz.ui.controls import Controls, only
from pmviz.ui.document import Document
from pmviz.ui.facts import Cell, Facts
from pmviz.ui.sound.live import Live
from pmviz.ui.sound.rows import DeviceRow, MicrophoneRow, Picker, add_clip_row
from pmviz.ui.tabs.digits.ear import Ear
from pmviz.ui.tabs.digits.evidence import Evidence, Scores
from pmviz.ui.tabs.digits.headline import Headline
from pmviz.ui.tabs.digits.teaching import Teaching
from pmviz.ui.tabs.digits.voice_rows import CorrectionRow, VoiceRow
from pmviz.ui.view import View


def _from_nothing(scene: DigitsScene) -> bool:
    return scene.task == "train" and scene.method == "scratch"


class DigitsView(View):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls)
        if "listener" not in document.memory:
            document.memory["listener"] = Ear(document)
        self.listener: Ear = document.memory["listener"]
        self.teacher = self.listener.teacher
        self._build_picture()
        self._add_recording_controls(controls)
        self._add_recognising_controls(controls)
        self._add_training_controls(controls)
        controls.add(
            "microphone",
            DeviceRow(self.listener),
            tr("Microphone"),
            when=only("task", "recognise", "record"),
        )
        self.listener.changed.connect(self._show_prompt)

    @property
    def hearing(self) -> Hearing | None:
        """What is on screen, if that is a word's recognition."""
        hearing = self.evidence.hearing
        return hearing if hearing and hearing.words else None

    def show_step(self, moment: Moment[Any]) -> None:
        task = moment.scene.task
        hearing = moment.frame if task == "recognise" else None
        self._arrange(task)
        for surface in (self.evidence, self.scores):
            surface.show_stage(moment.run.steps[moment.index] if hearing else "", hearing)
        self.teaching.show_moment(None if hearing else moment)
        if hearing:
            self.headline.show_hearing(hearing)
        elif task == "train":
            self._show_training(moment.run, moment.index)
        self._show_prompt()
        self._offer_choices()

    def show_unsolved(self, scene: DigitsScene) -> None:
        self._arrange(scene.task)
        self.evidence.show_stage("", None)
        self.scores.show_stage("", None)
        self.teaching.show_moment(None)
        self.headline.show_text("")
        self.chart.show_curves([])
        self.facts.show_rows([])
        self._offer_choices()

    def activate(self) -> bool:
        """Once it listens, or has said why it cannot, the clicker moves on."""
        if self.listener.on or self.listener.failed or self.document.scene.task == "train":
            return False
        self.listener.start()
        return True

    def leave(self) -> None:
        self.listener.leave()

    def _build_picture(self) -> None:
        self.headline, self.evidence, self.teaching = Headline(), Evidence(), Teaching()
        self.scores = Scores()
        for surface in (self.headline, self.evidence, self.scores, self.teaching):
            surface.picked.connect(self._pick)
        self.teaching.picked.connect(self._play_take)
        self.live = Live(self.listener)
        top = widgets.row(self.headline, self.live, gap=12)
        top.setStretch(0, 3)
        top.setStretch(1, 2)
        self._top = widgets.holder(top)
        self._bodies = QStackedWidget()
        self._bodies.addWidget(self.evidence)
        self._bodies.addWidget(self.teaching)
        layout = widgets.column(self._top, self._bodies, gap=4, margins=(8, 0))
        layout.setStretch(0, 2)
        layout.setStretch(1, 5)
        self.picture = widgets.holder(layout)
        self.live.sync()
        self.chart = Chart(tr("Log-likelihood a frame"), tr("Step"))
        self.facts = Facts(tr("Result"))
        self._progress = widgets.holder(widgets.column(self.facts, self.chart))
        self._sides = self.side = QStackedWidget()
        self._sides.addWidget(self.scores)
        self._sides.addWidget(self._progress)

    def _arrange(self, task: str) -> None:
        self._top.setVisible(task != "train")
        self._bodies.setCurrentWidget(self.evidence if task == "recognise" else self.teaching)
        self._sides.setCurrentWidget(self._progress if task == "train" else self.scores)
        self._sides.setVisible(task != "record")

    def _show_prompt(self) -> None:
        scene = self.document.scene
        if scene.task != "record":
            return
        if scene.prompt is None:
            self.headline.show_text("", tr("All recorded"), tr("For more, raise “Takes a digit”."))
            return
        done = sum(min(len(places), scene.rounds) for places in scene.places())
        below = tr("Take {number} of {count}", number=done + 1, count=10 * scene.rounds)
        if not self.listener.on:
            below = tr("Paused. Press Record to go on.")
        elif self.listener.skipped:
            below = tr("Once more. {reason}", reason=self.listener.skipped.value)
        elif scene.redo:
            below = tr("Once more.")
        words = tr("Say “{word}”", word=spoken_as(scene.language, scene.prompt))
        self.headline.show_text(str(scene.prompt), words, below)

    def _show_training(self, run: TrainingRun, index: int) -> None:
        history = [iteration.log_likelihood for iteration in run.iterations]
        shown = min(index, len(history) - 1)
        self.chart.show_curves([Curve(range(len(history)), history, upto=shown + 1, marked=shown)])
        step, shares = run.steps[index], ["–", "–"]
        if isinstance(step, Tested) and (count := step.counts.sum()):
            shares = [
                percent(right / count, 0) for right in (step.right_before, step.counts.trace())
            ]
        self.facts.show_rows(
            [
                [tr("Takes"), str(len(run.scene.takes))],
                [tr("Right, bundled voice"), shares[0]],
                [tr("Right, held out"), Cell(shares[1], "result", True)],
            ]
        )

    def _offer_choices(self) -> None:
        hearing, run = self.hearing, self.document.solver.run
        for widget in (self.correction, self.to_mfcc, self.to_trellis, self.word, self.frame):
            widget.setEnabled(hearing is not None)
        if hearing:
            self.word.offer(tr("Word"), hearing.chosen + 1, 1, len(hearing.words))
            self.frame.offer(tr("Frame"), hearing.frame + 1, 1, len(hearing.heard.observations))
        self.use.setEnabled(isinstance(run, TrainingRun) and not run.problem)

    def _add_recording_controls(self, controls: Controls) -> None:
        when, teacher = only("task", "record"), self.teacher
        self.recorder = MicrophoneRow(self.listener, tr("Record"), tr("Pause"))
        controls.add("record", self.recorder, when=when)
        self.name = widgets.named(QLineEdit(maxLength=MAX_NAME), tr("Name"))
        self.name.editingFinished.connect(lambda: teacher.rename(self.name.text()))
        controls.add("voice_name", self.name, tr("Name"), sync=self._sync_name, when=when)
        controls.integer("rounds", tr("Takes a digit"), 1, MAX_TAKES_A_DIGIT, when=when)
        self.take = Picker(tr("Take"), lambda number: self._pick("take", number))
        controls.add("take", self.take, sync=self._sync_take, when=when)
        self.replay = widgets.button(tr("Replay"), self._play_take)
        self.redo = widgets.button(tr("Redo take"), self._redo)
        self.remove = widgets.button(tr("Remove"), teacher.remove_take)
        controls.add(
            ("play", "redo"), widgets.row(self.replay, self.redo, self.remove, gap=4), when=when
        )
        self.learn = controls.button(
            "learn", tr("Learn from these takes"), teacher.start_learning, when=when
        )
        controls.button("done", tr("Back to recognising"), teacher.go_back, when=when)

    def _add_recognising_controls(self, controls: Controls) -> None:
        when, teacher = only("task", "recognise"), self.teacher
        self.microphone = MicrophoneRow(self.listener, tr("Listen"), tr("Stop listening"))
        controls.add("listen", self.microphone, when=when)
        codes = ["en", "zh"]
        language = widgets.combo(tr("Spoken in"))
        language.addItems([tr("English"), tr("Mandarin")])
        language.activated.connect(lambda index: teacher.choose_language(codes[index]))
        controls.add(
            "language",
            language,
            tr("Spoken in"),
            sync=lambda scene: language.setCurrentIndex(codes.index(scene.language)),
            when=when,
        )
        self.voices = VoiceRow(teacher)
        controls.add("voice", self.voices, sync=lambda _: self.voices.sync(), when=when)
        add_clip_row(controls, self._play, when, clear=self._clear)
        self.to_mfcc = widgets.button(tr("Its MFCCs"), lambda: self._send(mfcc_scene))
        self.to_trellis = widgets.button(tr("Its trellis"), lambda: self._send(trellis_scene))
        controls.add(("mfcc", "trellis"), widgets.row(self.to_mfcc, self.to_trellis), when=when)
        self.word = Picker(tr("Word"), lambda number: self._pick("word", number))
        controls.add("word", self.word, when=when)
        self.frame = Picker(tr("Frame"), lambda number: self._pick("frame", number))
        controls.add("frame", self.frame, when=when)
        rivals = {None: tr("The runner-up")} | {digit: str(digit) for digit in range(10)}
        controls.choice("rival", tr("Against"), rivals, when=when)
        controls.button("teach", tr("Teach it my voice"), self._teach, when=when)
        self.correction = CorrectionRow(self._correct)
        controls.add("correct", self.correction, when=when)

    def _add_training_controls(self, controls: Controls) -> None:
        when = only("task", "train")
        self.use = widgets.button(tr("Save and use this voice"), self._use_voice, primary=True)
        controls.add("use", self.use, when=when)
        methods = {"adapt": tr("Adapt the bundled"), "scratch": tr("Train from nothing")}
        controls.choice("method", tr("Method"), methods, cursor=0, when=when)
        topologies = {
            "left-to-right": tr("Left to right"),
            "skips": tr("With skips"),
            "full": tr("Fully connected"),
        }
        controls.choice("topology", tr("Topology"), topologies, when=_from_nothing)
        controls.integer("states", tr("States"), 1, MAX_STATES, when=_from_nothing)
        controls.integer("mixtures", tr("Gaussians"), 1, MAX_MIXTURES, when=_from_nothing)
        controls.slider(
            "round", tr("Show take"), 1, lambda scene: max(map(len, scene.places())), when=when
        )
        controls.button(
            "takes", tr("Back to the takes"), lambda: self.document.edit(task="record"), when=when
        )

    def _sync_name(self, scene: DigitsScene) -> None:
        if not (self.name.hasFocus() and self.name.isModified()):
            self.name.setText(scene.voice_name)

    def _sync_take(self, scene: DigitsScene) -> None:
        count = len(scene.takes)
        self.take.offer(tr("Take"), min(scene.take or count, count), min(count, 1), count)
        for widget in (self.take, self.replay, self.redo, self.remove, self.learn):
            widget.setEnabled(count > 0)

    def _pick(self, key: str, value: int) -> None:
        resets = {"word": ["frame", "rival"], "take": ["redo"]}.get(key, [])
        if getattr(self.document.scene, key) != value:
            self.document.edit(**dict.fromkeys(resets), **{key: value})

    def _play(self) -> None:
        scene = self.document.scene
        if scene.data:
            self.listener.play(sound_of(scene.data))
        elif hearing := self.hearing:
            self.listener.play(hearing.heard.utterance.sound)

    def _play_take(self) -> None:
        scene = self.document.scene
        if scene.chosen_take is not None:
            self.listener.play(take_sound(scene.takes[scene.chosen_take]))

    def _clear(self) -> None:
        self.document.load(self.document.scene.cleared())

    def _send(self, make: Callable[[Heard], Scene]) -> None:
        if hearing := self.hearing:
            self.document.sent.emit(make(hearing.heard))

    def _correct(self, digit: int) -> None:
        if hearing := self.hearing:
            self.teacher.correct(hearing.heard, digit)

    def _teach(self) -> None:
        self.teacher.start_recording()
        if self.document.scene.task == "record" and self.document.scene.prompt is not None:
            self.listener.start()

    def _redo(self) -> None:
        self.document.edit(redo=True)
        self.listener.start()

    def _use_voice(self) -> None:
        run = self.document.solver.run
        current = isinstance(run, TrainingRun) and run.scene.same_work(self.document.scene)
        self.teacher.finish(getattr(run, "voice", None) if current else None)

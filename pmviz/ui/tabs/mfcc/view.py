"""The MFCC tab's controls, and what its gestures do."""

from pmviz.explain.mfcc import STAGES, Focus
from pmviz.i18n import tr
from pmviz.session.run import Moment
from pmviz.session.topics.mfcc.run import MfccRun
from pmviz.session.topics.mfcc.scene import MAX_SHOWN_SECONDS, MfccScene
from pmviz.speech.features import SETTINGS
from pmviz.speech.mfcc import TEXTBOOK
from pmviz.speech.sound import RATE
from pmviz.ui import widgets
from pmviz.ui.controls import Controls
from pmviz.ui.document import Document
from pmviz.ui.sound.live import Live
from pmviz.ui.sound.rows import DeviceRow, MicrophoneRow, Picker, add_clip_row
from pmviz.ui.tabs.mfcc.graphs import graphs
from pmviz.ui.tabs.mfcc.picture import MfccPicture
from pmviz.ui.tabs.mfcc.recorder import Recorder
from pmviz.ui.theme import theme
from pmviz.ui.view import View

_RATES = (8000, 16000, 22050, 44100, 48000)


class MfccView(View):
    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls)
        if "listener" not in document.memory:
            document.memory["listener"] = Recorder(document)
        self.listener: Recorder = document.memory["listener"]
        self.canvas = MfccPicture()
        self.canvas.picked.connect(lambda key, value: document.edit(**{key: value}))
        self.canvas.stage_wanted.connect(self._go_to_stage)
        self.live = Live(self.listener)
        self.live.setFixedHeight(theme().px(96))
        top = widgets.row(self.live, margins=(12, 0))
        self.picture = widgets.holder(widgets.column(top, self.canvas, gap=2))
        self.live.sync()
        self._worked_key = "sample"
        self._add_controls(controls)

    def show_step(self, moment: Moment[MfccRun]) -> None:
        focus: Focus = moment.frame
        stage, analysis = moment.run.steps[moment.index], focus.analysis
        self.canvas.show_stage(stage, focus)
        self.frame.offer(tr("Frame"), focus.frame + 1, 1, len(analysis.frames))
        offers = {
            "sample": (tr("Sample n"), focus.sample, 0, len(analysis.window) - 1),
            "bin": (tr("Bin k"), focus.bin, 0, analysis.fft_size // 2),
            "filter": (tr("Filter m"), focus.filter + 1, 1, analysis.settings.filters),
            "coefficient": (tr("Coefficient i"), focus.coefficient, 0, len(analysis.mean) - 1),
        }
        key = graphs(stage, focus)[1].key
        self._worked_key = key if key in offers else self._worked_key
        self.worked.offer(*offers[self._worked_key])
        self.worked.setEnabled(key in offers)

    def show_unsolved(self, scene: MfccScene) -> None:
        self.canvas.show_stage("", None)

    def leave(self) -> None:
        self.listener.leave()

    def _add_controls(self, controls: Controls) -> None:
        self.microphone = MicrophoneRow(self.listener, tr("Record a clip"), tr("Stop recording"))
        controls.add("record", self.microphone)
        add_clip_row(controls, self._play)
        controls.slider(
            "start",
            tr("From (s)"),
            0,
            lambda scene: max(int(scene.file_seconds) - 1, 0),
            when=lambda scene: scene.start > 0 or scene.file_seconds > MAX_SHOWN_SECONDS,
        )
        self.frame = Picker(tr("Frame"), self._pick_frame)
        controls.add("time", self.frame)
        self.worked = Picker(tr("Sample n"), lambda n: self.document.edit(**{self._worked_key: n}))
        controls.add(("sample", "bin", "filter", "coefficient"), self.worked)

        controls.section("recipe", tr("Recipe"), unfolded=True)
        controls.slider("emphasis", tr("Pre-emphasis"), 0.0, 1.0)
        controls.slider("frame_ms", tr("Frame (ms)"), 5, 64)
        controls.slider("step_ms", tr("Step (ms)"), 2, lambda scene: min(int(scene.frame_ms), 30))
        controls.slider("filters", tr("Filters"), 4, 80)
        controls.slider("coefficients", tr("Keep"), 1, lambda scene: scene.filters)
        controls.slider("lifter_ms", tr("Lifter (ms)"), 0.2, 10.0)
        textbook = widgets.button(tr("Textbook's"), self._use_textbook)
        recogniser = widgets.button(tr("Recogniser's"), self._use_recogniser)
        textbook.setObjectName("textbook")
        recogniser.setObjectName("recogniser")
        controls.add(("textbook", "recogniser"), widgets.row(textbook, recogniser))

        controls.section("more", tr("More"))
        controls.add("microphone", DeviceRow(self.listener), tr("Microphone"))
        controls.choice("rate", tr("Sample rate"), _rates)
        controls.number("low_hz", tr("From (Hz)"))
        controls.number("high_hz", tr("To (Hz)")).setPlaceholderText(tr("Half the rate"))
        controls.integer("delta_width", tr("Δ reach"), 1, 10)
        controls.slider("warp", tr("Warp"), 0.7, 1.3)
        controls.slider("subtraction", tr("Subtraction"), 0.0, 5.0)
        controls.number("floor_db", tr("Floor (dB)")).setPlaceholderText(tr("No floor"))
        controls.slider("mean_share", tr("Mean share"), 0.0, 1.0)
        controls.check("pitch", tr("Track the pitch, for tones"))

    def _go_to_stage(self, stage: str) -> None:
        steps = self.document.solver.run.steps
        if stage in steps:
            self.document.seek(steps.index(stage))

    def _pick_frame(self, number: int) -> None:
        if moment := self.document.moment:
            times = moment.run.analysis.times
            self.document.edit(time=round(float(times[min(number, len(times)) - 1]), 4))

    def _play(self) -> None:
        if self.document.scene.data:
            self.listener.stop()
            self.listener.play(self.document.scene.clip())

    def _use_textbook(self) -> None:
        self._follow(self.document.scene.with_settings(TEXTBOOK, None).replace(pitch=None))

    def _use_recogniser(self) -> None:
        self._follow(self.document.scene.with_settings(SETTINGS, RATE))

    def _follow(self, scene: MfccScene) -> None:
        """The new recipe has other steps, so the player is kept at its stage, not its number."""
        order, now = list(STAGES), self.document.scene.stages()[self.document.index]
        earlier = [stage for stage in scene.stages() if order.index(stage) <= order.index(now)]
        self.document.change(scene, cursor=len(earlier) - 1)


def _rates(scene: MfccScene) -> dict[int | None, str]:
    rates = sorted({*_RATES, scene.rate or _RATES[0]})
    return {None: tr("Up to 16 kHz")} | {rate: f"{rate} Hz" for rate in rates}

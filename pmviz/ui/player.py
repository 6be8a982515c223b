"""First, back, next, play, scrub and speed: one player for every tab."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from pmviz.i18n import tr
from pmviz.ui import widgets
from pmviz.ui.document import Document
from pmviz.ui.theme import theme

_STEPS_A_SECOND = (0.3, 0.5, 0.8, 1.2, 2, 3, 5, 10, 20, 50)
_NEXT_WIDTH, _BESIDE_NEXT, _LEAST_WIDTH_FOR_SPEED = 270, 490, 900
_BEFORE_PROGRESS_MS = 200


class Player(widgets.Surface):
    def __init__(self, document: Document) -> None:
        super().__init__("player")
        self.document = document
        self._added_width = 0
        px = theme().px
        self.first = widgets.tool_button("skip-back", tr("First step"), lambda: self.jump(0))
        self.back = widgets.tool_button("caret-left", tr("Back"), lambda: self.step(-1))
        self.play = widgets.tool_button("play", tr("Play or pause"), self.toggle)
        self.last = widgets.tool_button("skip-forward", tr("Last step"), lambda: self.jump(-1))
        self.next = widgets.button("", lambda: self.step(1), primary=True)
        self.next.setFixedWidth(px(_NEXT_WIDTH))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.scrubber = widgets.slider(tr("Step"))
        self.scrubber.valueChanged.connect(self._scrubbed)
        self.counter = widgets.label()
        self.counter.setMinimumWidth(px(58))
        self.step_by = widgets.combo(tr("Step by"))
        self.step_by.setFixedWidth(px(120))
        self.step_by.activated.connect(lambda: document.edit(step_by=self.step_by.currentData()))
        self.speed = widgets.slider(tr("Speed"))
        self.speed.setFixedWidth(px(80))
        self.speed.setRange(0, len(_STEPS_A_SECOND) - 1)
        self.speed.setValue(document.memory.get("speed", 3))
        self.speed.valueChanged.connect(self._set_speed)
        self.progress = widgets.named(QProgressBar(textVisible=False), tr("Progress"))
        self.progress.setFixedWidth(px(70))
        self.cancel = widgets.tool_button("x", tr("Stop computing"), document.solver.stop)

        self._sizes = widgets.holder(widgets.row(widgets.label(tr("Step by")), self.step_by))
        self._working = widgets.holder(widgets.row(self.progress, self.cancel, gap=2))
        buttons = widgets.row(self.first, self.back, self.play, self.last, gap=2)
        self._pace = widgets.holder(widgets.row(widgets.label(tr("Speed")), self.speed))
        items = (buttons, self.next, self.scrubber, self.counter, self._working, self._sizes)
        layout = widgets.row(*items, self._pace, gap=12, margins=(12, 7))
        layout.setStretchFactor(self.scrubber, 1)
        self.setLayout(layout)
        self._working.hide()

        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self._slow = QTimer(self, singleShot=True, interval=_BEFORE_PROGRESS_MS)
        self._slow.timeout.connect(self._working.show)
        self._set_speed(self.speed.value())
        document.solver.progressed.connect(self.sync)
        self.sync()

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def add_button(self, button: QWidget) -> None:
        self._added_width += button.sizeHint().width()
        self.layout().addWidget(button)  # type: ignore[union-attr]

    def step(self, by: int) -> None:
        self.pause()
        self.document.step(by)

    def jump(self, index: int) -> None:
        self.pause()
        self.document.seek(index)

    def toggle(self) -> None:
        if self.playing or self.document.scene.practising:
            self.pause()
            return
        self._clock.start()
        self.play.setIcon(theme().icon("pause"))
        if not self.document.step(1) and self.document.solver.run.solved:
            self.document.seek(0)

    def pause(self) -> None:
        if self.playing:
            self._clock.stop()
            self.play.setIcon(theme().icon("play"))

    def sync(self) -> None:
        solver = self.document.solver
        run = solver.run
        position, last = self.document.position()
        if position < last:
            text = tr("Next: {step}", step=run.label(run.stop_at(position + 1)))
        elif run.solved:
            text = tr("Finished") if last else tr("No steps")
        else:
            text = tr("Working…") if solver.computing else tr("Go on computing")
        room = self.next.width() - theme().px(32)
        shown = self.next.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        self.next.setText(shown.replace("&", "&&"))
        self.next.setEnabled(position < last or not (run.solved or solver.computing))
        self.counter.setText(f"{position} / {last}{'' if run.solved else '+'}")
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(0, last)
            self.scrubber.setValue(position)
        self._sync_sizes(run.step_sizes())
        self._sync_progress(solver.computing, run.progress)

    def resizeEvent(self, event: object) -> None:
        """With large text or a narrow screen, the speed gives way, and then the button narrows."""
        px, room = theme().px, (self.width() - self._added_width) / theme().scale
        self._pace.setVisible(room >= _LEAST_WIDTH_FOR_SPEED)
        self.next.setFixedWidth(px(min(_NEXT_WIDTH, max(room - _BESIDE_NEXT, _NEXT_WIDTH / 3))))
        self.sync()

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _sync_sizes(self, sizes: dict[str, str]) -> None:
        box = self.step_by
        if list(sizes) != [box.itemData(index) for index in range(box.count())]:
            box.clear()
            for key, name in sizes.items():
                box.addItem(name, key)
        box.setCurrentIndex(max(box.findData(self.document.scene.step_by), 0))
        self._sizes.setVisible(len(sizes) > 1)

    def _sync_progress(self, computing: bool, done: float | None) -> None:
        if not computing:
            self._slow.stop()
            self._working.hide()
        elif not self._slow.isActive() and self._working.isHidden():
            self._slow.start()
        self.progress.setMaximum(0 if computing and done is None else 100)
        self.progress.setValue(round(100 * (done or 0)))

    def _scrubbed(self, position: int) -> None:
        self.pause()
        self.document.go_to(position)

    def _set_speed(self, notch: int) -> None:
        self.document.memory["speed"] = notch
        self._clock.setInterval(round(1000 / _STEPS_A_SECOND[notch]))

    def _tick(self) -> None:
        if not self.document.step(1) and self.document.solver.run.solved:
            self.pause()

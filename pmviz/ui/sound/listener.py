"""The microphone as the window uses it. A document keeps it, so it outlives the views."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.io import playback
from pmviz.io.microphone import Microphone, microphones, rescan
from pmviz.models.arrays import Floats
from pmviz.speech.sound import RATE, Resampler, Sound
from pmviz.ui.background import in_background
from pmviz.ui.document import Document
from pmviz.ui.settings import settings

RECENT_SECONDS = 3
_POLL_MS = 45
_ECHO_SECONDS = 0.3


class Listener(QObject):
    """A subclass does something with the sound, in `began`, `took` and `ended`."""

    changed = Signal()
    """It started or stopped, or has something new to say."""
    advanced = Signal()
    """`recent` is new."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.microphone: Microphone | None = None
        self.problem: InputError | None = None
        self.failed = False
        """The problem stopped an attempt to listen."""
        self.names: list[str] = []
        self.recent = np.zeros(RECENT_SECONDS * RATE)
        self.seconds = 0.0
        """Of sound taken since the start."""
        self.deaf_until = 0.0
        """Up to this many seconds, the microphone hears pmviz's own loudspeaker."""
        self._wanted: object = None
        self._playing = False
        self._clock = QTimer(self, interval=_POLL_MS)
        self._clock.timeout.connect(self._poll)
        self._list_devices()

    @property
    def on(self) -> bool:
        """Listening, or about to."""
        return self._wanted is not None

    @property
    def device(self) -> str | None:
        """The one chosen last time, if it is here. None is the system's default."""
        name = settings().value("microphone")
        return str(name) if name in self.names else None

    @property
    def activity(self) -> str:
        """What the screen says while the microphone is open."""
        return tr("Recording")

    def began(self, rate: int) -> None:
        pass

    def took(self, samples: Floats) -> None:
        pass

    def ended(self) -> None:
        pass

    def prepare(self) -> None:
        """Load what is slow, in the background, so that the first word is not kept waiting."""
        Resampler(6 * RATE).push(np.zeros(RATE))

    def toggle(self) -> None:
        if self.on:
            self.stop()
        else:
            self.start()

    def start(self) -> None:
        if not self.on:
            wanted = self._wanted = object()
            if self.problem:  # the user may have plugged something in since
                self._list_devices(again=True)
            self.problem, self.failed = None, False
            self.recent = np.zeros_like(self.recent)
            self.changed.emit()
            in_background(self, self.prepare, lambda _: self._open(wanted), self._fail, 0.02)

    def stop(self) -> None:
        was_open = self.microphone is not None
        self._release()
        if was_open:
            self.ended()
        self.changed.emit()

    def choose(self, name: str) -> None:
        settings().setValue("microphone", name)
        if self.on:
            self.stop()
            self.start()

    def look_again(self) -> None:
        was_on, self.failed = self.on, False
        self.stop()
        self._list_devices(again=True)
        if was_on and self.names:
            self.start()
        self.changed.emit()

    def play(self, sound: Sound) -> None:
        try:
            playback.play(sound)
        except InputError as error:
            self.document.refused.emit(InputError(error.text, ("play",)))
        else:
            self._playing = True
            self.deaf_until = self.seconds + sound.seconds + _ECHO_SECONDS

    def leave(self) -> None:
        self.failed = False
        self.stop()
        self._hush()

    def close(self) -> None:
        self._release()
        self._hush()

    def _list_devices(self, again: bool = False) -> None:
        try:
            if again:
                rescan()
            self.names, self.problem = list(microphones()), None
        except InputError as error:
            self.names, self.problem = [], error

    def _open(self, wanted: object) -> None:
        if wanted is not self._wanted:
            return
        self._hush()
        try:
            self.microphone = Microphone(self.device)
        except InputError as error:
            self._fail(error)
            return
        self._resampler = Resampler(self.microphone.rate)
        self.seconds = self.deaf_until = 0.0
        self.began(self.microphone.rate)
        self._clock.start()
        self.changed.emit()

    def _poll(self) -> None:
        microphone = self.microphone
        assert microphone
        muted = microphone.muted
        try:
            samples = microphone.read()
        except InputError as error:
            self._fail(error)
            return
        if len(samples):
            fresh = self._resampler.push(samples)
            self.recent = np.concatenate([self.recent, fresh])[-len(self.recent) :]
            self.seconds += len(samples) / microphone.rate
            self.took(samples)
            self.advanced.emit()
        if microphone.muted != muted:
            self.changed.emit()

    def _fail(self, error: InputError) -> None:
        self.problem, self.failed = error, True
        self.stop()

    def _release(self) -> None:
        self._clock.stop()
        if self.microphone:
            self.microphone.close()
        self.microphone = self._wanted = None

    def _hush(self) -> None:
        if self._playing:
            playback.stop()
            self._playing = False

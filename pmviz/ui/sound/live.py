"""The sign that the microphone is open: its level, and the last seconds scrolling by."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from pmviz.i18n import tr
from pmviz.speech.mfcc import hamming, power_spectrum, pre_emphasise, remove_dc, split_frames
from pmviz.speech.sound import RATE
from pmviz.ui.paint import LEFT, fill, write
from pmviz.ui.sound.listener import RECENT_SECONDS, Listener
from pmviz.ui.sound.painting import Axes, energy_image, rows
from pmviz.ui.theme import BODY, theme

_METER_DB = 70
_CLIPPING = 0.98
_FRAME, _STEP = 200, 80
_QUIETEST_PEAK = 0.03  # the scale stops growing here, so that a quiet room looks quiet


class Live(QWidget):
    """In sight while the listener is on, or to say why not. `sync` it once it has a parent."""

    def __init__(self, listener: Listener) -> None:
        super().__init__(accessibleName=tr("Microphone"))
        self._listener = listener
        listener.changed.connect(self.sync)
        listener.advanced.connect(self._advance)

    def level(self) -> float:
        """The meter's reading, from 0 to 1."""
        peak = np.abs(remove_dc(self._listener.recent[-RATE // 10 :])).max()
        return float(np.clip(1 + 20 * np.log10(peak + 1e-9) / _METER_DB, 0, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        px, listener = theme().px, self._listener
        top = QRectF(0, 0, self.width(), px(22))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not listener.on:
                painter.setFont(theme().font(BODY))
                painter.setPen(theme().colour("bad"))
                painter.drawText(
                    self.rect(), LEFT | Qt.TextFlag.TextWordWrap, str(listener.problem)
                )
                return
            fill(painter, QRectF(0, px(5), px(12), px(12)), theme().colour("bad"), px(6))
            microphone = listener.microphone
            title = listener.activity if microphone else tr("Opening the microphone…")
            if microphone and microphone.muted:
                title = tr("No sound. Is it muted?")
            used = write(
                painter, top.adjusted(px(18), 0, -px(50), 0), title, "bad", BODY, True, LEFT
            )
            self._meter(painter, top.adjusted(used + px(30), px(7), 0, -px(7)))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self._scroll(painter, QRectF(self.rect()).adjusted(0, px(24), 0, -px(2)))

    def _meter(self, painter: QPainter, area: QRectF) -> None:
        fill(painter, area, theme().colour("grid"), theme().px(4))
        area.setWidth(area.width() * self.level())
        loud = np.abs(self._listener.recent[-RATE // 2 :]).max() > _CLIPPING
        fill(painter, area, theme().colour("bad" if loud else "likelihood"), theme().px(4))

    def _scroll(self, painter: QPainter, area: QRectF) -> None:
        # Frames keep to the stream's own grid, or they would shimmer as they move.
        behind = round(self._listener.seconds * RATE) % _STEP
        samples = remove_dc(self._listener.recent[_STEP - behind :])
        peak = max(np.abs(samples).max(), _QUIETEST_PEAK)
        wave, spectrogram = rows(area, [2, 3], theme().px(2))
        Axes(painter, wave, (0, RECENT_SECONDS), (-peak, peak)).wave(samples, RATE, "previous")
        frames = split_frames(pre_emphasise(samples, 0.95), _FRAME, _STEP) * hamming(_FRAME)
        image = energy_image(power_spectrum(frames, 256), top=peak**2)
        Axes(painter, spectrogram, (0, 1)).image(image)

    def sync(self) -> None:
        self.setVisible(self._listener.on or self._listener.failed)
        self.update()

    def _advance(self) -> None:
        self.update()

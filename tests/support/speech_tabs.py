"""Driving the MFCC and Digits tabs as a user would."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from pmviz.ui.settle import settle


class User:
    def __init__(self, window, qtbot, audio=None):
        self.window, self.qtbot, self.audio = window, qtbot, audio

    @property
    def view(self):
        return self.window.page.stage.view

    @property
    def scene(self):
        return self.window.document.scene

    @property
    def sentence(self):
        return self.window.page.stage.explanation.explanation.sentence

    def press(self, name):
        (button,) = (
            button
            for button in self.window.page.panel.findChildren(QAbstractButton)
            if button.isVisible() and name in (button.text(), button.accessibleName())
        )
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)
        settle(self.window, 60)

    def choose(self, name, text):
        (box,) = (
            box
            for box in self.window.page.panel.findChildren(QComboBox)
            if box.isVisible() and box.accessibleName() == name
        )
        assert box.findText(text) >= 0
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Enter)
        settle(self.window, 60)

    def click(self, surface, target, share=0.5):
        """`share` is how far across the target."""
        surface.repaint()
        area = surface.targets[target][0]
        point = QPointF(area.left() + share * area.width(), area.center().y()).toPoint()
        QTest.mouseClick(surface, Qt.MouseButton.LeftButton, pos=point)
        settle(self.window, 60)

    def say(self, *sounds, pauses=True):
        listener = self.view.listener
        for sound in sounds:
            assert self.audio.streams, "the microphone is closed"
            before = listener.seconds
            (self.audio.say if pauses else self.audio.hear)(sound)
            self.qtbot.waitUntil(lambda before=before: listener.seconds > before)
        settle(self.window, 60)

"""The smallest tab on the canvas, and a mouse to work it with."""

import sys
from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from pmviz.explain.explanation import Explanation
from pmviz.resources import SAMPLES
from pmviz.session.fields import Matrix
from pmviz.session.points import PointScene
from pmviz.session.run import Run
from pmviz.ui.canvas import Canvas, Handles, PointView, add_data_controls
from pmviz.ui.settle import settle

LEFT = Qt.MouseButton.LeftButton


class PlainScene(PointScene):
    NEEDS_LABELS = True
    PLACED = frozenset({"centres"})
    kind: str = "knn"
    centres: Matrix = np.empty((0, 0))


class PlainRun(Run):
    def compute(self):
        self.steps.append(self.scene.dataset().to_model(self.scene.centres, "centres"))
        yield None

    def label(self, index):
        return ""

    def explain(self, index, frame):
        return Explanation("Points.")

    def result(self):
        return {}

    def tables(self):
        return []


class PlainView(PointView):
    def __init__(self, document, controls):
        super().__init__(document, controls)
        self.picture = self.canvas = Canvas(document, classes=True)
        self.canvas.handle_dragged.connect(self.drag)
        add_data_controls(controls)

    def show_step(self, moment):
        self.canvas.show_points(moment.scene)
        self.canvas.show_marks(Handles("centres", moment.run.steps[0]))

    def show_unsolved(self, scene):
        self.canvas.show_points(scene)

    def drag(self, drag):
        centres = self.document.scene.centres.copy()
        centres[drag.index] = drag.place
        self.document.edit(centres=centres, gesture=drag.gesture)


class PointTab:
    """The real window, with the plain tab in the place of KNN."""

    def __init__(self, open_window, monkeypatch, **keys):
        topic = SimpleNamespace(SCENE=PlainScene, RUN=PlainRun)
        monkeypatch.setitem(sys.modules, "pmviz.session.topics.knn", topic)
        monkeypatch.setitem(sys.modules, "pmviz.ui.tabs.knn", SimpleNamespace(VIEW=PlainView))
        self.window = open_window(PlainScene.parse(keys, SAMPLES / "data"))
        self.document, self.view = self.window.document, self.window.page.stage.view
        self.canvas = self.view.canvas

    @property
    def data(self):
        return self.document.scene.dataset()

    def settle(self):
        settle(self.window, 20)

    def find(self, name, kind=QWidget):
        return self.window.page.findChild(kind, name)

    def press(self, button):
        QTest.mouseClick(self.find(button) if isinstance(button, str) else button, LEFT)
        self.settle()

    def pick(self, box, text):
        box.showPopup()
        row = box.model().index(box.findText(text), 0)
        box.view().scrollTo(row)
        box.view().setCurrentIndex(row)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def pixel(self, *position):
        x, y = self.canvas.space.viewport.to_pixels(np.array(position, float))
        return QPoint(round(x), round(y))

    def colour(self, *position):
        return self.canvas.grab().toImage().pixelColor(self.pixel(*position))

    def stroke(self, *positions, button=LEFT):
        """Press at the first position, move through the rest, and let go."""
        pixels = [self.pixel(*position) for position in positions]
        QTest.mousePress(self.canvas, button, pos=pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(self.canvas, pixel)
            self.settle()
        QTest.mouseRelease(self.canvas, button, pos=pixels[-1])
        self.settle()

    def undo(self):
        self.document.history.undo()
        self.settle()

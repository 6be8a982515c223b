"""Solving and driving the KNN, Bayes and Density tabs."""

import json
import re

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QSlider

from pmviz.cli.solve import strict
from pmviz.explain.plain import plain
from tests.support.arithmetic import check
from tests.support.point_tab import PointTab
from tests.support.scenes import scene_of


def sentence(run, index=-1):
    return run.moment(range(run.count())[index]).explanation.sentence


def check_every_step(run):
    """The terms shown give the result shown, and nothing is NaN."""
    for index in range(run.count()):
        explanation = run.moment(index).explanation
        assert run.label(index)
        assert not re.search(r"\bnan\b", explanation.sentence)
        for formula in explanation.formulas:
            assert formula.isascii(), formula
            check(formula)
    json.dumps(strict(run.result()), allow_nan=False)
    assert all(len(row) == len(table.header) for table in run.tables() for row in table.rows)


class Tab(PointTab):
    def __init__(self, open_window, sample=None, **keys):
        self.window = open_window(scene_of(sample, **keys))
        self.document, self.view = self.window.document, self.window.page.stage.view

    @property
    def canvas(self):
        shown = getattr(self.view.picture, "currentWidget", lambda: self.view.picture)()
        return getattr(shown, "canvas", shown)

    @property
    def scene(self):
        return self.document.scene

    @property
    def result(self):
        return self.document.moment.run.result()

    @property
    def words(self):
        explanation = self.window.page.stage.explanation.explanation
        return " ".join([explanation.sentence, *map(plain, explanation.formulas)])

    def choose(self, key, text):
        self.pick(self.find(key, QComboBox), text)

    def slide(self, key, press):
        slider = self.find(key, QSlider)
        slider.setFocus()
        QTest.keyClick(slider, press)
        self.settle()

    def type(self, key, text):
        line = self.find(key, QLineEdit)
        line.selectAll()
        QTest.keyClicks(line, text)
        QTest.keyClick(line, Qt.Key.Key_Return)
        self.settle()

    def tick(self, key):
        QTest.mouseClick(self.find(key), Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
        self.settle()

    def walk(self):
        """Paint every step."""
        for index in range(self.document.solver.run.count()):
            self.document.seek(index)
            self.settle()
            self.window.grab()

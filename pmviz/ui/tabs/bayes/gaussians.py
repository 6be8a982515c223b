"""Gaussians fitted to labelled points, with their regions: one model, or full beside naive."""

import numpy as np
from PySide6.QtWidgets import QWidget

from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.session.run import Moment
from pmviz.session.topics.bayes.run import BayesRun
from pmviz.session.topics.bayes.scene import BayesScene
from pmviz.ui import widgets
from pmviz.ui.canvas import Canvas, Curves, Ellipses, Handles, Mark, Picture, Regions
from pmviz.ui.document import Document


def model_name(naive: bool) -> str:
    return tr("Naive Bayes") if naive else tr("Full covariance")


class GaussiansPane(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.canvas = Canvas(document, equal_aspect=False, classes=True)
        self.canvas.handle_dragged.connect(lambda drag: self._ask(drag.place, drag.gesture))
        self.canvas.clicked.connect(self._ask)
        self.other = Picture(equal_aspect=False)
        self.other.follow(self.canvas)
        self.setLayout(widgets.row(self.canvas, self.other, gap=0))
        self.other.hide()

    def show_step(self, moment: Moment[BayesRun]) -> None:
        scene = moment.scene
        self.other.setVisible(scene.beside)
        self._draw(self.canvas, moment, scene.naive)
        if scene.beside:
            self._draw(self.other, moment, not scene.naive)

    def show_unsolved(self, scene: BayesScene) -> None:
        self.other.hide()
        self.canvas.set_height(None)
        self.canvas.show_points(scene)

    def _draw(self, picture: Picture, moment: Moment[BayesRun], naive: bool) -> None:
        run, step, x = moment.run, moment.run.steps[moment.index], moment.frame.x
        data, classes = run.data, run.fits[naive].classes
        picture.show_points(moment.scene, include=run.asked.x[None], title=model_name(naive))
        shown = [j for j in np.flatnonzero(classes.counts).tolist() if step.knows("fit", j)]
        marks: list[Mark] = []
        if data.dimensions == 1:
            peaks = np.exp(classes.log_joint(classes.means).diagonal())
            picture.set_height(1.1 * max(peaks[~classes.floored], default=1), "p(x | ω) P(ω)")
            if shown:
                marks.append(
                    Curves(
                        (classes, shown),
                        lambda at: np.exp(classes.log_joint(at)[:, shown]),
                        0.1,
                        roles=shown,
                    )
                )
        else:
            picture.set_height(None)
            marks.append(Ellipses(classes.means[shown], classes.covariances[shown], roles=shown))
        role: Role = "text"
        if step.knows("decide"):
            hidden = data.plane.hidden(x)
            marks.append(Regions((classes, hidden), lambda at: classes.predict(at + hidden)))
            role = int(classes.predict(x[None])[0])
        asking = step.knows("likelihood") and moment.scene.selection() is None
        picture.show_marks(
            *marks, Handles("query", x[None], ["x"], star=True, roles=role) if asking else None
        )

    def _ask(self, place: Floats, gesture: object = None) -> None:
        self.document.edit(query=place, selected=None, gesture=gesture)

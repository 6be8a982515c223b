"""What the K-means and GMM tabs share: draggable centres, the start controls, the side column."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pmviz.errors import InputError
from pmviz.explain.numbers import symbol
from pmviz.explain.palette import CLASS_COUNT
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.session.run import Moment
from pmviz.session.topics.clusters import MAX_K, MAX_K_COMPARED, ClusterRun
from pmviz.ui import widgets
from pmviz.ui.canvas import Canvas, Drag, Handles, Mark, PointView, Rings, Trails
from pmviz.ui.charts import Chart
from pmviz.ui.controls import Controls, When
from pmviz.ui.document import Document
from pmviz.ui.facts import Facts, Row
from pmviz.ui.theme import theme


def between(before: Floats, after: Floats, share: float) -> Floats:
    """Part of the way through a move. Where the number of centres has changed there is no way."""
    return after if share == 1 or before.shape != after.shape else before + share * (after - before)


class ClusterView(PointView):
    def __init__(self, document: Document, controls: Controls, *, equal_aspect: bool) -> None:
        super().__init__(document, controls)
        self.controls = controls
        self.canvas = Canvas(document, equal_aspect=equal_aspect)
        self.canvas.handle_dragged.connect(self._drag)
        self.canvas.handle_clicked.connect(lambda _, k: document.edit(cluster=k, selected=None))
        self.canvas.point_clicked.connect(lambda _: document.edit(cluster=None))
        self.canvas.clicked.connect(lambda _: document.edit(cluster=None))
        self.facts, self.chart = Facts(tr("Clusters")), Chart("")
        self.chart.setMaximumHeight(theme().px(250))
        side = widgets.column(self.chart, self.facts, widgets.STRETCH, margins=(0, 4))
        side.setStretch(0, 100)
        self.side = widgets.holder(side)
        self._grip: tuple[object, ClusterRun[Any], int] | None = None

    def show_unsolved(self, scene: Any) -> None:
        self.facts.show_rows([])
        self.chart.hide()
        self.canvas.show_points(scene, plain=True)

    def add_start_controls(self, has_k: When) -> None:
        controls = self.controls
        controls.integer("k", "K", 1, MAX_K, when=has_k)
        controls.integer(
            "max_k", tr("Largest K"), 1, MAX_K_COMPARED, when=lambda s: s.method == "choose-k"
        )
        names = {
            "best": tr("Best of many"),
            "k-means++": "k-means++",
            "random": tr("Random points"),
        }
        start = widgets.combo(tr("Start from"))
        start.setObjectName("start")
        start.addItems(list(names.values()))
        start.setPlaceholderText(tr("By hand"))
        start.activated.connect(lambda at: self.document.edit(start=list(names)[at], cursor=0))
        again = widgets.tool_button("shuffle", tr("Draw another start"), self._draw_again)
        again.setObjectName("seed")

        def sync(scene: Any) -> None:
            by_hand = scene.centres is not None and scene.method != "restarts"
            start.setCurrentIndex(-1 if by_hand else list(names).index(scene.start))

        keys = ("start", "seed", "centres", "drags", "weights", "covariances")
        controls.add(
            keys, widgets.row(start, again, gap=1), tr("Start from"), sync=sync, when=has_k
        )

    def add_cluster_choice(self, title: str) -> None:
        """The keyboard's way to what a click on a centre does."""
        self.controls.choice(
            "cluster",
            title,
            lambda scene: {None: tr("Automatic")} | {k: str(k + 1) for k in range(scene.k)},
        )

    def handles(self, moment: Moment[Any], letter: str, centres: Floats) -> Handles:
        run, index = moment.run, moment.index
        texts = [symbol(letter, k) for k in range(len(centres) * (len(centres) <= CLASS_COUNT))]
        return Handles(
            "centres", centres, texts, run.chosen_cluster(index), False, run.can_drag(index)
        )

    def trails(self, history: Floats, centres: Floats) -> Trails:
        """`history` (T, K, D) ends at this step, which an animation may not have reached yet."""
        path = np.concatenate([history[:-1], centres[None]])
        return Trails(path.swapaxes(0, 1), width=1.6)

    def name_example(self, moment: Moment[Any], point: int) -> list[Mark]:
        """Pick out the point that the explanation works out, unless the user chose it."""
        if point == moment.scene.selection():
            return []
        names = [] if moment.scene.show_names else [symbol("x", point)]
        return [Rings(moment.run.cloud.points[[point]], names, 12, roles="text")]

    def show_table(self, header: Row, rows: Sequence[Row], lit: int | None) -> None:
        """As many rows as leave room for the chart, with the lit one among them."""
        most = 7
        if theme().scale > 1 and len(rows) > 3:  # a lecture has room for few rows
            self.facts.show_rows([] if lit is None else [rows[lit]], () if lit is None else header)
            return
        first = 0 if lit is None or lit < most else lit - most + 1
        shown = list(rows[first : first + most])
        if len(rows) > most:
            shown.append([tr("and {count} more", count=len(rows) - most)])
        self.facts.show_rows(shown, header if rows else (), None if lit is None else lit - first)

    def _draw_again(self) -> None:
        scene = self.document.scene
        start = "random" if scene.start == "best" else scene.start  # the best hardly ever changes
        self.document.edit(start=start, seed=(scene.seed + 1) % 2**31)

    def _drag(self, drag: Drag) -> None:
        """The whole gesture edits the run and step at which it began."""
        document, moment = self.document, self.document.moment
        if self._grip is None or self._grip[0] is not drag.gesture:
            if moment is None or not moment.scene.same_work(document.scene):
                return
            self._grip = drag.gesture, moment.run, moment.index
        _, run, index = self._grip
        if drag.index < len(run.centres_at(index)) and run.can_drag(index):
            try:
                scene, cursor = run.dragged(index, drag.index, drag.place)
            except InputError as error:
                document.refused.emit(error)
            else:
                document.change(scene, gesture=drag.gesture, cursor=cursor)

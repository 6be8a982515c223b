"""The HMM tab: a trellis, with the model's tables lit as they are used."""

from pmviz.models.hmm import Chain
from pmviz.session.run import Moment
from pmviz.session.topics.hmm import edits
from pmviz.session.topics.hmm.run import HmmRun
from pmviz.session.topics.hmm.scene import HmmScene
from pmviz.session.topics.hmm.sight import Sight
from pmviz.session.topics.hmm.training import TrainingRun
from pmviz.ui.controls import Controls
from pmviz.ui.diagram import OUTSIDE, Graph
from pmviz.ui.document import Document
from pmviz.ui.tabs.hmm.board import Board, Side
from pmviz.ui.tabs.hmm.editor import Editor
from pmviz.ui.view import View


class HmmView(View):
    side: Side

    def __init__(self, document: Document, controls: Controls) -> None:
        super().__init__(document, controls)
        self.editor = Editor(document, controls)
        self.picture = self.board = Board()
        self.side, self.trellis = Side(), self.board.trellis
        self._diagrams = self.board.diagram, self.side.diagram
        self._looked_from: tuple[HmmRun, int] | None = None
        """The step at which a view that the user has moved stays put."""
        self.trellis.clicked.connect(self._choose_node)
        self.trellis.zoomed.connect(lambda zoom: document.edit(zoom=zoom))
        self.board.parameters.clicked.connect(self._choose_parameter)
        for diagram in self._diagrams:
            diagram.edge_changed.connect(self._change_edge)
            diagram.edge_clicked.connect(self.editor.select_move)
            diagram.state_clicked.connect(lambda state: document.edit(state=state + 1))

    def show_step(self, moment: Moment[HmmRun]) -> None:
        scene, run, sight = moment.scene, moment.run, moment.frame
        if self._looked_from != (run, moment.index):
            self.trellis.look = None
        self._looked_from = run, moment.index
        self.trellis.show_sight(sight, scene.zoom, moment.animate)
        self.side.facts.show_rows(sight.facts, lit=sight.lit_fact)
        for emissions in (self.board.emissions, self.side.emissions):
            emissions.show_sight(sight)
        self._show_chain(scene, sight.model.chain, sight)
        self.editor.light({} if sight.trained else sight.cells)
        self.editor.show_values_as(sight.notation.values)
        if isinstance(run, TrainingRun):
            self.board.parameters.show_sight(scene, sight)
            self.side.show_history(run.history, run.model_index(moment.index))
        elif sight.costs:
            self.side.show_costs(*sight.costs)
        self.board.arrange(scene.picture, sight)
        self.side.arrange(scene, scene.picture, bool(sight.update or sight.costs))
        self.animate(moment, self._travel)

    def show_unsolved(self, scene: HmmScene) -> None:
        self.editor.show_values_as(scene.values or "raw")
        """The model can still be seen and edited."""
        self.trellis.show_sight(None)
        self.side.facts.show_rows([])
        self.side.emissions.show_sight(None)
        self._show_chain(scene, scene.model.chain, None)
        self.editor.light({})
        self.board.arrange("diagram", None)
        self.side.arrange(scene, "diagram", False)

    def _travel(self, share: float) -> None:
        for part in (self.trellis, *self._diagrams):
            part.travel(share)

    def _show_chain(self, scene: HmmScene, chain: Chain, sight: Sight | None) -> None:
        cells, size = sight.cells if sight else {}, len(chain)
        edges = [(OUTSIDE, j) for _, j in cells.get("start", ())]
        edges += [(i, j if j < size else OUTSIDE) for i, j in cells.get("transition", ())]
        states = [sight.focus[1]] if sight and sight.focus and cells else []
        for diagram in self._diagrams:
            outer = (chain.start, chain.end) if diagram is self.board.diagram else (None, None)
            diagram.editable = not (sight and sight.trained)
            diagram.show_graph(Graph(scene.names, chain.transition, *outer))
            diagram.light(states, [e for e in edges if outer[0] is not None or OUTSIDE not in e])

    def _choose_node(self, t: int, state: int) -> None:
        if (moment := self.document.moment) is None or self.document.solver.stale:
            return
        run = moment.run
        target = run.step_at(moment.index, t, state)
        if target is None:
            return
        self._looked_from = run, target
        self.document.edit(cursor=target, **run.keys_to_show(target, t, state))

    def _choose_parameter(self, key: str, state: int, column: int) -> None:
        moment = self.document.moment
        if moment and isinstance(moment.run, TrainingRun) and not self.document.solver.stale:
            target = moment.run.step_of(moment.index, key, state, column)
            if target is not None:
                self.document.edit(step_by="parameter", cursor=target)

    def _change_edge(self, i: int, j: int, value: float, gesture: object) -> None:
        self.editor.tune(edits.with_move, i, j, value, gesture=gesture)


VIEW = HmmView

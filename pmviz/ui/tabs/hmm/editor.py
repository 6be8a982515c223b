"""The HMM tab's controls: the method, the observations and the model."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QSpinBox

from pmviz.errors import InputError
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.io.observations import MAX_OBSERVATIONS
from pmviz.session.topics.hmm import edits
from pmviz.session.topics.hmm.scene import (
    DEFAULT_LENGTH,
    MAX_ITERATIONS,
    TRAINING,
    HmmScene,
)
from pmviz.session.topics.hmm.training import TrainingRun
from pmviz.ui import widgets
from pmviz.ui.controls import Controls, When, only
from pmviz.ui.diagram import OUTSIDE
from pmviz.ui.document import Document
from pmviz.ui.matrix import COLUMNS, ROWS, MatrixEditor
from pmviz.ui.tabs.hmm.observations import ObservationBox
from pmviz.ui.tabs.hmm.switch import Switch


def _reads(scene: HmmScene) -> bool:
    return scene.algorithm != "generate"


class Editor:
    def __init__(self, document: Document, controls: Controls) -> None:
        self.document, self.controls = document, controls
        self.tables: dict[str, MatrixEditor] = {}
        self._add_method()
        self._add_observations()
        self._add_chain()
        self._add_emissions()
        controls.section("training", tr("Training"))
        self._add_training()
        controls.section("more", tr("More"))
        self._add_more()

    def apply(
        self,
        edit: Callable[..., HmmScene],
        *values: Any,
        gesture: object = None,
        cursor: int | None = None,
    ) -> None:
        """Make one of `edits`, or say why it cannot be made."""
        try:
            self.document.change(edit(self.document.scene, *values), gesture=gesture, cursor=cursor)
        except InputError as error:
            self.document.refused.emit(error)

    def tune(self, edit: Callable[..., HmmScene], *values: Any, gesture: object = None) -> None:
        """Change the model's numbers, and keep the observations."""
        self.apply(lambda scene: edit(edits.settled(scene), *values), gesture=gesture)

    def light(self, cells: Mapping[str, Mapping[tuple[int, int], Role]]) -> None:
        for key, table in self.tables.items():
            table.light(cells.get(key, {}))

    def show_values_as(self, values: str) -> None:
        self.values.show_value(values)

    def select_move(self, i: int, j: int) -> None:
        editor = self.tables["start" if i == OUTSIDE else "transition"]
        editor.table.setCurrentIndex(editor.cells.index(max(i, 0), j % editor.cells.columnCount()))
        editor.table.setFocus()

    def _add_method(self) -> None:
        controls, document = self.controls, self.document
        methods = {
            "generate": tr("Generate: urns and balls"),
            "enumerate": tr("Evaluate: every path"),
            "forward": tr("Evaluate: forward α"),
            "backward": tr("Evaluate: backward β"),
            "viterbi": tr("Decode: Viterbi δ"),
            "posterior": tr("Decode: γ and ξ"),
            "baum-welch": tr("Learn: Baum–Welch"),
            "viterbi-training": tr("Learn: Viterbi training"),
        }
        self._choice("algorithm", "", methods, lambda s: s.algorithm, edits.with_method, cursor=0)
        self.combine = Switch(
            tr("Sum or max"),
            {"forward": tr("Σ  sum"), "viterbi": tr("max")},
            lambda method: self.apply(edits.with_method, method),
        )
        controls.add(
            "combine",
            self.combine,
            tr("Ways in"),
            sync=lambda scene: self.combine.show_value(scene.algorithm),
            when=only("algorithm", "forward", "viterbi"),
        )
        self.values = Switch(
            tr("Values"),
            {"raw": tr("Raw"), "scaled": tr("Scaled"), "log": tr("Log")},
            lambda values: document.edit(values=values),
        )
        controls.add(
            "values",
            self.values,
            tr("Values"),
            sync=lambda s: self.values.buttons["scaled"].setEnabled(
                s.algorithm not in ("enumerate", "posterior")
            ),
            when=lambda scene: scene.algorithm not in ("generate", "viterbi-training"),
        )
        controls.check(
            "curtain", tr("Hide the states behind a curtain"), when=only("algorithm", "generate")
        )

    def _add_observations(self) -> None:
        controls, document = self.controls, self.document
        self.observations = box = ObservationBox(document)
        box.draw.clicked.connect(lambda: self.apply(edits.with_new_draw))
        keys = "observations", "data", "columns", "true_states", "alignment"
        controls.add(keys, box, sync=box.show_scene, when=_reads)
        self.length = controls.text(
            "length",
            tr("Length"),
            read=lambda text: text.strip().replace(",", "") or DEFAULT_LENGTH,
            write=lambda length: str(length or DEFAULT_LENGTH),
            when=lambda scene: scene.is_drawn or not _reads(scene),
        )
        self.length.setToolTip(tr("At most {limit:,}", limit=MAX_OBSERVATIONS))
        again = widgets.button(
            tr("Sample again"), lambda: document.edit(seed=document.scene.seed + 1)
        )
        keep = widgets.button(
            tr("Decode these"), lambda: self.apply(edits.decoding_drawn, cursor=-1)
        )
        again.setObjectName("seed")
        keep.setObjectName("decode")
        controls.add("seed", widgets.row(again, keep), when=only("algorithm", "generate"))
        self.sequence = widgets.named(QSpinBox(), tr("Sequence"))
        self.sequence.setKeyboardTracking(False)
        self.sequence.valueChanged.connect(lambda number: document.edit(sequence=number))
        controls.add(
            "sequence",
            self.sequence,
            tr("Sequence"),
            sync=self._sync_sequence,
            when=lambda scene: _reads(scene) and edits.sequence_count(scene) > 1,
        )

    def _sync_sequence(self, scene: HmmScene) -> None:
        with QSignalBlocker(self.sequence):
            self.sequence.setRange(1, edits.sequence_count(scene))
            self.sequence.setSuffix(f" / {self.sequence.maximum()}")
            self.sequence.setValue(scene.sequence)

    def _add_chain(self) -> None:
        start = self._table("start", tr("Start π"), "rows", names=(COLUMNS,), role="prior")
        start.edited.connect(lambda values: self.tune(edits.with_table, "start", values[0]))
        start.renamed.connect(lambda _, names: self.apply(edits.with_state_names, names))
        self.controls.add("start", start, sync=lambda s: start.show_values(s.start, (), s.names))

        moves = self._table(
            "transition",
            tr("Transitions A"),
            "rows",
            names=(ROWS, COLUMNS),
            sizes=(ROWS,),
            role="transition",
        )
        moves.edited.connect(lambda values: self.tune(edits.with_moves, values))
        moves.renamed.connect(lambda _, names: self.apply(edits.with_state_names, names))
        moves.grown.connect(lambda _, size: self.apply(edits.with_states, size))
        moves.removed.connect(lambda _, state: self.apply(edits.without_state, state))

        def sync(scene: HmmScene) -> None:
            ends = [tr("end")] * (scene.end is not None)
            moves.show_values(edits.moves(scene), scene.names, [*scene.names, *ends], len(ends))

        self.controls.add(("transition", "states", "end"), moves, sync=sync)

    def _add_emissions(self) -> None:
        self._add_by_state("emission", tr("Emissions B"), "discrete", lambda s: s.alphabet)
        self._add_by_state("means", tr("Means μ"), "gaussian", _axes)
        self._add_by_state("weights", tr("Weights c"), "mixture", _parts)
        self._choice(
            "state",
            tr("State"),
            lambda scene: dict(enumerate(scene.names, start=1)),
            lambda scene: min(scene.state, len(scene.names)),
            lambda scene, state: scene.replace(state=state),
            when=only("family", "gaussian", "mixture"),
        )
        self._add_slice("covariances", tr("Its covariance Σ"), "gaussian", _axes)
        self._add_slice("means", tr("Its components' means μ"), "mixture", _parts)
        self._add_slice("variances", tr("Its components' variances σ²"), "mixture", _parts)

    def _add_by_state(
        self, key: str, title: str, family: str, columns: Callable[[HmmScene], Any]
    ) -> None:
        table = self._table(
            key,
            title,
            "numbers" if key == "means" else "rows",
            names=(ROWS, COLUMNS) if key == "emission" else (ROWS,),
            sizes=(COLUMNS,),
            role="likelihood",
        )
        renames = edits.with_state_names, edits.with_symbol_names
        table.edited.connect(lambda values: self.tune(edits.with_table, key, values))
        table.renamed.connect(lambda axis, names: self.apply(renames[axis], names))
        table.grown.connect(lambda _, size: self.apply(edits.with_columns, key, size))
        table.removed.connect(lambda _, index: self.apply(edits.without_column, key, index))
        self.controls.add(
            (key, "symbols") if key == "emission" else key,
            table,
            sync=lambda scene: table.show_values(getattr(scene, key), scene.names, columns(scene)),
            when=only("family", family),
        )

    def _add_slice(
        self, key: str, title: str, family: str, rows: Callable[[HmmScene], Any]
    ) -> None:
        """One state's part of a table with three axes."""
        table = self._table(f"{family} {key}", title, "numbers", role="likelihood")

        def state() -> int:
            return min(self.document.scene.state, len(self.document.scene.start)) - 1

        table.edited.connect(lambda values: self.tune(edits.with_slice, key, state(), values))
        self.controls.add(
            key,
            table,
            sync=lambda s: table.show_values(getattr(s, key)[state()], rows(s), _axes(s)),
            when=only("family", family),
        )

    def _add_training(self) -> None:
        controls, training = self.controls, only("algorithm", *TRAINING)
        controls.integer("iterations", tr("Most updates"), 0, MAX_ITERATIONS, when=training)
        controls.number("tolerance", tr("Least gain d"), when=training)
        starts = {"model": tr("The model above"), "guess": tr("A random guess")}
        controls.choice("begin", tr("Start from"), starts, when=training)
        controls.button(
            "guess",
            tr("Guess again"),
            lambda: self.apply(edits.with_new_guess),
            when=lambda scene: scene.algorithm in TRAINING and scene.begin == "guess",
        )
        controls.button("adopt", tr("Use the model on show"), self._adopt, when=training)

    def _adopt(self) -> None:
        moment = self.document.moment
        if moment and isinstance(moment.run, TrainingRun) and not self.document.solver.stale:
            self.apply(edits.with_model, moment.frame.model, cursor=0)

    def _add_more(self) -> None:
        pictures = {
            "trellis": tr("Trellis"),
            "diagram": tr("State diagram"),
            "emissions": tr("Emissions"),
        }
        self.controls.choice("picture", tr("Picture"), pictures)
        shapes = {
            "left-to-right": tr("Left to right"),
            "skips": tr("With skips"),
            "full": tr("Fully connected"),
        }
        self._choice("topology", tr("Topology"), shapes, edits.topology, edits.with_topology)
        families = {
            "discrete": tr("Discrete"),
            "gaussian": tr("Gaussian"),
            "mixture": tr("Gaussian mixture"),
        }
        self._choice("family", tr("Emissions"), families, lambda s: s.family, edits.with_family)
        ends = QCheckBox(tr("End probabilities"))
        ends.clicked.connect(lambda wanted: self.tune(edits.with_ends, wanted))
        self.controls.add("ends", ends, sync=lambda scene: ends.setChecked(scene.end is not None))

    def _table(self, name: str, title: str, holds: Any, **options: Any) -> MatrixEditor:
        self.tables[name] = MatrixEditor(title, holds, **options)
        return self.tables[name]

    def _choice(
        self,
        key: str,
        title: str,
        options: Mapping[Any, str] | Callable[[HmmScene], Mapping[Any, str]],
        current: Callable[[HmmScene], Any],
        edit: Callable[[HmmScene, Any], HmmScene],
        cursor: int | None = None,
        when: When = None,
    ) -> None:
        """A drop-down list whose choice changes more than one key."""
        box = widgets.combo(title or tr("Method"))
        offered: dict[Any, str] = {}

        def sync(scene: HmmScene) -> None:
            wanted = options(scene) if callable(options) else options
            if wanted != offered:
                offered.clear()
                offered.update(wanted)
                box.clear()
                box.addItems(list(wanted.values()))
            value = current(scene)
            box.setCurrentIndex(list(offered).index(value) if value in offered else -1)

        box.setPlaceholderText(tr("My own"))
        box.activated.connect(lambda index: self.apply(edit, list(offered)[index], cursor=cursor))
        self.controls.add(key, box, title, sync=sync, when=when)


def _axes(scene: HmmScene) -> list[str]:
    return [f"x{axis + 1}" for axis in range(scene.dimensions)]


def _parts(scene: HmmScene) -> list[str]:
    return [f"k = {k + 1}" for k in range(0 if scene.weights is None else scene.weights.shape[1])]

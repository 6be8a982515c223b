"""The Bayes tab's controls: the method, and editors of priors, likelihoods and losses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.session.points_fits import middle
from pmviz.session.topics.bayes.run import Step
from pmviz.session.topics.bayes.scene import BayesScene, Method
from pmviz.ui import widgets
from pmviz.ui.canvas import add_data_controls
from pmviz.ui.controls import Controls, only
from pmviz.ui.matrix import COLUMNS, ROWS, MatrixEditor
from pmviz.ui.places import show_places


class BayesControls:
    def __init__(self, controls: Controls) -> None:
        self.controls, self.document = controls, controls.document
        self._add_method()
        self._add_priors()
        self._add_likelihoods()
        self._add_densities()
        self._add_loss()
        fitted = only("method", "gaussian")
        controls.check("naive", tr("Naive Bayes"), when=fitted)
        controls.check("beside", tr("Full beside naive"), when=fitted)
        query = MatrixEditor(tr("Query x"))
        query.edited.connect(lambda values: self.document.edit(query=values[0], selected=None))
        controls.add("query", query, sync=lambda scene: _show_query(query, scene), when=fitted)
        add_data_controls(controls, when=fitted)

    def light(self, step: Step | None) -> None:
        """Colour the entries that this step reads."""
        scene, stage = self.document.scene, step and step.stage
        every = range(scene.count)
        own = every if step is None or step.item is None else [step.item]
        clues = range(len(scene.likelihood_values))
        self.priors.light({(0, j): "prior" for j in own if stage in ("priors", "joint")})
        self.likelihoods.light(
            {(m, j): "likelihood" for m in clues for j in own if stage in ("likelihood", "joint")}
        )
        self.densities.light({(m, j): j for m in (0, 1) for j in own if stage == "likelihood"})
        self.loss.light({(i, j): "transition" for i in own for j in every if stage == "risk"})

    def _add_method(self) -> None:
        methods: dict[Method, str] = {
            "table": tr("Table"),
            "densities": tr("Densities on a line"),
            "gaussian": tr("Fitted Gaussians"),
        }
        box = widgets.combo(tr("Method"))
        box.addItems(list(methods.values()))
        box.activated.connect(
            lambda index: self._change(
                "method", lambda s: s.with_method(list(methods)[index]), cursor=-1
            )
        )
        self.controls.add(
            "method",
            box,
            tr("Method"),
            sync=lambda scene: box.setCurrentIndex(list(methods).index(scene.method)),
        )

    def _add_priors(self) -> None:
        editor = self.priors = MatrixEditor(
            tr("Priors P(ω)"), "rows", names=(COLUMNS,), sizes=(COLUMNS,), role="prior"
        )
        editor.edited.connect(lambda values: self.document.edit(priors=values[0]))
        editor.renamed.connect(lambda _, names: self.document.edit(names=names))
        self._resize(editor, "priors", lambda s: s.count, BayesScene.with_classes)
        slider, gesture = widgets.slider(tr("Prior of the first class")), [object()]
        slider.setObjectName("prior")
        slider.setRange(1, 99)
        slider.sliderReleased.connect(lambda: gesture.__setitem__(0, object()))
        slider.valueChanged.connect(
            lambda value: self.document.change(
                self.document.scene.with_prior(0, value / 100),
                gesture=gesture[0] if slider.isSliderDown() else None,
            )
        )

        def sync(scene: BayesScene) -> None:
            editor.show_values(scene.prior_values, (), scene.class_names())
            with QSignalBlocker(slider):
                slider.setValue(round(100 * scene.prior_values[0]))

        editor.setObjectName("priors")
        rows = widgets.column(editor, widgets.row(widgets.label("P(ω₁)"), slider), gap=3)
        self.controls.add(
            ("priors", "names"), rows, sync=sync, when=only("method", "table", "densities")
        )

    def _add_likelihoods(self) -> None:
        editor = self.likelihoods = MatrixEditor(
            tr("Likelihoods P(x | ω)"), names=(ROWS,), sizes=(ROWS,), role="likelihood"
        )
        editor.edited.connect(lambda values: self.document.edit(likelihoods=values))
        editor.renamed.connect(lambda _, names: self.document.edit(clues=names))
        self._resize(
            editor,
            "likelihoods",
            lambda scene: len(scene.likelihood_values),
            lambda scene, kept: scene.with_rows("likelihoods", kept),
        )
        self.controls.add(
            ("likelihoods", "clues"),
            editor,
            sync=lambda s: editor.show_values(s.likelihood_values, s.clue_names(), s.class_names()),
            when=only("method", "table"),
        )

    def _add_densities(self) -> None:
        editor = self.densities = MatrixEditor(tr("Class densities p(x | ω)"), role="likelihood")
        editor.edited.connect(lambda rows: self.document.edit(means=rows[0], deviations=rows[1]))

        def sync(scene: BayesScene) -> None:
            rows = np.array([scene.line.means, scene.line.deviations])
            editor.show_values(rows, ("μ", "σ"), scene.class_names())

        on_line = only("method", "densities")
        self.controls.add(("means", "deviations"), editor, sync=sync, when=on_line)
        self.controls.number("x", tr("Observed x"), when=on_line)
        threshold = self.controls.number("threshold", tr("Threshold"), when=on_line)
        threshold.setPlaceholderText(tr("the best"))
        self.controls.button(
            "threshold",
            tr("Back to the best threshold"),
            lambda: self.document.edit(threshold=None),
            when=lambda scene: on_line(scene) and scene.threshold is not None,
        ).setObjectName("best_threshold")

    def _add_loss(self) -> None:
        typed = only("method", "table", "densities")
        box = QCheckBox(tr("Mistakes differ in cost"))
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.clicked.connect(
            lambda costed: self.document.edit(
                loss=self.document.scene.loss_values if costed else None, actions=None, cursor=-1
            )
        )
        self.controls.add(
            "costed", box, sync=lambda s: box.setChecked(s.loss is not None), when=typed
        )
        editor = self.loss = MatrixEditor(
            tr("Loss λ"), names=(ROWS,), sizes=(ROWS,), role="transition"
        )
        editor.setObjectName("loss")
        editor.edited.connect(lambda values: self.document.edit(loss=values))
        editor.renamed.connect(lambda _, names: self.document.edit(actions=names))
        self._resize(
            editor,
            "loss",
            lambda scene: len(scene.loss_values),
            lambda scene, kept: scene.with_rows("loss", kept),
        )
        axes = widgets.label(tr("Rows: action taken. Columns: true class."), "hint", wrap=True)
        self.controls.add(
            ("loss", "actions"),
            widgets.column(editor, axes, gap=2),
            sync=lambda s: editor.show_values(s.loss_values, s.action_names(), s.class_names()),
            when=lambda scene: typed(scene) and scene.loss is not None,
        )

    def _resize(
        self,
        editor: MatrixEditor,
        key: str,
        size: Callable[[BayesScene], int],
        keep: Callable[[BayesScene, list[int]], BayesScene],
    ) -> None:
        editor.grown.connect(lambda _, new: self._change(key, lambda s: keep(s, list(range(new)))))
        editor.removed.connect(
            lambda _, gone: self._change(
                key, lambda s: keep(s, [i for i in range(size(s)) if i != gone])
            )
        )

    def _change(self, key: str, edit: Callable[[BayesScene], BayesScene], **how: Any) -> None:
        try:
            self.document.change(edit(self.document.scene), **how)
        except InputError as error:
            self.document.refused.emit(InputError(error.text, (key,)))


def _show_query(editor: MatrixEditor, scene: BayesScene) -> None:
    try:
        place = middle(scene.dataset()) if scene.query is None else scene.query
    except InputError:
        place = np.zeros(0)
    show_places(editor, place[None], scene)

"""The controls that every point tab has: where the data comes from, and how it is looked at."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu, QSlider, QSpinBox, QToolButton

from pmviz.errors import InputError
from pmviz.i18n import Text, tr
from pmviz.io.tables import Table
from pmviz.session.fields import Attachment
from pmviz.session.kinds import KINDS, scene_type
from pmviz.session.points import PointScene
from pmviz.session.points_data import Dataset
from pmviz.session.points_edit import clear_points
from pmviz.ui import widgets
from pmviz.ui.controls import Controls, When
from pmviz.ui.theme import theme
from pmviz.ui.view import View

POINT_KINDS = ("bayes", "density", "knn", "kmeans", "gmm")
SHAPES = {
    "blobs": Text("Blobs"),
    "moons": Text("Moons"),
    "rings": Text("Rings"),
    "spirals": Text("Spirals"),
    "stretched": Text("Stretched"),
    "unequal": Text("Unequal"),
    "outliers": Text("Outliers"),
    "overlap": Text("Two overlapping"),
    "gaussian-1d": Text("1-D: one Gaussian"),
    "overlap-1d": Text("1-D: two overlapping"),
    "bimodal-1d": Text("1-D: two peaks"),
    "mixture-1d": Text("1-D: three peaks"),
}
_COUNTS = [
    1,
    2,
    3,
    5,
    7,
    *(int(m * 10**e) for e in range(1, 6) for m in (1, 1.5, 2, 3, 5, 7)),
    10**6,
]
_NOISES = [round(0.1 * tenths, 1) for tenths in range(1, 31)]


class PointView(View):
    """A tab on points shows a table before it takes it."""

    def open_file(self, file: Attachment) -> None:
        from pmviz.ui.table_preview import TablePreview

        TablePreview.offer(self.document, self.picture, file)


def add_data_controls(
    controls: Controls,
    *,
    shapes: Collection[str] = SHAPES,
    unfolded: bool = True,
    when: When = None,
) -> None:
    """A section with the rows "data", "generator", "columns", "label", "view", "standardize" and
    "show_truth". Each shows only where it applies, and `when` the scene has points at all."""
    controls.section("data_section", tr("Data"), unfolded=unfolded)
    _DataControls(controls, list(shapes), when or (lambda scene: True))


def _data(scene: PointScene) -> Dataset | None:
    """None for generated data too, which is made in the background."""
    try:
        return None if scene.generator else scene.dataset()
    except InputError:
        return None


def _table(scene: PointScene) -> Table | None:
    try:
        return scene.table()
    except InputError:
        return None


def _menu_button(icon: str, name: str) -> tuple[QToolButton, QMenu]:
    button = widgets.tool_button(icon, name)
    menu = QMenu(button)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button, menu


class _DataControls:
    def __init__(self, controls: Controls, shapes: list[str], when: Any) -> None:
        self.controls, self.document, self.shapes, self.when = (
            controls,
            controls.document,
            shapes,
            when,
        )
        self._add_source()
        self._add_generator()
        self._add_columns()
        self._add_view()
        controls.check("standardize", tr("Standardise the columns"), when=when)
        controls.check("show_truth", tr("Show the true distribution"), when=self._generated)

    def _generated(self, scene: PointScene) -> bool:
        return self.when(scene) and scene.generator is not None

    def _add_source(self) -> None:
        source = widgets.combo(tr("Generate points"))
        source.setObjectName("shape")
        source.addItems([str(SHAPES[shape]) for shape in self.shapes])
        source.view().setMinimumWidth(source.view().sizeHintForColumn(0) + theme().px(24))
        source.activated.connect(lambda index: self._generate(self.shapes[index]))
        opener = widgets.tool_button(
            "folder-open", tr("Open a table"), self.document.file_wanted.emit
        )
        clear = widgets.tool_button("trash", tr("Clear the points"), self._clear)
        send, targets = _menu_button("paper-plane-right", tr("Send the data to another tab"))
        for button, name in ((opener, "open_table"), (clear, "clear"), (send, "send")):
            button.setObjectName(name)
        for kind in POINT_KINDS:
            if kind != self.document.scene.kind:
                action = targets.addAction(tr("Send to {tab}", tab=KINDS[kind].title))
                action.triggered.connect(lambda _=False, kind=kind: self._send(kind))
        notes = widgets.label(role="hint", wrap=True)
        notes.setObjectName("data_notes")

        def sync(scene: PointScene) -> None:
            shape = scene.generator.shape if scene.generator else ""
            data, table = _data(scene), _table(scene)
            own = tr("{count:,} points", count=len(data) if data else 0)
            named = str(SHAPES[shape]) if shape else table.name if table else own
            source.setPlaceholderText(named)
            source.setCurrentIndex(self.shapes.index(shape) if shape in self.shapes else -1)
            notes.setText(" ".join(map(str, data.notes[:4])) if data else "")
            notes.setVisible(bool(notes.text()))

        rows = widgets.column(widgets.row(source, opener, clear, send, gap=1), notes, gap=3)
        keys = ("data", "points", "labels", "separator", "decimal", "header", "sheet", "missing")
        self.controls.add(keys, rows, sync=sync, when=self.when)

    def _add_generator(self) -> None:
        count, count_text = self._slider("n", tr("Number of points"), _COUNTS)
        noise, noise_text = self._slider("noise", tr("Noise"), _NOISES)
        count_text.setMinimumWidth(theme().px(66))
        noise_text.setMinimumWidth(theme().px(66))
        seed = QSpinBox()
        seed.setObjectName("data_seed")
        seed.setAccessibleName(tr("Seed of the data"))
        seed.setToolTip(seed.accessibleName())
        seed.setKeyboardTracking(False)
        seed.setRange(0, 2**31 - 1)
        seed.setFixedWidth(theme().px(58))
        seed.valueChanged.connect(lambda value: self._regenerate(None, seed=value))

        def sync(scene: Any) -> None:
            spec = scene.generator
            count_text.setText(f"n = {spec.n:,}")
            noise_text.setText(tr("Noise {noise:g}", noise=spec.noise))
            with QSignalBlocker(count), QSignalBlocker(noise), QSignalBlocker(seed):
                for slider, notches, value in (
                    (count, _COUNTS, spec.n),
                    (noise, _NOISES, spec.noise),
                ):
                    slider.setValue(min(sum(notch < value for notch in notches), len(notches) - 1))
                seed.setValue(spec.seed)

        rows = widgets.column(
            widgets.row(count_text, count),
            widgets.row(noise_text, noise, widgets.label(tr("Seed")), seed),
            gap=3,
        )
        self.controls.add("generator", rows, sync=sync, when=self._generated)

    def _slider(self, key: str, name: str, notches: list[Any]) -> tuple[QSlider, Any]:
        slider, gesture = widgets.slider(name), [object()]
        slider.setObjectName(f"data_{key}")
        slider.setRange(0, len(notches) - 1)
        slider.sliderReleased.connect(lambda: gesture.__setitem__(0, object()))
        slider.valueChanged.connect(
            lambda at: self._regenerate(
                gesture[0] if slider.isSliderDown() else None, **{key: notches[at]}
            )
        )
        return slider, widgets.label()

    def _add_columns(self) -> None:
        button = widgets.button("", lambda: None)
        button.setAccessibleName(tr("Columns"))
        button.setMinimumWidth(1)
        menu = QMenu(button)
        button.setMenu(menu)
        menu.aboutToShow.connect(lambda: self._list_columns(menu))

        def sync(scene: PointScene) -> None:
            used, offered = _columns(scene)
            button.setText(tr("{used} of {count}", used=len(used), count=len(offered)))
            button.setToolTip(widgets.plain_tip(", ".join(used)))

        def has_choice(scene: PointScene) -> bool:
            used, offered = _columns(scene) if self.when(scene) else ((), [])
            return len(offered) > 1 and (scene.data is not None or len(offered) > min(len(used), 2))

        self.controls.add("columns", button, tr("Columns"), sync=sync, when=has_choice)
        label = widgets.combo(tr("Label"))
        label.activated.connect(lambda: self._choose_label(label.currentData()))

        def sync_label(scene: PointScene) -> None:
            label.clear()
            if not scene.NEEDS_LABELS:
                label.addItem(tr("None"), None)
            for name in _possible_labels(scene):
                label.addItem(name, name)
            chosen = scene.choice()[1]
            label.setCurrentIndex(label.findData(chosen) if chosen else -scene.NEEDS_LABELS)

        def has_labels(scene: PointScene) -> bool:
            return self.when(scene) and bool(_possible_labels(scene))

        self.controls.add("label", label, tr("Label"), sync=sync_label, when=has_labels)

    def _add_view(self) -> None:
        across, up = widgets.combo(tr("Column across")), widgets.combo(tr("Column upwards"))
        across.setObjectName("view_across")
        up.setObjectName("view_up")

        def sync(scene: PointScene) -> None:
            data = scene.dataset()
            for box, axis in ((across, 0), (up, 1)):
                box.clear()
                box.addItems([tr("PC {n}", n=axis + 1), *data.columns])
                box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + theme().px(24))
                box.setCurrentIndex(data.plane.pair[axis] + 1 if data.plane.pair else 0)

        def choose(axis: int, index: int) -> None:
            data = self.document.scene.dataset()
            pair = list(data.plane.pair or (0, 1))
            if pair[1 - axis] == index - 1:
                pair.reverse()
            pair[axis] = index - 1
            self.document.edit(view=tuple(data.columns[i] for i in pair) if index else "pca")

        def is_wide(scene: PointScene) -> bool:
            data = _data(scene) if self.when(scene) else None
            return data is not None and data.dimensions > 2

        across.activated.connect(lambda index: choose(0, index))
        up.activated.connect(lambda index: choose(1, index))
        row = widgets.row(widgets.label(tr("View")), across, up, gap=4)
        self.controls.add("view", row, sync=sync, when=is_wide)

    def _list_columns(self, menu: QMenu) -> None:
        used, offered = _columns(self.document.scene)
        menu.clear()
        for name in offered:
            action = menu.addAction(name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name in used)
            action.triggered.connect(lambda _=False, name=name: self._toggle_column(name))

    def _toggle_column(self, name: str) -> None:
        self.document.change(self.document.scene.with_column_toggled(name))

    def _choose_label(self, label: str | None) -> None:
        self.document.change(self.document.scene.with_label(label))

    def _generate(self, shape: str) -> None:
        scene = self.document.scene
        spec = (scene.generator.given() if scene.generator else {}) | {"shape": shape}
        self.document.load(scene.with_source(generator=spec, standardize=None))

    def _regenerate(self, gesture: object, **keys: Any) -> None:
        spec = self.document.scene.generator.replace(**keys)
        self.document.edit(gesture=gesture, generator=spec, selected=None)

    def _clear(self) -> None:
        self.document.load(clear_points(self.document.scene))

    def _send(self, kind: str) -> None:
        try:
            target: Any = scene_type(kind).parse({"kind": kind})
            self.document.sent.emit(target.with_data_of(self.document.scene))
        except InputError as error:
            self.document.refused.emit(error)


def _columns(scene: PointScene) -> tuple[tuple[str, ...], list[str]]:
    """The columns in use and those on offer."""
    if scene.generator:
        return (), []
    (used, label), data, table = scene.choice(), _data(scene), _table(scene)
    if table is None:
        return used, list(data.all_columns if data else ())
    return used, [
        c.name for c in table.columns if (c.numeric or c.name in used) and c.name != label
    ]


def _possible_labels(scene: PointScene) -> list[str]:
    table = _table(scene)
    return table.possible_labels() if table else []

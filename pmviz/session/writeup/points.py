"""What the write-ups of all the tabs with points share: the data, in words, rows and code."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pmviz.explain.explanation import Table
from pmviz.explain.numbers import symbol
from pmviz.i18n import tr
from pmviz.io.tables import ReadOptions
from pmviz.io.tables.copy import own_rows
from pmviz.models.arrays import Floats
from pmviz.session.points_data import pack
from pmviz.session.points_load import READ_KEYS
from pmviz.session.writeup.script import MOST_NUMBERS, Script, keywords, literal, needs_a_file
from pmviz.session.writeup.writer import Fact, Given, RunT, Writer, listed, place

MOST_GIVEN_POINTS = 60
MOST_GIVEN_COLUMNS = 6


def places(letter: str, rows: Floats) -> str:
    named = [f"{symbol(letter, i)} = {place(row)}" for i, row in enumerate(rows[:256])]
    return listed(named, len(rows))


class PointWriter(Writer[RunT]):
    def data_givens(self, classes: bool) -> list[Given]:
        scene, data = self.scene, self.scene.dataset()
        size = tr("{count:,} points in {columns}", count=len(data), columns=listed(data.columns))
        if spec := scene.generator:
            source = f"{spec.shape}, {tr('Noise')} {spec.noise:g}, {tr('Seed')} {spec.seed}"
        else:
            source = scene.data.name if scene.data else ""
        givens: list[Given] = [Fact(tr("Data"), f"{size} ({source})" if source else size)]
        if notes := scene.file_notes():
            givens.append(Fact(tr("Reading"), " ".join(map(str, notes))))
        if data.standardized:
            givens.append(Fact(tr("Standardised"), tr("z = (x − mean) / standard deviation")))
        small = len(data) <= MOST_GIVEN_POINTS and data.dimensions <= MOST_GIVEN_COLUMNS
        if not classes or data.labels is None:
            return givens + ([Fact(tr("Points"), places("x", data.raw))] if small else [])
        for j, name in enumerate(data.class_names):
            rows = np.flatnonzero(data.labels == j).tolist()
            if small and len(rows):
                members = listed([f"{symbol('x', i)} = {place(data.raw[i])}" for i in rows])
            else:
                members = f"n = {len(rows):,}"
            givens.append(Fact(f"{symbol('ω', j)}: {name}", members))
        return givens

    def beside_rows(self, header: Sequence[str], columns: Sequence[Any]) -> Table:
        """Every row of the user's table, with these columns, which have a value for each point,
        added on its right. They are empty in a row that was left out."""
        scene, data = self.scene, self.scene.dataset()
        added = zip(*(np.asarray(column).tolist() for column in columns), strict=True)
        if table := scene.table():
            names = [column.name for column in table.columns]
            rows = own_rows(scene.data.content, scene.read_options(), table)
            results = dict(zip(data.rows.tolist(), added, strict=True))
        else:
            names, rows, results = list(data.columns), data.raw.tolist(), dict(enumerate(added))
            if data.labels is not None:
                names.append(tr("Class"))
                for row, name in zip(rows, self.named(data.labels), strict=True):
                    row.append(name)
        for index, row in enumerate(rows):
            row.extend(results.get(index, [""] * len(header)))
        return Table(tr("Labels"), [*names, *header], rows, per_point=True)

    def named(self, labels: Any) -> np.ndarray:
        """The classes' names; −1 is none."""
        return np.array([*self.scene.dataset().class_names, ""], object)[labels]

    def data_python(self, script: Script, classes: bool) -> None:
        """Code that sets `points` and, with classes, `labels` and `classes`."""
        scene, data = self.scene, self.scene.dataset()
        if spec := scene.generator:
            script.uses("pmviz.models.generators", "generate")
            given = keywords(n=spec.n, noise=spec.noise, seed=spec.seed)
            used = [data.all_columns.index(name) for name in data.columns]
            picked = f"[:, {used}]" * (data.columns != data.all_columns)
            script.add(f"data = generate({literal(spec.shape)}, {given})")
            script.add(f"points = data.points{picked}", *["labels = data.labels"] * classes)
        elif scene.table() and script.can_name(scene.data):
            self._table_python(script, classes)
        elif data.raw.size <= MOST_NUMBERS:
            script.set("points", data.raw)
            if classes:
                script.set("labels", data.labels)
        elif script.folder:
            file = pack(data.raw, data.labels if classes else None)
            script.add(f"points = np.load({script.path(file)})")
            if classes:
                script.add("points, labels = points[:, :-1], points[:, -1].astype(int)")
        else:
            raise needs_a_file()
        if classes:
            script.set("classes", data.class_names)
        if data.standardized:
            script.uses("pmviz.models.projection", "standardising")
            script.add("scaling = standardising(points)", "points = scaling.to_model(points)")

    def _table_python(self, script: Script, classes: bool) -> None:
        scene, data = self.scene, self.scene.dataset()
        script.uses("pmviz.io.tables", "read_table", "select")
        script.add(f"file = {script.path(scene.data)}")
        options = ""
        if scene.read_options() != ReadOptions():
            script.uses("pmviz.io.tables", "ReadOptions")
            given = {key: value for key in READ_KEYS if (value := getattr(scene, key)) != ()}
            given = {key: value for key, value in given.items() if value is not None}
            options = f", ReadOptions({keywords(**given)})"
        script.set("columns", data.columns)
        label = f", label={literal(data.label)}" if data.label else ""
        script.add(
            f"data = select(read_table(file.read_bytes(), file.name{options}), columns{label})",
            "points = data.points",
        )
        if classes and scene.classes:
            order = literal(data.class_names)
            script.add(f"order = [{order}.index(name) for name in data.class_names]")
            script.add("labels = np.array(order)[data.labels]")
        elif classes:
            script.add("labels = data.labels")

    def to_model(self, code: str, what: str = "") -> str:
        return f"scaling.{what}to_model({code})" if self.scene.standardize else code

    def to_data(self, code: str, what: str = "") -> str:
        return f"scaling.{what}to_data({code})" if self.scene.standardize else code

    def gaussians(
        self, heads: Sequence[str], names: Sequence[Any], weights: Floats, result: dict[str, Any]
    ) -> Table:
        """A row for each Gaussian: its weight, its mean and its covariance, row by row."""
        columns = self.scene.dataset().columns
        header = [*heads, *(f"μ {name}" for name in columns)]
        header += [f"Σ {first}, {second}" for first in columns for second in columns]
        flat = result["covariances"].reshape(len(weights), -1)
        values = np.column_stack([weights, result["means"], flat]).tolist()
        rows = [[name, *row] for name, row in zip(names, values, strict=True)]
        return Table(tr("Fitted parameters"), header, rows)

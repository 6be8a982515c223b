"""Places typed by hand, such as queries."""

from pmviz.models.arrays import Floats
from pmviz.session.points import PointScene
from pmviz.ui.matrix import MatrixEditor


def show_places(editor: MatrixEditor, places: Floats, scene: PointScene) -> None:
    """Rows (m, D) under the names of the data's columns, unless they do not fit those."""
    columns = scene.choice()[0]
    editor.show_values(places, (), columns if len(columns) == places.shape[1] else ())

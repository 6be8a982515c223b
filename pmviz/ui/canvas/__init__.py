"""The one canvas of the point tabs. It draws points, edits them, and takes a tab's marks.

    class KMeansView(PointView):                    # a View that previews tables when they open
        def __init__(self, document, controls):
            super().__init__(document, controls)
            self.picture = self.canvas = Canvas(document, equal_aspect=True, classes=False)
            self.canvas.handle_dragged.connect(self.drag_centre)
            ...                                     # the tab's own controls, then:
            add_data_controls(controls)             # starts a section, so call it last

        def show_step(self, moment):
            self.canvas.show_points(moment.scene, labels=moment.frame, names=["1", "2"])
            self.canvas.show_marks(Regions(step, classify), Handles("centres", step.centres))

        def show_unsolved(self, scene):
            self.canvas.show_points(scene)          # also clears the marks

        def drag_centre(self, drag):                # drag.key, drag.index, drag.place
            centres[drag.index] = drag.place        # in the data's own units, as a scene holds it
            self.document.edit(centres=centres, gesture=drag.gesture, cursor=0)

Three spaces. A *place* is in the data's own units: scenes and signals hold places. A *point* is in
model space (D columns, standardised if asked): marks take points, and project them. A *position*
is (x, y) on the axes; over 1-D data y is a height, such as a density (see `set_height`).

`show_marks` replaces all the marks and is cheap, so call it from an animation. marks.py has the
ones that are given as numbers: Handles, Ellipses, Segments, Trails, Rings, Line, Rule, Tag and
Thumbnail. fields.py has the ones given as a function, which is called in the background for
whatever is in view: Regions, Heat, Contours, Boundary and Curves. For anything else, subclass Mark.

The canvas itself edits the scene's points and `selected`, draws `show_truth` and `show_names`, and
names the axes. Its signals are listed in canvas.py. `Picture` is the canvas without tools, for a
pinned result: `pinned.follow(canvas)` keeps their axes alike.
"""

from pmviz.ui.canvas.canvas import Canvas
from pmviz.ui.canvas.data_controls import PointView, add_data_controls
from pmviz.ui.canvas.fields import Boundary, Contours, Curves, Heat, Regions
from pmviz.ui.canvas.gestures import Drag
from pmviz.ui.canvas.marks import (
    Ellipses,
    Handles,
    Line,
    Mark,
    Rings,
    Rule,
    Segments,
    Tag,
    Thumbnail,
    Trails,
)
from pmviz.ui.canvas.picture import Picture

__all__ = [
    "Boundary",
    "Canvas",
    "Contours",
    "Curves",
    "Drag",
    "Ellipses",
    "Handles",
    "Heat",
    "Line",
    "Mark",
    "Picture",
    "PointView",
    "Regions",
    "Rings",
    "Rule",
    "Segments",
    "Tag",
    "Thumbnail",
    "Trails",
    "add_data_controls",
]

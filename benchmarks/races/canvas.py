"""From new labels to a painted frame, in a window of the same size on both sides."""

import os
from itertools import cycle

import numpy as np

from benchmarks.race import Race

POINTS, CLASSES, SIZE = 100_000, 3, (900, 600)


def races(seed):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    import pyqtgraph as pg

    from pmviz.session.points import PointScene
    from pmviz.ui.canvas import Picture
    from pmviz.ui.theme import apply_theme, theme

    pg.mkQApp()
    apply_theme()
    generator = {"shape": "blobs", "n": POINTS, "noise": 0.6, "seed": seed}
    scene = PointScene.parse({"kind": "kmeans", "generator": generator})
    data = scene.dataset()
    steps = [(data.labels + turn) % CLASSES for turn in range(CLASSES)]
    our_steps, peer_steps = cycle(steps), cycle(steps)
    colours = [theme().colour(index) for index in range(CLASSES)]

    picture, plot = Picture(), pg.PlotWidget()
    scatter = pg.ScatterPlotItem(pos=data.points, size=3, pen=None)
    plot.addItem(scatter)
    brushes = np.array([pg.mkBrush(colour) for colour in colours])  # reused, as pyqtgraph advises
    for widget in (picture, plot):
        widget.resize(*SIZE)
        widget.show()

    def ours():
        picture.show_points(scene, labels=next(our_steps))
        return picture.grab()

    def peer():
        scatter.setBrush(brushes[next(peer_steps)])
        return plot.grab()

    def classes_seen(frame, pixels):
        """The class whose hue is nearest to the frame's, at the middle of each blob."""
        hues = [frame.toImage().pixelColor(int(x), int(y)).hue() for x, y in pixels]
        return [int(np.argmin([abs(hue - colour.hue()) for colour in colours])) for hue in hues]

    def agree(our_frame, peer_frame):
        middles = data.truth.means
        theirs = [
            plot.plotItem.vb.mapViewToScene(pg.Point(*middle)).toTuple() for middle in middles
        ]
        seen = classes_seen(our_frame, picture.space.pixels(middles))
        return seen == classes_seen(peer_frame, theirs) and len(set(seen)) == CLASSES

    work = "Step to painted frame, 100,000 points"
    return [Race(work, "`ScatterPlotItem`, recoloured", 20, ours, peer, agree)]

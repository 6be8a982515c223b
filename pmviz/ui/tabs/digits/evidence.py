"""The pictures that explain one word's decision, and the ten scores beside them."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from pmviz.explain.digits import WINNER, Duel, Hearing, model_name
from pmviz.explain.numbers import num
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.speech.recognition import Match
from pmviz.ui.paint import LEFT, RIGHT, fill, text_width, write
from pmviz.ui.sound.painting import Axes, around_zero, energy_image, padded, rows, signed_image
from pmviz.ui.sound.surface import Surface
from pmviz.ui.tabs.digits.bands import borders, draw_band
from pmviz.ui.theme import BODY, LARGE, SMALL, theme

_GUTTER = 30
_AROUND_SECONDS = 15  # of a long file, this much is drawn on each side of the word
_UNSCORED = ("sound", "endpoints", "features", "viterbi")


class Explained(Surface):
    stage = ""
    hearing: Hearing | None = None

    def show_stage(self, stage: str, hearing: Hearing | None) -> None:
        self.stage, self.hearing = stage, hearing
        self.update()

    def role_of(self, match: Match) -> Role:
        duel = self.hearing and self.hearing.duel
        return duel.role_of(match) if duel else "muted"


class Evidence(Explained):
    def __init__(self) -> None:
        super().__init__(tr("Why this digit won"))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        hearing, px = self.hearing, theme().px
        if hearing is None or hearing.sound is None:
            return
        area = area.adjusted(px(_GUTTER), px(2), -px(4), -px(20))
        if self.stage in ("sound", "endpoints"):
            self._clip(painter, area, hearing)
            return
        if self.stage == "features" or hearing.duel is None:
            self._features(painter, area, hearing)
        elif self.stage == "viterbi":
            self._viterbi(painter, area, hearing, hearing.duel.winner)
        elif self.stage == "scores":
            self._all_paths(painter, area, hearing)
        else:
            self._duel(painter, area, hearing, hearing.duel)
        _timeline(painter, area, hearing).x_ticks(tr("s"))

    def _clip(self, painter: QPainter, area: QRectF, hearing: Hearing) -> None:
        sound = hearing.sound
        assert sound
        middle = hearing.heard.utterance.start if hearing.words else 0
        start = max(0, min(middle - _AROUND_SECONDS, sound.seconds - 2 * _AROUND_SECONDS))
        part = sound.between(start, start + 2 * _AROUND_SECONDS)
        span = (start, start + max(part.seconds, 0.01))
        axes = Axes(painter, area, span, around_zero(part.samples))
        for index, word in enumerate(hearing.words if self.stage == "endpoints" else ()):
            chosen, utterance = index == hearing.chosen, word.utterance
            if chosen or sound is not hearing.heard.utterance.sound:
                axes.shade(utterance.start, utterance.end, "result", 0.22 if chosen else 0.08)
                self.offer(axes.between(utterance.start, utterance.end), "word", index + 1)
        times = start + np.arange(len(part.samples)) / part.rate
        axes.curve(times, part.samples, "previous", 1)
        axes.frame()
        axes.x_ticks(tr("s"))
        axes.tag(tr("Waveform"))

    def _features(self, painter: QPainter, area: QRectF, hearing: Hearing) -> None:
        upper, lower = rows(area, [1, 1], theme().px(5))
        _spectrogram(painter, upper, hearing).tag(tr("Spectrogram"))
        axes = _timeline(painter, lower, hearing)
        axes.image(signed_image(hearing.heard.observations))
        axes.frame()
        axes.tag(tr("Observations"))
        self._cursor(painter, area, hearing)

    def _viterbi(self, painter: QPainter, area: QRectF, hearing: Hearing, match: Match) -> None:
        band, upper, lower = rows(area, [1, 4, 4], theme().px(3))
        self._band(painter, band, hearing, match)
        _cut(_spectrogram(painter, upper, hearing), hearing, match)
        last = hearing.voice.states + 1
        axes = _timeline(painter, lower, hearing, (-0.7, last + 0.7))
        axes.y_ticks(theme().px(_GUTTER))
        firsts = [0, *borders(match.path)]
        corners = np.repeat(hearing.edges()[[*firsts, -1]], 2)[1:-1]
        axes.curve(corners, np.repeat(match.path[firsts], 2).astype(float), WINNER, 3)
        axes.frame()
        axes.tag(tr("The state at each frame"), WINNER)
        self._cursor(painter, area, hearing)
        axes.dot(hearing.heard.times[hearing.frame], match.path[hearing.frame], "result")

    def _all_paths(self, painter: QPainter, area: QRectF, hearing: Hearing) -> None:
        upper, *bands = rows(area, [3, *[1] * 10], theme().px(2))
        _spectrogram(painter, upper, hearing)
        for digit, (band, match) in enumerate(zip(bands, hearing.heard.matches, strict=True)):
            self._band(painter, band, hearing, match)
            self.offer(band, "rival", digit)

    def _duel(self, painter: QPainter, area: QRectF, hearing: Hearing, duel: Duel) -> None:
        upper, middle, lower, foot = rows(area, [1.1, 4.6, 1.1, 3.2], theme().px(3))
        _spectrogram(painter, middle, hearing)
        sides = zip((upper, lower), rows(middle, [1, 1]), (duel.winner, duel.rival), strict=True)
        for band, half, match in sides:
            self._band(painter, band, hearing, match)
            _cut(_timeline(painter, half, hearing), hearing, match)
        edges = hearing.edges()
        start, end = edges[list(duel.parting)]
        axes = _timeline(painter, foot, hearing, padded(duel.lead, 0.12))
        axes.shade(start, end, "result", 0.2)
        axes.level(0)
        axes.curve(edges, duel.lead, "result", 2.5)
        axes.frame()
        names = {"winner": model_name(duel.winner), "rival": model_name(duel.rival)}
        axes.tag(tr("The lead of {winner} over {rival}", **names), "result", low=duel.lead[-1] < 0)
        box = _timeline(painter, middle, hearing).between(start, end)
        for role, width in (("page", 5), ("result", 3)):
            Axes(painter, box, (0, 1)).frame(role, width)

    def _band(self, painter: QPainter, area: QRectF, hearing: Hearing, match: Match) -> None:
        role, name = self.role_of(match), model_name(match)
        axes = _timeline(painter, area, hearing)
        draw_band(axes, hearing.edges(), match.path, hearing.voice.states, role)
        gutter = QRectF(0, area.top(), area.left(), area.height())
        size = min(LARGE + 5, area.height() / theme().scale)
        write(painter, gutter, name if name.isdigit() else "∗", role, size, True)

    def _cursor(self, painter: QPainter, area: QRectF, hearing: Hearing) -> None:
        axes, times = _timeline(painter, area, hearing), hearing.heard.times
        axes.upright(times[hearing.frame], "page", 4)
        axes.upright(times[hearing.frame], "result", 2)

        def pick(x: float) -> None:
            self.picked.emit("frame", 1 + int(np.abs(times - axes.value_at(x)).argmin()))

        self.targets["frame"] = (area, pick)


class Scores(Explained):
    """A longer bar is a better score. The last row is the best model of what is no digit."""

    def __init__(self) -> None:
        super().__init__(tr("The ten scores"))

    def draw(self, painter: QPainter, area: QRectF) -> None:
        hearing, px = self.hearing, theme().px
        if hearing is None or not hearing.words:
            return
        heard, scored = hearing.heard, self.stage not in _UNSCORED
        matches = [*heard.matches, *filter(None, [heard.filler])]
        scores = np.array([match.score for match in matches])
        low, high = padded(scores[np.isfinite(scores)] if np.isfinite(scores).any() else [0], 0.04)
        area = area.adjusted(px(8), 0, -px(6), 0)
        area.setHeight(min(area.height(), px(38) * (len(matches) + 1)))
        title, *lines = rows(area, [1] * (len(matches) + 1))
        write(painter, title, tr("Each digit's score, ln P*"), "text", BODY - 1, True, LEFT)
        size = min(LARGE, lines[0].height() / theme().scale - 2)
        room = max(text_width(num(score, places=0), size, True) for score in scores) + px(8)
        for digit, (line, match) in enumerate(zip(lines, matches, strict=True)):
            role = self.role_of(match) if scored else "muted"
            ink, lit = ("text", False) if role == "muted" else (role, True)
            write(painter, line, str(digit) if digit < 10 else "∗", ink, size, True, LEFT)
            inset = 0.18 * line.height()
            bar = line.adjusted(px(20), inset, -room, -inset)
            fill(painter, bar, theme().colour("panel"), px(3))
            if scored:
                share = max((match.score - low) / (high - low), 0)
                filled = QRectF(bar.left(), bar.top(), share * bar.width(), bar.height())
                wash = theme().wash(role, 0.35 if digit == 10 or not lit else 1)
                fill(painter, filled, wash, px(3))
                write(painter, line, num(match.score, places=0), ink, size, lit, RIGHT)
            if digit < 10:
                self.offer(line, "rival", digit)
            else:
                inside = bar.adjusted(px(5), 0, 0, 0)
                write(painter, inside, model_name(match), "text", SMALL, align=LEFT)


def _timeline(
    painter: QPainter, area: QRectF, hearing: Hearing, y: tuple[float, float] = (0, 1)
) -> Axes:
    edges = hearing.edges()
    return Axes(painter, area, (edges[0], edges[-1]), y)


def _spectrogram(painter: QPainter, area: QRectF, hearing: Hearing) -> Axes:
    axes = _timeline(painter, area, hearing)
    stages, px = hearing.heard.features.mfcc, theme().px
    axes.image(energy_image(stages.power))
    if area.height() >= px(54):
        gutter = QRectF(0, area.top(), area.left() - px(4), px(16))
        for share, text in ((0, num(stages.sound.rate / 2000)), (0.5, "kHz"), (1, "0")):
            line = gutter.translated(0, share * (area.height() - gutter.height()))
            write(painter, line, text, "muted", SMALL, align=RIGHT)
    return axes


def _cut(axes: Axes, hearing: Hearing, match: Match) -> None:
    for time in hearing.edges()[borders(match.path)]:
        axes.cut(time)

"""Lessons: slides that show a scene, a card of Markdown, or both side by side."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator

from pmviz.errors import InputError
from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import without_answer
from pmviz.i18n import LANGUAGES, Text, language, tr
from pmviz.resources import ASSETS
from pmviz.session.cards import check_card
from pmviz.session.fields import Words, local_path, spoken
from pmviz.session.kinds import new_run
from pmviz.session.record import Record
from pmviz.session.run import Run
from pmviz.session.samples import locate
from pmviz.session.scene import Scene
from pmviz.session.scene_file import for_language, parse_scene, read_toml

BUNDLED = ASSETS / "lessons"
MAX_SLIDES = 500
MAX_CHANGES = 50
MAX_BEATS = 1000
_MOST_EXPLAINED_AHEAD = 30


def _positions(value: Any) -> tuple[int, ...]:
    """[0, "2-4", -1] means positions 0, 2, 3, 4 and the last."""
    found: list[int] = []
    for item in value if isinstance(value, list | tuple) and value else [None]:
        if type(item) is int and item >= -1:
            found.append(item)
        elif span := re.fullmatch(r"(\d{1,9}) *- *(\d{1,9})", str(item)):
            found += range(int(span[1]), max(int(span[1]), int(span[2])) + 1)[: MAX_BEATS + 1]
        else:
            raise InputError(Text('List steps like [0, "2-4", -1], where -1 is the last.'))
        if len(found) > MAX_BEATS:
            raise InputError(Text("This is longer than the limit of {limit}.", limit=MAX_BEATS))
    return tuple(found)


Positions = Annotated[tuple[int, ...], PlainValidator(_positions)]


class Showing(Record):
    """One state of a slide's scene, and the steps of it that the clicker walks through."""

    caption: Words = ""
    set: dict[str, Any] = Field(default_factory=dict)
    step_by: str | None = None
    steps: Positions | None = None
    predict: Positions = ()

    def changes(self, code: str) -> dict[str, Any]:
        """A table `set.zh` holds keys for that language alone, such as the names of states."""
        shared = {key: value for key, value in self.set.items() if not for_language(key, value)}
        own = self.set[code] if for_language(code, self.set.get(code)) else {}
        return shared | own | ({"step_by": self.step_by} if self.step_by else {})


class Slide(Showing):
    title: Words = ""
    scene: Any = None
    card: Words = ""
    controls: tuple[str, ...] = ()
    side: bool | None = None
    arithmetic: bool = True
    listen: bool = False
    then: tuple[Showing, ...] = Field((), max_length=MAX_CHANGES)

    @property
    def follows_language(self) -> bool:
        showings = (self, *self.then)
        return any(for_language(*item) for showing in showings for item in showing.set.items())


class _LessonKeys(Record):
    format: Literal[1] = 1
    kind: Literal["lesson"]
    title: Words = ""
    slides: tuple[dict[str, Any], ...] = Field((), max_length=MAX_SLIDES)


@dataclass(frozen=True, eq=False)
class Beat:
    """What one press of the clicker shows. A plain card has no scene."""

    caption: Words
    scene: Scene | None = None
    run: Run[Any] | None = None
    index: int = 0
    hidden: int | None = None
    """The step whose result the class is asked to predict."""

    def question(self) -> Explanation | None:
        if self.hidden is None or self.run is None:
            return None
        return Explanation(
            tr("{step}. Your turn: what is the result?", step=self.run.label(self.hidden)),
            without_answer(self.run.moment(self.hidden).explanation.formulas),
        )


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    title: Words
    slides: tuple[Slide, ...]

    @property
    def name(self) -> str:
        return spoken(self.title) or self.path.stem

    def slide_title(self, number: int) -> str:
        return spoken(self.slides[number].title) or tr("Slide {number}", number=number + 1)

    def scenes(self, number: int, code: str | None = None) -> list[Scene]:
        """The slide's scene, then that scene after each scripted change."""
        slide = self.slides[number]
        if slide.scene is None:
            return []
        key = "scene"
        try:
            keys, folder = _scene_keys(slide.scene, self.path.parent)
            scenes = [parse_scene(keys, folder)]
            for place, showing in enumerate((slide, *slide.then)):
                key = "then.set" if place else "set"
                changes = showing.changes(code or language())
                if not changes:
                    scenes.append(scenes[-1])
                    continue
                # The text "default" takes a key away, since TOML has no null.
                kept = {k: v for k, v in (scenes[-1].given() | changes).items() if not _unset(v)}
                scenes.append(type(scenes[-1]).parse(kept, self.path.parent))
        except InputError as error:
            raise _on_slide(number, error, key) from error
        return scenes[1:]

    def beats(self, number: int) -> list[Beat]:
        """Solve the slide. This is the slow part, which is done ahead in the background."""
        slide = self.slides[number]
        beats: list[Beat] = []
        caption: Words = ""
        for showing, scene in zip((slide, *slide.then), self.scenes(number), strict=False):
            note = "" if slide.card or scene.practising else scene.note
            caption = showing.caption or caption or note
            # A change of caption alone keeps the run, so the step to it is animated as usual.
            run = (beats and beats[-1].scene is scene and beats[-1].run) or new_run(scene)
            while not run.finished:
                run.advance()
            if scene.step_by and scene.step_by not in (sizes := run.step_sizes()) and sizes:
                choices = ", ".join(sizes)
                text = Text(
                    "“{value}” is not one of {choices}.", value=scene.step_by, choices=choices
                )
                raise _on_slide(number, InputError(text), "step_by")
            beats += _beats(showing, caption, run, bool(slide.card))
        return beats or [Beat(slide.caption)]


def explanations(beats: list[Beat]) -> list[Explanation]:
    """All that a short slide will explain, so that the room for it can be set aside."""
    runs = [(beat.run, beat.index) for beat in beats if beat.run and not beat.run.problem]
    if len(runs) > _MOST_EXPLAINED_AHEAD:
        return []
    return [run.moment(index).explanation for run, index in runs]


def load_lesson(path: Path) -> Lesson:
    keys = _LessonKeys.parse(read_toml(path))
    slides = []
    for number, slide_keys in enumerate(keys.slides):
        try:
            slides.append(slide := Slide.parse(slide_keys))
            if slide.scene is None and not slide.card:
                raise InputError(Text("A slide needs a scene or a card."))
            check_card(slide.card, path.parent)
        except InputError as error:
            raise _on_slide(number, error) from error
    lesson = Lesson(path, keys.title, tuple(slides))
    for number, slide in enumerate(slides):
        for code in LANGUAGES if slide.follows_language else [language()]:
            lesson.scenes(number, code)
    return lesson


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and read_toml(path).get("kind") == "lesson"


def lesson_name(path: Path) -> str:
    """The title of a lesson that need not be valid."""
    try:
        return spoken(_LessonKeys.parse(read_toml(path)).title) or path.stem
    except InputError:
        return path.stem


def bundled_lessons() -> dict[str, Path]:
    """By the name that the command line takes: 03-knn.toml is lesson-knn."""
    paths = sorted(BUNDLED.glob("*.toml"))
    return {f"lesson-{path.stem.partition('-')[2]}": path for path in paths}


def _unset(value: Any) -> bool:
    return isinstance(value, str) and value == "default"


def _scene_keys(source: Any, folder: Path) -> tuple[dict[str, Any], Path]:
    if isinstance(source, dict):
        return source, folder
    if not isinstance(source, str):
        raise InputError(Text("Give a sample's name, a scene file, or a table of a scene's keys."))
    local_path(source, folder)
    path = locate(source, folder)
    return read_toml(path), path.parent


def _beats(showing: Showing, caption: Words, run: Run[Any], on_card: bool) -> list[Beat]:
    scene = run.scene
    if run.problem or scene.practising:  # a failure can be the point of a slide
        return [Beat(caption, scene, run)]
    usual = [-1] if on_card else range(len(run.stops()))[:MAX_BEATS]
    predicted = {run.stop_at(position) for position in showing.predict}
    beats = []
    for index in dict.fromkeys(map(run.stop_at, showing.steps or usual)):
        if index in predicted and index > 0:
            beats.append(Beat(caption, scene, run, run.stop_before(index - 1), hidden=index))
        beats.append(Beat(caption, scene, run, index))
    return beats


def _on_slide(number: int, error: InputError, key: str = "") -> InputError:
    keys = ".".join(filter(None, [key, *(part for part in error.at if isinstance(part, str))]))
    if not keys:
        return InputError(Text("Slide {number}: {cause}", number=number + 1, cause=error.text))
    return InputError(
        Text("Slide {number}, key {key}: {cause}", number=number + 1, key=keys, cause=error.text)
    )

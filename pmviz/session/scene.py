"""A scene is everything a tab shows: the data, the settings and what is selected."""

from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.session.fields import Attachment, Words
from pmviz.session.practice.state import PRACTISED, Practice
from pmviz.session.record import Record


class Scene(Record):
    """Each kind adds its keys as fields. Validation is quick: it runs at every gesture."""

    DISPLAY: ClassVar[frozenset[str]] = frozenset({"title", "note", "step", "step_by", "practice"})
    """Keys that `Run.compute` never reads. Changing them keeps the run and is not undone."""

    format: Literal[1] = 1
    kind: str
    title: Words = ""
    note: Words = ""
    step: int = Field(0, ge=-1)
    """The step at which the scene opens, counted at the finest size; -1 is the end."""
    step_by: str | None = None
    """A key of `Run.step_sizes()`."""
    practice: Practice | None = None
    """The scene as an exercise. Its answers keep the run, but they are work to undo and save."""

    @model_validator(mode="after")
    def _has_exercises(self) -> Self:
        if self.practice and self.kind not in PRACTISED:
            raise InputError(Text("This kind of scene has no exercises."), ("practice",))
        return self

    @property
    def practising(self) -> bool:
        return self.practice is not None and self.practice.open

    def same_work(self, other: "Scene") -> bool:
        return type(other) is type(self) and self.differences(other) <= self.DISPLAY

    def same_content(self, other: "Scene") -> bool:
        """There is nothing between the two to undo or to save."""
        mine, theirs = (scene.practice.answers if scene.practice else {} for scene in (self, other))
        return self.same_work(other) and mine == theirs

    def read_files(self) -> None:
        """Parse any attachments, off the window's thread. An InputError refuses the scene."""

    def file_notes(self) -> tuple[Text, ...]:
        """What the readers of its files skipped or left out."""
        return ()

    def with_file(self, file: Attachment) -> Self:
        """This scene on the user's own data, for Open, a drop, a paste and `--data`."""
        raise InputError(Text("This kind of scene reads no data file."))

    def for_saving(self) -> Self:
        """The same scene in the form to store, such as with a huge array moved into a file."""
        return self

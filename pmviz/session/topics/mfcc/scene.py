"""A clip, the settings of the analysis, and the numbers to work out in full."""

from dataclasses import fields
from typing import Literal, Self

from pydantic import Field

from pmviz.explain.mfcc import STAGES
from pmviz.session.clips import sound_of
from pmviz.session.fields import Attachment, File
from pmviz.session.scene import Scene
from pmviz.speech.mfcc import MAX_FILTERS, TEXTBOOK, Settings
from pmviz.speech.sound import Sound

MAX_SHOWN_SECONDS = 20
USUAL_RATE = 16000
PICKS = ("time", "sample", "bin", "filter", "coefficient")


class MfccScene(Scene):
    DISPLAY = Scene.DISPLAY | {*PICKS, "lifter_ms"}

    kind: Literal["mfcc"] = "mfcc"
    data: File | None = None
    start: float = Field(0, ge=0, le=3600)
    """Of a long file, MAX_SHOWN_SECONDS from here are analysed."""
    rate: int | None = Field(None, ge=4000, le=48000)
    """By default the file's own, up to USUAL_RATE."""

    emphasis: float = Field(TEXTBOOK.emphasis, ge=0, le=1)
    frame_ms: float = Field(TEXTBOOK.frame_ms, ge=2, le=100)
    step_ms: float = Field(TEXTBOOK.step_ms, ge=2, le=100)
    filters: int = Field(TEXTBOOK.filters, ge=2, le=MAX_FILTERS)
    low_hz: float = Field(TEXTBOOK.low_hz, ge=0)
    high_hz: float | None = Field(None, gt=0)
    coefficients: int = Field(TEXTBOOK.coefficients, ge=1, le=MAX_FILTERS)
    delta_width: int = Field(TEXTBOOK.delta_width, ge=1, le=10)
    warp: float = Field(TEXTBOOK.warp, ge=0.5, le=2)
    subtraction: float = Field(TEXTBOOK.subtraction, ge=0, le=5)
    floor_db: float | None = Field(None, ge=5, le=200)
    mean_share: float = Field(TEXTBOOK.mean_share, ge=0, le=1)
    pitch: bool = False

    # What is worked out. Left out, each is the one that shows most.
    time: float | None = Field(None, ge=0, le=3600)
    """In seconds after `start`; it chooses the frame."""
    sample: int | None = Field(None, ge=0)
    bin: int | None = Field(None, ge=0)
    filter: int | None = Field(None, ge=1)
    coefficient: int | None = Field(None, ge=0)
    lifter_ms: float = Field(2, ge=0.2, le=20)

    @property
    def settings(self) -> Settings:
        return Settings(**{field.name: getattr(self, field.name) for field in fields(Settings)})

    @property
    def file_seconds(self) -> float:
        return sound_of(self.data).seconds if self.data else 0.0

    def stages(self) -> list[str]:
        optional = {
            "warp": self.warp != 1,
            "subtract": self.subtraction,
            "floor": self.floor_db,
            "mean": self.mean_share,
            "pitch": self.pitch,
        }
        return [stage for stage in STAGES if optional.get(stage, True)]

    def clip(self) -> Sound:
        """The part of the file that is analysed, at the rate of the analysis."""
        whole = sound_of(self.data) if self.data else None
        assert whole
        part = whole.between(self.start, self.start + MAX_SHOWN_SECONDS)
        return part.at_rate(self.rate or min(whole.rate, USUAL_RATE))

    def with_settings(self, settings: Settings, rate: int | None) -> Self:
        return self.replace(rate=rate, **vars(settings))

    def read_files(self) -> None:
        if self.data:
            sound_of(self.data)

    def with_file(self, file: Attachment) -> Self:
        return self.replace(data=file, **dict.fromkeys(["title", "note", "start", *PICKS]))

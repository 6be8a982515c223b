"""The kinds of scene, in lecture order. Each is imported when it is first used."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.session.run import Run
from pmviz.session.scene import Scene

TABLES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls")
SEQUENCES = (".txt", ".csv", ".tsv", ".fasta", ".fa", ".fna")
SOUNDS = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".aac", ".aif", ".aiff")


@dataclass(frozen=True)
class Kind:
    title: Text
    opens: tuple[str, ...]
    """The suffixes of the data files that its tab takes."""
    private: bool = False
    """Its scenes may hold the user's voice, and reach the disk only when asked."""


KINDS = {
    "bayes": Kind(Text("Bayes"), TABLES),
    "density": Kind(Text("Density"), TABLES),
    "knn": Kind(Text("KNN"), TABLES),
    "kmeans": Kind(Text("K-means"), TABLES),
    "gmm": Kind(Text("GMM"), TABLES),
    "markov": Kind(Text("Markov"), (".txt",)),
    "hmm": Kind(Text("HMM"), SEQUENCES),
    "mfcc": Kind(Text("MFCC"), SOUNDS, private=True),
    "digits": Kind(Text("Digits"), (*SOUNDS, ".voice"), private=True),
}


def scene_type(kind: object) -> type[Scene]:
    kind = str(kind).lower()
    if kind not in KINDS:
        text = Text("A scene needs a kind, one of: {kinds}.", kinds=", ".join(KINDS))
        raise InputError(text, ("kind",))
    return import_module(f"pmviz.session.topics.{kind}").SCENE


def new_run(scene: Scene) -> Run[Any]:
    return import_module(f"pmviz.session.topics.{scene.kind}").RUN(scene)


def kind_for_file(suffix: str, current: str) -> str:
    """The tab that opens a data file: the current one if it can, or else the likeliest."""
    likeliest = (current, "kmeans", "digits", "hmm")
    return next((kind for kind in likeliest if suffix in KINDS[kind].opens), current)

"""The keys of a GMM scene."""

import io
from functools import lru_cache
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from pmviz.errors import InputError
from pmviz.explain.numbers import num
from pmviz.i18n import Text
from pmviz.models import gmm
from pmviz.session.fields import Attachment, File, Matrices, Vector
from pmviz.session.topics.clusters import MAX_ITERATIONS, ClusterScene

MAX_IMAGE_BYTES = 64 * 2**20


class GMMScene(ClusterScene):
    DISPLAY = ClusterScene.DISPLAY | {"show_contours", "show_ellipses"}
    PLACED = ClusterScene.PLACED | {"weights", "covariances", "images"}

    kind: Literal["gmm"] = "gmm"
    method: Literal["em", "labelled", "choose-k"] = "em"
    covariance: gmm.Covariance = "full"
    alpha: float = Field(1.0, ge=1e-200, le=1e200)
    """For covariance = "fixed", in the model's units."""
    weights: Vector | None = None
    covariances: Matrices | None = None
    """With `centres`, the rest of a start by hand. By default the weights are equal, and each
    covariance is that of the points about their nearest centre."""
    iterations: int = Field(gmm.ITERATIONS, ge=0, le=MAX_ITERATIONS)
    tolerance: float = Field(gmm.TOLERANCE, ge=0)
    images: File | None = None
    """A NumPy .npz file whose array `images` holds a grey picture for each row of `data`."""
    beside_single: bool = False
    """Show one Gaussian, fitted to the same points, beside the mixture."""
    show_ellipses: bool = True
    show_contours: bool = False

    @model_validator(mode="after")
    def _whole_start(self) -> Self:
        for key in ("weights", "covariances"):
            if getattr(self, key) is not None and self.centres is None:
                raise InputError(Text("Give centres too: these belong to a start by hand."), (key,))
        if self.weights is not None:
            total = self.weights.sum()
            if len(self.weights) != self.k or self.weights.min() < 0 or abs(total - 1) > 1e-6:
                text = Text(
                    "Give {k} weights, none negative, that sum to 1. These {count} sum to {total}.",
                    k=self.k,
                    count=len(self.weights),
                    total=num(total, 7),
                )
                raise InputError(text, ("weights",))
        if self.covariances is not None and self.centres is not None:
            _check_covariances(self.covariances, *self.centres.shape)
        return self

    def start_keys(self) -> tuple[str, ...]:
        return *super().start_keys(), "weights", "covariances"

    def read_files(self) -> None:
        super().read_files()
        if self.images:
            _read_images(self.images)

    def image(self, point: int) -> np.ndarray | None:
        """The picture of a point, while the points are still the rows of the table."""
        rows = self.dataset().rows
        if self.images is None or rows is None:
            return None
        images = _read_images(self.images)
        return images[rows[point]] if rows[point] < len(images) else None


def _check_covariances(covariances: np.ndarray, k: int, d: int) -> None:
    if covariances.shape != (k, d, d):
        text = Text("Give {k} covariances, each {d} × {d}.", k=k, d=d)
        raise InputError(text, ("covariances",))
    for index, matrix in enumerate(covariances):
        spread = np.sqrt(np.maximum(matrix.diagonal(), 1e-200))
        scaled = matrix / spread / spread[:, None]
        if not np.allclose(scaled, scaled.T) or np.linalg.eigvalsh(scaled)[0] <= 0:
            text = Text(
                "Covariance {number} must be symmetric, with a positive variance in every "
                "direction.",
                number=index + 1,
            )
            raise InputError(text, ("covariances", index))


@lru_cache(maxsize=2)
def _read_images(file: Attachment) -> np.ndarray:
    text = Text(
        "{name} must hold `images`: up to 64 MB of bytes, shaped rows × height × width.",
        name=file.name,
    )
    try:
        with np.load(io.BytesIO(file.content), allow_pickle=False) as arrays:
            small = arrays.zip.getinfo("images.npy").file_size <= MAX_IMAGE_BYTES
            images = arrays["images"] if small else None
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(text, ("images",)) from error
    if images is None or images.ndim != 3 or images.dtype != np.uint8 or not images.size:
        raise InputError(text, ("images",))
    return np.ascontiguousarray(images)

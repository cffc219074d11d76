"""Pictures that change while a game runs."""

from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ecs_engine.core.errors import AssetError
from ecs_engine.graphics.batches import PATCH, Texture
from ecs_engine.loaders.limits import check_image_size
from ecs_engine.tables import Array

if TYPE_CHECKING:
    import pygame


class Picture:
    """Pixels that a game writes, or a camera draws, and that sprites show. `Assets.add_picture` makes one.

    It is an asset and not state, so snapshots, saves and replays leave it as it is.
    """

    def __init__(self, name: str, width: int, height: int) -> None:
        check_image_size(f"picture {name!r}", width, height)
        self.name = name
        self._pixels = np.zeros((height, width, 4), np.uint8)
        shown = self._pixels.view()
        shown.flags.writeable = False
        self._texture = Texture.of(shown)

    def __repr__(self) -> str:
        return f"<Picture {self.name!r}: {self.size[0]}x{self.size[1]}>"

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self._pixels.shape[1], self._pixels.shape[0]

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """What was written, as read-only RGBA rows from the top."""
        return self._texture.pixels

    def write(self, source: "NDArray[np.uint8] | pygame.Surface", at: tuple[int, int] = (0, 0)) -> None:
        """Replace the pixels under `source`, whose top left goes `at` so many pixels from the top left.

        An array is RGB or RGBA rows from the top. What lies outside the picture is left out, and only the
        parts that differ are uploaded.
        """
        pixels = _rgba_of(source, self.name)
        x, y = (int(np.floor(value)) for value in at)
        left, top = max(x, 0), max(y, 0)
        new = pixels[top - y :, left - x :]
        old = self._pixels[top:, left:][: new.shape[0], : new.shape[1]]
        new = np.ascontiguousarray(new[: old.shape[0], : old.shape[1]])
        if not new.size:
            return
        changed = (old.view(np.uint32) != new.view(np.uint32))[..., 0]
        old[:] = new
        for band in np.unique((top + np.flatnonzero(changed.any(axis=1))) // PATCH * PATCH).tolist():
            for start, stop in _runs(changed[max(band - top, 0) : band + PATCH - top].any(axis=0)):
                self._texture.touch(left + start, band, stop - start, PATCH)


def new_picture(name: str, source: "tuple[int, int] | NDArray[np.uint8] | pygame.Surface") -> Picture:
    """A clear picture of some width and height, or a copy of an array or a Surface."""
    if not isinstance(source, tuple | list):
        pixels = _rgba_of(source, name)
        picture = Picture(name, pixels.shape[1], pixels.shape[0])
        picture.write(pixels)
        return picture
    if len(source) != 2 or not all(isinstance(side, Integral) for side in source):
        raise AssetError(f"picture {name!r} needs a whole width and height, not {source!r}")
    return Picture(name, int(source[0]), int(source[1]))


def texture_of(picture: Picture) -> Texture:
    return picture._texture


def _rgba_of(source: "NDArray[np.uint8] | pygame.Surface", name: str) -> NDArray[np.uint8]:
    """An array or a Surface as RGBA rows. Errors name the picture."""
    if not isinstance(source, np.ndarray):
        return _rgba_of_surface(source, name)
    if source.dtype != np.uint8 or source.ndim != 3 or source.shape[2] not in (3, 4):
        raise AssetError(
            f"picture {name!r} takes uint8 of shape (height, width, 3 or 4), "
            f"not {source.dtype} of {source.shape}"
        )
    if source.shape[2] == 4:
        return source
    return np.pad(source, ((0, 0), (0, 0), (0, 1)), constant_values=255)


def _rgba_of_surface(surface: "pygame.Surface", name: str) -> NDArray[np.uint8]:
    import pygame

    if not isinstance(surface, pygame.Surface):
        raise AssetError(
            f"picture {name!r} takes a numpy array or a pygame Surface, not {type(surface).__name__}"
        )
    width, height = surface.get_size()
    return np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8).reshape(height, width, 4)


def _runs(marked: Array) -> list[tuple[int, int]]:
    """The start and stop of each run of true values, bridging gaps of up to PATCH."""
    places = np.flatnonzero(marked)
    breaks = np.flatnonzero(np.diff(places) > PATCH)
    starts, lasts = np.append(places[:1], places[breaks + 1]), np.append(places[breaks], places[-1:])
    return list(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))

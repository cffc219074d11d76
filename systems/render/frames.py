"""The frames of every sheet in use, as the records that quads hold."""

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.components.animation import Animator
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array
from ecs_engine.core.names import name_count, text_of
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import PICTURE, Flip, Texture
from ecs_engine.loaders.sheet import Frame, Sheet

_TURNED_BACK = Flip.Y | Flip.DIAGONAL
"""Stands up a picture that an atlas holds turned clockwise."""


class Frames:
    """A cell indexes `pictures`, `sizes` and `pivots`. A picture's rect is about the sheet's pivot."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._assets_version = 0
        self._ever_had: dict[int, int] = {}
        self._previous: list[Texture] = []
        self._clear()

    def _clear(self) -> None:
        self.textures: list[Texture] = []
        self.pictures: Array = np.zeros(0, PICTURE)
        self.sizes: Array = np.zeros((2, 0), np.float32)
        self.pivots: Array = np.zeros((2, 0), np.float32)
        self._first: Array = np.zeros(0, np.intp)
        self._count: Array = np.zeros(0, np.int32)

    def refresh(self) -> bool:
        """Start again if any asset was reloaded, and say so."""
        if not self.textures or self._world.assets.version == self._assets_version:
            return False
        # Holding the old textures a while keeps the unchanged sheets from being uploaded again.
        self._previous = self.textures
        self._clear()
        return True

    def cells(self, sheets: Array, frames: Array, entities: Array) -> Array:
        """The cell of each name code and frame.

        A frame past the end gives the last, if a reload took it away or an Animator is about to mend it.
        """
        if len(self._count) < name_count():
            extra = 0, name_count() - len(self._count)
            self._first, self._count = np.pad(self._first, extra), np.pad(self._count, extra)
        counts = self._count.take(sheets)
        if ((frames >= counts) | (frames < 0)).any():
            unknown = np.flatnonzero(counts == 0)
            for at in unknown[np.sort(np.unique(sheets[unknown], return_index=True)[1])].tolist():
                self._add(int(sheets[at]), sheet_of(self._world, int(sheets[at]), int(entities[at])))
            counts = self._count.take(sheets)
            for at in np.flatnonzero((frames >= counts) | (frames < 0)).tolist():
                lost = frames[at] < self._ever_had[int(sheets[at])]
                if frames[at] < 0 or not (lost or self._world.try_get(int(entities[at]), Animator)):
                    raise EntityError(
                        f"entity {entities[at]} shows frame {frames[at]}, "
                        f"but {text_of(sheets[at])} has frames 0 to {counts[at] - 1}"
                    )
            frames = np.minimum(frames, counts - 1)
        cells: Array = self._first.take(sheets) + frames
        return cells

    def _add(self, code: int, sheet: Sheet) -> None:
        self._assets_version = self._world.assets.version
        self._first[code], self._count[code] = len(self.pictures), len(sheet.frames)
        self._ever_had[code] = max(self._ever_had.get(code, 0), len(sheet.frames))
        pictures = np.array([_picture(frame, len(self.textures)) for frame in sheet.frames], PICTURE)
        self.pictures = np.concatenate([self.pictures, pictures])
        self.sizes = np.hstack([self.sizes, np.array([frame.size for frame in sheet.frames], np.float32).T])
        self.pivots = np.hstack(
            [self.pivots, np.array([frame.pivot for frame in sheet.frames], np.float32).T]
        )
        self.textures += map(Texture.of, sheet.pages)


def _picture(frame: Frame, first_texture: int) -> tuple[tuple[float, ...], tuple[int, ...], int, int]:
    left, top = frame.offset[0] - frame.pivot[0], frame.pivot[1] - frame.offset[1]
    width, height = frame.trimmed_size
    rect = left, top - height, left + width, top
    return rect, tuple(frame.rect), first_texture + frame.page, _TURNED_BACK if frame.rotated else 0

"""The frames of every sheet in use, as the records that quads hold."""

from typing import NamedTuple

import numpy as np

from ecs_engine.animation.sheets import sheet_of
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Floats, Int32s, Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import PICTURE, Flip, Texture
from ecs_engine.graphics.pool import Picture, Pictures
from ecs_engine.loaders.sheet import Frame, Sheet
from ecs_engine.tables import Array, code_of, grown, name_of

_TURNED_BACK = Flip.Y | Flip.DIAGONAL
"""Stands up a picture that an atlas holds turned clockwise."""


class Cells(NamedTuple):
    """A cell is one frame of one sheet. A picture's rect is about the sheet's pivot."""

    first: Ints
    frames: Ints
    most: Ints
    """These three are by the code of a sheet's name. `most` is the most frames that it has ever had."""
    pictures: Pictures
    sizes: Floats
    pivots: Floats
    borders: Floats
    """Left, top, right and bottom."""


class Frames:
    """Loads sheets into `cells` and `textures` as they are first shown."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._assets_version = 0
        self._previous: list[Texture] = []
        self._clear(np.zeros(0, np.int64))

    def _clear(self, most: Array) -> None:
        self.textures: list[Texture] = []
        pairs = np.zeros((0, 2))
        self.cells = Cells(0 * most, 0 * most, most, Picture.zeros(0), pairs, pairs, np.zeros((0, 4)))

    def refresh(self) -> bool:
        """Forget every sheet if an asset was reloaded. Returns whether one was."""
        if not self.textures or self._world.assets.version == self._assets_version:
            return False
        # Holding the old textures a while keeps the unchanged sheets from being uploaded again.
        self._previous = self.textures
        self._clear(self.cells.most)
        return True

    def find(self, sheets: Array, frames: Array, entities: Array) -> Array:
        """The cell of each name code and frame. Errors name the entity."""
        sheets, frames = sheets.astype(np.int32), frames.astype(np.int32)
        found, at = np.empty(len(sheets), np.intp), 0
        while (at := _find_cells(self.cells, sheets, frames, at, found)) < found.size:
            self.load(int(sheets[at]), int(frames[at]), int(entities[at]))
        return found

    def pictures_of(self, name: str) -> Array:
        """The record of each frame of one sheet."""
        self.refresh()
        if cell_of(self.cells, code := code_of(name), 0, False) < 0:
            self._add(code, self._world.assets.sheet(name))
        return self.cells.pictures[self.cells.first[code] :][: self.cells.frames[code]]

    def load(self, code: int, frame: int, entity: int) -> None:
        """Add a sheet in which `cell_of` found nothing. If it is there already, the frame is at fault."""
        cells = self.cells
        if code < len(cells.frames) and cells.frames[code]:
            raise EntityError(
                f"entity {entity} shows frame {frame}, "
                f"but {name_of(code)} has frames 0 to {cells.frames[code] - 1}"
            )
        self._add(code, sheet_of(self._world, code, entity))

    def _add(self, code: int, sheet: Sheet) -> None:
        cells, self._assets_version = self.cells, self._world.assets.version
        first, count, most = (grown(array, max(len(array), code + 1)) for array in cells[:3])
        first[code], count[code] = len(cells.pictures), len(sheet.frames)
        most[code] = max(most[code], count[code])
        pictures = np.array([_picture(frame, len(self.textures)) for frame in sheet.frames], PICTURE)
        self.cells = Cells(
            first,
            count,
            most,
            np.concatenate([cells.pictures.view(PICTURE), pictures]).view(Picture.dtype),
            np.vstack([cells.sizes, [frame.size for frame in sheet.frames]]),
            np.vstack([cells.pivots, [frame.pivot for frame in sheet.frames]]),
            np.vstack([cells.borders, [frame.borders or (0, 0, 0, 0) for frame in sheet.frames]]),
        )
        self.textures += map(Texture.of, sheet.pages)


@inline
def cell_of(cells: Cells, sheet: int, frame: int, animated: bool) -> int:
    """The cell of a frame, or -1.

    A frame past the end gives the last, if a reload took it away or an Animator is about to mend it.
    """
    if sheet >= len(cells.frames) or cells.frames[sheet] == 0 or frame < 0:
        return -1
    if frame >= cells.most[sheet] and not animated:
        return -1
    return int(cells.first[sheet] + min(frame, cells.frames[sheet] - 1))


@kernel
def _find_cells(cells: Cells, sheets: Int32s, frames: Int32s, start: int, found: Ints) -> int:
    """Fill `found` from `start` on, and return the index at which there was no cell, or the length."""
    for index in range(start, len(found)):
        found[index] = cell_of(cells, sheets[index], frames[index], False)
        if found[index] < 0:
            return index
    return len(found)


def _picture(frame: Frame, first_texture: int) -> tuple[tuple[float, ...], tuple[int, ...], int, int]:
    left, top = frame.offset[0] - frame.pivot[0], frame.pivot[1] - frame.offset[1]
    width, height = frame.trimmed_size
    rect = left, top - height, left + width, top
    return rect, tuple(frame.rect), first_texture + frame.page, _TURNED_BACK if frame.rotated else 0

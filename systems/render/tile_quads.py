"""Turns tiles and tile objects into batches of quads, and plays their animations."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ecs_engine.graphics.batches import Flip, Quads, Texture
from ecs_engine.loaders.tile_grid import Floats
from ecs_engine.loaders.tilemap import MapObject, Tilemap
from ecs_engine.tables import Array

FRAME_TOLERANCE = 1e-7
"""Seconds. Six steps of 1/60 add up to a hair under 0.1, and must still end a frame of 100 ms."""

QUAD = np.dtype(
    [
        ("rect", "f4", 4),
        ("source", "u2", 4),
        ("right", "f4", 2),
        ("up", "f4", 2),
        ("flip", "u4"),
        ("texture", "u4"),
    ]
)
"""How a quad shows one picture."""


class Look(NamedTuple):
    """How something is drawn about its origin: a QUAD and a texture for each frame."""

    frames: Array
    textures: tuple[Texture, ...]
    ends: tuple[float, ...] = ()
    """When each frame ends, in seconds. Empty if it is not animated."""

    @property
    def bounds(self) -> Floats:
        """Left, bottom, right and top of all that it ever covers."""
        rect, right, up = (self.frames[name].astype(np.float64) for name in ("rect", "right", "up"))
        corners = np.concatenate([right * rect[:, [x]] + up * rect[:, [y]] for x in (0, 2) for y in (1, 3)])
        return np.concatenate([corners.min(axis=0), corners.max(axis=0)])


def tile_look(tilemap: Tilemap, gid: int, item: MapObject | None = None) -> Look:
    """A tile about its cell's lower left corner, or the tile object `item` about its position."""
    tile, tiles = tilemap.tile(gid), tilemap.tileset(gid).tiles
    pictures = [tiles[number] for number, _ in tile.frames] or [tile]
    frames = []
    for frame in pictures:
        matrix = tilemap.placement(gid, item, frame=frame)
        matrix[:, 2] -= (item.x, item.y) if item else (0, 0)
        frames.append(quad_of(matrix, frame.rect))
    ends = tuple(accumulate(seconds for _, seconds in tile.frames))
    return Look(np.array(frames, QUAD), tuple(Texture.of(frame.image) for frame in pictures), ends)


def quad_of(matrix: Floats, source: tuple[int, int, int, int]) -> tuple[object, ...]:
    """The QUAD record of a picture under a 2 x 3 matrix. Where it can be, it is an upright quad and flips."""
    (xx, xy, x), (yx, yy, y) = matrix.tolist()
    width, height = source[2:]
    if (xy or yx) and (xx or yy):
        area = xx * yy - xy * yx
        left, bottom = ((yy * x - xy * y) / area, (xx * y - yx * x) / area) if area else (0, 0)
        return (left, bottom, left + width, bottom + height), source, (xx, yx), (xy, yy), 0, 0
    flip_x, flip_y = (xy > 0, yx > 0) if xy else (xx < 0, yy < 0)
    flip = Flip.X * flip_x | Flip.Y * flip_y | Flip.DIAGONAL * bool(xy)
    far_x, far_y = x + xx * width + xy * height, y + yx * width + yy * height
    return (min(x, far_x), min(y, far_y), max(x, far_x), max(y, far_y)), source, (1, 0), (0, 1), flip, 0


@dataclass(slots=True)
class _Animation:
    """The quads of a batch whose frames end at the same times."""

    ends: tuple[float, ...]
    quads: Array
    first_frames: Array
    turns: bool
    """Whether the axes differ from frame to frame."""
    frame: int = 0


class TileBatch:
    """Quads that never move. The one at `origins[i]` shows `looks[which[i]]`."""

    def __init__(self, looks: Sequence[Look], which: Array, origins: Floats, mode: int) -> None:
        textures = [texture for look in looks for texture in look.textures]
        numbers = {texture: number for number, texture in enumerate(dict.fromkeys(textures))}
        self._frames = np.frombuffer(bytearray().join(look.frames.tobytes() for look in looks), QUAD)
        self._frames["texture"] = [numbers[texture] for texture in textures]
        first_frames = np.cumsum([0, *(len(look.frames) for look in looks)])[which]
        self.quads = Quads(list(numbers), origins, mode=mode)
        self._show(slice(None), first_frames)
        by_timing: dict[tuple[float, ...], list[int]] = {}
        for index, look in enumerate(looks):
            if len(look.ends) > 1:
                by_timing.setdefault(look.ends, []).append(index)
        self._animations = []
        for ends, members in by_timing.items():
            quads = np.flatnonzero(np.isin(which, members))
            axes = [looks[member].frames[name] for member in members for name in ("right", "up")]
            turns = any((axis != axis[0]).any() for axis in axes)
            self._animations.append(_Animation(ends, quads, first_frames[quads], turns))

    def at(self, time: float) -> Quads:
        """The quads as they look at a time."""
        for animation in self._animations:
            frame = bisect_right(animation.ends, (time + FRAME_TOLERANCE) % animation.ends[-1])
            if frame != animation.frame:
                animation.frame = frame
                self._show(animation.quads, animation.first_frames + frame)
                self.quads.touch(Quads.PICTURE, animation.quads)
                if animation.turns:
                    self.quads.touch(Quads.AXES, animation.quads)
        return self.quads

    def _show(self, index: slice | Array, numbers: Array) -> None:
        quads, frames = self.quads, self._frames.take(numbers)
        quads.rect[index], quads.source[index] = frames["rect"], frames["source"]
        quads.texture[index], quads.flip[index] = frames["texture"], frames["flip"]
        quads.right[index, :2], quads.up[index, :2] = frames["right"], frames["up"]

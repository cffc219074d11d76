"""Where the markers of the frames on show are, in bulk."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.animation.clips import NO_NAME, Clips, Slot, clip_library, opening_slots
from ecs_engine.animation.columns import SpriteColumns
from ecs_engine.components.animation import Animator
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET, Sprite
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.loaders.sheet import EVERY_FRAME
from ecs_engine.spatial.poses import sprite_points
from ecs_engine.tables import Array, Rows, code_of


class LocalMarkers(NamedTuple):
    """Pixels right of and above the pivot, after flips and before the Transform. Zero where absent."""

    present: Bools
    is_rect: Bools
    x: Floats
    y: Floats
    left: Floats
    bottom: Floats
    width: Floats
    height: Floats


def shown_slots(world: World, rows: Rows) -> Array:
    """The library slot that each row's Sprite shows."""
    library, sprites, animators = clip_library(world), world.table(Sprite), world.table(Animator)
    sheets, frames = sprites["sheet"][rows], sprites["frame"][rows]
    names = np.full(len(rows), code_of(EVERY_FRAME), np.int32)
    (animated,) = animators.has(rows).nonzero()
    waiting = animated[animators["_playing"][rows[animated]] == NO_NAME]
    animated = animated[animators["_sheet"][rows[animated]] == sheets[animated]]
    names[animated] = animators["_playing"][rows[animated]]
    frames[animated] = animators["_frame"][rows[animated]]
    clips = library.find_clips(world, rows, sheets, names)
    frames = np.minimum(np.maximum(frames, 0), library.clips.records["count"][clips] - 1)
    slots: Array = library.clips.records["first_slot"][clips] + frames
    if waiting.size:
        slots[waiting] = opening_slots(world, rows[waiting])
    return slots


def local_markers(world: World, rows: Rows, names: Array | int, slots: Array | None = None) -> LocalMarkers:
    """One marker for each row, all of which have a Sprite, by name code. `slots` default to those on show."""
    slots = shown_slots(world, rows) if slots is None else slots
    clips, sprites, count = clip_library(world).clips, world.table(Sprite).read_as(SpriteColumns), len(rows)
    found = LocalMarkers(*np.zeros((2, count), bool), *np.zeros((6, count)))
    _find_markers(clips, sprites, rows, slots, np.full(count, names, np.int32), found)
    return found


@kernel
def _find_markers(
    clips: Clips, sprites: SpriteColumns, rows: Ints, slots: Ints, names: Int32s, out: LocalMarkers
) -> None:
    for i in range(len(rows)):
        number = find_marker(clips, slots[i], names[i])
        if number < 0:
            continue
        marker, flip_x, flip_y = clips.markers[number], sprites.flip_x[rows[i]], sprites.flip_y[rows[i]]
        pivot_x, pivot_y = sprite_pivot(sprites, rows[i], clips.slots[slots[i]])
        out.present[i] = True
        out.x[i] = pivot_x - marker.x if flip_x else marker.x - pivot_x
        out.y[i] = marker.y - pivot_y if flip_y else pivot_y - marker.y
        if not math.isnan(marker.width):
            left, top = marker.left - pivot_x, pivot_y - marker.top
            out.left[i] = -left - marker.width if flip_x else left
            out.bottom[i] = -top if flip_y else top - marker.height
            out.is_rect[i], out.width[i], out.height[i] = True, marker.width, marker.height


@inline
def find_marker(clips: Clips, slot: int, name: int) -> int:
    """The index in `clips.markers` of a frame's marker, or -1 if the frame lacks it."""
    frame = clips.slots[slot]
    for number in range(frame.first_marker, frame.first_marker + frame.markers):
        if clips.markers[number].name == name:
            return number
    return -1


@inline
def sprite_pivot(sprites: SpriteColumns, row: int, frame: Slot) -> tuple[float, float]:
    """A Sprite's pivot on a frame, in pixels from the frame's top left."""
    if sprites.pivot[row, 0] == PIVOT_OF_SHEET:
        return frame.pivot_x, frame.pivot_y
    x, y = float(sprites.pivot[row, 1]), float(sprites.pivot[row, 2])
    return (x * frame.width, y * frame.height) if sprites.pivot[row, 0] == PIVOT_FRACTION else (x, y)


def place_points(world: World, rows: Rows, right: Array, up: Array) -> Array:
    """Like `sprite_points`, taking an entity with no Transform to be at the origin."""
    placed = world.table(Transform).has(rows)
    if placed.all():
        return sprite_points(world, rows, right, up)
    points = np.zeros((len(rows), 3))
    points[:, 0], points[:, world.dimensions - 1] = right, up
    points[placed] = sprite_points(world, rows[placed], right[placed], up[placed])
    return points

"""Where the markers of the frames on show are, in bulk."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.animation.clips import NO_NAME, MarkerRecords, Slots, clip_library, opening_slots
from ecs_engine.components.animation import Animator
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET, Sprite
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, kernel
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


class _Shown(NamedTuple):
    """How each of some sprites shows its frame."""

    slot: Ints
    pivot_x: Floats
    pivot_y: Floats
    flip_x: Bools
    flip_y: Bools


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
    frames = np.minimum(np.maximum(frames, 0), library.clips["count"][clips] - 1)
    slots: Array = library.clips["first_slot"][clips] + frames
    if waiting.size:
        slots[waiting] = opening_slots(world, rows[waiting])
    return slots


def local_markers(world: World, rows: Rows, names: Array | int, slots: Array | None = None) -> LocalMarkers:
    """One marker for each row, all of which have a Sprite, by name code. `slots` default to those on show."""
    slots = shown_slots(world, rows) if slots is None else slots
    library, sprites, count = clip_library(world), world.table(Sprite), len(rows)
    shown = _Shown(slots, *pivots_of(world, rows, slots), sprites["flip_x"][rows], sprites["flip_y"][rows])
    found = LocalMarkers(*np.zeros((2, count), bool), *np.zeros((6, count)))
    _find_markers(library.slots, library.markers, shown, np.full(count, names, np.int32), found)
    return found


@kernel
def _find_markers(
    slots: Slots, markers: MarkerRecords, shown: _Shown, names: Int32s, out: LocalMarkers
) -> None:
    for i in range(len(names)):
        slot, pivot_x, pivot_y = slots[shown.slot[i]], shown.pivot_x[i], shown.pivot_y[i]
        for number in range(slot.first_marker, slot.first_marker + slot.markers):
            marker = markers[number]
            if marker.name != names[i]:
                continue
            out.present[i] = True
            out.x[i] = pivot_x - marker.x if shown.flip_x[i] else marker.x - pivot_x
            out.y[i] = marker.y - pivot_y if shown.flip_y[i] else pivot_y - marker.y
            if not math.isnan(marker.width):
                left, top = marker.left - pivot_x, pivot_y - marker.top
                out.left[i] = -left - marker.width if shown.flip_x[i] else left
                out.bottom[i] = -top if shown.flip_y[i] else top - marker.height
                out.is_rect[i], out.width[i], out.height[i] = True, marker.width, marker.height


def place_points(world: World, rows: Rows, right: Array, up: Array) -> Array:
    """Like `sprite_points`, taking an entity with no Transform to be at the origin."""
    placed = world.table(Transform).has(rows)
    if placed.all():
        return sprite_points(world, rows, right, up)
    points = np.zeros((len(rows), 3))
    points[:, 0], points[:, world.dimensions - 1] = right, up
    points[placed] = sprite_points(world, rows[placed], right[placed], up[placed])
    return points


def pivots_of(world: World, rows: Rows, slots: Array) -> tuple[Array, Array]:
    """The pivot of each row's Sprite on the frame in its slot, in frame pixels."""
    frames = clip_library(world).slots
    kind, x, y = world.table(Sprite)["pivot"][rows].T
    of_sheet, fraction = kind == PIVOT_OF_SHEET, kind == PIVOT_FRACTION
    return (
        np.where(of_sheet, frames["pivot_x"][slots], np.where(fraction, x * frames["width"][slots], x)),
        np.where(of_sheet, frames["pivot_y"][slots], np.where(fraction, y * frames["height"][slots], y)),
    )

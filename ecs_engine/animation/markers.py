"""Where the markers of the frames on show are, in bulk."""

from typing import NamedTuple

import numpy as np

from ecs_engine.animation.clips import clip_library, opening_slots
from ecs_engine.components.animation import Animator
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET, Sprite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import NO_NAME, code_of
from ecs_engine.core.world import World, store_of
from ecs_engine.loaders.sheet import EVERY_FRAME
from ecs_engine.spatial.poses import sprite_points


class LocalMarkers(NamedTuple):
    """Pixels right of and above the pivot, after flips and before the Transform. Zero where absent."""

    present: Array
    x: Array
    y: Array
    is_rect: Array
    left: Array
    bottom: Array
    width: Array
    height: Array


def shown_slots(world: World, rows: Rows, clip_frames: Array | None = None) -> Array:
    """The library slot that each row's Sprite shows, or would show at `clip_frames` of its clip."""
    store, library = store_of(world), clip_library(world)
    sprites, animators = store.table(Sprite), store.table(Animator)
    sheets, frames = sprites["sheet"][rows], sprites["frame"][rows]
    names = np.full(len(rows), code_of(EVERY_FRAME), np.int32)
    animated = np.flatnonzero(animators.has(rows))
    waiting = animated[animators["_playing"][rows[animated]] == NO_NAME]
    animated = animated[animators["_sheet"][rows[animated]] == sheets[animated]]
    names[animated] = animators["_playing"][rows[animated]]
    frames[animated] = animators["_frame"][rows[animated]] if clip_frames is None else clip_frames[animated]
    clips = library.find_clips(world, rows, sheets, names)
    slots: Array = library.clips["first_slot"][clips] + frames.clip(0, library.clips["count"][clips] - 1)
    if len(waiting):
        slots[waiting] = opening_slots(world, rows[waiting])
    return slots


def local_markers(world: World, rows: Rows, names: Array | int, slots: Array | None = None) -> LocalMarkers:
    """One marker for each row, all of which have a Sprite, by name code. `slots` default to those on show."""
    slots = shown_slots(world, rows) if slots is None else slots
    library, sprites = clip_library(world), store_of(world).table(Sprite)
    found = library.find_markers(slots, names)
    present = found >= 0
    if not present.any():
        zero = np.zeros(len(rows))
        return LocalMarkers(present, zero, zero, present, zero, zero, zero, zero)
    x, y, left, top, width, height = (column[found] for column in library.markers.values())
    is_rect = present & ~np.isnan(width)
    pivot_x, pivot_y = pivots_of(world, rows, slots)
    flip_x, flip_y = sprites["flip_x"][rows], sprites["flip_y"][rows]
    left, top = left - pivot_x, pivot_y - top
    return LocalMarkers(
        present,
        np.where(present, np.where(flip_x, pivot_x - x, x - pivot_x), 0),
        np.where(present, np.where(flip_y, y - pivot_y, pivot_y - y), 0),
        is_rect,
        np.where(is_rect, np.where(flip_x, -left - width, left), 0),
        np.where(is_rect, np.where(flip_y, -top, top - height), 0),
        np.where(is_rect, width, 0),
        np.where(is_rect, height, 0),
    )


def marker_points(
    world: World, rows: Rows, names: Array | int, slots: Array | None = None
) -> tuple[Array, Array]:
    """Which markers are present, and an (n, 3) array of their world positions: the entity's where absent."""
    local = local_markers(world, rows, names, slots)
    return local.present, place_points(world, rows, local.x, local.y)


def place_points(world: World, rows: Rows, right: Array, up: Array) -> Array:
    """Like `sprite_points`, taking an entity with no Transform to be at the origin."""
    placed = store_of(world).table(Transform).has(rows)
    if placed.all():
        return sprite_points(world, rows, right, up)
    points = np.zeros((len(rows), 3))
    points[:, 0], points[:, world.dimensions - 1] = right, up
    points[placed] = sprite_points(world, rows[placed], right[placed], up[placed])
    return points


def pivots_of(world: World, rows: Rows, slots: Array) -> tuple[Array, Array]:
    frames = clip_library(world).slots
    kind, x, y = store_of(world).table(Sprite)["pivot"][rows].T
    of_sheet, fraction = kind == PIVOT_OF_SHEET, kind == PIVOT_FRACTION
    return (
        np.where(of_sheet, frames["pivot_x"][slots], np.where(fraction, x * frames["width"][slots], x)),
        np.where(of_sheet, frames["pivot_y"][slots], np.where(fraction, y * frames["height"][slots], y)),
    )

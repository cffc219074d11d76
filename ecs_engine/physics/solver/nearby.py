"""Remembers the static shapes around each body, so that a slow one need not search in every step."""

from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.kernels import Int32s, Record, helper, inline, prefetch
from ecs_engine.geometry.shape import Rectangle
from ecs_engine.geometry.spatial_hash import search_groups, touches
from ecs_engine.geometry.vectors import Vector
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.records import MOVING, STATIC, Colliders
from ecs_engine.tables import Array

MAX_STATICS = 12
"""A body with more around it searches every time."""

USUAL_STATICS = 4

MARGIN = 1.0
"""Pixels by which an area reaches beyond the box that it was made for."""

STEPS_AHEAD, MOST_AHEAD = 16.0, 16.0
"""It also reaches as far as the body goes in so many steps, up to so many pixels."""


class Area(Record):
    """A rectangle that `count` static proxies touched, when their group had had so many `edits`."""

    left: float
    bottom: float
    right: float
    top: float
    edits: int
    count: int


class Nearby(NamedTuple):
    """By row. An area is a fact about the broadphase alone, so it holds for whoever has the row next."""

    areas: Annotated[Array, Area]
    statics: Int32s
    """(rows, MAX_STATICS): the proxies in each area."""


def nothing_nearby(rows: int) -> Nearby:
    return Nearby(Area.zeros(rows), np.zeros((rows, MAX_STATICS), np.int32))


@inline
def find_nearby(colliders: Colliders, nearby: Nearby, row: int, box: Rectangle, move: Vector) -> int:
    """The same as `find_shapes(colliders, MOVING, box)`, for a box around a body that makes `move`."""
    area, found = nearby.areas[row], colliders.found
    inside = area.left <= box[0] and area.bottom <= box[1] and box[2] <= area.right and box[3] <= area.top
    if not (inside and area.edits == colliders.broadphase.edits[STATIC]):
        _survey(colliders, nearby, row, box, move)
    if area.count > MAX_STATICS:
        return find_shapes(colliders, MOVING, box)
    count = search_groups(colliders.broadphase, (MOVING, MOVING), box, (0.0, 0.0), found)
    for place in range(area.count):
        found[count] = nearby.statics[row, place]
        count += touches(colliders.broadphase.proxies[found[count]], box)
    return count


@inline
def prefetch_nearby(colliders: Colliders, nearby: Nearby, row: int) -> None:
    """Statics lie all over memory, and a body would otherwise spend a fifth of its time waiting for them."""
    for place in range(USUAL_STATICS):
        index = nearby.statics[row, place]
        prefetch(colliders.broadphase.proxies[index])
        prefetch(colliders.shapes[index])


@helper
def _survey(colliders: Colliders, nearby: Nearby, row: int, box: Rectangle, move: Vector) -> None:
    area = nearby.areas[row]
    x = min(max(move[0] * STEPS_AHEAD, -MOST_AHEAD), MOST_AHEAD)
    y = min(max(move[1] * STEPS_AHEAD, -MOST_AHEAD), MOST_AHEAD)
    area.left, area.right = box[0] + min(x, 0.0) - MARGIN, box[2] + max(x, 0.0) + MARGIN
    area.bottom, area.top = box[1] + min(y, 0.0) - MARGIN, box[3] + max(y, 0.0) + MARGIN
    area.count = find_shapes(colliders, STATIC, (area.left, area.bottom, area.right, area.top))
    area.edits = colliders.broadphase.edits[STATIC]
    for place in range(min(area.count, MAX_STATICS)):
        nearby.statics[row, place] = colliders.found[place]

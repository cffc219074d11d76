"""Searches of the grid."""

from ecs_engine.core.kernels import inline, kernel
from ecs_engine.geometry.grid import Rectangle, search, search_onward
from ecs_engine.physics.records import Colliders, Pairs

EVERY_SHAPE = 96
"""Makes `find_shapes` search static, moving and dynamic shapes."""

PAIRS_PER_BODY = 16
"""Each body is sure of this many. Twelve equal balls can touch one, so only a heap on one spot needs more."""

SPARE_PAIRS = 1 << 15
"""Shared by the bodies that need more than their own."""


@inline
def find_shapes(colliders: Colliders, level_count: int, box: Rectangle) -> int:
    """Fill `colliders.found` with the shapes of the first levels that touch a box, in no fixed order."""
    shapes, grid, found = colliders.shapes, colliders.grid, colliders.found
    count = 0
    for index in range(level_count):
        level = grid.levels[index]
        end = search(level, grid.slots, grid.entries, box, 0, found, count, len(found))
        for place in range(count, end):
            if shapes[found[place]].settled or not level.settled:
                found[count] = found[place]
                count += 1
    return count


@kernel
def find_pairs(colliders: Colliders, first_level: int, end_level: int, pairs: Pairs) -> int:
    """List the entries of some levels that touch, each pair once, and as many as `pairs` has room for."""
    levels, slots, entries, found = (
        colliders.grid.levels,
        colliders.grid.slots,
        colliders.grid.entries,
        colliders.found,
    )
    count = 0
    last = levels[end_level - 1]
    end = last.first_entry + last.count
    for own in range(first_level, end_level):
        for place in range(levels[own].first_entry, levels[own].first_entry + levels[own].count):
            entry = entries[place]
            box = entry.left, entry.bottom, entry.right, entry.top
            room = min(len(pairs) - count - PAIRS_PER_BODY * (end - place - 1), len(found))
            near = search_onward(levels[own], slots, entries, place, found, room)
            for other in range(own + 1, end_level):
                near = search(levels[other], slots, entries, box, place + 1, found, near, room)
            for index in range(near):
                pair = pairs[count + index]
                pair.a, pair.b = entry.index, found[index]
            count += near
    return count

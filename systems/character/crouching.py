"""Crouching lowers the top of a shape, and leaves its feet and its Transform where they are."""

import numpy as np

from ecs_engine.components.controller import Controller, MarkerBox
from ecs_engine.components.shapes import AABB, Capsule
from ecs_engine.core.world import World
from ecs_engine.physics.headroom import has_headroom
from ecs_engine.tables import Rows


def crouch(world: World, rows: Rows) -> None:
    """Make those of `rows` that stand crouch, and those that crouch stand if they have room."""
    crouching, marker_boxes = world.table(Controller).write(rows)["crouching"], world.table(MarkerBox)
    lowering, rising = rows[~crouching[rows]], rows[crouching[rows]]
    marked = np.flatnonzero(marker_boxes.has(rising))
    rising = np.delete(rising, marked[marker_boxes["cramped"][rising[marked]]])
    blocked = [_resize(world, kind, lowering, rising) for kind in (AABB, Capsule)]
    crouching[lowering], crouching[rising] = True, False
    crouching[np.concatenate(blocked)] = True


def _resize(world: World, kind: type[AABB | Capsule], lowering: Rows, rising: Rows) -> Rows:
    """Lower and raise the shapes of one kind. Returns those with no room to rise."""
    table, controllers, up = world.table(kind), world.table(Controller), world.dimensions - 1
    lowering, rising = lowering[table.has(lowering)], rising[table.has(rising)]
    rows = np.concatenate([lowering, rising])
    size = "length" if kind is Capsule else "height" if up == 1 else "depth"
    heights = table[size][rows] + (2 * table["radius"][rows] if kind is Capsule else 0)
    tops = table["offset"][rows, up] + heights / 2
    controllers.write(lowering)["_standing_top"][lowering] = tops[: len(lowering)]
    low = controllers["crouch_height"][rows]
    changes = np.where(low > 0, np.clip(low - heights, -table[size][rows], 0), 0)
    changes[len(lowering) :] = np.maximum(controllers["_standing_top"][rising] - tops[len(lowering) :], 0)
    fits = has_headroom(world, rows, changes)
    # A box that follows a marker is sized by its animation alone.
    resized = fits & (changes != 0) & ~world.table(MarkerBox).has(rows)
    if resized.any():
        columns = table.write(rows[resized])
        columns[size][rows[resized]] += changes[resized]
        columns["offset"][rows[resized], up] += changes[resized] / 2
    return rows[~fits]

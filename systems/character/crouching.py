"""Crouching lowers the top of a shape, and leaves its feet and its Transform where they are."""

import numpy as np

from ecs_engine.components.controller import Controller, Intent, MarkerBox
from ecs_engine.components.shapes import AABB, Capsule
from ecs_engine.core.fields import Rows
from ecs_engine.core.storage import Storage
from ecs_engine.core.world import World, store_of
from ecs_engine.physics.headroom import has_headroom


def crouch(world: World, rows: Rows) -> None:
    store = store_of(world)
    controllers, marker_boxes = store.table(Controller), store.table(MarkerBox)
    crouching = controllers["crouching"][rows]
    wanted = store.table(Intent)["crouch"][rows] & ~controllers["climbing"][rows]
    if not (wanted != crouching).any():
        return
    lowering, rising = rows[wanted & ~crouching], rows[crouching & ~wanted]
    marked = np.flatnonzero(marker_boxes.has(rising))
    rising = np.delete(rising, marked[marker_boxes["cramped"][rising[marked]]])
    blocked = [_resize(world, store.table(kind), lowering, rising) for kind in (AABB, Capsule)]
    controllers["crouching"][lowering], controllers["crouching"][rising] = True, False
    controllers["crouching"][np.concatenate(blocked)] = True


def _resize(world: World, table: Storage, lowering: Rows, rising: Rows) -> Rows:
    """Lower and raise the shapes of one kind. Returns those with no room to rise."""
    store, up = store_of(world), world.dimensions - 1
    controllers = store.table(Controller)
    lowering, rising = lowering[table.has(lowering)], rising[table.has(rising)]
    rows = np.concatenate([lowering, rising])
    sizes = table["length" if table.kind is Capsule else "height" if up == 1 else "depth"]
    heights = sizes[rows] + (2 * table["radius"][rows] if table.kind is Capsule else 0)
    tops = table["offset"][rows, up] + heights / 2
    controllers["_standing_top"][lowering] = tops[: len(lowering)]
    low = controllers["crouch_height"][rows]
    changes = np.where(low > 0, np.clip(low - heights, -sizes[rows], 0), 0)
    changes[len(lowering) :] = np.maximum(controllers["_standing_top"][rising] - tops[len(lowering) :], 0)
    fits = has_headroom(world, rows, changes)
    # A box that follows a marker is sized by its animation alone.
    resized = fits & (changes != 0) & ~store.table(MarkerBox).has(rows)
    if resized.any():
        sizes[rows[resized]] += changes[resized]
        table["offset"][rows[resized], up] += changes[resized] / 2
        table.edits += 1
    return rows[~fits]

"""Crouching lowers the top of a shape, and leaves its feet and its Transform where they are."""

import numpy as np

from ecs_engine.components.controller import Controller, Intent, MarkerBox
from ecs_engine.components.shapes import AABB, Capsule
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.table import Table
from ecs_engine.core.world import World, store_of
from ecs_engine.systems.shared.physics.headroom import has_headroom


def crouch(world: World, rows: Rows) -> None:
    store = store_of(world)
    controllers, marker_boxes = store.table(Controller), store.table(MarkerBox)
    wanted = store.table(Intent)["crouch"][rows] & ~controllers["climbing"][rows]
    if len(marker_boxes):
        marked = marker_boxes.has(rows)
        wanted[marked] |= marker_boxes["cramped"][rows[marked]] & controllers["crouching"][rows[marked]]
    changing = wanted != controllers["crouching"][rows]
    if not changing.any():
        return
    lowering, standing = rows[changing & wanted], rows[changing & ~wanted]
    standing = standing[has_headroom(world, standing, controllers["_headroom"][standing])]
    controllers["crouching"][lowering], controllers["crouching"][standing] = True, False
    up = world.dimensions - 1
    for table, field in (
        (store.table(AABB), "height" if up == 1 else "depth"),
        (store.table(Capsule), "length"),
    ):
        down = lowering[table.has(lowering) & (controllers["crouch_height"][lowering] > 0)]
        ends = 2 * table["radius"][down] if table.kind is Capsule else 0
        cut = np.clip(table[field][down] + ends - controllers["crouch_height"][down], 0, table[field][down])
        controllers["_headroom"][down] = cut
        _grow(table, field, up, down, -cut)
        risen = standing[table.has(standing)]
        _grow(table, field, up, risen, controllers["_headroom"][risen])
    controllers["_headroom"][standing] = 0


def _grow(table: Table, field: str, up: int, rows: Rows, amounts: Array) -> None:
    if amounts.any():
        table[field][rows] += amounts
        table["offset"][rows, up] += amounts / 2
        table.edits += 1

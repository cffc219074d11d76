"""Which layers of a map are sorted with the sprites that have a YSort, and by what y."""

from collections.abc import Iterable

import numpy as np

from ecs_engine.graphics.batches import DEPTHS_A_UNIT, Quads
from ecs_engine.loaders.tile_grid import TileGrid
from ecs_engine.loaders.tilemap import ObjectLayer, Properties, Tilemap
from ecs_engine.tables import Array
from ecs_engine.tilemap.properties import setting


def y_sorted_layers(tilemap: Tilemap, names: Iterable[str], layer: int, objects: bool) -> set[int]:
    """The ids of the layers that `names` or their own `y_sort` pick.

    With `objects`, object layers join them unasked, unless that would lift them over an unsorted layer.
    """
    picked = {each.id for name in names for each in tilemap.layers_named(name) or [tilemap.layer(name)]}
    covered: set[int] = set()
    for each in reversed(tilemap.layers):
        asks, own = setting(each.properties, "y_sort"), setting(each.properties, "sprite_layer")
        own = layer if own is None else own
        if asks or (asks is None and objects and isinstance(each, ObjectLayer) and own not in covered):
            picked.add(each.id)
        elif each.visible and each.id not in picked:
            covered.add(own)
    return picked


def foot_of_cell(grid: TileGrid) -> float:
    """How far above its lower edge a cell is sorted. A diamond or a hexagon is sorted by its middle."""
    return 0 if grid.orientation == "orthogonal" else grid.tile_height / 2


def sort_offset(properties: Properties) -> int:
    return setting(properties, "y_sort_offset") or 0


def sort_quads(quads: Quads, ys: Array) -> None:
    """Order a batch by a y for each quad. Draw it at the depth of its origin."""
    quads.arrange(np.floor(ys * -DEPTHS_A_UNIT).astype(np.int64))

"""Tile, auto and IntGrid layers."""

from collections.abc import Iterator

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.ldtk import schema
from ecs_engine.loaders.ldtk.tilesets import Tilesets
from ecs_engine.loaders.limits import MAX_LAYER_CELLS, check_layer_size
from ecs_engine.loaders.map_source import Load
from ecs_engine.loaders.tile_grid import Cell, TileGrid
from ecs_engine.loaders.tilemap import (
    CHUNK,
    FLIP_X,
    FLIP_Y,
    NO_TILES,
    STACKED,
    Gids,
    Layer,
    MapObject,
    ObjectLayer,
    Stacks,
    TileLayer,
    Tileset,
    chunk_pieces,
    shared_settings,
    stack_of,
    tile_of,
)

_FLIPS = np.array([0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y])


def read_tile_layer(
    raw: schema.Layer,
    definition: schema.LayerDefinition,
    settings: Layer,
    grid: TileGrid,
    tilesets: Tilesets,
    load: Load,
    where: str,
) -> TileLayer:
    """A cell holds its IntGrid value, or else its top tile. What one tile a cell cannot show is in stacks."""
    check_layer_size(raw.columns * raw.rows, where)
    load.cells.spend(-(-raw.columns // CHUNK) * -(-raw.rows // CHUNK) * CHUNK**2, where)
    load.parts.spend(len(raw.grid_tiles) + len(raw.auto_layer_tiles), where)
    tiles = _placed_tiles(raw, definition, tilesets, where)
    if raw.type == "IntGrid":
        gids = _values(raw, tilesets.values.get(definition.uid), where)
        is_plain = raw.tileset_uid is None
    else:
        gids = np.zeros((raw.rows, raw.columns), np.uint32)
        cells, last = np.unique((tiles["row"] * raw.columns + tiles["column"])[::-1], return_index=True)
        gids.flat[cells] = tiles["gid"][::-1][last]
        is_plain = len(cells) == len(tiles) and not (tiles["offset"].any() or (tiles["alpha"] < 255).any())
    return TileLayer(
        **shared_settings(settings),
        grid=grid,
        chunks=dict(sorted(_chunks(gids), key=lambda pair: pair[0])),
        stacks=None if is_plain else _by_chunk(tiles),
        tile_count=int(np.count_nonzero(gids)),
        used_gids=frozenset(np.union1d(gids[gids > 0], tiles["gid"]).tolist()),
    )


def scaled(layer: TileLayer, scale: float, tilesets: list[Tileset]) -> ObjectLayer:
    """A layer's tiles as objects, scaled about the middle of the level, as LDtk draws a distant layer."""
    tiles = layer.stacks
    if tiles is None:
        drawn = np.concatenate([NO_TILES, *(stack_of(gids, place) for place, gids in layer.chunks.items())])
    else:
        drawn = np.sort(np.concatenate([NO_TILES, *tiles.values()]), order="order")
    corners = np.column_stack(layer.grid.corners(drawn["column"], drawn["row"])) + drawn["offset"]
    tiles_by_gid = {gid: tile_of(tilesets, gid) for gid in layer.used_gids}
    middle, objects = np.divide(layer.grid.size, 2), []
    for corner, gid, alpha in zip(corners, drawn["gid"].tolist(), drawn["alpha"].tolist(), strict=True):
        size = np.array(tiles_by_gid[gid].rect[2:])
        x, y = (middle + (corner + size / 2 + layer.offset - middle) * scale).tolist()
        width, height = (size * scale).tolist()
        objects.append(
            MapObject(shape="tile", x=x, y=y, width=width, height=height, gid=gid, opacity=alpha / 255)
        )
    order = tuple(range(len(objects)))
    return ObjectLayer(**shared_settings(layer), objects=tuple(objects), draw_order=order, is_scenery=True)


def _placed_tiles(
    raw: schema.Layer, definition: schema.LayerDefinition, tilesets: Tilesets, where: str
) -> Stacks:
    """Back to front, each with the nearest cell. Those that lie wholly outside the level are left out."""
    placed, side = raw.grid_tiles + raw.auto_layer_tiles, raw.grid_size
    numbers = np.array([(*tile.px, *tile.src, tile.f, tile.a) for tile in placed]).reshape(-1, 6)
    found = tilesets.tiles_at(raw.tileset_uid, numbers[:, 2:4].astype(np.int64), where) if placed else None
    if found is None or not raw.columns * raw.rows:
        return NO_TILES
    (gids, sizes, whole), flips = found, numbers[:, 4].astype(np.int64)
    # A tile hangs from the pivot of its cell, and a flip mirrors it about the middle of the cell.
    inset = np.array([definition.tile_pivot_x, definition.tile_pivot_y]) * (side - whole)
    corners = numbers[:, :2] + np.where(flips[:, None] & (1, 2), side - inset - sizes, inset)
    counts = np.array([raw.columns, raw.rows])
    cells = np.clip((numbers[:, :2] + side / 2) // side, 0, counts - 1)
    tiles = np.zeros(len(placed), STACKED)
    tiles["column"], tiles["row"] = cells.T
    tiles["offset"][:, 0] = corners[:, 0] - cells[:, 0] * side
    tiles["offset"][:, 1] = (cells[:, 1] + 1) * side - corners[:, 1] - sizes[:, 1]
    tiles["gid"], tiles["alpha"] = gids | _FLIPS[flips], np.rint(numbers[:, 5] * 255)
    tiles["order"] = np.arange(len(tiles))
    return np.compress(((corners + sizes > 0) & (corners < counts * side)).all(axis=1), tiles)


def _values(raw: schema.Layer, tileset: Tileset | None, where: str) -> Gids:
    count = raw.columns * raw.rows
    values = np.array(raw.int_grid_csv, np.uint32)
    if not len(values):
        values = np.zeros(count, np.uint32)
        for cell in raw.int_grid or ():
            values[cell.coord_id : cell.coord_id + 1] = cell.v + 1
    if len(values) != count:
        raise AssetError(
            f"{where}: {raw.columns} x {raw.rows} is {count:,} cells, but its intGridCsv has {len(values):,}"
        )
    for value in np.unique(values[values > 0]).tolist():
        if tileset is None or value - 1 not in tileset.tiles:
            row, column = divmod(int(np.argmax(values == value)), raw.columns)
            raise AssetError(f"{where}: cell {column}, {row}: the layer defines no value {value}")
    values[values > 0] += tileset.first_gid - 1 if tileset else 0
    return values.reshape(raw.rows, raw.columns)


def _chunks(gids: Gids) -> Iterator[tuple[Cell, Gids]]:
    for place, target, piece in chunk_pieces(gids, 0, 0) if gids.size else ():
        if piece.any():
            chunk = np.zeros((CHUNK, CHUNK), np.uint32)
            chunk[target] = piece
            chunk.flags.writeable = False
            yield place, chunk


def _by_chunk(tiles: Stacks) -> dict[Cell, Stacks]:
    keys = tiles["column"] // CHUNK * MAX_LAYER_CELLS + tiles["row"] // CHUNK
    order = np.argsort(keys, kind="stable")
    places, starts = np.unique(keys[order], return_index=True)
    tiles = tiles[order]
    tiles.flags.writeable = False
    parts = np.split(tiles, starts[1:])
    return {divmod(place, MAX_LAYER_CELLS): part for place, part in zip(places.tolist(), parts, strict=False)}

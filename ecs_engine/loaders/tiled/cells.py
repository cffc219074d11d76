"""Decodes a tile layer's data and cuts it into chunks."""

import base64
import zlib

import numpy as np
import zstandard

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import Allowance, check_layer_size
from ecs_engine.loaders.tile_grid import Cell, TileGrid
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tilemap import CHUNK, WITHOUT_FLAGS, Gids, chunk_pieces

# Asks zlib to tell a zlib header from a gzip one by itself.
EITHER_HEADER = zlib.MAX_WBITS | 32


def read_chunks(layer: schema.Layer, grid: TileGrid, budget: Allowance, where: str) -> dict[Cell, Gids]:
    """The chunks of a layer that hold any tile."""
    blocks = layer.chunks
    if blocks is None:
        width = grid.columns if layer.width is None else layer.width
        height = grid.rows if layer.height is None else layer.height
        blocks = [schema.Chunk(0, 0, width, height, layer.data)]
    declared = sum(block.width * block.height for block in blocks)
    check_layer_size(declared, where)
    budget.spend(declared, where)

    chunks: dict[Cell, Gids] = {}
    for block in blocks:
        if block.width * block.height:
            place = f"{where}: chunk at {block.x}, {block.y}" if layer.chunks else where
            gids = _decode(block, layer, place)
            for key, target, source in chunk_pieces(gids, block.x + int(layer.x), block.y + int(layer.y)):
                if not source.any():
                    continue
                if key not in chunks:
                    budget.spend(CHUNK * CHUNK - source.size, where)
                    chunks[key] = np.zeros((CHUNK, CHUNK), np.uint32)
                chunks[key][target] = source
    for chunk in chunks.values():
        chunk.flags.writeable = False
    return dict(sorted(chunks.items()))


def _decode(block: schema.Chunk, layer: schema.Layer, where: str) -> Gids:
    count = block.width * block.height
    if not isinstance(block.data, str):
        gids = np.array(schema.parse(block.data or [], list[schema.Gid], f"{where}: data"), np.uint32)
    elif layer.encoding == "base64" and block.data.strip():
        gids = _from_base64(block.data, layer.compression, count, where)
    else:
        gids = _from_csv(block.data, where)
    if len(gids) == 0:
        # Tiled writes no data for an infinite layer without tiles.
        return np.zeros((0, 0), np.uint32)
    if len(gids) != count:
        found = "more than that" if len(gids) > count else f"{len(gids):,}"
        raise AssetError(
            f"{where}: {block.width} x {block.height} is {count:,} cells, but its data has {found}"
        )
    # Some tools flip empty cells along with the rest.
    gids[gids & WITHOUT_FLAGS == 0] = 0
    return gids.reshape(block.height, block.width)


def _from_csv(text: str, where: str) -> Gids:
    words = text.replace(",", " ").split()
    try:
        return np.fromiter(map(int, words), np.uint32, len(words))
    except (ValueError, OverflowError):
        bad = next(word for word in words if not (word.isdecimal() and len(word) <= 10 and int(word) < 2**32))
        raise AssetError(f"{where}: its data has {bad!r:.40}, which is not a tile's gid") from None


def _from_base64(text: str, compression: str, count: int, where: str) -> Gids:
    # One gid more than fits shows that there are too many, without unpacking them all.
    most = 4 * (count + 1)
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        if compression == "zstd":
            data = zstandard.ZstdDecompressor().stream_reader(data).read(most)
        elif compression:
            stream = zlib.decompressobj(EITHER_HEADER)
            data = stream.decompress(data, most)
            if not stream.eof and len(data) < most:
                raise ValueError("it is cut short")
        if not data:
            raise ValueError("it is empty")
        return np.frombuffer(data, "<u4").astype(np.uint32)
    except (ValueError, zlib.error, zstandard.ZstdError) as error:
        raise AssetError(f"{where}: its {compression or 'base64'} data is damaged ({error})") from None

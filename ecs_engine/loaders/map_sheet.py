"""A map's tiles as a sprite sheet, so that an entity can look like one of them."""

from pathlib import Path

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.limits import MAX_TILES
from ecs_engine.loaders.maps import load_map
from ecs_engine.loaders.sheet import NO_MARKERS, Clip, Pixels, Rect, Sheet
from ecs_engine.loaders.sheets.frames import plain_frame
from ecs_engine.loaders.tilemap import Tile


def load_tile_sheet(name: str, path: Path, files: Files) -> Sheet:
    """A sheet whose frames are gids, with a clip for each animated tile, named by its gid and class."""
    tilemap = load_map(name, path, files)
    tiles = {each.first_gid + tile.id: tile for each in tilemap.tilesets for tile in each.tiles.values()}
    last = max(tiles, default=0)
    if last > MAX_TILES:
        raise AssetError(f"{name}: its gids go up to {last:,}, but a sheet's stop at {MAX_TILES:,}")
    pages: list[Pixels] = [np.zeros((1, 1, 4), np.uint8)]
    page_of: dict[int, int] = {}
    frames = [plain_frame(Rect(0, 0, 1, 1))] * (last + 1)
    clips: dict[str, Clip] = {}
    for gid, tile in tiles.items():
        page = page_of.setdefault(id(tile.image), len(pages))
        if page == len(pages):
            pages.append(tile.image)
        frames[gid] = plain_frame(Rect(*tile.rect), page)
        if tile.frames:
            clips[str(gid)] = clip = _clip(tile, gid - tile.id)
            clips.setdefault(tile.class_name or str(gid), clip)
    return Sheet(name, tuple(pages), tuple(frames), clips)


def _clip(tile: Tile, first_gid: int) -> Clip:
    return Clip(
        frames=tuple(first_gid + number for number, _ in tile.frames),
        durations=tuple(seconds for _, seconds in tile.frames),
        markers=(NO_MARKERS,) * len(tile.frames),
        triggers=((),) * len(tile.frames),
    )

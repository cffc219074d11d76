"""The pictures of entities, of tile fields and of backgrounds, fitted as the editor fits them."""

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.ldtk import schema
from ecs_engine.loaders.ldtk.tilesets import Tilesets
from ecs_engine.loaders.limits import check_image_size
from ecs_engine.loaders.map_source import MapSource
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tile_grid import Indices
from ecs_engine.loaders.tilemap import ImageLayer, Tile


class Pictures:
    """Makes a tile of each different picture in one level."""

    def __init__(self, tilesets: Tilesets, source: MapSource) -> None:
        self._tilesets, self._source = tilesets, source
        self._gids: dict[object, int] = {}

    def of_field(self, raw: schema.Rectangle, where: str) -> int:
        """The gid of a rectangle of a tileset, or 0 if it has no picture."""
        key = raw.tileset_uid, _rectangle(raw)
        if key not in self._gids:
            tile = self._tile(raw, where)
            self._gids[key] = self._tilesets.add_picture(tile) if tile else 0
        return self._gids[key]

    def of_entity(self, raw: schema.Entity, definition: schema.EntityDefinition, where: str) -> int:
        """The gid that shows an entity's tile in its box, or 0 if it has no picture."""
        if raw.tile is None or not raw.width * raw.height:
            return 0
        key = raw.tile.tileset_uid, _rectangle(raw.tile), raw.def_uid, raw.width, raw.height, raw.pivot
        if key not in self._gids:
            tile = self._tile(raw.tile, where)
            self._gids[key] = self._fitted(tile, raw, definition, where) if tile else 0
        return self._gids[key]

    def background(self, level: schema.Level, where: str) -> ImageLayer | None:
        if not level.bg_rel_path or level.background is None:
            return None
        where = f"{where}: background"
        image = self._source.picture(level.bg_rel_path, where)
        left, top, width, height = (max(round(number), 0) for number in level.background.crop_rect)
        cropped = image[top : top + max(height, 1), left : left + max(width, 1)]
        if not cropped.size:
            raise AssetError(f"{where}: its cropRect leaves its picture. Save the project again.")
        height, width = cropped.shape[:2]
        if level.bg_pos == "Repeat":
            self._make_room(level.px_wid, level.px_hei, where)
            columns = np.arange(level.px_wid) - int(level.bg_pivot_x * (level.px_wid - width))
            rows = np.arange(level.px_hei) - int(level.bg_pivot_y * (level.px_hei - height))
            return ImageLayer(name="background", image=_picked(cropped, columns % width, rows % height))
        if cropped.shape != image.shape:
            image = _picked(cropped, np.arange(width), np.arange(height))
        (x, y), (across, up) = level.background.top_left_px, level.background.scale
        # The crop is rounded to whole pixels, and must still fill the same part of the level.
        _, _, exact_width, exact_height = level.background.crop_rect
        scale = across * exact_width / width, up * exact_height / height
        if min(scale) <= 0:
            raise AssetError(f"{where}: its cropRect is empty. Save the project again.")
        return ImageLayer(name="background", image=image, offset=(x, 0.0 - y), scale=scale)

    def _tile(self, raw: schema.Rectangle, where: str) -> Tile | None:
        """None for the editor's icons, and for what has since been cut off the picture."""
        if raw.tileset_uid is None or (image := self._tilesets.image(raw.tileset_uid, where)) is None:
            return None
        left, top, width, height = _rectangle(raw)
        width, height = min(width, image.shape[1] - left), min(height, image.shape[0] - top)
        is_inside = min(left, top) >= 0 and min(width, height) > 0
        return Tile(id=0, image=image, rect=(left, top, width, height)) if is_inside else None

    def _fitted(self, tile: Tile, raw: schema.Entity, definition: schema.EntityDefinition, where: str) -> int:
        mode, image = definition.tile_render_mode, tile.image
        corner, size = np.array(tile.rect[:2]), np.array(tile.rect[2:])
        box, pivot, scale = np.array([raw.width, raw.height]), np.clip(raw.pivot, 0, 1), np.ones(2)
        if mode in ("Repeat", "NineSlice"):
            self._make_room(raw.width, raw.height, where)
            borders = definition.nine_slice_borders if mode == "NineSlice" else []
            top, right, bottom, left = (*borders, 0, 0, 0, 0)[:4]
            columns = corner[0] + _sliced(raw.width, size[0], left, right)
            image = _picked(image, columns, corner[1] + _sliced(raw.height, size[1], top, bottom))
            corner, size = np.zeros(2, int), box
        elif mode in ("Cover", "FullSizeCropped"):
            scale *= max(box / size) if mode == "Cover" else 1
            kept = np.clip(np.rint(box / scale), 1, size).astype(int)
            corner, size = corner + ((size - kept) * pivot).astype(int), kept
            scale = box / size if mode == "Cover" else scale
        elif mode == "Stretch":
            scale = box / size
        elif mode != "FullSizeUncropped":
            scale *= min(box / size)
        # The picture's pivot lies on the entity's. An offset counts the picture's own pixels, with +y up.
        x, y = ((pivot - 0.5) * (box / scale - size)).tolist()
        (left, top), (width, height) = corner.tolist(), size.tolist()
        across, up = scale.tolist()
        tile = Tile(id=0, image=image, rect=(left, top, width, height))
        return self._tilesets.add_picture(tile, (across, up), (x, 0.0 - y))

    def _make_room(self, width: int, height: int, where: str) -> None:
        check_image_size(where, width, height)
        self._source.load.pixels.spend(width * height, where)


def _rectangle(raw: schema.Rectangle) -> tuple[int, int, int, int]:
    return raw.src_rect or (raw.x, raw.y, raw.w, raw.h)


def _sliced(length: int, size: int, before: int, after: int) -> Indices:
    """Which of `size` pixels each of `length` shows, when the borders stay and the middle repeats."""
    if before + after >= size:
        before = after = 0
    places = np.arange(length)
    middle = before + (places - before) % (size - before - after)
    return np.where(
        places < before, places, np.where(places >= length - after, places + size - length, middle)
    )


def _picked(image: Pixels, columns: Indices, rows: Indices) -> Pixels:
    picked = np.ascontiguousarray(image[np.ix_(rows, columns)])
    picked.flags.writeable = False
    return picked

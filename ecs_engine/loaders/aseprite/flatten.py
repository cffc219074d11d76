"""The layers of an Aseprite document, painted into one picture for each frame."""

import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.aseprite.blend import COLOR_MODES, MODES, blend, scale
from ecs_engine.loaders.aseprite.document import (
    Cel,
    Document,
    DocumentFrame,
    DocumentLayer,
    Raster,
    TileBits,
    Tileset,
)
from ecs_engine.loaders.limits import MAX_ENTRIES, MAX_LAYER_PIXELS, MAX_PIXELS, check_count
from ecs_engine.loaders.sheet import Pixels

_BAND_PIXELS = 2**18
"""A cel is painted in bands of about this many pixels, as the arithmetic takes some 100 bytes for each."""

Stored = NDArray[np.uint8]
"""Rows of pixels or tiles, with the bytes of each along the last axis."""


class Flattener:
    """Paints the frames of a document. Making one refuses a document that would take too much work."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tiles: dict[int, Stored] = {}
        check_count(document.name, len(document.layers) * len(document.frames), "cels", MAX_ENTRIES)
        check_count(document.name, self._pixels_to_paint(), "pixels in all its layers", MAX_LAYER_PIXELS)

    def paint(self, index: int, canvas: Pixels) -> None:
        """Paint a frame onto a transparent canvas of the document's size."""
        self._paint_layers(self._document.top_level, index, canvas)

    def _pixels_to_paint(self) -> int:
        document = self._document
        shown = list(_visible(document.top_level))
        groups = sum(layer.is_group for layer in shown) if document.composes_groups else 0
        work = groups * len(document.frames) * document.width * document.height
        for frame in document.frames:
            for layer in shown:
                if cel := frame.cels.get(layer.index):
                    rows, columns = self._on_canvas(layer, cel)
                    work += max(self._area(cel.raster, f"layer {layer.name!r}"), len(rows) * len(columns))
        strips = [tileset.strip for tileset in document.tilesets.values() if tileset.strip]
        return work + sum(self._area(strip, "a tileset") for strip in strips)

    def _area(self, raster: Raster, what: str) -> int:
        check_count(f"{self._document.name}: {what}", raster.width * raster.height, "pixels", MAX_PIXELS)
        return raster.width * raster.height

    def _paint_layers(self, layers: list[DocumentLayer], index: int, canvas: Pixels) -> None:
        frame = self._document.frames[index]
        for layer in self._painting_order(layers, frame):
            if layer.is_group and self._document.composes_groups:
                group = np.zeros_like(canvas)
                self._paint_layers(layer.children, index, group)
                for rows in _bands(range(len(canvas)), canvas.shape[1]):
                    blend(canvas[_as_slice(rows)], group[_as_slice(rows)], self._mode(layer), layer.opacity)
            elif not layer.is_group and layer.index in frame.cels:
                self._paint_cel(layer, index, canvas)

    def _painting_order(self, layers: list[DocumentLayer], frame: DocumentFrame) -> list[DocumentLayer]:
        """Sort the visible layers, bottom first. A cel's z-index shifts its layer, and breaks ties.

        The background layer stays at the bottom.
        """
        if self._document.composes_groups:
            places = [(place, layer) for place, layer in enumerate(layers) if layer.visible]
        else:
            places = [(layer.index, layer) for layer in _visible(layers)]

        def depth(placed: tuple[int, DocumentLayer]) -> tuple[bool, int, int]:
            place, layer = placed
            z_index = frame.cels[layer.index].z_index if layer.index in frame.cels else 0
            return not layer.is_background, place + z_index, z_index

        return [layer for _, layer in sorted(places, key=depth)]

    def _paint_cel(self, layer: DocumentLayer, index: int, canvas: Pixels) -> None:
        frame = self._document.frames[index]
        cel = frame.cels[layer.index]
        all_rows, columns = self._on_canvas(layer, cel)
        if not (all_rows and columns):
            return
        stored = self._unpack(cel.raster, f"layer {layer.name!r} in frame {index + 1}")
        for rows in _bands(all_rows, len(columns)):
            if bits := cel.raster.tile_bits:
                picked, filled = _pick_from_tiles(stored, bits, self._tiles_of(layer), rows, columns)
                colours = self._to_rgba(picked, layer, frame) * filled[..., None]
            else:
                colours = self._to_rgba(stored[_as_slice(rows), _as_slice(columns)], layer, frame)
            target = canvas[_as_slice(rows, cel.y), _as_slice(columns, cel.x)]
            blend(target, colours, self._mode(layer), int(scale(cel.opacity, layer.opacity)))

    def _on_canvas(self, layer: DocumentLayer, cel: Cel) -> tuple[range, range]:
        """Return the rows and columns of a cel that lie on the canvas, counted from its top left."""
        width, height = cel.raster.width, cel.raster.height
        if cel.raster.tile_bits:
            tileset = self._tileset(layer)
            width, height = width * tileset.tile_width, height * tileset.tile_height
        return (
            range(max(-cel.y, 0), min(height, self._document.height - cel.y)),
            range(max(-cel.x, 0), min(width, self._document.width - cel.x)),
        )

    def _mode(self, layer: DocumentLayer) -> int:
        if layer.blend_mode >= len(MODES):
            raise AssetError(
                f"{self._document.name}: layer {layer.name!r} has an unknown blend mode "
                f"({layer.blend_mode}). Merge it down, or export the sprite as JSON."
            )
        is_grey = self._document.bytes_per_pixel == 2
        return 0 if is_grey and layer.blend_mode in COLOR_MODES else layer.blend_mode

    def _tileset(self, layer: DocumentLayer) -> Tileset:
        if layer.tileset not in self._document.tilesets or layer.tileset is None:
            raise AssetError(
                f"{self._document.name} is damaged: layer {layer.name!r} has tiles but no tileset"
            )
        return self._document.tilesets[layer.tileset]

    def _tiles_of(self, layer: DocumentLayer) -> Stored:
        """Return a layer's tileset, indexed by tile, row and column."""
        name, width, height, strip = self._tileset(layer)
        if strip is None or not strip.height:
            raise AssetError(
                f"{self._document.name}: layer {layer.name!r} uses tileset {name!r}, whose tiles are not in "
                "this file. Convert it to an ordinary layer, or export the sprite as JSON."
            )
        if id(strip) not in self._tiles:
            stored = self._unpack(strip, f"tileset {name!r}")
            self._tiles[id(strip)] = stored.reshape(-1, height, width, stored.shape[2])
        return self._tiles[id(strip)]

    def _unpack(self, raster: Raster, what: str) -> Stored:
        depth = raster.tile_bits.size if raster.tile_bits else self._document.bytes_per_pixel
        size = raster.width * raster.height * depth
        try:
            # Room for a byte more lets zlib reach the end of a sound stream and test its checksum.
            data = (
                zlib.decompressobj().decompress(raster.data, size + 1)
                if raster.compressed
                else raster.data[:size]
            )
        except zlib.error as error:
            raise AssetError(f"{self._document.name}: the pixels of {what} are damaged") from error
        if len(data) != size:
            raise AssetError(f"{self._document.name}: the pixels of {what} are not the size that it states")
        return np.frombuffer(data, np.uint8).reshape(raster.height, raster.width, depth)

    def _to_rgba(self, stored: Stored, layer: DocumentLayer, frame: DocumentFrame) -> Pixels:
        if self._document.bytes_per_pixel == 4:
            return stored
        if self._document.bytes_per_pixel == 2:
            return stored[..., [0, 0, 0, 1]]
        palette = frame.palette.copy()
        if not layer.is_background:
            palette[self._document.transparent_index] = 0
        return palette[stored[..., 0]]


def _visible(layers: list[DocumentLayer]) -> Iterator[DocumentLayer]:
    """Yield the layers that show, bottom first. A hidden group hides all that is in it."""
    for layer in layers:
        if layer.visible:
            yield layer
            yield from _visible(layer.children)


def _bands(rows: range, width: int) -> Iterator[range]:
    height = _BAND_PIXELS // width
    return (rows[start : start + height] for start in range(0, len(rows), height))


def _as_slice(span: range, shift: int = 0) -> slice:
    return slice(span.start + shift, span.stop + shift)


def _pick_from_tiles(
    cells: Stored, bits: TileBits, tiles: Stored, rows: range, columns: range
) -> tuple[Stored, NDArray[np.bool_]]:
    """Return the pixels of part of a tilemap, and which of them a tile covers."""
    count, height, width, _ = tiles.shape
    row, y = np.divmod(np.array(rows)[:, None], height)
    column, x = np.divmod(np.array(columns)[None, :], width)
    cell = cells.view(f"<u{bits.size}")[row, column, 0].astype(np.int64)
    x = np.where(cell & bits.flip_x, width - 1 - x, x)
    y = np.where(cell & bits.flip_y, height - 1 - y, y)
    x, y = np.where(cell & bits.flip_diagonal, (y, x), (x, y))
    number = cell & bits.number
    filled = (number < count) & (x < width) & (y < height)
    return tiles[number * filled, y * filled, x * filled], filled

"""The bytes of an Aseprite file to a Document. Nothing is decompressed here."""

import struct
from dataclasses import replace
from enum import IntEnum

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.aseprite.document import (
    Cel,
    Document,
    DocumentFrame,
    DocumentLayer,
    DocumentSlice,
    DocumentTag,
    Raster,
    TileBits,
    Tileset,
)
from ecs_engine.loaders.limits import MAX_DEPTH, MAX_PIXELS, check_count, check_image_size
from ecs_engine.loaders.sheet import Pixels, Rect

_FILE_MAGIC, _FRAME_MAGIC = 0xA5E0, 0xF1FA
_PALETTE_SIZE = 256

_HAS_LAYER_OPACITY, _COMPOSES_GROUPS = 1, 2
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILEMAP_CEL = range(4)
_COLOUR_HAS_NAME = 1
_USER_DATA_HAS_TEXT = 1
_SLICE_HAS_CENTRE, _SLICE_HAS_PIVOT = 1, 2
_TILESET_IS_LINKED, _TILESET_IS_EMBEDDED = 1, 2


class _Chunk(IntEnum):
    OLD_PALETTE = 0x0004
    OLD_PALETTE_6_BIT = 0x0011
    LAYER = 0x2004
    CEL = 0x2005
    CEL_EXTRA = 0x2006
    TAGS = 0x2018
    PALETTE = 0x2019
    USER_DATA = 0x2020
    SLICE = 0x2022
    TILESET = 0x2023


class _Reader:
    """Reads little-endian fields from a stretch of the file, and never past its end."""

    def __init__(self, data: memoryview, name: str, start: int, end: int) -> None:
        self._data, self._name, self._at, self._end = data, name, start, end

    def damaged(self, cause: str) -> AssetError:
        return AssetError(f"{self._name} is damaged at byte {self._at}: {cause}")

    def take(self, size: int) -> memoryview:
        if self._at + size > len(self._data):
            raise AssetError(
                f"{self._name} is cut off: it has {len(self._data)} bytes but needs {self._at + size}"
            )
        if size < 0 or self._at + size > self._end:
            raise self.damaged("a block is too short for what it holds")
        self._at += size
        return self._data[self._at - size : self._at]

    def block(self, size: int) -> "_Reader":
        self.take(size)
        return _Reader(self._data, self._name, self._at - size, self._at)

    def rest(self) -> memoryview:
        return self.take(self._end - self._at)

    def read(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def one(self, layout: str) -> int:
        return self.read(layout)[0]

    def string(self) -> str:
        return str(self.take(self.one("H")), "utf-8", "replace")


def parse_document(data: bytes, name: str) -> Document:
    """Read a whole file. `name` is for errors."""
    if not data:
        raise AssetError(f"{name} is empty")
    return _Parser(_Reader(memoryview(data), name, 0, len(data)), name).parse()


class _Parser:
    def __init__(self, file: _Reader, name: str) -> None:
        if file.one("4xH") != _FILE_MAGIC:
            raise AssetError(f"{name} is not an Aseprite file")
        count, width, height, depth, flags, speed, transparent = file.read("HHHHIH8xB99x")
        if depth not in (8, 16, 32) or count == 0:
            raise file.damaged(f"the header gives {count} frames of {depth} bits a pixel")
        check_image_size(name, width, height)
        check_count(name, count * width * height, f"pixels in {count} frames of {width}x{height}", MAX_PIXELS)
        self._file, self._frame_count, self._flags, self._speed = file, count, flags, speed
        self._document = Document(
            name, width, height, depth // 8, transparent, bool(flags & _COMPOSES_GROUPS)
        )
        self._open_groups: list[DocumentLayer] = []
        self._last_cel: Cel | None = None
        self._has_new_palette = False

    def parse(self) -> Document:
        palette = np.zeros((_PALETTE_SIZE, 4), np.uint8)
        for _ in range(self._frame_count):
            block = self._file.block(self._file.one("I") - 4)
            magic, old_count, milliseconds, count = block.read("HHH2xI")
            if magic != _FRAME_MAGIC:
                raise block.damaged(f"frame {len(self._document.frames) + 1} does not start where it should")
            frame = DocumentFrame(milliseconds or self._speed, palette)
            self._document.frames.append(frame)
            for _ in range(count or old_count):
                self._read_chunk(block.block(block.one("I") - 4), frame)
            palette = frame.palette
        return self._document

    def _read_chunk(self, chunk: _Reader, frame: DocumentFrame) -> None:
        kind = chunk.one("H")
        # User data belongs to whatever came just before it.
        owner, self._last_cel = self._last_cel, None
        match kind:
            case _Chunk.LAYER:
                self._read_layer(chunk)
            case _Chunk.CEL:
                self._last_cel = self._read_cel(chunk, frame)
            case _Chunk.CEL_EXTRA:
                self._last_cel = owner
            case _Chunk.USER_DATA if owner and chunk.one("I") & _USER_DATA_HAS_TEXT:
                owner.text = chunk.string()
            case _Chunk.PALETTE:
                frame.palette, self._has_new_palette = _read_palette(chunk, frame.palette), True
            case _Chunk.OLD_PALETTE | _Chunk.OLD_PALETTE_6_BIT if not self._has_new_palette:
                frame.palette = _read_old_palette(chunk, frame.palette, kind == _Chunk.OLD_PALETTE_6_BIT)
            case _Chunk.TAGS:
                self._document.tags += [_read_tag(chunk) for _ in range(chunk.one("H8x"))]
            case _Chunk.SLICE:
                self._document.slices.append(_read_slice(chunk))
            case _Chunk.TILESET:
                self._read_tileset(chunk)

    def _read_layer(self, chunk: _Reader) -> None:
        flags, kind, level, blend_mode, opacity = chunk.read("HHH4xHB3x")
        name = chunk.string()
        if level > len(self._open_groups) or kind > _TILEMAP_LAYER:
            raise chunk.damaged(f"layer {name!r} is of kind {kind}, at depth {level}")
        check_count(self._document.name, level, "groups inside one another", MAX_DEPTH)
        is_background = bool(flags & _BACKGROUND)
        layer = DocumentLayer(
            index=len(self._document.layers),
            name=name,
            visible=bool(flags & _VISIBLE) and not flags & _REFERENCE,
            is_background=is_background,
            is_group=kind == _GROUP_LAYER,
            blend_mode=0 if is_background else blend_mode,
            opacity=opacity if self._flags & _HAS_LAYER_OPACITY and not is_background else 255,
            tileset=chunk.one("I") if kind == _TILEMAP_LAYER else None,
        )
        del self._open_groups[level:]
        (self._open_groups[-1].children if level else self._document.top_level).append(layer)
        self._document.layers.append(layer)
        if layer.is_group:
            self._open_groups.append(layer)

    def _read_cel(self, chunk: _Reader, frame: DocumentFrame) -> Cel | None:
        layer, x, y, opacity, kind, z_index = chunk.read("HhhBHh5x")
        if layer >= len(self._document.layers):
            raise chunk.damaged(f"a cel is on layer {layer}, which does not exist")
        if kind == _LINKED_CEL:
            frames, linked = self._document.frames, chunk.one("H")
            if linked >= len(frames) or layer not in frames[linked].cels:
                raise chunk.damaged(f"a cel is linked to frame {linked + 1}, which has no cel on its layer")
            frame.cels[layer] = replace(
                frames[linked].cels[layer], x=x, y=y, opacity=opacity, z_index=z_index
            )
        elif kind in (_RAW_CEL, _COMPRESSED_CEL, _TILEMAP_CEL):
            width, height = chunk.read("HH")
            tile_bits = _read_tile_bits(chunk) if kind == _TILEMAP_CEL else None
            raster = Raster(width, height, chunk.rest(), kind != _RAW_CEL, tile_bits)
            frame.cels[layer] = Cel(x, y, opacity, z_index, raster)
        else:
            raise chunk.damaged(f"a cel is of an unknown kind ({kind})")
        return frame.cels[layer]

    def _read_tileset(self, chunk: _Reader) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        name = chunk.string()
        if not (width and height):
            raise chunk.damaged(f"tileset {name!r} has tiles of {width}x{height}")
        if flags & _TILESET_IS_LINKED:
            chunk.take(8)
        strip = None
        if flags & _TILESET_IS_EMBEDDED:
            strip = Raster(width, height * count, chunk.take(chunk.one("I")))
        self._document.tilesets[number] = Tileset(name, width, height, strip)


def _read_tile_bits(chunk: _Reader) -> TileBits:
    bits, *masks = chunk.read("HIIII10x")
    if bits not in (8, 16, 32):
        raise chunk.damaged(f"a tilemap has {bits} bits a tile")
    return TileBits(bits // 8, *masks)


def _read_palette(chunk: _Reader, before: Pixels) -> Pixels:
    palette = before.copy()
    first, last = chunk.read("4xII8x")
    for index in range(first, min(last + 1, _PALETTE_SIZE)):
        flags, *colour = chunk.read("H4B")
        palette[index] = colour
        if flags & _COLOUR_HAS_NAME:
            chunk.string()
    return palette


def _read_old_palette(chunk: _Reader, before: Pixels, six_bit: bool) -> Pixels:
    palette, index = before.copy(), 0
    for _ in range(chunk.one("H")):
        skip, count = chunk.read("BB")
        index += skip
        colours = np.frombuffer(chunk.take(3 * (count or _PALETTE_SIZE)), np.uint8).reshape(-1, 3)
        entries = palette[index : index + len(colours)]
        entries[:, :3] = (colours << 2 | colours >> 4 if six_bit else colours)[: len(entries)]
        entries[:, 3] = 255
        index += len(colours)
    return palette


def _read_tag(chunk: _Reader) -> DocumentTag:
    first, last, direction, repeat = chunk.read("HHBH10x")
    return DocumentTag(chunk.string(), first, last, direction, repeat)


def _read_slice(chunk: _Reader) -> DocumentSlice:
    count, flags = chunk.read("II4x")
    piece = DocumentSlice(chunk.string(), [])
    for _ in range(count):
        frame, *bounds = chunk.read("IiiII")
        centre = Rect(*chunk.read("iiII")) if flags & _SLICE_HAS_CENTRE else None
        pivot = (chunk.one("i"), chunk.one("i")) if flags & _SLICE_HAS_PIVOT else None
        piece.keys.append((frame, Rect(*bounds), pivot, centre))
    return piece

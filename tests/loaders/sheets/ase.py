"""Writes Aseprite files, field by field as docs/ase-file-specs.md in Aseprite's repository lays them out."""

import struct
import zlib

import numpy as np

from tests.loaders.sheets.samples import BLUE, CLEAR, GREEN, RED

VISIBLE, BACKGROUND, REFERENCE = 1, 8, 64
LAYER_OPACITY, GROUP_BLENDING, LAYER_UUIDS = 1, 2, 4
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 0x80000000, 0x40000000, 0x20000000


def document(*frames, size=(1, 1), depth=32, flags=LAYER_OPACITY, transparent=0, speed=100, count=None):
    """Each frame is made by `frame`, or is a list of chunks."""
    body = b"".join(each if isinstance(each, bytes) else frame(*each) for each in frames)
    count = len(frames) if count is None else count
    header = struct.pack(
        "<IHHHHHIH8xB", 128 + len(body), 0xA5E0, count, *size, depth, flags, speed, transparent
    )
    return header.ljust(128, b"\0") + body


def frame(*chunks, milliseconds=100, old=False):
    body = b"".join(chunks)
    counts = len(chunks), milliseconds, 0 if old else len(chunks)
    return struct.pack("<IHHH2xI", 16 + len(body), 0xF1FA, *counts) + body


def chunk(kind, body):
    return struct.pack("<IH", 6 + len(body), kind) + body


def string(text):
    return struct.pack("<H", len(text.encode())) + text.encode()


def layer(name="art", *, flags=VISIBLE, kind=0, level=0, mode=0, opacity=255, tail=b""):
    return chunk(0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, mode, opacity) + string(name) + tail)


def group(name="group", **options):
    return layer(name, kind=1, **options)


def tile_layer(name="tiles", tileset=0):
    return layer(name, kind=2, tail=struct.pack("<I", tileset))


def any_cel(on, kind, body, x=0, y=0, opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", on, x, y, opacity, kind, z) + body)


def cel(on, rows, *, raw=False, **options):
    pixels = np.array(rows, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return any_cel(on, 0 if raw else 2, struct.pack("<HH", *pixels.shape[1::-1]) + data, **options)


def link(on, to_frame, **options):
    return any_cel(on, 1, struct.pack("<H", to_frame), **options)


def tile_cel(on, rows, **options):
    tiles = np.array(rows, "<u4")
    layout = struct.pack("<HHHIIII10x", *tiles.shape[::-1], 32, 0x1FFFFFFF, FLIP_X, FLIP_Y, FLIP_DIAGONAL)
    return any_cel(on, 3, layout + zlib.compress(tiles.tobytes()), **options)


def tileset(tiles, *, external=False):
    strip = np.array(tiles, np.uint8)
    count, height, width = strip.shape[:3]
    data = zlib.compress(strip.tobytes())
    head = struct.pack("<IIIHHh14x", 0, 5 if external else 6, count, width, height, 1) + string("ground")
    return chunk(0x2023, head + (bytes(8) if external else struct.pack("<I", len(data)) + data))


def palette(colours, first=0):
    entries = b"".join(struct.pack("<H4B", 1, *colour) + string("named") for colour in colours)
    return chunk(
        0x2019, struct.pack("<III8x", first + len(colours), first, first + len(colours) - 1) + entries
    )


def old_palette(colours, *, skip=0, kind=0x0004):
    return chunk(kind, struct.pack("<HBB", 1, skip, len(colours)) + np.array(colours, np.uint8).tobytes())


def tags(*listed):
    """Each is (name, first, last, direction, repeat)."""
    body = b"".join(struct.pack("<HHBH10x", *numbers) + string(name) for name, *numbers in listed)
    return chunk(0x2018, struct.pack("<H8x", len(listed)) + body)


def piece(name, keys, *, centre=None, pivot=None):
    """A slice. Each key is (frame, x, y, width, height)."""
    tail = (struct.pack("<iiII", *centre) if centre else b"") + (struct.pack("<ii", *pivot) if pivot else b"")
    head = struct.pack("<II4x", len(keys), bool(centre) + 2 * bool(pivot)) + string(name)
    return chunk(0x2022, head + b"".join(struct.pack("<IiiII", *key) + tail for key in keys))


def user_data(text):
    return chunk(0x2020, struct.pack("<I", 3) + string(text) + bytes(4))


def everything():
    """A small indexed file with every kind of chunk."""
    return document(
        [
            palette([CLEAR, RED, GREEN, BLUE]),
            old_palette([[1, 2, 3]]),
            tileset([[[0, 0], [0, 0]], [[1, 2], [3, 1]]]),
            group(opacity=200),
            layer(level=1),
            layer("shade", level=1, mode=12, opacity=128),
            tile_layer(),
            tags(("walk", 0, 1, 2, 3)),
            piece("foot", [(0, 1, 1, 2, 2)], centre=(1, 1, 1, 1), pivot=(1, 1)),
            cel(1, [[1, 2], [3, 0]], x=1),
            user_data("footstep@foot"),
            cel(2, [[2, 2]], raw=True),
            tile_cel(3, [[0, 1 | FLIP_X]], y=2),
        ],
        [link(1, 0, z=1)],
        size=(4, 4),
        depth=8,
        flags=LAYER_OPACITY | GROUP_BLENDING,
    )

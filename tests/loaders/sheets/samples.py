"""Art files built by the tests, with no help from the code that reads them."""

import json
import struct
import zlib

import numpy as np

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def numbered(width, height):
    """A picture in which the pixel at (x, y) is (x, y, 7, 255)."""
    y, x = np.indices((height, width))
    return np.dstack([x, y, 7 + 0 * x, 255 + 0 * x]).astype(np.uint8)


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def raw_png(width, height, rows, *, depth=8, colour_type=6, extra=b"", level=6):
    header = png_chunk(b"IHDR", struct.pack(">IIBB3x", width, height, depth, colour_type))
    body = png_chunk(b"IDAT", zlib.compress(b"".join(b"\0" + bytes(row) for row in rows), level))
    return b"\x89PNG\r\n\x1a\n" + header + extra + body + png_chunk(b"IEND", b"")


def png(pixels):
    """Uncompressed, so that pictures of one size give files of one size."""
    pixels = np.asarray(pixels, np.uint8)
    return raw_png(pixels.shape[1], pixels.shape[0], [row.tobytes() for row in pixels], level=0)


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def atlas(count=4, *, array=False, **meta):
    """Aseprite's export of 4x4 frames in a row of hero.png, lasting 100 ms, 200 ms and so on."""
    frames = {
        f"hero {index}.png": {
            "frame": box(4 * index, 0, 4, 4),
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": box(0, 0, 4, 4),
            "sourceSize": {"w": 4, "h": 4},
            "duration": 100 * (index + 1),
        }
        for index in range(count)
    }
    listed = [{"filename": name, **frame} for name, frame in frames.items()]
    return {"frames": listed if array else frames, "meta": {"image": "hero.png", **meta}}


def tag(name, first, last, direction="forward", **more):
    return {"name": name, "from": first, "to": last, "direction": direction, **more}


DESCRIPTION = """\
version = 1
image = "hero.png"
grid = [4, 4]
pivot = "bottom_middle"

[clips.walk]
frames = [4, 5, 6]
fps = 8
loop = true
markers = [{ name = "foot", frame = 1, at = [1, 3] }]
triggers = [{ name = "footstep", frame = 1, marker = "foot" }]
"""


def as_bytes(content):
    if isinstance(content, np.ndarray):
        return png(content)
    if isinstance(content, dict | list):
        content = json.dumps(content, indent=1)
    return content.encode() if isinstance(content, str) else content

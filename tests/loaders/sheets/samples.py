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


STARLING = """\
<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="hero.png">
  <SubTexture name="walk_10.png" x="0" y="0" width="4" height="4"/>
  <SubTexture name="walk_2.png" x="4" y="0" width="2" height="3" rotated="true"
              frameX="-1" frameY="-2" frameWidth="6" frameHeight="5" pivotX="3" pivotY="5"/>
  <SubTexture name="épée" x="8" y="0" width="4" height="4"/>
</TextureAtlas>"""

LIBGDX = """\
hero.png
size:16,8
repeat:none
walk
index:10
bounds:0,0,4,4
walk
index:2
bounds:4,0,3,2
offsets:1,2,6,5
rotate:90
épée
bounds:8,0,8,8
split:1,2,3,4
pad:-1,-1,0,0
"""

OLD_LIBGDX = """
hero.png
format: RGBA8888
filter: Nearest,Nearest
repeat: none
walk
  rotate: false
  xy: 0, 0
  size: 4, 4
  orig: 4, 4
  offset: 0, 0
  index: 10
walk
  rotate: true
  xy: 4, 0
  size: 3, 2
  orig: 6, 5
  offset: 1, 2
  index: 2
épée
  rotate: false
  xy: 8, 0
  size: 8, 8
  split: 1, 2, 3, 4
  orig: 8, 8
  offset: 0, 0
  index: -1
"""


def gif(size, *frames):
    """Each frame is (left, top, rows of indices, hundredths of a second, disposal).

    The indices are clear, red, green and blue.
    """
    data = b"GIF89a" + struct.pack("<HHB2x", *size, 0x81) + bytes([0, 0, 0, *RED[:3], *GREEN[:3], *BLUE[:3]])
    for left, top, rows, delay, disposal in frames:
        # Codes of eight bits, with the table cleared before each so that they never grow.
        codes = bytes([*(code for row in rows for index in row for code in (128, index)), 129])
        data += b"!\xf9\4" + struct.pack("<BH2x", disposal << 2 | 1, delay)
        data += (
            b"," + struct.pack("<4HxBB", left, top, len(rows[0]), len(rows), 7, len(codes)) + codes + b"\0"
        )
    return data + b";"


BLINK = gif((2, 1), (0, 0, [[1, 0]], 5, 1), (1, 0, [[2]], 25, 1))

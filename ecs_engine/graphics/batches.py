"""What both renderers draw: textures, and batches of quads or triangles.

A batch that is kept is uploaded once, and one that is made anew each frame is streamed. Either is freed
when the last reference to it goes.
"""

from collections.abc import Sequence
from enum import IntEnum, IntFlag
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Self
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.core.kernels import inline
from ecs_engine.tables import Array

if TYPE_CHECKING:
    from ecs_engine.graphics.materials import Materials

UNTINTED = 0xFFFFFFFF

TIE_BREAK = 1 / 128
"""Pixels by which unfiltered quads move up and right. An odd-sized sprite centred on a whole pixel has every
texel edge on a pixel's centre, where rounding noise would otherwise pick the texel."""

DEPTH_TOLERANCE = 0.05
"""World units. Surfaces this close count as one plane, on which draw order decides, so they never flicker."""

DECAL_REACH = 6.0
"""World units of depth. A shadow wraps over the foot of a ramp, but stops at the edge of a desk."""

BLOCK_BITS = 6
"""Changes are uploaded in blocks of 64 records, since a call costs as much as copying thousands of bytes."""

PATCH = 16
"""Texels a side of the squares in which a texture's changes are recorded."""

MOST_PATCHES = 256
"""Rectangles. A texture that changed in more places is uploaded whole."""

DEPTH_BITS = 30
"""What is drawn is sorted by a key: its layer, and then this many bits for its depth within the layer."""

FRONT = (1 << DEPTH_BITS) - 1
"""The depth of text, bars and particles. Tiles and sprites are at 0, or in between if they are y-sorted."""

DEPTHS_A_UNIT = 256

JOINED = 8
"""A bit of a quad's `flip`: it is one slice of a picture, and must meet its neighbours exactly."""

BLEND_SHIFT, FLASH_SHIFT = 4, 8
"""Where a quad's `flip` holds its Blend, and its flash as a byte."""

_stamps = count(1)
_shared: WeakValueDictionary[int, "Texture"] = WeakValueDictionary()


class Texture:
    """A picture of shape (height, width, 4): straight-alpha RGBA, top row first."""

    def __init__(self, pixels: Array) -> None:
        self.update(pixels)

    @staticmethod
    def of(pixels: Array) -> "Texture":
        """The one texture of an array that never changes, shared by everyone who draws it."""
        texture = _shared.get(id(pixels))
        if texture is None or texture.pixels is not pixels:
            texture = _shared[id(pixels)] = Texture(pixels)
        return texture

    def update(self, pixels: Array) -> None:
        """Show another picture, of any size, or the same array after it was written to."""
        if pixels.ndim != 3 or pixels.shape[2] != 4 or pixels.dtype != np.uint8 or not pixels.size:
            raise ValueError(
                f"a texture is uint8 of shape (height, width, 4), not {pixels.dtype} {pixels.shape}"
            )
        self.pixels = pixels
        self.stamp = self._replaced = next(_stamps)
        """Tells this picture from every other that any texture has held."""
        self._patch_stamps: Array | None = None

    def touch(self, left: int, top: int, width: int, height: int) -> None:
        """Say that a rectangle of `pixels` was written to."""
        if self._patch_stamps is None:
            self._patch_stamps = np.zeros([-(-side // PATCH) for side in self.pixels.shape[:2]], np.int64)
        self.stamp = next(_stamps)
        rows, columns = (
            slice(max(start, 0) // PATCH, -(-max(start + length, 0) // PATCH))
            for start, length in ((top, height), (left, width))
        )
        self._patch_stamps[rows, columns] = self.stamp

    def changes_since(self, stamp: int) -> list[tuple[slice, slice]] | None:
        """The rows and columns of rectangles that hold all that changed, or None if everything may have."""
        if stamp < self._replaced or self._patch_stamps is None:
            return None
        rows, edges = np.diff(self._patch_stamps > stamp, prepend=False, append=False).nonzero()
        tops: dict[tuple[int, int, int], int] = {}
        for row, (left, right) in zip(rows[::2].tolist(), edges.reshape(-1, 2).tolist(), strict=True):
            tops[left, right, row + 1] = tops.pop((left, right, row), row)
        if len(tops) > MOST_PATCHES:
            return None
        return [
            (slice(top * PATCH, bottom * PATCH), slice(left * PATCH, right * PATCH))
            for (left, right, bottom), top in tops.items()
        ]


SOLID = Texture(np.full((1, 1, 4), 255, np.uint8))


def premultiplied(pixels: Array) -> Array:
    """A copy with colours scaled by alpha, so that filtering cannot pull in the colour of clear texels."""
    result = np.array(pixels, order="C")
    alpha = result[..., 3]
    result.view(np.uint32)[alpha == 0] = 0
    partial = (alpha > 0) & (alpha < 255)
    colors = result[partial].astype(np.uint16)
    colors[:, :3] = (colors[:, :3] * colors[:, 3:] + 127) // 255
    result[partial] = colors
    return result


class Flip(IntFlag):
    """How a picture lies in its quad. The diagonal flip, which swaps x and y, comes first."""

    X = 1
    Y = 2
    DIAGONAL = 4


class Blend(IntEnum):
    """How colours combine with what is behind them."""

    NORMAL = 0
    """They cover it."""
    ADD = 1
    """They brighten it, as fire and sparks do."""
    MULTIPLY = 2
    """They darken it, as shadows and stained glass do."""


@inline
def style_bits(blend: int, flash: float) -> int:
    """The bits of a quad's `flip` that hold its Blend and how white it is, from 0 to 1."""
    whiteness = int(min(flash, 1.0) * 255 + 0.5) if flash > 0 else 0
    return blend << BLEND_SHIFT | whiteness << FLASH_SHIFT


@inline
def depth_at(distance: float) -> int:
    """The depth of what is this many world units behind a point near the camera, up to two million."""
    return int((2.0**21 - min(max(distance, -2e6), 2e6)) * DEPTHS_A_UNIT)


class Mode(IntFlag):
    SMOOTH = 1
    """Filter linearly."""
    MASKED = 2
    """Each texel is opaque or absent. Unless its tint is translucent, the quad hides what is behind it."""
    DISC = 4
    """Only the ellipse inside the quad is drawn, less a middle part of relative radius `hole`."""


class Batch:
    """Records in the layout that the shaders read, and which of them changed since they were last drawn."""

    def __init__(self, textures: Sequence[Texture], *sections: Array) -> None:
        self.textures = textures
        self.sections = sections
        self.touched = np.zeros((len(sections), (len(sections[0]) >> BLOCK_BITS) + 1), np.bool_)
        """For each section, which of its blocks must be uploaded again."""
        self.layers: Array | None = None
        """The key (see DEPTH_BITS) at each place in the draw order, if they differ. It never falls."""
        self.materials: Materials | None = None

    def __len__(self) -> int:
        return len(self.sections[0])

    def touch(self, section: int, records: Array | None = None) -> None:
        """Say that these records of a section were written to, or all of them."""
        self.touched[section, slice(None) if records is None else records >> BLOCK_BITS] = True


PLACE = np.dtype([("origin", "f4", 3), ("tint", "u4")])
AXES = np.dtype([("right", "f4", 3), ("mode", "u4"), ("up", "f4", 3), ("hole", "f4")])
PICTURE = np.dtype([("rect", "f4", 4), ("source", "u2", 4), ("texture", "u4"), ("flip", "u4")])
VERTEX = np.dtype([("point", "f4", 3), ("tint", "u4"), ("texel", "f4", 2), ("texture", "u4"), ("", "u4")])


class Quads(Batch):
    """Parallelograms, with corners at `origin + right * x + up * y` for the x and y of `rect`.

    `rect` is (left, bottom, right, top), and `source` is (left, top, width, height) in the texels of
    `textures[texture]`. Every argument after `origin` is one value, or one for each quad.
    """

    PLACE, AXES, PICTURE, ORDER = range(4)

    def __init__(
        self,
        textures: Sequence[Texture],
        origin: ArrayLike,
        source: ArrayLike = (0, 0, 1, 1),
        *,
        rect: ArrayLike | None = None,
        right: ArrayLike = (1, 0),
        up: ArrayLike = (0, 1),
        texture: ArrayLike = 0,
        flip: ArrayLike = 0,
        tint: ArrayLike = UNTINTED,
        mode: ArrayLike = 0,
        blend: ArrayLike = 0,
        flash: ArrayLike = 0,
        layers: ArrayLike | None = None,
    ) -> None:
        self._allocate(textures, length := len(np.asarray(origin)))
        for vectors, values in ((self.origin, origin), (self.right, right), (self.up, up)):
            vectors[:, : np.shape(values)[-1]] = values
        self.source[:], self.texture[:], self.flip[:] = source, texture, flip
        self.tint[:], self.mode[:] = tint, mode
        if not (isinstance(blend, int) and isinstance(flash, int) and blend == flash == 0):
            whiteness = (np.clip(flash, 0, 1) * 255 + 0.5).astype(np.uint32)
            self.flip |= np.asarray(blend, np.uint32) << BLEND_SHIFT | whiteness << FLASH_SHIFT
        if rect is None:
            self.rect[:, 2:] = self.source[:, 2:]
        else:
            self.rect[:] = rect
        if layers is not None:
            self.arrange(np.broadcast_to(layers, length).astype(np.int64) << DEPTH_BITS)

    @classmethod
    def blank(cls, textures: Sequence[Texture], length: int) -> Self:
        """Quads that are all zeros, for a caller who writes every record."""
        quads = cls.__new__(cls)
        quads._allocate(textures, length)
        return quads

    def _allocate(self, textures: Sequence[Texture], length: int) -> None:
        place, axes, picture = (np.zeros(length, dtype) for dtype in (PLACE, AXES, PICTURE))
        self.order = np.arange(length, dtype=np.uint32)
        """The quads to draw, first to last."""
        super().__init__(textures, place, axes, picture, self.order)
        self.origin, self.tint = place["origin"], place["tint"]
        self.right, self.mode, self.up, self.hole = axes["right"], axes["mode"], axes["up"], axes["hole"]
        self.rect, self.source = picture["rect"], picture["source"]
        self.texture, self.flip = picture["texture"], picture["flip"]

    def arrange(self, keys: Array) -> None:
        """Before it is first drawn: order the quads by a key each."""
        self.order[:] = keys.argsort(kind="stable")
        self.layers = keys[self.order]


class Mesh(Batch):
    """Triangles with masked alpha, over which whole textures repeat. It never changes.

    `corners` is (n, 3, 3) and `texels` is (n, 3, 2). `texture` and `tint` have a value for each triangle.
    """

    def __init__(
        self, textures: Sequence[Texture], corners: Array, texels: Array, texture: Array, tint: Array
    ) -> None:
        self.vertices = np.zeros((len(corners), 3), VERTEX)
        self.vertices["point"], self.vertices["texel"] = corners, texels
        self.vertices["texture"], self.vertices["tint"] = texture[:, None], tint[:, None]
        super().__init__(textures, self.vertices)


class Triangles(Batch):
    """Triangles with a packed colour at each corner, which are never depth-tested. It never changes.

    `corners` is (n, 3, 2) or (n, 3, 3), and `colors` fits (n, 3). Those that share an edge share no pixel.
    """

    def __init__(self, corners: ArrayLike, colors: ArrayLike, layers: ArrayLike | None = None) -> None:
        corners = np.asarray(corners)
        self.vertices = np.zeros((len(corners), 3), VERTEX)
        self.vertices["point"][..., : corners.shape[2]], self.vertices["tint"] = corners, colors
        if layers is not None:
            layers = np.broadcast_to(layers, len(corners)).astype(np.int64)
            self.vertices = self.vertices[layers.argsort(kind="stable")]
        super().__init__([], self.vertices)
        self.layers = None if layers is None else np.sort(layers) << DEPTH_BITS


Row = tuple[float, float, float, float]


class Call(NamedTuple):
    """A stretch of a batch's draw order, and how to draw it."""

    batch: Batch
    start: int
    stop: int
    matrix: tuple[Row, Row, Row]
    """From the batch's points to the target's pixels, from the lower left, and a depth."""
    tint: int
    depth_tested: bool
    decal: bool
    """Drawn only where a solid surface is within DECAL_REACH of it."""
    seamless: bool
    """Its quads abut, and must not part."""

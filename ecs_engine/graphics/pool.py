"""A batch of quads that kernels keep up to date. Each row of a world owns a chain of them.

A write that changes nothing is not uploaded, so a kernel may write all of a quad when any of it changed.
"""

from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.kernels import F32, I32, U32, Bools, Int32s, Record, helper, inline, prefetch
from ecs_engine.geometry.vectors import Vector
from ecs_engine.graphics.batches import BLOCK_BITS, Quads
from ecs_engine.graphics.order import BLANK, Order, SortKey, Tally, hide, settle, sort
from ecs_engine.tables import Array, grown

FARTHEST = 1e30
"""Coordinates stop here, short of what a 32-bit float holds."""

ONE_TEXEL = 1 << 32 | 1 << 48
"""The `Picture.source` of `batches.SOLID`."""


class Place(Record):
    """`batches.PLACE`, field by field. `Axes` and `Picture` are the other two sections."""

    x: F32
    y: F32
    z: F32
    tint: U32


class Axes(Record):
    right_x: F32
    right_y: F32
    right_z: F32
    mode: U32
    up_x: F32
    up_y: F32
    up_z: F32
    hole: F32


class Picture(Record):
    left: F32
    bottom: F32
    right: F32
    top: F32
    source: int
    """Left, top, width and height in texels, 16 bits each from the lowest."""
    texture: U32
    flip: U32


class Link(Record):
    following: I32
    """The next quad of the chain, or BLANK. BLANK's own chain holds the quads that are free."""
    part: I32
    """What the quad is to its owner, such as a letter or its shadow."""


Pictures = Annotated[Array, Picture]


class Records(NamedTuple):
    """The sections of a batch of quads, as kernels take them."""

    places: Annotated[Array, Place]
    axes: Annotated[Array, Axes]
    pictures: Pictures


def records_of(quads: Quads) -> Records:
    places, axes, pictures, _ = quads.sections
    return Records(places.view(Place.dtype), axes.view(Axes.dtype), pictures.view(Picture.dtype))


class Pool(NamedTuple):
    places: Annotated[Array, Place]
    axes: Annotated[Array, Axes]
    pictures: Pictures
    touched: Bools
    links: Annotated[Array, Link]
    first: Int32s
    """For each row, the first quad of its chain, or BLANK."""
    order: Order


class QuadPool:
    """Owns a `Pool` and the batch that it writes to. Both are replaced when it grows."""

    def __init__(self) -> None:
        self.quads = Quads.blank([], 0)
        nothing: Array = np.zeros(0, np.int64)
        order = Order(self.quads.order, nothing, nothing, SortKey.zeros(0), nothing, Tally.zeros(1)[0])
        self.pool = Pool(nothing, nothing, nothing, nothing, Link.zeros(0), np.zeros(0, np.int32), order)
        self._by_rank, self._usable = nothing, BLANK + 1
        self.grow(0)

    def cover(self, rows: int) -> None:
        """Make room for the chains of this many rows."""
        self.pool = self.pool._replace(first=grown(self.pool.first, rows))

    def grow(self, count: int) -> None:
        """Add at least this many free quads."""
        old, start = self.pool, self._usable
        self._usable += max(count, start // 2, 32)
        # The draw order is as long as the batch, and needs room for its holes.
        length = self._usable + self._usable // 4 + 128
        quads = Quads(self.quads.textures, np.zeros((length, 2)), rect=(0, 0, 0, 0))
        for section, records in zip(quads.sections, self.quads.sections, strict=True):
            section[: len(records)] = records
        links = grown(old.links, length)
        links["following"][start : self._usable - 1] = np.arange(start + 1, self._usable)
        links["following"][[self._usable - 1, BLANK]] = links["following"][BLANK], start
        layers, ranks, keys = (grown(array, length) for array in old.order[1:4])
        order = Order(quads.order, layers, ranks, keys, quads.touched, old.order.tally)
        self.quads, quads.layers = quads, layers
        self.pool = Pool(*records_of(quads), quads.touched, links, old.first, order)
        self._by_rank = np.append(self._by_rank, np.arange(len(self._by_rank), self._usable))

    def finish(self) -> None:
        """Put the draw order right after a frame's edits."""
        if not settle(self.pool.order):
            sort(self.pool.order, self._by_rank)


@helper
def resize_chain(pool: Pool, row: int, count: int) -> bool:
    """Give a row this many quads, keeping those that it has. False if the pool must grow first."""
    free, last = pool.links[BLANK], -1
    quad: int = pool.first[row]
    for _ in range(count):
        if quad == BLANK:
            quad = free.following
            if quad == BLANK:
                return False
            free.following, pool.links[quad].following = pool.links[quad].following, BLANK
            _link(pool, row, last, quad)
        last, quad = quad, pool.links[quad].following
    _link(pool, row, last, BLANK)
    while quad != BLANK:
        hide(pool.order, quad)
        following = pool.links[quad].following
        pool.links[quad].following, free.following = free.following, quad
        quad = following
    return True


@inline
def _link(pool: Pool, row: int, last: int, quad: int) -> None:
    if last < 0:
        pool.first[row] = quad
    else:
        pool.links[last].following = quad


@inline
def prefetch_quad(pool: Pool, quad: int) -> None:
    """Ask for all of a quad but its axes, shortly before it is written."""
    prefetch(pool.places[quad])
    prefetch(pool.pictures[quad])
    prefetch(pool.links[quad])
    prefetch(pool.order.keys[quad])


@inline
def set_origin(pool: Pool, quad: int, origin: Vector) -> None:
    place = pool.places[quad]
    x, y, z = _single(_bounded(origin[0])), _single(_bounded(origin[1])), _single(_bounded(origin[2]))
    if place.x != x or place.y != y or place.z != z:
        place.x, place.y, place.z = x, y, z
        pool.touched[Quads.PLACE, quad >> BLOCK_BITS] = True


@inline
def set_point(pool: Pool, quad: int, x: float, y: float) -> None:
    """`set_origin` in the plane, for coordinates that are known to be in range."""
    place = pool.places[quad]
    x, y = _single(x), _single(y)
    if place.x != x or place.y != y:
        place.x, place.y = x, y
        pool.touched[Quads.PLACE, quad >> BLOCK_BITS] = True


@inline
def set_tint(pool: Pool, quad: int, color: int, alpha: float) -> None:
    """Tint with a packed colour whose opacity is multiplied by `alpha`."""
    opacity = int((color >> 24) * min(alpha, 1.0) + 0.5) if alpha > 0 else 0
    tint = color & 0xFFFFFF | opacity << 24
    if pool.places[quad].tint != tint:
        pool.places[quad].tint = tint
        pool.touched[Quads.PLACE, quad >> BLOCK_BITS] = True


@inline
def set_axes(pool: Pool, quad: int, right: Vector, up: Vector, mode: int) -> None:
    axes = pool.axes[quad]
    a, b, c = _single(right[0]), _single(right[1]), _single(right[2])
    d, e, f = _single(up[0]), _single(up[1]), _single(up[2])
    same_right = axes.right_x == a and axes.right_y == b and axes.right_z == c
    if not (same_right and axes.up_x == d and axes.up_y == e and axes.up_z == f and axes.mode == mode):
        axes.right_x, axes.right_y, axes.right_z, axes.mode = a, b, c, mode
        axes.up_x, axes.up_y, axes.up_z = d, e, f
        pool.touched[Quads.AXES, quad >> BLOCK_BITS] = True


@inline
def set_picture(
    pool: Pool, quad: int, rect: tuple[float, float, float, float], source: int, texture: int, flip: int
) -> None:
    own = pool.pictures[quad]
    left, bottom, right, top = _single(rect[0]), _single(rect[1]), _single(rect[2]), _single(rect[3])
    same_rect = own.left == left and own.bottom == bottom and own.right == right and own.top == top
    if not (same_rect and own.source == source and own.texture == texture and own.flip == flip):
        own.left, own.bottom, own.right, own.top = left, bottom, right, top
        own.source, own.texture, own.flip = source, texture, flip
        pool.touched[Quads.PICTURE, quad >> BLOCK_BITS] = True


@inline
def _single(value: float) -> F32:
    """Round to the 32 bits that a record holds."""
    return value


@inline
def _bounded(value: float) -> float:
    return min(max(value, -FARTHEST), FARTHEST)

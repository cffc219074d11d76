"""Quads as surfaces to blit. Each look is painted once and kept."""

from itertools import count
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from ecs_engine.graphics.batches import BLEND_SHIFT, JOINED, TIE_BREAK, UNTINTED, Call, Mode, Quads, Texture
from ecs_engine.graphics.software.placing import Placed, place
from ecs_engine.graphics.software.sampling import (
    Box,
    colors_of,
    oriented,
    sample,
    style_surface,
    surface_of,
    tint_surface,
)
from ecs_engine.graphics.viewport import Size
from ecs_engine.tables import Array

BUDGET = 16 << 20
"""Pixels of stamps to keep: 64 MB."""

OVERHEAD = 256
"""What a stamp's Python objects weigh against the budget, in pixels."""

EDGE_STEPS = 4
"""A turned quad's edges are rounded to this many parts of a pixel, so that near angles share a stamp."""

LARGE_TURNED = 128
"""Pixels. A turned quad that is wider is painted where it falls: its angle seldom comes again."""

_NO_COLORS: Array = np.zeros((0, 0), np.uint32)
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Stamped(NamedTuple):
    placed: Placed
    surfaces: Array
    left: list[int]
    top: list[int]
    blends: Array | None
    """Each quad's Blend, unless none has a style."""


class Stamps:
    def __init__(self) -> None:
        self._colors: WeakKeyDictionary[Texture, tuple[int, Array]] = WeakKeyDictionary()
        self._kept: dict[tuple[int, int], pygame.Surface] = {}
        self._weight = 0
        self._drawn: WeakKeyDictionary[Texture, tuple[int, int, Array]] = WeakKeyDictionary()
        """What a camera drew in place of a texture's pixels: the stamp that those had, its own, and it."""
        self._drawn_stamps = count(1 << 62)

    def show(self, texture: Texture, colors: Array) -> None:
        """Give a texture these colours, until its own pixels next change."""
        self._drawn[texture] = texture.stamp, next(self._drawn_stamps), colors

    def version(self, texture: Texture) -> int:
        """A number that tells what a texture shows from all that any has shown."""
        drawn = self._drawn.get(texture) if self._drawn else None
        return drawn[1] if drawn and drawn[0] == texture.stamp else texture.stamp

    def clear(self) -> None:
        self._kept.clear()
        self._weight = 0

    def colors(self, texture: Texture) -> Array:
        if self.version(texture) != texture.stamp:
            return self._drawn[texture][2]
        stamp, colors = self._colors.get(texture, (0, _NO_COLORS))
        if stamp != texture.stamp:
            if (changes := texture.changes_since(stamp)) is None:
                colors = colors_of(texture.pixels)
            for part in changes or ():
                colors[part] = colors_of(texture.pixels[part])
            self._colors[texture] = texture.stamp, colors
        return colors

    def stamp(self, batch: Quads, call: Call, matrix: Array, size: Size) -> Stamped:
        """A surface and its place for each quad of a call that shows."""
        placed = place(batch, batch.order[call.start : call.stop], matrix, size, call.seamless)
        edges, low, extent, upright = _whole_pixels(placed)
        fits: Array = np.asarray((extent <= np.where(upright, 2 * max(size), LARGE_TURNED)).all(axis=0))
        if not upright.all():
            fits &= upright | (batch.flip[placed.quads] & JOINED == 0)
        looks, styles = _looks(batch, [*map(self.version, batch.textures)], placed.quads, edges)
        looks += call.seamless
        tints, blends = _tints(batch.tint[placed.quads], call.tint).astype(np.uint64), None
        if styles.any():
            # From here on a tint has the quad's style above its 32 bits.
            tints, blends = tints | styles.astype(np.uint64) << 32, styles >> BLEND_SHIFT & 3
        keys = np.where(fits, looks ^ tints << 8, np.arange(len(looks), dtype=np.uint64))
        distinct, which = np.unique(keys, return_inverse=True)
        examples = np.empty(len(distinct), np.intp)
        examples[which] = np.arange(len(which))
        surfaces = np.empty(len(distinct), object)
        columns = (values[examples].tolist() for values in (looks, tints, fits))
        for number, (at, look, tint, kept) in enumerate(zip(examples.tolist(), *columns, strict=True)):
            surface = self._kept.get((look, tint)) if kept else None
            if surface is None and kept:
                surface = self._keep(batch, placed, at, edges[:, at], extent[:, at], look, tint)
            elif surface is None:
                surface, low[:, at] = self._paint_in_place(batch, placed, at, size, tint)
            surfaces[number] = surface
        left, top = low.astype(np.int32).tolist()
        return Stamped(placed, surfaces[which], left, top, blends)

    def _keep(
        self, batch: Quads, placed: Placed, at: int, edges: Array, extent: Array, look: int, tint: int
    ) -> pygame.Surface:
        if self._weight > BUDGET:
            self.clear()
        width, height = map(int, extent)
        surface = self._kept.get((look, UNTINTED))
        if surface is None:
            ax, ay, dx, dy = edges.tolist()
            corner = [(width - ax - dx) / 2 + TIE_BREAK / 8, (height - ay - dy) / 2 - TIE_BREAK / 8]
            surface = self._paint(batch, placed, at, corner, [ax, ay, dx, dy], Box(0, 0, width, height))
            self._kept[look, UNTINTED] = surface
            self._weight += width * height + OVERHEAD
        if tint != UNTINTED:
            surface = self._kept[look, tint] = surface.copy()
            _finish(surface, tint)
            self._weight += width * height + OVERHEAD
        return surface

    def _paint_in_place(
        self, batch: Quads, placed: Placed, at: int, size: Size, tint: int
    ) -> tuple[pygame.Surface, tuple[int, int]]:
        corner, across, down = (values[:2, at] for values in placed[1:4])
        points = np.array([corner, corner + across, corner + down, corner + across + down])
        low, high = np.floor(points.min(axis=0)).clip(0, size), np.ceil(points.max(axis=0)).clip(0, size)
        box = Box(*map(int, (*low, *high)))
        surface = self._paint(batch, placed, at, corner.tolist(), [*across.tolist(), *down.tolist()], box)
        _finish(surface, tint)
        return surface, (box.left, box.top)

    def _paint(
        self, batch: Quads, placed: Placed, at: int, corner: list[float], edges: list[float], box: Box
    ) -> pygame.Surface:
        quad = placed.quads[at]
        colors = self.colors(batch.textures[batch.texture[quad]])
        picture = oriented(colors, batch.source[quad].tolist(), int(batch.flip[quad]))
        flat = edges[0] * edges[3] == edges[1] * edges[2]
        if flat or not picture.size or box.left == box.right or box.top == box.bottom:
            return surface_of(np.zeros((1, 1), np.uint32))
        mode, hole = int(batch.mode[quad]), float(batch.hole[quad])
        if batch.flip[quad] >> BLEND_SHIFT & 3:
            mode &= ~Mode.MASKED.value
        return surface_of(sample(picture, corner, edges, box, mode, hole, float(placed.margin[at])))


def _finish(surface: pygame.Surface, tint: int) -> None:
    tint_surface(surface, tint & UNTINTED)
    style_surface(surface, tint >> 32)


def _whole_pixels(placed: Placed) -> tuple[Array, Array, Array, Array]:
    """Rounded edges (4, n), the top left and size of each stamp (2, n), and which lie along the axes.

    Those that do have each side rounded by itself, so that neighbours never part.
    """
    corner, across, down = placed.corner[:2], placed.across[:2], placed.down[:2]
    low = np.floor(corner + 0.5)
    edges = np.concatenate([np.floor(corner + across + 0.5) - low, np.floor(corner + down + 0.5) - low])
    tilt = np.minimum(abs(across[1]) + abs(down[0]), abs(across[0]) + abs(down[1]))
    upright = tilt < TIE_BREAK / 2
    low += np.minimum(edges[:2], 0) + np.minimum(edges[2:], 0)
    extent = abs(edges[:2]) + abs(edges[2:])
    if not upright.all():
        fine = np.rint(np.concatenate([across, down]) * EDGE_STEPS) / EDGE_STEPS
        edges = np.where(upright, edges, fine)
        extent = np.where(upright, extent, np.ceil((abs(fine[:2]) + abs(fine[2:])) / 2 + placed.margin) * 2)
        low = np.where(upright, low, np.floor(corner + (across + down - extent) / 2 + 0.5))
    return edges, low, extent, upright


def _looks(batch: Quads, versions: list[int], quads: Array, edges: Array) -> tuple[Array, Array]:
    """A 64-bit digest of all that decides a stamp but for its tint and its flash, and its `style_bits`."""
    pictures, axes = (batch.sections[part].take(quads) for part in (Quads.PICTURE, Quads.AXES))
    source, flips = pictures.view(np.uint64)[2::4], np.ascontiguousarray(pictures["flip"])
    steps = (edges * EDGE_STEPS).clip(-(2**30), 2**30).astype(np.int64).view(np.uint64)
    hole = axes["hole"].view(np.uint32).astype(np.uint64)
    digest: Array = (np.array(versions, np.uint64) * _SCRAMBLE).take(pictures["texture"])
    for word in (source, flips & 0xFF | axes["mode"] << 8 | hole << 32, *(steps[::2] + (steps[1::2] << 32))):
        digest ^= word
        digest *= _SCRAMBLE
        digest ^= digest >> 32
    return digest, flips >> BLEND_SHIFT << BLEND_SHIFT


def _tints(own: Array, shared: int) -> Array:
    if shared == UNTINTED:
        return own
    product = own.view(np.uint8).reshape(-1, 4) * np.array([*shared.to_bytes(4, "little")], np.uint16)
    return ((product + 127) // 255).astype(np.uint8).view(np.uint32)[:, 0]

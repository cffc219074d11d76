"""Quads as surfaces to blit. Each look is painted once and kept."""

from itertools import count
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from ecs_engine.graphics.batches import BLEND_SHIFT, TIE_BREAK, UNTINTED, Call, Mode, Quads, Texture
from ecs_engine.graphics.software.looks import EDGE_STEPS, EDGES, HEIGHT, STYLE, TINT, WIDTH, group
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

_NO_COLORS: Array = np.zeros((0, 0), np.uint32)


class Stamped(NamedTuple):
    placed: Placed
    surfaces: Array
    left: memoryview
    top: memoryview
    """These two are of whole numbers. Reading them one by one is quicker than making lists."""
    blends: Array | None
    """Each quad's Blend, unless all are NORMAL."""


class Stamps:
    def __init__(self) -> None:
        self._colors: WeakKeyDictionary[Texture, tuple[int, Array]] = WeakKeyDictionary()
        self._kept: dict[tuple[bytes, int], pygame.Surface] = {}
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
        looks, examples, which, left, top = group(
            batch, [*map(self.version, batch.textures)], placed, 2 * max(size)
        )
        # From here on a tint has the quad's style above its 32 bits.
        tints = _tints(looks[:, TINT].astype(np.uint32), call.tint) | looks[:, STYLE] << 32
        looks[:, TINT] = call.seamless
        keys = np.ascontiguousarray(looks[:, :STYLE]).view(f"V{STYLE * looks.itemsize}")[:, 0]
        surfaces = np.empty(len(looks), object)
        columns = (values.tolist() for values in (examples, keys, tints, looks[:, WIDTH] >= 0))
        for number, (at, key, tint, kept) in enumerate(zip(*columns, strict=True)):
            surface = self._kept.get((key, tint)) if kept else None
            if surface is None and kept:
                surface = self._keep(batch, placed, at, looks[number].tolist(), key, tint)
            elif surface is None:
                surface, (left[at], top[at]) = self._paint_in_place(batch, placed, at, size, tint)
            surfaces[number] = surface
        blends = looks[:, STYLE] >> BLEND_SHIFT & 3
        return Stamped(placed, surfaces[which], left.data, top.data, blends[which] if blends.any() else None)

    def _keep(
        self, batch: Quads, placed: Placed, at: int, look: list[int], key: bytes, tint: int
    ) -> pygame.Surface:
        if self._weight > BUDGET:
            self.clear()
        width, height = look[WIDTH], look[HEIGHT]
        surface = self._kept.get((key, UNTINTED))
        if surface is None:
            ax, ay, dx, dy = (steps / EDGE_STEPS for steps in look[EDGES:WIDTH])
            corner = [(width - ax - dx) / 2 + TIE_BREAK / 8, (height - ay - dy) / 2 - TIE_BREAK / 8]
            surface = self._paint(batch, placed, at, corner, [ax, ay, dx, dy], Box(0, 0, width, height))
            self._kept[key, UNTINTED] = surface
            self._weight += width * height + OVERHEAD
        if tint != UNTINTED:
            surface = self._kept[key, tint] = surface.copy()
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
        return surface_of(sample(picture, corner, edges, box, mode, hole, placed.margin))


def _finish(surface: pygame.Surface, tint: int) -> None:
    tint_surface(surface, tint & UNTINTED)
    style_surface(surface, tint >> 32)


def _tints(own: Array, shared: int) -> Array:
    if shared == UNTINTED:
        return own
    product = own.view(np.uint8).reshape(-1, 4) * np.array([*shared.to_bytes(4, "little")], np.uint16)
    return ((product + 127) // 255).astype(np.uint8).view(np.uint32)[:, 0]

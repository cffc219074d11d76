"""Reading textures at arbitrary places, by the shaders' rules.

A colour here is one uint32 of premultiplied blue, green, red and alpha, the order that pygame blits quickest.
"""

from math import hypot
from typing import NamedTuple

import numpy as np
import pygame

from ecs_engine.graphics.batches import BLEND_SHIFT, FLASH_SHIFT, UNTINTED, Blend, Flip, Mode, premultiplied
from ecs_engine.tables import Array

_ALTERNATE_BYTES = np.uint32(0x00FF00FF)
_HALF_ALPHA = 128 << 24


class Box(NamedTuple):
    """Whole pixels, with y down."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def plane(self, per_x: float, per_y: float, at_origin: float) -> Array:
        """A linear function at each pixel's centre. An axis along which it is constant has length 1."""
        first = at_origin + per_x * (self.left + 0.5) + per_y * (self.top + 0.5)
        across = np.arange(self.right - self.left if per_x else 1) * per_x + first
        down = np.arange(self.bottom - self.top if per_y else 1) * per_y
        return across.astype(np.float32) + down.astype(np.float32)[:, None]


def colors_of(pixels: Array) -> Array:
    return np.ascontiguousarray(premultiplied(pixels)[..., [2, 1, 0, 3]]).view(np.uint32)[..., 0]


def channels(colors: Array) -> Array:
    return colors[..., None].view(np.uint8)


def surface_of(colors: Array) -> pygame.Surface:
    """A surface that shares a contiguous array's memory."""
    return pygame.image.frombuffer(colors.data, (colors.shape[1], colors.shape[0]), "BGRA")


def tint_surface(surface: pygame.Surface, tint: int) -> None:
    if tint != UNTINTED:
        *rgb, alpha = tint.to_bytes(4, "little")
        scaled = [(channel * alpha + 127) // 255 for channel in rgb]
        surface.fill((*scaled, alpha), special_flags=pygame.BLEND_RGBA_MULT)


def style_surface(surface: pygame.Surface, style: int) -> None:
    """Apply the flash in a quad's `style_bits`. What is to be multiplied becomes the factor itself."""
    flash, multiplied = style >> FLASH_SHIFT, style >> BLEND_SHIFT & 3 == Blend.MULTIPLY
    if flash or multiplied:
        parts = np.asarray(surface.get_buffer(), np.uint8).reshape(-1, 4)
        colors, alpha = parts[:, :3], parts[:, 3:]
        np.minimum(colors, alpha, out=colors)
        colors += (((alpha - colors).astype(np.uint16) * flash + 127) // 255).astype(np.uint8)
        if multiplied:
            colors += 255 - alpha


def oriented(colors: Array, source: list[int], flip: int) -> Array:
    left, top, width, height = source
    picture = colors[top : top + height, left : left + width]
    if flip & Flip.DIAGONAL.value:
        picture = picture.T
    return picture[:: -1 if flip & Flip.Y.value else 1, :: -1 if flip & Flip.X.value else 1]


def masked(colors: Array) -> Array:
    """Make each colour opaque or clear."""
    result: Array = np.where(colors >= _HALF_ALPHA, colors, np.uint32(0))
    partial = (result != 0) & (result < 255 << 24)
    if partial.any():
        parts = channels(result[partial]).astype(np.uint16)
        result[partial] = (parts * 255 // parts[:, 3:]).clip(0, 255).astype(np.uint8).view(np.uint32)[:, 0]
    return result


def sample(
    picture: Array, corner: list[float], edges: list[float], box: Box, mode: int, hole: float, margin: float
) -> Array:
    """The part in `box` of a picture whose top left is at `corner`.

    `edges` are the x and y of its top edge, then of its left edge. It spreads `margin` pixels past them.
    """
    (x, y), (ax, ay, dx, dy) = corner, edges
    area = ax * dy - ay * dx
    across = box.plane(dy / area, -dx / area, (y * dx - x * dy) / area)
    down = box.plane(-ay / area, ax / area, (x * ay - y * ax) / area)
    wider, taller = margin * hypot(dx, dy) / abs(area), margin * hypot(ax, ay) / abs(area)
    inside = ((across >= -wider) & (across < 1 + wider)) & ((down >= -taller) & (down < 1 + taller))
    if mode & Mode.DISC.value:
        reach = (across * 2 - 1) ** 2 + (down * 2 - 1) ** 2
        inside &= (reach <= 1) & (reach >= hole * hole)
    height, width = picture.shape
    colors = (_linear if mode & Mode.SMOOTH.value else _nearest)(picture, across * width, down * height)
    if mode & Mode.MASKED.value:
        colors = masked(colors)
    shape = box.bottom - box.top, box.right - box.left
    result: Array = np.multiply(colors, inside, out=np.empty(shape, np.uint32))
    return result


def _cells(places: Array, count: int) -> Array:
    return np.minimum(np.maximum(places, 0), count - 1).astype(np.int32)


def _nearest(picture: Array, x: Array, y: Array) -> Array:
    if picture.size == 1:
        return picture
    height, width = picture.shape
    cells: Array = picture.ravel().take(_cells(y, height) * width + _cells(x, width))
    return cells


def _linear(picture: Array, x: Array, y: Array) -> Array:
    height, width = picture.shape
    x, y = (x - 0.5).clip(0, width - 1), (y - 0.5).clip(0, height - 1)
    left, top = x.astype(np.int32), y.astype(np.int32)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    across, down = ((x - left) * 256 + 0.5).astype(np.uint32), ((y - top) * 256 + 0.5).astype(np.uint32)
    flat = picture.ravel()
    upper, lower = (
        _mix(flat.take(row + left), flat.take(row + right), across) for row in (top * width, bottom * width)
    )
    return _mix(upper, lower, down)


def _mix(first: Array, second: Array, share: Array) -> Array:
    """Blend by `share` out of 256, two channels at a time."""
    rest = 256 - share
    even = (first & _ALTERNATE_BYTES) * rest + (second & _ALTERNATE_BYTES) * share
    odd = (first >> 8 & _ALTERNATE_BYTES) * rest + (second >> 8 & _ALTERNATE_BYTES) * share
    mixed: Array = (even >> 8 & _ALTERNATE_BYTES) | (odd & ~_ALTERNATE_BYTES)
    return mixed

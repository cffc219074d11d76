"""Lights a picture by the rules of the shaders in gl/lighting.py. The build imports it without pygame."""

import math

import numpy as np

from ecs_engine.core.kernels import Float32s, Ints, UInt32s, inline, kernel
from ecs_engine.graphics.lighting import Lamp, Lamps, Lighting, Ray, Rays, turn_of
from ecs_engine.tables import Array

_LANE = 20
"""Bits for each channel of a packed cell: 8 for its value, and 6 for each of two weights."""


def apply_light(lighting: Lighting, colors: Array) -> None:
    """Multiply a view's picture, whose top row comes first, by its light."""
    width, height = lighting.size
    light, packed = np.zeros((height, 3 * width), np.float32), np.empty((height, width), np.int64)
    _add_lamps(lighting.lamps, lighting.rays, width, light)
    _pack(light, lighting.ambient, width, packed)
    columns, rows = map(_samples, colors.shape[::-1], lighting.extent)
    _multiply(packed, columns, rows, colors)


def _samples(pixels: int, cells: float) -> Array:
    """For each pixel along one axis: the two nearest cells, and the second's weight out of 64."""
    last = math.ceil(cells) - 1
    places = ((np.arange(pixels) + 0.5) * (cells / pixels) - 0.5).clip(0, last)
    first = places.astype(np.int64)
    weights = np.rint((places - first) * 64).astype(np.int64)
    return np.column_stack([first, np.minimum(first + 1, last), weights])


@kernel
def _add_lamps(lamps: Lamps, rays: Rays, width: int, light: Float32s) -> None:
    for index in range(len(lamps)):
        lamp = lamps[index]
        x, y, radius = float(lamp.x), float(lamp.y), float(lamp.radius)
        red, green, blue = float(lamp.red), float(lamp.green), float(lamp.blue)
        is_cone, has_shadows, per_area = lamp.edge >= -1, lamp.ray_count > 0, 1 / (radius * radius)
        for row in range(int(max(y - radius, 0.0)), int(min(y + radius + 1, float(len(light))))):
            dy = row + 0.5 - y
            reach = math.sqrt(max(radius * radius - dy * dy, 0.0))
            for column in range(int(max(x - reach, 0.0)), int(min(x + reach + 1, float(width)))):
                dx = column + 0.5 - x
                squared = dx * dx + dy * dy
                level = max(1 - squared * per_area, 0.0)
                level *= level
                if is_cone:
                    cosine = (dx * lamp.aim_x + dy * lamp.aim_y) / math.sqrt(squared + 1e-9)
                    level *= _smooth((cosine - lamp.edge) * lamp.sharpness)
                if has_shadows and level > 0:
                    level *= _unshadowed(lamp, rays, dx, dy, math.sqrt(squared))
                light[row, 3 * column] += level * red
                light[row, 3 * column + 1] += level * green
                light[row, 3 * column + 2] += level * blue


@inline
def _unshadowed(lamp: Lamp, rays: Rays, x: float, y: float, distance: float) -> float:
    """How much of a lamp reaches a point: a blend of the rays on either side of it."""
    count, first = int(lamp.ray_count), int(lamp.first_ray)
    place = turn_of(x, y) * count + 0.5
    after = int(place)
    one = _along(rays[first + (after - 1 if after > 0 else count - 1)], distance)
    other = _along(rays[first + (after if after < count else 0)], distance)
    return one + (other - one) * (place - after)


@inline
def _along(ray: Ray, distance: float) -> float:
    return _smooth((ray.end - distance) * ray.fade) * _smooth(ray.leave - distance)


@inline
def _smooth(share: float) -> float:
    if share >= 1:
        return 1.0
    return share * share * (3 - 2 * share) if share > 0 else 0.0


@kernel
def _pack(light: Float32s, ambient: tuple[float, float, float], width: int, packed: Ints) -> None:
    for row in range(len(light)):
        for column in range(width):
            red = _byte(ambient[0] + light[row, 3 * column])
            green = _byte(ambient[1] + light[row, 3 * column + 1])
            blue = _byte(ambient[2] + light[row, 3 * column + 2])
            packed[row, column] = red << 2 * _LANE | green << _LANE | blue


@inline
def _byte(level: float) -> int:
    return int(min(level, 1.0) * 255 + 0.5)


@kernel
def _multiply(light: Ints, columns: Ints, rows: Ints, colors: UInt32s) -> None:
    for j in range(len(rows)):
        y, below, above, up = len(colors) - 1 - j, rows[j, 0], rows[j, 1], rows[j, 2]
        for x in range(len(columns)):
            left, right, across = columns[x, 0], columns[x, 1], columns[x, 2]
            lower = light[below, left] * (64 - across) + light[below, right] * across
            upper = light[above, left] * (64 - across) + light[above, right] * across
            level, color = int(lower * (64 - up) + upper * up), int(colors[y, x])
            red, green = _scaled(color >> 16, level >> 2 * _LANE), _scaled(color >> 8, level >> _LANE)
            colors[y, x] = color >> 24 << 24 | red << 16 | green << 8 | _scaled(color, level)


@inline
def _scaled(channel: int, level: int) -> int:
    """The lowest byte of `channel` times the lowest lane of `level`, rounded. 257 / 65536 is 1 / 255."""
    return ((channel & 255) * (level & (1 << _LANE) - 1) * 257 + (1 << 27)) >> 28

"""The lights of one view, as both renderers take them.

A renderer adds the ambient colour and every lamp into a light map, and multiplies the picture by that.
Places and distances here are in the map's cells, from its lower left corner.
"""

import math
from typing import Annotated, NamedTuple

from ecs_engine.core.kernels import F32, Record, inline
from ecs_engine.tables import Array

MOST_CELLS = 250_000
"""In a light map. Light is smooth, so a large screen does with one cell to several pixels."""


class Lamp(Record):
    """A light on the map. The shader reads it as three vectors of four."""

    x: F32
    y: F32
    radius: F32
    ray_count: F32
    """0 if nothing casts a shadow."""
    red: F32
    green: F32
    blue: F32
    first_ray: F32
    aim_x: F32
    aim_y: F32
    edge: F32
    """The cosine of the angle from the aim at which a cone ends, or less than -1 for a point light."""
    sharpness: F32
    """How quickly a cone brightens as that cosine grows."""


class Ray(Record):
    """How far a lamp shines in one direction. Inside the first solid, it fades to nothing at `end`."""

    end: F32
    fade: F32
    """Per cell."""
    leave: F32
    """Where the ray comes out of that solid and all that adjoin it. Nothing beyond is lit."""
    unused: F32


Lamps = Annotated[Array, Lamp]
Rays = Annotated[Array, Ray]


class Lighting(NamedTuple):
    ambient: tuple[float, float, float]
    """From 0 to 1."""
    extent: tuple[float, float]
    """The view's width and height, in cells."""
    lamps: Array
    rays: Array

    @property
    def size(self) -> tuple[int, int]:
        """Of the light map, which may reach past the view by part of a cell."""
        return math.ceil(self.extent[0]), math.ceil(self.extent[1])


def cell_size(width: float, height: float) -> int:
    """Screen pixels to a side of a cell."""
    return max(math.ceil(math.sqrt(width * height / MOST_CELLS)), 1)


@inline
def turn_of(x: float, y: float) -> float:
    """A cheap stand-in for an angle: from 0 to 1, counter-clockwise from straight down.

    Ray `i` of `n` points along the turn `(i + 0.5) / n`.
    """
    rise = y / (abs(x) + abs(y) + 1e-9)
    return (1 + rise) / 4 if x >= 0 else (3 - rise) / 4


@inline
def direction_of(turn: float) -> tuple[float, float]:
    """The unit vector that has this `turn_of`."""
    y = 4 * turn - 1 if turn < 0.5 else 3 - 4 * turn
    x = 1 - abs(y) if turn < 0.5 else abs(y) - 1
    scale = 1 / math.sqrt(x * x + y * y)
    return x * scale, y * scale

"""Kernels on vectors of three floats. In 2D the third is 0."""

import math

from ecs_engine.core.jit import kernel

Vector = tuple[float, float, float]

ZERO: Vector = (0.0, 0.0, 0.0)


@kernel(inline=True)
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel(inline=True)
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel(inline=True)
def scale(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@kernel(inline=True)
def along(start: Vector, direction: Vector, amount: float) -> Vector:
    return (
        start[0] + direction[0] * amount,
        start[1] + direction[1] * amount,
        start[2] + direction[2] * amount,
    )


@kernel(inline=True)
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel(inline=True)
def length(a: Vector) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@kernel(inline=True)
def across(a: Vector, unit: Vector) -> Vector:
    """What is left of `a` without its part along a unit vector."""
    return along(a, unit, -dot(a, unit))

"""Kernels on vectors of three floats. In 2D the third is 0."""

import math

from ecs_engine.core.kernels import inline

Vector = tuple[float, float, float]

ZERO: Vector = (0.0, 0.0, 0.0)


@inline
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scale(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def along(start: Vector, direction: Vector, amount: float) -> Vector:
    return (
        start[0] + direction[0] * amount,
        start[1] + direction[1] * amount,
        start[2] + direction[2] * amount,
    )


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def length(a: Vector) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@inline
def ends_of(start: float, move: float) -> tuple[float, float]:
    """The lower and the higher end of a move along one axis, with no branch on its sign to mispredict."""
    return start + (move - abs(move)) * 0.5, start + (move + abs(move)) * 0.5


@inline
def part(a: Vector, axis: int) -> float:
    return a[0] if axis == 0 else a[1] if axis == 1 else a[2]


@inline
def precedes(a: Vector, b: Vector) -> bool:
    """`a < b`, as Python orders tuples."""
    return a[0] < b[0] if a[0] != b[0] else a[1] < b[1] if a[1] != b[1] else a[2] < b[2]


@inline
def across(a: Vector, unit: Vector) -> Vector:
    """What is left of `a` without its part along a unit vector."""
    return along(a, unit, -dot(a, unit))

"""What striking a solid does to a body's velocity, and to the rest of its move."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import Vector, across, add, along, dot, scale
from ecs_engine.physics.solver.context import (
    BOUNCE,
    REVERSE,
    SolverBody,
    set_velocity,
    up_of,
    velocity_of,
)


class Bounce(NamedTuple):
    happened: bool
    distance: float
    """How far from the surface the body ends the step."""


@inline
def speed_at_surface(body: SolverBody, normal: Vector, depth: float, closing: float) -> float:
    """How fast a body met a surface, given the speed that gravity would have given it `depth` below."""
    return math.sqrt(max(closing * closing - 2 * body.gravity * dot(normal, up_of(body)) * depth, 0.0))


@helper
def bounce(body: SolverBody, normal: Vector, depth: float, closing: float, dt: float) -> Bounce:
    """Reflect the velocity of a bouncing body, unless it is so slow that it comes to rest.

    Going back to the speed at the surface keeps a ball from gaining or losing height on each bounce.
    """
    if body.response != BOUNCE or closing <= 0:
        return Bounce(False, 0.0)
    pull = body.gravity * dot(normal, up_of(body))
    impact = speed_at_surface(body, normal, depth, closing)
    rebound = body.restitution * impact
    if rebound <= max(pull * dt, 0.0):
        return Bounce(False, 0.0)
    seconds = min(2 * depth / (closing + impact), dt)
    set_velocity(body, along(velocity_of(body), normal, closing + rebound - pull * seconds))
    return Bounce(True, max(rebound * seconds - pull * seconds * seconds / 2, 0.0))


@helper
def reverse(body: SolverBody, normal: Vector) -> bool:
    """Turn round a REVERSE body, at most once a step. Returns whether that also ends its move."""
    if body.response != REVERSE:
        return False
    velocity, up = velocity_of(body), up_of(body)
    turning = velocity
    if body.gravity > 0:
        if abs(dot(normal, up)) >= body.floor_cos:
            return False
        turning = across(velocity, up)
    if not body.reversed and dot(turning, normal) < 0:
        set_velocity(body, along(velocity, turning, -2.0))
        body.reversed = True
    return bool(body.gravity == 0)


@helper
def deflect(body: SolverBody, vector: Vector, normal: Vector, inward: float) -> Vector:
    """Take `inward` out of a move or velocity along a normal, without letting a steep slope lift the body."""
    slid = along(vector, normal, inward)
    up = up_of(body)
    rise = dot(vector, up)
    if body.gravity == 0 or dot(slid, up) <= max(rise, 0.0):
        return slid
    level = along(vector, up, max(-rise, 0.0))
    wall = across(normal, up)
    if dot(wall, wall) < SLOP:
        return slid
    return along(level, wall, max(inward + dot(vector, normal) - dot(level, normal), 0.0) / dot(wall, wall))


@helper
def land(body: SolverBody) -> None:
    """Stop only the fall, so that a body neither creeps nor slows on a slope."""
    velocity, up = velocity_of(body), up_of(body)
    set_velocity(body, along(velocity, up, max(-dot(velocity, up), 0.0)))


@helper
def along_crease(
    vector: Vector, first: Vector, first_rate: float, second: Vector, second_rate: float
) -> Vector:
    """The nearest vector with the given parts along two normals, which must not be parallel."""
    cosine = dot(first, second)
    first_lack, second_lack = first_rate - dot(vector, first), second_rate - dot(vector, second)
    change = along(scale(first, first_lack - cosine * second_lack), second, second_lack - cosine * first_lack)
    return add(vector, scale(change, 1 / (1 - cosine * cosine)))

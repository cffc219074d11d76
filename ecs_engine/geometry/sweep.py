"""When a moving shape first strikes another. `offset` and normals are as in `separation`.

A strike is a move that would sink in deeper than `slop`, so sliding along a surface is never one.
"""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import helper, inline, kernel
from ecs_engine.geometry.separation import edge_plane, separation
from ecs_engine.geometry.shape import Corners, Shape, height_of, joint_halves
from ecs_engine.geometry.tolerances import CONVERGED, FLAT, LEAST_RISE, SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, along, dot, length, scale

MISS = 2.0
"""The time of a strike that never comes. A move lasts from 0 to 1."""

MAX_ADVANCES = 40
"""Toward a round surface. A graze, the worst case, halves the distance left with each."""


class Strike(NamedTuple):
    time: float
    normal: Vector
    depth: float
    """How deep they overlapped before the move, in which case `time` is 0 whichever way it goes."""
    corner: bool
    """It met two faces at once. The normal is then that of the one which faces up the most."""


class _Span(NamedTuple):
    """The part of a move that lies behind every plane so far."""

    enter: float
    sunk: float
    leave: float
    normal: Vector
    corner: bool


@kernel
@inline
def sweep(a: Shape, b: Shape, offset: Vector, move: Vector, corners: Corners, slop: float) -> Strike:
    span = _clip_to_box(offset, move, joint_halves(a, b), slop)
    for edge in range(a.corner_count + b.corner_count):
        if span.sunk >= span.leave:
            break
        gap, normal = edge_plane(a, b, edge, offset, corners)
        after = _clip(span, gap, dot(normal, move), normal, move, slop)
        # A tie goes to the face that is struck, or a pointed polygon would catch in the seams of a wall.
        face = span.normal if edge >= b.corner_count and after.enter == span.enter else after.normal
        span = _Span(after.enter, after.sunk, after.leave, face, after.corner)
    if span.sunk >= span.leave:
        return Strike(MISS, ZERO, 0.0, False)
    if span.enter >= 0 and a.radius + b.radius == 0:
        return Strike(span.enter, span.normal, 0.0, span.corner)
    return _advance(a, b, offset, move, corners, slop, max(span.enter, 0.0))


@helper
def sweep_one_way(a: Shape, b: Shape, offset: Vector, move: Vector, corners: Corners) -> Strike:
    """Only from above. Against a box the feet count as square, so that a round body holds on to its edge."""
    if b.corner_count == 0 and b.radius == 0:
        span = _clip_to_box(offset, move, joint_halves(a, b), SLOP)
        time = span.enter if span.enter >= 0 and span.sunk < span.leave else MISS
        strike = Strike(time, span.normal, 0.0, span.corner)
    else:
        strike = sweep(a, b, offset, move, corners, SLOP)
    if strike.depth > TOUCH or height_of(a, strike.normal) < LEAST_RISE:
        return Strike(MISS, ZERO, 0.0, False)
    return strike


@helper
def slope_at(a: Shape, b: Shape, offset: Vector, move: Vector, corners: Corners) -> Vector:
    """The normal of a slanted edge of `b` that `a` touches and moves into, or zero."""
    for edge in range(b.corner_count):
        gap, normal = edge_plane(a, b, edge, offset, corners)
        if abs(gap) < SLOP and normal[0] * normal[1] != 0 and dot(normal, move) < -SLOP:
            return normal
    return ZERO


@inline
def sweep_balls(radius: float, offset: Vector, move: Vector) -> Strike:
    """`sweep` for two spheres whose radii add up to `radius`, in closed form."""
    squared, closing, speed = dot(offset, offset), -dot(offset, move), dot(move, move)
    inner = max(radius - SLOP, 0.0) ** 2
    if squared < inner:
        distance = math.sqrt(squared)
        normal = scale(offset, 1 / distance) if distance > CONVERGED else (1.0, 0.0, 0.0)
        return Strike(0.0, normal, radius - distance, False)
    nearest = along(offset, move, min(max(closing, 0.0) / max(speed, CONVERGED**2), 1.0))
    if dot(nearest, nearest) >= inner:
        return Strike(MISS, ZERO, 0.0, False)
    root = math.sqrt(max(closing * closing - speed * (squared - radius * radius), 0.0))
    time = max((closing - root) / speed, 0.0)
    touch = along(offset, move, time)
    return Strike(time, scale(touch, 1 / max(length(touch), CONVERGED)), 0.0, False)


@inline
def bounds_miss(offset: Vector, move: Vector, half: Vector, slop: float) -> bool:
    """A quick way out: whether the move stays to one side of a box."""
    x, y, z = along(offset, move, 0.5)
    return (
        (abs(x) - abs(move[0]) / 2 >= half[0] - slop)
        | (abs(y) - abs(move[1]) / 2 >= half[1] - slop)
        | (abs(z) - abs(move[2]) / 2 >= half[2] - slop)
    )


@inline
def _clip_to_box(offset: Vector, move: Vector, half: Vector, slop: float) -> _Span:
    if bounds_miss(offset, move, half, slop):
        return _Span(-1.0, MISS, 1.0, ZERO, False)
    span = _Span(-1.0, 0.0, 1.0, ZERO, False)
    span = _clip_to_slab(span, offset[0], half[0], move[0], (1.0, 0.0, 0.0), move, slop)
    span = _clip_to_slab(span, offset[1], half[1], move[1], (0.0, 1.0, 0.0), move, slop)
    if half[2] >= FLAT:
        return span
    return _clip_to_slab(span, offset[2], half[2], move[2], (0.0, 0.0, 1.0), move, slop)


@inline
def _clip_to_slab(
    span: _Span, at: float, half: float, rate: float, axis: Vector, move: Vector, slop: float
) -> _Span:
    span = _clip(span, at - half, rate, axis, move, slop)
    return _clip(span, -at - half, -rate, scale(axis, -1.0), move, slop)


@inline
def _clip(span: _Span, gap: float, rate: float, normal: Vector, move: Vector, slop: float) -> _Span:
    """`rate` is the part of the move along the normal."""
    enter, sunk, leave, face, corner = span.enter, span.sunk, span.leave, span.normal, span.corner
    if gap < -slop:
        if rate > 0:
            leave = min(leave, (-slop - gap) / rate)
    elif gap + rate >= -slop:
        sunk = MISS
    else:
        time = min(gap / -rate, 1.0) if gap > CONVERGED else 0.0
        sunk = max(sunk, (gap + slop) / -rate)
        if enter >= 0 and abs(time - enter) * length(move) < SLOP:
            corner = corner or dot(normal, face) < 1 - SLOP
            if normal[2] > face[2] or (normal[2] == face[2] and normal[1] > face[1]):
                face = normal
        elif time > enter:
            enter, face, corner = time, normal, False
    return _Span(enter, sunk, leave, face, corner)


@helper
def _advance(
    a: Shape, b: Shape, offset: Vector, move: Vector, corners: Corners, slop: float, time: float
) -> Strike:
    """Newton's method. The gap is convex in time, so no step passes the first touch."""
    for _ in range(MAX_ADVANCES):
        gap, normal = separation(a, b, along(offset, move, time), corners)
        if time == 0 and gap < -abs(slop):
            return Strike(0.0, normal, -gap, False)
        rate = dot(normal, move)
        if rate >= 0 or gap + rate * (1 - time) >= -slop:
            break
        if gap < CONVERGED:
            deeper = along(offset, move, time + (gap + 2 * slop) / -rate)
            if slop > 0 and separation(a, b, deeper, corners)[0] > -slop and a.radius + b.radius > 2 * slop:
                break
            return Strike(min(time, 1.0), normal, 0.0, False)
        time += gap / -rate
    return Strike(MISS, ZERO, 0.0, False)

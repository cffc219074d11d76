"""Pushes two dynamic bodies apart, and changes their velocities."""

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import Shape, center_of
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import Vector, across, add, along, dot, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.casting import look_around, shove
from ecs_engine.physics.solver.context import (
    BOUNCE,
    SolverBody,
    SolverContext,
    place_of,
    set_place,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.response import speed_at_surface, turn_back
from ecs_engine.physics.solver.waking import wake

BRACED = 0.7
"""The cosine of the angle within which a push counts as straight into a wall: about 45 degrees."""


@helper
def push_apart(
    context: SolverContext, first: int, second: int, normal: Vector, depth: float, rebound: float
) -> None:
    """Share out a push by mass. What one cannot take, the other does. `rebound` is 1 if they may bounce."""
    shapes, a, b = context.colliders.shapes, context.bodies[first], context.bodies[second]
    back = scale(normal, -1.0)
    give_a, give_b = _give(a, normal), _give(b, back)
    share = give_a / (give_a + give_b) if give_a + give_b > 0 else 0.5
    most_a, most_b = _most_pushed(shapes[first], a, normal), _most_pushed(shapes[second], b, back)
    wanted = depth * share
    if 0 < share < 1:
        wanted = max(min(wanted, most_a), depth - most_b) if most_a + most_b >= depth else wanted
    spring_a = 1 + rebound * a.restitution if a.response == BOUNCE and a.gravity == 0 else 1.0
    spring_b = 1 + rebound * b.restitution if b.response == BOUNCE and b.gravity == 0 else 1.0
    moved_a = _push(context, first, normal, wanted * spring_a)
    owed = depth - min(moved_a, wanted)
    moved_b = _push(context, second, back, owed * spring_b)
    if moved_a + moved_b < depth - SLOP:
        _push(context, first, normal, depth - moved_a - moved_b)
    if moved_a < wanted / 2 and a.response != BOUNCE:
        share = 0.0
    elif moved_b < owed / 2 and b.response != BOUNCE:
        share = 1.0
    speed_a, speed_b = dot(velocity_of(a), normal), dot(velocity_of(b), back)
    _recoil(a, b, normal, -speed_a - speed_b, share, rebound * moved_a)
    _recoil(b, a, back, -speed_a - speed_b, 1 - share, rebound * moved_b)


@inline
def _give(body: SolverBody, direction: Vector) -> float:
    """How readily a body is pushed one way: not at all into its ground or a wall that it leans on."""
    grounded = body.ground != NO_ROW and dot(direction, up_of(body)) <= -body.floor_cos
    braced = dot(direction, (body.brace_x, body.brace_y, body.brace_z)) < -BRACED
    return 0.0 if grounded or (braced and body.response != BOUNCE) else float(body.inverse_mass)


@inline
def _most_pushed(shape: Shape, body: SolverBody, direction: Vector) -> float:
    """A body that takes no speed from a blow is not flung by it either, however fast the other came."""
    if body.response == BOUNCE:
        return 1e300
    return max(dot(sub(center_of(shape), place_of(body)), direction), 0.0) + float(
        min(shape.half_x, shape.half_y)
    )


@helper
def _push(context: SolverContext, index: int, direction: Vector, distance: float) -> float:
    """Returns how far along `direction` the body went."""
    body = context.bodies[index]
    if distance <= 0 or body.inverse_mass == 0:
        return 0.0
    start, push = place_of(body), scale(direction, distance)
    if body.ground != NO_ROW and dot(direction, up_of(body)) < 0:
        level = across(direction, up_of(body))
        push = scale(level, distance / max(dot(level, level), 1 - BRACED * BRACED))
    if look_around(context, index, start, push):
        shove(context, index, push, 1.0)
    else:
        set_place(body, add(start, push))
    moved = dot(sub(place_of(body), start), direction)
    if moved > SLOP:
        wake(context.status, context.bodies, index)
    return moved


@helper
def _recoil(
    body: SolverBody, other: SolverBody, normal: Vector, closing: float, share: float, moved: float
) -> None:
    """Change a body's velocity after it took `share` of a push along `normal`, and `moved` that far."""
    if share == 1 and body.response != BOUNCE and other.inverse_mass > 0:
        body.brace_x, body.brace_y, body.brace_z = normal
    if closing <= 0:
        return
    velocity = velocity_of(body)
    if body.response == BOUNCE:
        if other.response != BOUNCE and body.inverse_mass > 0:
            share = 1.0
        impact = closing
        if share == 1 and body.gravity > 0:
            # It gathered some of its speed below the surface, and would bounce higher each time.
            impact = speed_at_surface(body, normal, moved, closing)
        set_velocity(body, along(velocity, normal, (closing + body.restitution * impact) * share))
    elif not turn_back(body, normal):
        shoving = body.steered and share < 1 and abs(dot(normal, up_of(body))) < body.floor_cos
        inward = -dot(velocity_of(body), normal)
        if inward > 0 and not shoving:
            # The other takes no speed from it, so against an equal it has to lose all the difference.
            share = min(2 * share, 1.0)
            set_velocity(body, along(velocity_of(body), normal, min(closing * share, inward)))

"""Dynamic bodies that stand on one another."""

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import center_of, extent_along, joint_halves
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, dot, length, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.casting import shove
from ecs_engine.physics.solver.context import (
    SolverContext,
    is_walkable,
    place_of,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.response import land
from ecs_engine.physics.solver.waking import wake

STICKING = 0.5
"""The share of a step's free fall from rest, below which a move counts as none."""


@helper
def carry(context: SolverContext, rider: int, carrier: int) -> None:
    """Take a body along with the supported one that it began the step on."""
    shapes, top, base = context.colliders.shapes, context.bodies[rider], context.bodies[carrier]
    if top.gravity == 0 or top.rising or top.dropping or not (top.ground == NO_ROW or top.ground == carrier):
        return
    gap, normal = separation(
        shapes[rider],
        shapes[carrier],
        sub(center_of(shapes[rider]), center_of(shapes[carrier])),
        context.colliders.corners,
    )
    if abs(gap) > TOUCH or not is_walkable(top, normal):
        return
    wanted = base.carried_x, base.carried_y, base.carried_z
    if dot(normal, up_of(top)) > 1 - SLOP:
        wanted = sub(place_of(base), center_of(shapes[carrier]))
    owed = sub(wanted, (top.carried_x, top.carried_y, top.carried_z))
    if length(owed) > SLOP:
        shove(context, rider, owed, 1.0)
        top.carried_x, top.carried_y, top.carried_z = wanted
        wake(context.status, context.bodies, rider)


@helper
def stand(context: SolverContext, rider: int, carrier: int, normal: Vector, depth: float) -> None:
    shapes, top = context.colliders.shapes, context.bodies[rider]
    up = up_of(top)
    height = dot(sub(place_of(top), place_of(context.bodies[carrier])), up)
    clear = extent_along(joint_halves(shapes[rider], shapes[carrier]), up) - height
    shove(context, rider, scale(up, max(min(depth / dot(normal, up), clear), 0.0)), 1.0)
    land(top)
    rest(context, rider, carrier)
    wake(context.status, context.bodies, rider)


@helper
def rest(context: SolverContext, rider: int, carrier: int) -> None:
    """Ground a body that ends the step touching the top of a firm one."""
    shapes, top, base = context.colliders.shapes, context.bodies[rider], context.bodies[carrier]
    if top.ground != NO_ROW or top.dropping or dot(velocity_of(top), up_of(top)) > SLOP:
        return
    offset = sub(place_of(top), place_of(base))
    gap, normal = separation(shapes[rider], shapes[carrier], offset, context.colliders.corners)
    # Seen from above there is no gravity, and a crowd must not stiffen along its lower wall.
    holds = is_walkable(top, normal) if top.gravity > 0 else dot(normal, up_of(top)) > 1 - SLOP
    if abs(gap) < TOUCH and holds:
        top.ground = carrier
        wake(context.status, context.bodies, rider)


@inline
def stick(context: SolverContext, index: int) -> None:
    """Hold still a body that slanted contacts have all but stopped, or a heap of round ones would shiver."""
    shape, body, dt = context.colliders.shapes[index], context.bodies[index], context.status.dt
    drift = sub(sub(place_of(body), center_of(shape)), (body.carried_x, body.carried_y, body.carried_z))
    if length(drift) < STICKING * body.gravity * dt * dt / 2 and not body.rising and not body.freed:
        shove(context, index, scale(drift, -1.0), 1.0)
        set_velocity(body, ZERO)
        body.ground = body.support if body.ground == NO_ROW else body.ground

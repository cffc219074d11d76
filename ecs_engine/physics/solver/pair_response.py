"""What meeting does to two dynamic bodies: they push each other apart, or one stands on the other."""

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import Shape, center_of, extent_along, joint_halves
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, length, scale, sub
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.cast import gather_solids, push_body
from ecs_engine.physics.solver.context import (
    BOUNCE,
    SolverBody,
    SolverContext,
    carried_of,
    enqueue,
    is_walkable,
    position_of,
    set_position,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.physics.solver.response import land, reverse, speed_at_surface
from ecs_engine.physics.surfaces import ONE_WAY

BRACED = 0.7
"""The cosine of the angle within which a push counts as straight into a wall: about 45 degrees."""

STICKING = 0.5
"""The share of a step's free fall from rest, below which a move counts as none."""


@helper
def push_apart(
    context: SolverContext, first: int, second: int, normal: Vector, depth: float, rebound: float
) -> None:
    """Separate two bodies by their inverse masses. If one is blocked, the other moves further.

    `rebound` is 1 if they may bounce, and otherwise 0.
    """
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
    """The limit of a push. A body that takes no speed from a blow must not be flung by it either."""
    if body.response == BOUNCE:
        return 1e300
    return max(dot(sub(center_of(shape), position_of(body)), direction), 0.0) + float(
        min(shape.half_x, shape.half_y)
    )


@helper
def _push(context: SolverContext, index: int, direction: Vector, distance: float) -> float:
    """Returns how far along `direction` the body went."""
    body = context.bodies[index]
    if distance <= 0 or body.inverse_mass == 0:
        return 0.0
    start, push = position_of(body), scale(direction, distance)
    if body.ground != NO_ROW and dot(direction, up_of(body)) < 0:
        level = across(direction, up_of(body))
        push = scale(level, distance / max(dot(level, level), 1 - BRACED * BRACED))
    if gather_solids(context, index, start, push):
        push_body(context, index, push, 1.0)
    else:
        set_position(body, add(start, push))
    moved = dot(sub(position_of(body), start), direction)
    if moved > SLOP:
        enqueue(context.status, context.bodies, index)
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
    elif not reverse(body, normal):
        shoving = body.keeps_pushing and share < 1 and abs(dot(normal, up_of(body))) < body.floor_cos
        inward = -dot(velocity_of(body), normal)
        if inward > 0 and not shoving:
            # The other takes no speed from it, so against an equal it has to lose all the difference.
            share = min(2 * share, 1.0)
            set_velocity(body, along(velocity_of(body), normal, min(closing * share, inward)))


@helper
def carry(context: SolverContext, rider: int, carrier: int) -> None:
    """Take a body along with the supported one that it began the step on."""
    shapes, top, base = context.colliders.shapes, context.bodies[rider], context.bodies[carrier]
    dropping = (top.ignored & ONE_WAY) != 0
    if top.gravity == 0 or top.rising or dropping or not (top.ground == NO_ROW or top.ground == carrier):
        return
    offset = sub(center_of(shapes[rider]), center_of(shapes[carrier]))
    gap, normal = separation(shapes[rider], shapes[carrier], offset, context.colliders.corners)
    if abs(gap) > TOUCH or not is_walkable(top, normal):
        return
    wanted = carried_of(base)
    if dot(normal, up_of(top)) > 1 - SLOP:
        wanted = sub(position_of(base), center_of(shapes[carrier]))
    owed = sub(wanted, carried_of(top))
    if length(owed) > SLOP:
        push_body(context, rider, owed, 1.0)
        top.carried_x, top.carried_y, top.carried_z = wanted
        enqueue(context.status, context.bodies, rider)


@helper
def stand(context: SolverContext, rider: int, carrier: int, normal: Vector, depth: float) -> None:
    """Lift a body out of the supported one that it has sunk into, and stop its fall."""
    shapes, top = context.colliders.shapes, context.bodies[rider]
    up = up_of(top)
    height = dot(sub(position_of(top), position_of(context.bodies[carrier])), up)
    clear = extent_along(joint_halves(shapes[rider], shapes[carrier]), up) - height
    push_body(context, rider, scale(up, max(min(depth / dot(normal, up), clear), 0.0)), 1.0)
    land(top)
    rest(context, rider, carrier)
    enqueue(context.status, context.bodies, rider)


@helper
def rest(context: SolverContext, rider: int, carrier: int) -> None:
    """Ground a body that ends the step touching the top of a firm one."""
    shapes, top, base = context.colliders.shapes, context.bodies[rider], context.bodies[carrier]
    if top.ground != NO_ROW or top.ignored & ONE_WAY or dot(velocity_of(top), up_of(top)) > SLOP:
        return
    offset = sub(position_of(top), position_of(base))
    gap, normal = separation(shapes[rider], shapes[carrier], offset, context.colliders.corners)
    # Seen from above there is no gravity, and a crowd must not stiffen along its lower wall.
    holds = is_walkable(top, normal) if top.gravity > 0 else dot(normal, up_of(top)) > 1 - SLOP
    if abs(gap) < TOUCH and holds:
        top.ground = carrier
        enqueue(context.status, context.bodies, rider)


@inline
def stick(context: SolverContext, index: int) -> None:
    """Hold still a body that slanted contacts have all but stopped, or a heap of round ones would shiver."""
    shape, body, dt = context.colliders.shapes[index], context.bodies[index], context.status.dt
    drift = sub(sub(position_of(body), center_of(shape)), carried_of(body))
    if length(drift) < STICKING * body.gravity * dt * dt / 2 and not body.rising and not body.pushed_by_solid:
        push_body(context, index, scale(drift, -1.0), 1.0)
        set_velocity(body, ZERO)
        body.ground = body.support if body.ground == NO_ROW else body.ground

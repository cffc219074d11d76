"""Dynamic bodies against each other.

Each has already made its move alone. Two that then cross or overlap are pushed apart along the normal at
which they met. Support spreads outward from the solids: a body that stands on the ground, or is braced
against a wall, does not give way, so one pass settles a stack of any height.
"""

from ecs_engine.core.fields import Array
from ecs_engine.core.jit import kernel
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import Record, center_of, extent_along, joint_halves, layers_meet
from ecs_engine.geometry.sweep import MISS, Strike, sweep, sweep_balls, sweep_one_way
from ecs_engine.geometry.tolerances import FLAT, LEAST_RISE, SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, Vector, across, add, along, dot, length, scale, sub
from ecs_engine.systems.collision.casting import look_around, shove
from ecs_engine.systems.collision.response import land, turn_back
from ecs_engine.systems.collision.scene import (
    BOUNCE,
    Scene,
    is_walkable,
    place_of,
    report,
    set_place,
    set_velocity,
    up_of,
    velocity_of,
)
from ecs_engine.systems.shared.physics.records import NO_ROW

MAX_VISITS = 8
"""How often one body's pairs are gone over in a step. Any overlap left is taken up in the next."""

STICKING = 0.5
"""The share of a step's free fall from rest, below which a move counts as none."""

BRACED = 0.7
"""The cosine of the angle within which a push counts as straight into a wall: about 45 degrees."""


@kernel
def part_bodies(scene: Scene, rows: Array, pairs: Array) -> None:
    """`rows` are the bodies that have gravity or a solid nearby, which alone can be held up."""
    shapes, corners, bodies = scene.stage.shapes, scene.stage.corners, scene.bodies
    for index in range(len(pairs)):
        pair = pairs[index]
        a, b = bodies[pair.a], bodies[pair.b]
        pair.time, pair.reported = MISS, False
        if layers_meet(shapes[pair.a], shapes[pair.b]):
            pair.next_of_a, pair.next_of_b = a.first_pair, b.first_pair
            a.first_pair = b.first_pair = index
            pair.time = _meet(shapes[pair.a], shapes[pair.b], a, b, corners).time
            a.first_strike, b.first_strike = min(a.first_strike, pair.time), min(b.first_strike, pair.time)
    # First strikes go first, so that a fast body is stopped before it reaches what lies behind.
    for pair in pairs:
        if 0 < pair.time < MISS and pair.time <= min(
            bodies[pair.a].first_strike, bodies[pair.b].first_strike
        ):
            _settle(scene, pair)
            pair.time = MISS
    for row in rows:
        if bodies[row].ground != NO_ROW:
            _wake(scene.status[0], bodies, row)
    _visit_waiting(scene, pairs)
    for pair in pairs:
        if pair.time < MISS:
            _settle(scene, pair)
    _visit_waiting(scene, pairs)
    for row in rows:
        if bodies[row].jostled:
            _stick(scene, row)


@kernel(inline=True)
def _stick(scene: Scene, index: int) -> None:
    """Hold still a body that slanted contacts have all but stopped, or a heap of round ones would shiver."""
    shape, body, dt = scene.stage.shapes[index], scene.bodies[index], scene.status[0].dt
    drift = sub(sub(place_of(body), center_of(shape)), (body.carried_x, body.carried_y, body.carried_z))
    if length(drift) < STICKING * body.gravity * dt * dt / 2 and not body.rising and not body.freed:
        shove(scene, index, scale(drift, -1.0), 1.0)
        set_velocity(body, ZERO)
        body.ground = body.perch if body.ground == NO_ROW else body.ground


@kernel
def _wake(status: Record, bodies: Array, index: int) -> None:
    """Queue a body that has moved, to have its pairs looked at again."""
    body = bodies[index]
    if body.waiting or body.visits == MAX_VISITS or body.first_pair == NO_ROW:
        return
    body.waiting, body.next_waiting = True, NO_ROW
    if status.first_waiting == NO_ROW:
        status.first_waiting = index
    else:
        bodies[status.last_waiting].next_waiting = index
    status.last_waiting = index


@kernel
def _visit_waiting(scene: Scene, pairs: Array) -> None:
    shapes, corners, bodies, status = scene.stage.shapes, scene.stage.corners, scene.bodies, scene.status[0]
    while status.first_waiting != NO_ROW:
        index = status.first_waiting
        body = bodies[index]
        status.first_waiting, body.waiting = body.next_waiting, False
        body.visits += 1
        link = body.first_pair
        while link != NO_ROW:
            pair = pairs[link]
            link, other = (pair.next_of_a, pair.b) if pair.a == index else (pair.next_of_b, pair.a)
            if body.ground != NO_ROW:
                _carry(scene, other, index)
            if _meet(shapes[pair.a], shapes[pair.b], bodies[pair.a], bodies[pair.b], corners).time < MISS:
                _settle(scene, pair)
            elif body.ground != NO_ROW:
                _rest(scene, other, index)
            elif bodies[other].ground != NO_ROW:
                _rest(scene, index, other)
            pair.time = MISS


@kernel(inline=True)
def _meet(shape: Record, other: Record, a: Record, b: Record, corners: Array) -> Strike:
    """Where two bodies meet on their ways so far. The strike's depth is how far they end up past that."""
    offset = sub(center_of(shape), center_of(other))
    move = sub(sub(place_of(a), place_of(b)), offset)
    if shape.ball and other.ball and not (shape.one_way or other.one_way):
        strike = sweep_balls(shape.radius + other.radius, offset, move)
    else:
        strike = _meet_any(shape, other, a, b, corners)
    depth = strike.depth - dot(move, strike.normal) * (1 - strike.time)
    return Strike(strike.time if depth > SLOP else MISS, strike.normal, depth, strike.depth > 0)


@kernel
def _meet_any(shape: Record, other: Record, a: Record, b: Record, corners: Array) -> Strike:
    offset = sub(center_of(shape), center_of(other))
    move = sub(sub(place_of(a), place_of(b)), offset)
    if shape.one_way or other.one_way:
        if other.one_way and not a.dropping and offset[1 if shape.half_z == FLAT else 2] > 0:
            return sweep_one_way(shape, other, offset, move, corners)
        if shape.one_way and not b.dropping:
            back = sweep_one_way(other, shape, scale(offset, -1.0), scale(move, -1.0), corners)
            return Strike(back.time, scale(back.normal, -1.0), back.depth, False)
        return Strike(MISS, ZERO, 0.0, False)
    strike = sweep(shape, other, offset, move, corners, SLOP)
    if strike.time < MISS and a.gravity > 0 and abs(dot(strike.normal, up_of(a))) < SLOP:
        height = dot(offset, up_of(a))
        if abs(abs(height) - extent_along(joint_halves(shape, other), up_of(a))) < TOUCH:
            # One is crossing on to the other's top, and has sunk only because it is not yet held up.
            return Strike(0.0, scale(up_of(a), 1.0 if height > 0 else -1.0), 0.0, False)
    return strike


@kernel
def _carry(scene: Scene, rider: int, carrier: int) -> None:
    """Take a body along with the supported one that it began the step on."""
    shapes, top, base = scene.stage.shapes, scene.bodies[rider], scene.bodies[carrier]
    if top.gravity == 0 or top.rising or top.dropping or not (top.ground == NO_ROW or top.ground == carrier):
        return
    gap, normal = separation(
        shapes[rider],
        shapes[carrier],
        sub(center_of(shapes[rider]), center_of(shapes[carrier])),
        scene.stage.corners,
    )
    if abs(gap) > TOUCH or not is_walkable(top, normal):
        return
    wanted = base.carried_x, base.carried_y, base.carried_z
    if dot(normal, up_of(top)) > 1 - SLOP:
        wanted = sub(place_of(base), center_of(shapes[carrier]))
    owed = sub(wanted, (top.carried_x, top.carried_y, top.carried_z))
    if length(owed) > SLOP:
        shove(scene, rider, owed, 1.0)
        top.carried_x, top.carried_y, top.carried_z = wanted
        _wake(scene.status[0], scene.bodies, rider)


@kernel
def _settle(scene: Scene, pair: Record) -> None:
    shapes, bodies, status = scene.stage.shapes, scene.bodies, scene.status[0]
    first, second = pair.a, pair.b
    a, b = bodies[first], bodies[second]
    time, normal, depth, overlapped = _meet(shapes[first], shapes[second], a, b, scene.stage.corners)
    if time == MISS:
        return
    if dot(normal, up_of(b)) < 0:
        first, second, a, b, normal = second, first, b, a, scale(normal, -1.0)
    closing = dot(sub(velocity_of(b), velocity_of(a)), normal)
    if not pair.reported:
        pair.reported = True
        one, two = shapes[first].entity, shapes[second].entity
        report(status, scene.contacts, a, (one, two), normal, closing, status.contact_count)
        report(status, scene.contacts, b, (two, one), scale(normal, -1.0), closing, status.contact_count)
    bouncing = a.response == BOUNCE and a.restitution * closing > 2 * a.gravity * status.dt
    if a.gravity > 0 and is_walkable(a, normal) and (b.ground != NO_ROW or b.lightness == 0) and not bouncing:
        _stand(scene, first, second, normal, depth)
    else:
        if a.gravity > 0 and LEAST_RISE < dot(normal, up_of(a)) < 1 - SLOP and not bouncing:
            a.perch, b.jostled, a.jostled = second, True, True
        _part(scene, first, second, normal, depth, 0.0 if overlapped or closing <= 0 else 1.0)


@kernel
def _stand(scene: Scene, rider: int, carrier: int, normal: Vector, depth: float) -> None:
    shapes, top = scene.stage.shapes, scene.bodies[rider]
    up = up_of(top)
    height = dot(sub(place_of(top), place_of(scene.bodies[carrier])), up)
    clear = extent_along(joint_halves(shapes[rider], shapes[carrier]), up) - height
    shove(scene, rider, scale(up, max(min(depth / dot(normal, up), clear), 0.0)), 1.0)
    land(top)
    _rest(scene, rider, carrier)
    _wake(scene.status[0], scene.bodies, rider)


@kernel
def _rest(scene: Scene, rider: int, carrier: int) -> None:
    """Ground a body that ends the step touching the top of a firm one."""
    shapes, top, base = scene.stage.shapes, scene.bodies[rider], scene.bodies[carrier]
    if top.ground != NO_ROW or top.gravity == 0 or top.dropping or dot(velocity_of(top), up_of(top)) > SLOP:
        return
    offset = sub(place_of(top), place_of(base))
    gap, normal = separation(shapes[rider], shapes[carrier], offset, scene.stage.corners)
    if abs(gap) < TOUCH and is_walkable(top, normal):
        top.ground = carrier
        _wake(scene.status[0], scene.bodies, rider)


@kernel
def _part(scene: Scene, first: int, second: int, normal: Vector, depth: float, rebound: float) -> None:
    """Share out a push by mass. What one cannot take, the other does. `rebound` is 1 if they may bounce."""
    shapes, a, b = scene.stage.shapes, scene.bodies[first], scene.bodies[second]
    back = scale(normal, -1.0)
    give_a, give_b = _give(a, normal), _give(b, back)
    share = give_a / (give_a + give_b) if give_a + give_b > 0 else 0.5
    most_a, most_b = _most_pushed(shapes[first], a, normal), _most_pushed(shapes[second], b, back)
    wanted = depth * share
    if 0 < share < 1:
        wanted = max(min(wanted, most_a), depth - most_b) if most_a + most_b >= depth else wanted
    spring_a = 1 + rebound * a.restitution if a.response == BOUNCE and a.gravity == 0 else 1.0
    spring_b = 1 + rebound * b.restitution if b.response == BOUNCE and b.gravity == 0 else 1.0
    moved_a = _push(scene, first, normal, wanted * spring_a)
    owed = depth - min(moved_a, wanted)
    moved_b = _push(scene, second, back, owed * spring_b)
    if moved_a + moved_b < depth - SLOP:
        _push(scene, first, normal, depth - moved_a - moved_b)
    if moved_a < wanted / 2 and a.response != BOUNCE:
        share = 0.0
    elif moved_b < owed / 2 and b.response != BOUNCE:
        share = 1.0
    speed_a, speed_b = dot(velocity_of(a), normal), dot(velocity_of(b), back)
    _recoil(a, b, normal, -speed_a - speed_b, share)
    _recoil(b, a, back, -speed_a - speed_b, 1 - share)


@kernel(inline=True)
def _give(body: Record, direction: Vector) -> float:
    """How readily a body is pushed one way: not at all into its ground or a wall that it leans on."""
    grounded = body.ground != NO_ROW and dot(direction, up_of(body)) <= -body.floor_cos
    braced = dot(direction, (body.brace_x, body.brace_y, body.brace_z)) < -BRACED
    return 0.0 if grounded or (braced and body.response != BOUNCE) else float(body.lightness)


@kernel(inline=True)
def _most_pushed(shape: Record, body: Record, direction: Vector) -> float:
    """A body that takes no speed from a blow is not flung by it either, however fast the other came."""
    if body.response == BOUNCE:
        return 1e300
    return max(dot(sub(center_of(shape), place_of(body)), direction), 0.0) + float(
        min(shape.half_x, shape.half_y)
    )


@kernel
def _push(scene: Scene, index: int, direction: Vector, distance: float) -> float:
    """Returns how far along `direction` the body went."""
    body = scene.bodies[index]
    if distance <= 0 or body.lightness == 0:
        return 0.0
    start, push = place_of(body), scale(direction, distance)
    if body.ground != NO_ROW and dot(direction, up_of(body)) < 0:
        level = across(direction, up_of(body))
        push = scale(level, distance / max(dot(level, level), 1 - BRACED * BRACED))
    if look_around(scene, index, start, push):
        shove(scene, index, push, 1.0)
    else:
        set_place(body, add(start, push))
    moved = dot(sub(place_of(body), start), direction)
    if moved > SLOP:
        _wake(scene.status[0], scene.bodies, index)
    return moved


@kernel
def _recoil(body: Record, other: Record, normal: Vector, closing: float, share: float) -> None:
    """Change a body's velocity after it took `share` of a push along `normal`."""
    if share == 1 and body.response != BOUNCE and other.lightness > 0:
        body.brace_x, body.brace_y, body.brace_z = normal
    if closing <= 0:
        return
    velocity = velocity_of(body)
    if body.response == BOUNCE:
        if other.response != BOUNCE and body.lightness > 0:
            share = 1.0
        set_velocity(body, along(velocity, normal, (1 + body.restitution) * closing * share))
    elif not turn_back(body, normal):
        shoving = body.steered and share < 1 and abs(dot(normal, up_of(body))) < body.floor_cos
        inward = -dot(velocity_of(body), normal)
        if inward > 0 and not shoving:
            # The other takes no speed from it, so against an equal it has to lose all the difference.
            share = min(2 * share, 1.0)
            set_velocity(body, along(velocity_of(body), normal, min(closing * share, inward)))

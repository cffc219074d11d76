"""The kernels that a step calls: bodies in from their columns, through their moves, and out again."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, inline, kernel
from ecs_engine.geometry.shape import center_of, move_of
from ecs_engine.geometry.sweep import MISS
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import ZERO, Vector, add, dot, length
from ecs_engine.physics.placing import Places
from ecs_engine.physics.records import DYNAMIC, NO_LADDER, NO_ROW, Pairs
from ecs_engine.physics.solver.casting import look_around
from ecs_engine.physics.solver.context import SolverBody, SolverContext, up_of, velocity_of
from ecs_engine.physics.solver.culling import clearing_around, stays_within
from ecs_engine.physics.solver.footing import feel_around
from ecs_engine.physics.solver.moving import move_body
from ecs_engine.physics.travel import Trips

STEEPEST = 89.0
"""Degrees. A wall is never ground, since no lift along it could clear it."""

AT_REST_SPEED = 1e-6
"""Pixels a second. Less upward speed than this is rounding, not a jump."""


class BodyColumns(NamedTuple):
    response: Int32s
    restitution: Floats
    mass: Floats
    max_slope: Floats
    grounded: Bools
    ground: Ints
    crushed: Bools


class Vectors(NamedTuple):
    """The columns of a component that a body may lack."""

    present: Bools
    """For each body, in spawn order."""
    x: Floats
    y: Floats
    z: Floats


class ControllerColumns(NamedTuple):
    step_height: Floats
    corner_correction: Floats
    climbing: Bools
    drop_left: Floats
    wall: Int32s
    ladder: Int32s
    ladder_x: Floats
    lift_speed: Floats
    just_landed: Bools
    on_one_way: Bools


class Inputs(NamedTuple):
    """The bodies' components, in spawn order."""

    rows: Ints
    columns: BodyColumns
    velocities: Vectors
    gravities: Vectors
    steered: Bools
    controllers: ControllerColumns
    busy: Bools
    """By row: whether it has a BODY record in this step. One that is near nothing needs none."""
    weighty: Ints
    """Room for the rows that can be held up."""


@kernel
def move_bodies(context: SolverContext, inputs: Inputs, pairs: Pairs, trips: Trips) -> int:
    """Returns how many `weighty` rows it lists, or -1 at a setting that is out of range."""
    shapes, columns, busy = context.colliders.shapes, inputs.columns, inputs.busy
    for row in inputs.rows:
        in_range = 0 <= columns.max_slope[row] <= 90 and 0 <= columns.restitution[row] < math.inf
        if not (in_range and columns.mass[row] > 0):
            return -1
        busy[row] = False
    for pair in pairs:
        busy[pair.a] = busy[pair.b] = True
    middle, count = shapes[inputs.rows[len(inputs.rows) // 2]], 0
    clearing = clearing_around(context.colliders.grid, context.status.solid_levels, middle.x, middle.y)
    for place in range(len(inputs.rows)):
        row = inputs.rows[place]
        shape, body = shapes[row], context.bodies[row]
        near = shape.role == DYNAMIC and not stays_within(shape, clearing)
        near = near and look_around(context, row, center_of(shape), move_of(shape)) > 0
        if not (near or busy[row] or inputs.steered[place]):
            continue
        busy[row] = True
        if not _load(body, inputs, place, context.status.planar):
            return -1
        body.x, body.y, body.z = center_of(shape) if near else add(center_of(shape), move_of(shape))
        if near:
            trips.bend_count[row] = move_body(context, row, trips.bends)
        if near or body.gravity > 0:
            inputs.weighty[count] = row
            count += 1
    return count


@inline
def _load(body: SolverBody, inputs: Inputs, place: int, flat: bool) -> bool:
    """Returns whether its velocity and gravity are finite."""
    row, columns, controllers = inputs.rows[place], inputs.columns, inputs.controllers
    velocity = _vector(inputs.velocities, place, row, flat)
    pull = _vector(inputs.gravities, place, row, flat)
    gravity = length(pull) if inputs.gravities.present[place] else 0.0
    up = (0.0, 1.0, 0.0) if flat else (0.0, 0.0, 1.0)
    if gravity > 0:
        up = -pull[0] / gravity, -pull[1] / gravity, -pull[2] / gravity
    body.gravity, body.rising = gravity, dot(velocity, up) > AT_REST_SPEED
    body.up_x, body.up_y, body.up_z = up
    body.velocity_x, body.velocity_y, body.velocity_z = velocity
    body.response, body.restitution = columns.response[row], columns.restitution[row]
    body.inverse_mass = 1 / columns.mass[row]
    if body.max_slope != columns.max_slope[row] or body.floor_cos == 0:
        body.max_slope = columns.max_slope[row]
        body.floor_cos = math.cos(min(body.max_slope, STEEPEST) * (math.pi / 180)) - SLOP
    _clear(body)
    if inputs.steered[place]:
        body.steered, body.wall, body.ladder, body.ladder_x = True, 0, NO_LADDER, 0.0
        body.climbing, body.dropping = controllers.climbing[row], controllers.drop_left[row] > 0
        body.step_height, body.corner_reach = controllers.step_height[row], controllers.corner_correction[row]
    return dot(velocity, velocity) + gravity < math.inf


@inline
def _vector(columns: Vectors, place: int, row: int, flat: bool) -> Vector:
    if not columns.present[place]:
        return ZERO
    return columns.x[row], columns.y[row], 0.0 if flat else columns.z[row]


@inline
def _clear(body: SolverBody) -> None:
    body.first_strike, body.step_height = MISS, 0.0
    body.brace_x = body.brace_y = body.brace_z = body.carried_x = body.carried_y = body.carried_z = 0.0
    body.ground = body.crusher = body.support = body.first_pair = NO_ROW
    body.pusher = body.traced_for = NO_ROW
    body.visits = 0
    body.jostled = body.freed = body.pinched = False
    body.changed = body.reversed = body.waiting = body.steered = body.dropping = body.climbing = False


@kernel
def store_controllers(
    context: SolverContext, rows: Ints, columns: ControllerColumns, grounded: Bools
) -> None:
    """Call it before `store_bodies`, while `grounded` still tells of the step before."""
    shapes, dt = context.colliders.shapes, context.status.dt
    for row in rows:
        body = context.bodies[row]
        if shapes[row].role == DYNAMIC:
            feel_around(context, row)
        columns.wall[row], columns.ladder[row], columns.ladder_x[row] = body.wall, body.ladder, body.ladder_x
        lift = dot((body.carried_x, body.carried_y, body.carried_z), up_of(body))
        columns.lift_speed[row] = lift / dt if dt > 0 and body.ground != NO_ROW else 0.0
        ground = shapes[max(body.ground, 0)]
        columns.on_one_way[row] = body.ground != NO_ROW and (ground.one_way or ground.ladder)
        columns.just_landed[row] = body.ground != NO_ROW and not grounded[row]


@kernel
def store_bodies(
    context: SolverContext,
    rows: Ints,
    busy: Bools,
    columns: BodyColumns,
    velocities: Vectors,
    places: Places,
    trips: Trips,
) -> int:
    """Returns how many were newly crushed. Their rows are left in `colliders.found`."""
    shapes, crushed = context.colliders.shapes, 0
    for place in range(len(rows)):
        row = rows[place]
        if not busy[row]:
            columns.grounded[row], columns.ground[row], columns.crushed[row] = False, 0, False
            continue
        body = context.bodies[row]
        columns.grounded[row] = body.ground != NO_ROW
        columns.ground[row] = shapes[body.ground].entity if body.ground != NO_ROW else 0
        if body.crusher != NO_ROW and not columns.crushed[row]:
            context.colliders.found[crushed] = row
            crushed += 1
        columns.crushed[row] = body.crusher != NO_ROW or (columns.crushed[row] and body.pinched)
        if not body.changed:
            continue
        shape, velocity = shapes[row], velocity_of(body)
        if trips.entity[row] != shape.entity:
            trips.entity[row], trips.start[0, row], trips.start[1, row] = (
                shape.entity,
                places.x[row],
                places.y[row],
            )
            trips.start[2, row] = 0.0 if places.flat else places.z[row]
        # As a shift from the start, so that a body at rest keeps its Transform to the last bit.
        trips.end[0, row] = places.x[row] = trips.start[0, row] + (body.x - shape.x)
        trips.end[1, row] = places.y[row] = trips.start[1, row] + (body.y - shape.y)
        if not places.flat:
            trips.end[2, row] = places.z[row] = trips.start[2, row] + (body.z - shape.z)
        if velocities.present[place]:
            velocities.x[row], velocities.y[row] = velocity[0], velocity[1]
            if not places.flat:
                velocities.z[row] = velocity[2]
    return crushed

"""The kernels that take bodies from their columns to the solver or the mover, and back."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, inline, kernel
from ecs_engine.geometry.grid import Pairs
from ecs_engine.geometry.shape import Shapes, center_of, move_of
from ecs_engine.geometry.vectors import ZERO, Vector, add, dot
from ecs_engine.physics.mover.character import (
    NO_LADDER,
    Character,
    Ladder,
    find_ladder,
    find_wall,
    make_character,
    slide_character,
)
from ecs_engine.physics.records import DYNAMIC, NO_ROW
from ecs_engine.physics.solver.cast import find_clearing, gather_solids, stays_clear
from ecs_engine.physics.solver.context import (
    SolverBodies,
    SolverContext,
    Status,
    carried_of,
    reset_body,
    up_of,
)
from ecs_engine.physics.solver.nearby import prefetch_nearby
from ecs_engine.physics.solver.slide import slide_body
from ecs_engine.physics.surfaces import is_one_way
from ecs_engine.physics.sweeps import Sweeps
from ecs_engine.spatial.poses import VectorColumns


class BodySettings(NamedTuple):
    response: Int32s
    restitution: Floats
    mass: Floats
    max_slope: Floats


class BodyState(NamedTuple):
    grounded: Bools
    ground: Ints
    crushed: Bools


class ControllerSettings(NamedTuple):
    step_height: Floats
    corner_correction: Floats
    drop_left: Floats
    climbing: Bools


class ControllerState(NamedTuple):
    wall: Int32s
    ladder: Int32s
    ladder_x: Floats
    lift_speed: Floats
    just_landed: Bools
    on_one_way: Bools


class Inputs(NamedTuple):
    """The bodies' rows in spawn order, which of those have each optional component, and the columns."""

    rows: Ints
    has_velocity: Bools
    has_gravity: Bools
    has_controller: Bools
    settings: BodySettings
    velocities: VectorColumns
    gravities: VectorColumns
    controllers: ControllerSettings


class Solved(NamedTuple):
    """What the solver leaves, by row. A kernel's call costs more with each array of a whole context."""

    shapes: Shapes
    bodies: SolverBodies
    active: Bools
    status: Status


class Changes(NamedTuple):
    """Lists of the rows whose Transform, Velocity or Body has to be written, and of the newly crushed."""

    transforms: Ints
    velocities: Ints
    bodies: Ints
    crushed: Ints


class ChangeCounts(NamedTuple):
    transforms: int
    velocities: int
    bodies: int
    crushed: int
    contacts: int


class SlideResult(NamedTuple):
    valid: bool
    """False if a setting is out of range."""
    supportable: int
    """How many bodies have gravity or a solid nearby."""


@kernel
def slide_bodies(
    context: SolverContext, inputs: Inputs, pairs: Pairs, sweeps: Sweeps, active: Bools, supportable: Ints
) -> SlideResult:
    """Slide each body along the solids, and list the rows that can be held up in `supportable`.

    `active` is set for each row that gets a SolverBody. A body that is near nothing needs none.
    """
    shapes, settings, rows, flat = (
        context.colliders.shapes,
        inputs.settings,
        inputs.rows,
        context.status.planar,
    )
    for row in rows:
        in_range = 0 <= settings.max_slope[row] <= 90 and 0 <= settings.restitution[row] < math.inf
        if not (in_range and settings.mass[row] > 0):
            return SlideResult(False, 0)
        active[row] = False
    for pair in pairs:
        active[pair.a] = active[pair.b] = True
    middle, count = shapes[rows[len(rows) // 2]], 0
    find_clearing(context, middle.x, middle.y)
    for place in range(len(rows)):
        row = rows[place]
        shape, body = shapes[row], context.bodies[row]
        near = shape.role == DYNAMIC and not stays_clear(context.status, shape)
        if near:
            prefetch_nearby(context.colliders, context.nearby, rows[min(place + 2, len(rows) - 1)])
            near = gather_solids(context, row, center_of(shape), move_of(shape)) > 0
        if not (near or active[row] or inputs.has_controller[place]):
            continue
        moves = inputs.has_velocity[place]
        velocity = _vector(inputs.velocities, row, flat) if moves else ZERO
        gravity = _vector(inputs.gravities, row, flat) if moves and inputs.has_gravity[place] else ZERO
        reset_body(context.status, body, velocity, gravity, settings.max_slope[row])
        if not dot(velocity, velocity) + body.gravity < math.inf:
            return SlideResult(False, 0)
        active[row], body.inverse_mass = True, 1 / settings.mass[row]
        body.response, body.restitution = settings.response[row], settings.restitution[row]
        body.x, body.y, body.z = center_of(shape) if near else add(center_of(shape), move_of(shape))
        if inputs.has_controller[place]:
            character = _character(inputs.controllers, row)
            make_character(body, character)
            if near:
                slide_character(context, row, move_of(shape), character)
        elif near:
            slide_body(context, row, move_of(shape))
        if near:
            sweeps.point_count[row] = context.progress.point_count
            for number in range(3 * context.progress.point_count):
                sweeps.points[row, number] = context.points[number]
        if near or body.gravity > 0:
            supportable[count] = row
            count += 1
    return SlideResult(True, count)


@inline
def _vector(columns: VectorColumns, row: int, flat: bool) -> Vector:
    return columns.x[row], columns.y[row], 0.0 if flat else columns.z[row]


@inline
def _character(columns: ControllerSettings, row: int) -> Character:
    dropping = columns.drop_left[row] > 0
    return Character(
        columns.step_height[row], columns.corner_correction[row], dropping, columns.climbing[row]
    )


@kernel
def store_controllers(
    context: SolverContext, rows: Ints, state: ControllerState, was_grounded: Bools
) -> None:
    """Note what each character touches, for the ControllerSystem's next step."""
    shapes, dt = context.colliders.shapes, context.status.dt
    for row in rows:
        body, dynamic = context.bodies[row], shapes[row].role == DYNAMIC
        state.wall[row] = find_wall(context, row) if dynamic else 0
        ladder = find_ladder(context, row) if dynamic else Ladder(NO_LADDER, 0.0)
        state.ladder[row], state.ladder_x[row] = ladder.touch, ladder.x
        grounded = body.ground != NO_ROW
        state.lift_speed[row] = dot(carried_of(body), up_of(body)) / dt if dt > 0 and grounded else 0.0
        state.on_one_way[row] = grounded and is_one_way(shapes[body.ground])
        state.just_landed[row] = grounded and not was_grounded[row]


@kernel
def list_changes(
    solved: Solved, rows: Ints, has_velocity: Bools, state: BodyState, changes: Changes
) -> ChangeCounts:
    """Fill `changes`, so that the system can declare the rows that it writes and no others."""
    transforms = velocities = bodies = crushed = 0
    for place in range(len(rows)):
        row = rows[place]
        now = _state_of(solved, row, state.crushed[row])
        grounded = now.ground != 0
        if (
            grounded != state.grounded[row]
            or now.ground != state.ground[row]
            or now.crushed != state.crushed[row]
        ):
            changes.bodies[bodies] = row
            bodies += 1
        if now.crushed and not state.crushed[row]:
            changes.crushed[crushed] = row
            crushed += 1
        if solved.active[row] and solved.bodies[row].changed:
            changes.transforms[transforms] = changes.velocities[velocities] = row
            transforms, velocities = transforms + 1, velocities + int(has_velocity[place])
    return ChangeCounts(transforms, velocities, bodies, crushed, solved.status.contact_count)


class _State(NamedTuple):
    ground: int
    crushed: bool


@inline
def _state_of(solved: Solved, row: int, was_crushed: bool) -> _State:
    if not solved.active[row]:
        return _State(0, False)
    body = solved.bodies[row]
    ground: int = solved.shapes[body.ground].entity if body.ground != NO_ROW else 0
    return _State(ground, body.crusher != NO_ROW or (was_crushed and body.pinched))


@kernel
def store_states(solved: Solved, rows: Ints, state: BodyState) -> None:
    for row in rows:
        now = _state_of(solved, row, state.crushed[row])
        state.grounded[row], state.ground[row], state.crushed[row] = now.ground != 0, now.ground, now.crushed


@kernel
def store_motions(
    solved: Solved,
    moved: Ints,
    positions: VectorColumns,
    sped: Ints,
    velocities: VectorColumns,
    sweeps: Sweeps,
) -> None:
    """Write the positions of the `moved` rows, and the velocities of the `sped` ones."""
    flat = solved.status.planar
    for row in moved:
        shape, body = solved.shapes[row], solved.bodies[row]
        if sweeps.entity[row] != shape.entity:
            sweeps.entity[row] = shape.entity
            sweeps.start[0, row], sweeps.start[1, row], sweeps.start[2, row] = _vector(positions, row, flat)
        # As a shift from the start, so that a body at rest keeps its Transform to the last bit.
        sweeps.end[0, row] = positions.x[row] = sweeps.start[0, row] + (body.x - shape.x)
        sweeps.end[1, row] = positions.y[row] = sweeps.start[1, row] + (body.y - shape.y)
        if not flat:
            sweeps.end[2, row] = positions.z[row] = sweeps.start[2, row] + (body.z - shape.z)
    for row in sped:
        body = solved.bodies[row]
        velocities.x[row], velocities.y[row] = body.velocity_x, body.velocity_y
        if not flat:
            velocities.z[row] = body.velocity_z

"""Swept moves of many entities at once, for a game's own systems."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError, MissingError
from ecs_engine.core.kernels import Bools, Floats, Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.shape import center_of
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.geometry.vectors import ZERO, Vector, across, along, sub
from ecs_engine.physics.collision_world import CollisionWorld, collision_world_of
from ecs_engine.physics.mover.character import Character, make_character, slide_character
from ecs_engine.physics.records import ABSENT, MOVING, NO_ROW
from ecs_engine.physics.solver.cast import cast, gather_solids
from ecs_engine.physics.solver.context import (
    SLIDE,
    SolverContext,
    Workspace,
    add_contact,
    position_of,
    reset_body,
    set_position,
    set_velocity,
    velocity_of,
)
from ecs_engine.physics.solver.slide import MAX_CONTACTS, depenetrate
from ecs_engine.tables import Rows


class Moves(NamedTuple):
    """What became of each displacement, as arrays with a row for each entity.

    `travel` is how far it went. `deflected` is its displacement without the parts that point into what it
    struck: divided by `dt`, that is the velocity to go on with. `other` is the last entity that it struck and
    `normal` points out of that one. `ground` is the entity that it stands on. Each is 0 if there is none.
    """

    travel: Floats
    deflected: Floats
    other: Ints
    normal: Floats
    ground: Ints


class _Options(NamedTuple):
    slides: bool
    gravity: Vector
    max_slope: float
    step_height: float
    corner_correction: float


def move_and_collide(
    world: World, entities: ArrayLike, displacements: ArrayLike, *, drop: ArrayLike = False
) -> Moves:
    """Move each entity's Transform by its displacement, and stop it at the first solid that its shape meets.

    `displacements` is a row for each entity, or one for all. Those with `drop` pass through one-way shapes.
    """
    return _move(world, entities, displacements, drop, _Options(False, ZERO, 0.0, 0.0, 0.0))


def move_and_slide(
    world: World,
    entities: ArrayLike,
    displacements: ArrayLike,
    *,
    up: Sequence[float] | None = None,
    max_slope: float = 50,
    step_height: float = 0,
    corner_correction: float = 0,
    drop: ArrayLike = False,
) -> Moves:
    """Like `move_and_collide`, but what is left of a move goes on along the surfaces that it meets.

    With no `up` every surface is a wall, as seen from above. With one, a surface up to `max_slope` degrees
    steep is ground, and `step_height` and `corner_correction` work as in a `Controller`.
    """
    gravity = ZERO
    if up is not None:
        if len(up) != world.dimensions or not 0 < (size := math.hypot(*up)) < math.inf:
            raise ValueError(f"up must be a direction of {world.dimensions} finite numbers, not {up!r}")
        gravity = -up[0] / size, -up[1] / size, -up[2] / size if len(up) == 3 else 0.0
    elif step_height or corner_correction:
        raise ValueError("step_height and corner_correction need a direction for up, such as up=(0, 1)")
    if not 0 <= max_slope <= 90:
        raise ValueError(f"max_slope must be from 0 to 90 degrees, not {max_slope!r}")
    for name, size in (("step_height", step_height), ("corner_correction", corner_correction)):
        if not 0 <= size < FAR:
            raise ValueError(f"{name} must be a finite number, zero or more, not {size!r}")
    options = _Options(True, gravity, max_slope, step_height, corner_correction)
    return _move(world, entities, displacements, drop, options)


def _move(
    world: World, entities: ArrayLike, displacements: ArrayLike, drop: ArrayLike, options: _Options
) -> Moves:
    space, axes = collision_world_of(world), world.dimensions
    space.at_rest(MOVING)
    rows = _rows_to_move(world, space, entities)
    count = len(rows)
    wanted, dropping = np.zeros((count, 3)), np.zeros(count, bool)
    if count and np.shape(displacements) not in ((axes,), (count, axes)):
        raise ValueError(
            f"displacements must have the shape ({count}, {axes}) or ({axes},), not {np.shape(displacements)}"
        )
    if count:
        wanted[:, :axes], dropping[:] = displacements, drop
    for place in np.flatnonzero(~(abs(wanted) < FAR).all(axis=1))[:1]:
        entity, move = world.row_entities[rows[place]], wanted[place, :axes].tolist()
        raise ValueError(f"entity {entity} cannot move by {move}: a displacement must be finite")
    (travel, deflected, normal), (other, ground) = np.zeros((3, count, 3)), np.zeros((2, count), np.int64)
    context = world.resource(Workspace).begin(space, axes == 2, 1.0, MAX_CONTACTS)
    _move_shapes(context, rows, wanted, dropping, options, Moves(travel, deflected, other, normal, ground))
    moved = travel.any(axis=1)
    columns = world.table(Transform).write(rows[moved])
    for axis, name in enumerate("xyz"[:axes]):
        columns[name][rows[moved]] += travel[moved, axis]
    return Moves(travel[:, :axes], deflected[:, :axes], other, normal[:, :axes], ground)


def _rows_to_move(world: World, space: CollisionWorld, entities: ArrayLike) -> Rows:
    listed = np.asarray(entities)
    if listed.ndim != 1 or (listed.size and listed.dtype.kind not in "iu"):
        raise TypeError(f"expected a list or an array of entities, but got {entities!r}")
    rows = world.rows_of(listed)
    for entity in listed[rows < 0][:1]:
        raise MissingError(f"entity {entity} is not alive")
    shaped = rows < space.row_count
    shaped[shaped] = space.colliders.shapes["role"][rows[shaped]] != ABSENT
    for entity in listed[~shaped][:1]:
        raise EntityError(f"entity {entity} has no shape to move: add an AABB, Sphere, Capsule or Polygon")
    for entity in listed[world.table(Parent).has(rows)][:1]:
        raise EntityError(f"entity {entity} has a Parent, so its Transform is local: move the parent")
    ordered = np.sort(listed)
    for entity in ordered[1:][ordered[1:] == ordered[:-1]][:1]:
        raise ValueError(f"entity {entity} is listed twice, but can make one move in a call")
    return rows


@kernel
def _move_shapes(
    context: SolverContext, rows: Ints, wanted: Floats, dropping: Bools, options: _Options, moves: Moves
) -> None:
    """A displacement is solved as the velocity of a body in a step of one second."""
    shapes, status = context.colliders.shapes, context.status
    for place in range(len(rows)):
        row, move = rows[place], (wanted[place, 0], wanted[place, 1], wanted[place, 2])
        body = context.bodies[row]
        status.contact_count = 0
        character = Character(options.step_height, options.corner_correction, dropping[place], False)
        reset_body(status, body, move, options.gravity, options.max_slope)
        make_character(body, character)
        set_position(body, center_of(shapes[row]))
        body.response = SLIDE
        gather_solids(context, row, position_of(body), move)
        if options.slides:
            slide_character(context, row, move, character)
        else:
            _collide(context, row, move)
        _put(moves.travel, place, sub(position_of(body), center_of(shapes[row])))
        _put(moves.deflected, place, velocity_of(body))
        if status.contact_count:
            last = context.contacts[status.contact_count - 1]
            moves.other[place] = last.other
            _put(moves.normal, place, (last.normal_x, last.normal_y, last.normal_z))
        if body.ground != NO_ROW and body.gravity > 0:
            moves.ground[place] = shapes[body.ground].entity


@inline
def _collide(context: SolverContext, row: int, move: Vector) -> None:
    shapes, body, status = context.colliders.shapes, context.bodies[row], context.status
    context.progress.first_contact = 0
    depenetrate(context, row, 0.0)
    impact = cast(context, row, position_of(body), move, 0.0, 0.0)
    set_position(body, along(position_of(body), move, impact.time))
    if impact.other != NO_ROW:
        entities = shapes[row].entity, shapes[impact.other].entity
        add_contact(status, context.contacts, body, entities, impact.normal, 0.0, status.contact_count)
        set_velocity(body, across(move, impact.normal))


@inline
def _put(vectors: Floats, place: int, vector: Vector) -> None:
    # Adding zero turns -0.0 into 0.0.
    vectors[place, 0], vectors[place, 1], vectors[place, 2] = (
        vector[0] + 0.0,
        vector[1] + 0.0,
        vector[2] + 0.0,
    )

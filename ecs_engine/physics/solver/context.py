"""The records that the solver works on."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.kernels import I8, I32, Floats, Record, helper, inline, kernel
from ecs_engine.events.collision import Side
from ecs_engine.geometry.spatial_hash import SpatialHash
from ecs_engine.geometry.sweep import MISS
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import Vector, dot, length
from ecs_engine.physics.collision_world import CollisionWorld
from ecs_engine.physics.records import NO_ROW, Colliders
from ecs_engine.physics.solver.nearby import Nearby, nothing_nearby
from ecs_engine.physics.sweeps import MAX_CONTACT_POINTS
from ecs_engine.tables import Array

SLIDE, BOUNCE, REVERSE = range(3)
"""`Response`, as kernels read it."""

TOP, BOTTOM, LEFT, RIGHT, FRONT, BACK = map(int, Side)

STEEPEST = 89.0
"""Degrees. A wall is never ground, since no lift along it could clear it."""

AT_REST_SPEED = 1e-6
"""Pixels a second. Less upward speed than this is rounding, not a jump."""

MAX_VISITS = 8
"""How often one body's pairs are gone over in a step. Any overlap left is taken up in the next."""


class SolverBody(Record):
    """A dynamic body during a step, at the index of its shape. `x`, `y` and `z` are that shape's centre."""

    x: float
    y: float
    z: float
    velocity_x: float
    velocity_y: float
    velocity_z: float
    up_x: float
    up_y: float
    up_z: float
    gravity: float
    restitution: float
    inverse_mass: float
    floor_cos: float
    """The cosine of its steepest ground."""
    floor_snap: float
    """It keeps to the ground down a drop this deep."""
    first_impact: float
    """When in the step it first meets another body."""
    brace_x: float
    brace_y: float
    brace_z: float
    """The normal of a wall that it cannot be pushed into."""
    carried_x: float
    carried_y: float
    carried_z: float
    """How far its ground has taken it."""
    overlap: float
    """With `traced_for` and `behind`, this follows the push of a solid through a row of bodies."""
    traced_for: I32
    behind: I32
    ground: int
    crusher: int
    support: I32
    """A body that it leans on."""
    pusher: I32
    """A moving solid that bears on it."""
    first_pair: I32
    next_queued: I32
    response: I8
    ignored: I8
    """A filter of the surfaces that it passes through."""
    visits: I8
    queued: bool
    changed: bool
    rising: bool
    reversed: bool
    keeps_pushing: bool
    """It loses no speed to the bodies that it pushes sideways."""
    jostled: bool
    """It had a slanted contact with a body."""
    pushed_by_solid: bool
    pinched: bool
    """It began the step inside a body."""


SolverBodies = Annotated[Array, SolverBody]


class Contact(Record):
    entity: int
    other: int
    side: int
    normal_x: float
    normal_y: float
    normal_z: float
    speed: float


Contacts = Annotated[Array, Contact]


class Status(Record):
    """The step's settings and counters."""

    dt: float
    planar: bool
    contact_count: int
    first_queued: int
    last_queued: int
    gathered_for: int
    """`colliders.found` lists the `solid_count` solids that this body may meet within the rectangle."""
    solid_count: int
    left: float
    bottom: float
    right: float
    top: float
    solids_move: bool
    clear_left: float
    clear_bottom: float
    clear_right: float
    clear_top: float
    """A rectangle with no solid in or near it. It may be empty."""
    any_wedged: bool
    """Two bodies that do not walk began the step inside each other."""
    max_slope: float
    floor_cos: float
    """The last body's, which the next one mostly shares."""


class Progress(Record):
    """How far the one body that is sliding has come."""

    start_x: float
    start_y: float
    start_z: float
    incline: float
    """Rise over run, of the steepest ground so far."""
    first_contact: int
    point_count: int
    facets: int
    on_facet: bool
    walking: bool
    """It began on the ground, and is not leaving it."""
    landed: bool
    among_movers: bool


class SolverContext(NamedTuple):
    colliders: Colliders
    bodies: SolverBodies
    contacts: Contacts
    status: Status
    progress: Progress
    points: Floats
    """Where the last body to slide changed direction: x, y and z for each of `progress.point_count`."""
    nearby: Nearby


@kernel
def _reset_status(status: Status, dt: float, flat: bool) -> None:
    status.dt, status.planar, status.contact_count, status.solids_move = dt, flat, 0, False
    status.first_queued = status.last_queued = status.gathered_for = NO_ROW
    status.any_wedged = False
    status.clear_left = status.clear_bottom = status.clear_right = status.clear_top = 0.0


class Workspace:
    """A world resource: the solver's memory. No result depends on what earlier steps left in it."""

    def __init__(self) -> None:
        self._bodies, self._contacts = SolverBody.zeros(0), Contact.zeros(0)
        self._points = np.zeros(3 * MAX_CONTACT_POINTS)
        self._status, self._progress = Status.zeros(1)[0], Progress.zeros(1)[0]
        self._nearby = nothing_nearby(0)
        self._broadphase: SpatialHash | None = None
        """The one that `_nearby` was found in. The collision world makes another when it grows."""

    def begin(self, space: CollisionWorld, flat: bool, dt: float, contacts: int) -> SolverContext:
        """A context with room for so many contacts."""
        colliders = space.colliders
        if self._broadphase is not colliders.broadphase:
            self._broadphase = colliders.broadphase
            self._bodies, self._nearby = SolverBody.zeros(space.row_count), nothing_nearby(space.row_count)
        if len(self._contacts) < contacts:
            self._contacts = Contact.zeros(2 * contacts)
        _reset_status(self._status, dt, flat)
        return SolverContext(
            colliders, self._bodies, self._contacts, self._status, self._progress, self._points, self._nearby
        )


@inline
def reset_body(status: Status, body: SolverBody, velocity: Vector, gravity: Vector, max_slope: float) -> None:
    """Start a body's step. The caller sets its position, response, restitution and inverse mass."""
    strength, up = length(gravity), (0.0, 1.0, 0.0) if status.planar else (0.0, 0.0, 1.0)
    if strength > 0:
        up = -gravity[0] / strength, -gravity[1] / strength, -gravity[2] / strength
    body.gravity, body.rising = strength, dot(velocity, up) > AT_REST_SPEED
    body.up_x, body.up_y, body.up_z = up
    body.velocity_x, body.velocity_y, body.velocity_z = velocity
    if status.max_slope != max_slope or status.floor_cos == 0:
        status.max_slope = max_slope
        status.floor_cos = math.cos(min(max_slope, STEEPEST) * (math.pi / 180)) - SLOP
    body.floor_cos = status.floor_cos
    body.first_impact, body.floor_snap = MISS, 0.0
    body.brace_x = body.brace_y = body.brace_z = body.carried_x = body.carried_y = body.carried_z = 0.0
    body.ground = body.crusher = body.support = body.first_pair = body.pusher = body.traced_for = NO_ROW
    body.visits = body.ignored = 0
    body.jostled = body.pushed_by_solid = body.pinched = body.keeps_pushing = False
    body.changed = body.reversed = body.queued = False


@inline
def position_of(body: SolverBody) -> Vector:
    return body.x, body.y, body.z


@inline
def velocity_of(body: SolverBody) -> Vector:
    return body.velocity_x, body.velocity_y, body.velocity_z


@inline
def up_of(body: SolverBody) -> Vector:
    return body.up_x, body.up_y, body.up_z


@inline
def carried_of(body: SolverBody) -> Vector:
    return body.carried_x, body.carried_y, body.carried_z


@inline
def set_velocity(body: SolverBody, velocity: Vector) -> None:
    body.velocity_x, body.velocity_y, body.velocity_z = velocity
    body.changed = True


@inline
def set_position(body: SolverBody, position: Vector) -> None:
    body.x, body.y, body.z = position
    body.changed = True


@inline
def is_walkable(body: SolverBody, normal: Vector) -> bool:
    return bool(dot(normal, up_of(body)) >= body.floor_cos)


@helper
def enqueue(status: Status, bodies: SolverBodies, index: int) -> None:
    """Queue a body that has moved, to have its pairs looked at again."""
    body = bodies[index]
    if body.queued or body.visits == MAX_VISITS or body.first_pair == NO_ROW:
        return
    body.queued, body.next_queued = True, NO_ROW
    if status.first_queued == NO_ROW:
        status.first_queued = index
    else:
        bodies[status.last_queued].next_queued = index
    status.last_queued = index


@inline
def dequeue(status: Status, bodies: SolverBodies) -> int:
    """Take the first body off the queue, which must not be empty."""
    index = status.first_queued
    body = bodies[index]
    status.first_queued, body.queued = body.next_queued, False
    body.visits += 1
    return int(index)


@helper
def add_contact(
    status: Status,
    contacts: Contacts,
    body: SolverBody,
    entities: tuple[int, int],
    normal: Vector,
    speed: float,
    since: int,
) -> None:
    """Record a contact, unless there is one from `since` on with the same side of the same entity."""
    side = _side(body, normal, status.planar)
    for index in range(since, status.contact_count):
        if contacts[index].other == entities[1] and contacts[index].side == side:
            return
    contact = contacts[status.contact_count]
    status.contact_count += 1
    contact.entity, contact.other = entities
    # Adding zero turns -0.0 into 0.0.
    contact.normal_x, contact.normal_y, contact.normal_z = normal[0] + 0.0, normal[1] + 0.0, normal[2] + 0.0
    contact.side, contact.speed = side, max(speed, 0.0)


@inline
def _side(body: SolverBody, normal: Vector, flat: bool) -> int:
    x, y, rise = (normal[0], 0.0, normal[1]) if flat else normal
    stands = (body.up_y if flat else body.up_z) > 1 - SLOP and body.gravity > 0 and is_walkable(body, normal)
    if stands or abs(rise) >= max(abs(x), abs(y)) - SLOP:
        return TOP if rise > 0 else BOTTOM
    if flat:
        return RIGHT if x > 0 else LEFT
    if abs(x) >= abs(y):
        return FRONT if x > 0 else BACK
    return LEFT if y > 0 else RIGHT

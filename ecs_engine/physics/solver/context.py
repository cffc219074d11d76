"""The records that the solver works on, and its view of the shapes around one body."""

from typing import Annotated, NamedTuple

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import I8, I32, Record, helper, inline
from ecs_engine.events.collision import Side
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import Vector, dot
from ecs_engine.physics.records import Colliders

SLIDE, BOUNCE, REVERSE = range(3)
"""`Response`, as kernels read it."""

TOP, BOTTOM, LEFT, RIGHT, FRONT, BACK = map(int, Side)


class SolverBody(Record):
    """A dynamic body during a step, at its row. `x`, `y` and `z` are its shape's centre so far.

    `up` is against its gravity, and `floor_cos` is the cosine of its steepest ground. `brace` is the normal
    of a wall that it cannot be pushed into, and `carried` how far its ground has taken it. `ground`,
    `crusher` and `support`, a body that it leans on, index shapes. It is `jostled` after a slanted contact
    with a body, `freed` once a solid has pushed it, and `pinched` if it began the step inside a body.
    `pusher` is a moving solid that bears on it. `traced_for`, `behind` and `overlap` follow that push.
    """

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
    first_strike: float
    max_slope: float
    brace_x: float
    brace_y: float
    brace_z: float
    carried_x: float
    carried_y: float
    carried_z: float
    step_height: float
    corner_reach: float
    ladder_x: float
    overlap: float
    ground: int
    crusher: int
    support: int
    first_pair: I32
    next_waiting: I32
    pusher: I32
    traced_for: I32
    behind: I32
    response: I8
    visits: I8
    wall: I8
    ladder: I8
    changed: bool
    rising: bool
    reversed: bool
    waiting: bool
    steered: bool
    dropping: bool
    climbing: bool
    jostled: bool
    freed: bool
    pinched: bool


SolverBodies = Annotated[Array, SolverBody]


class Contact(Record):
    """Seven 8-byte words, which the system copies out as one block."""

    entity: int
    other: int
    side: int
    normal_x: float
    normal_y: float
    normal_z: float
    speed: float


Contacts = Annotated[Array, Contact]


class Status(Record):
    """`colliders.found` holds the `near_count` solids that body `around` may meet within the rectangle."""

    dt: float
    left: float
    bottom: float
    right: float
    top: float
    solid_levels: int
    around: int
    near_count: int
    contact_count: int
    first_waiting: int
    last_waiting: int
    planar: bool
    near_moving: bool


class SolverContext(NamedTuple):
    colliders: Colliders
    bodies: SolverBodies
    contacts: Contacts
    status: Status


@inline
def place_of(body: SolverBody) -> Vector:
    return body.x, body.y, body.z


@inline
def velocity_of(body: SolverBody) -> Vector:
    return body.velocity_x, body.velocity_y, body.velocity_z


@inline
def up_of(body: SolverBody) -> Vector:
    return body.up_x, body.up_y, body.up_z


@inline
def set_velocity(body: SolverBody, velocity: Vector) -> None:
    body.velocity_x, body.velocity_y, body.velocity_z = velocity
    body.changed = True


@inline
def set_place(body: SolverBody, place: Vector) -> None:
    body.x, body.y, body.z = place
    body.changed = True


@inline
def is_walkable(body: SolverBody, normal: Vector) -> bool:
    return bool(dot(normal, up_of(body)) >= body.floor_cos)


@helper
def report(
    status: Status,
    contacts: Contacts,
    body: SolverBody,
    entities: tuple[int, int],
    normal: Vector,
    speed: float,
    since: int,
) -> None:
    """Record a Collision, unless there is one from `since` on with the same side of the same entity."""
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
    upright = (body.up_y if flat else body.up_z) > 1 - SLOP
    if abs(rise) >= max(abs(x), abs(y)) - SLOP or (
        upright and body.gravity > 0 and is_walkable(body, normal)
    ):
        return TOP if rise > 0 else BOTTOM
    if flat:
        return RIGHT if x > 0 else LEFT
    if abs(x) >= abs(y):
        return FRONT if x > 0 else BACK
    return LEFT if y > 0 else RIGHT

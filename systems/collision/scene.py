"""The records that the solver works on, and its view of the shapes around one body."""

from typing import NamedTuple

from ecs_engine.core.fields import Array
from ecs_engine.core.jit import kernel
from ecs_engine.events.collision import Side
from ecs_engine.geometry.shape import Record, record
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import Vector, dot
from ecs_engine.systems.shared.physics.records import Stage

SLIDE, BOUNCE, REVERSE = range(3)
"""`Response`, as kernels read it."""

TOP, BOTTOM, LEFT, RIGHT, FRONT, BACK = map(int, Side)

BODY = record(
    f8="""x y z speed_x speed_y speed_z up_x up_y up_z gravity restitution lightness floor_cos
    first_strike max_slope brace_x brace_y brace_z carried_x carried_y carried_z
    step_height corner_reach ladder_x overlap""",
    i8="ground crusher perch",
    i4="first_pair next_waiting presser traced_for behind",
    i1="response visits wall ladder",
    bool="changed rising reversed waiting steered dropping climbing jostled freed pinched",
)
"""A dynamic body during a step, at its row. `x`, `y` and `z` are its shape's centre so far.

`up` is against its gravity, `lightness` is one over its mass, and `floor_cos` the cosine of its steepest
ground. `brace` is the normal of a wall that it cannot be pushed into, and `carried` how far its ground has
taken it. `ground`, `crusher` and `perch`, a body that it leans on, index shapes. It is `jostled` after a
slanted contact with a body, `freed` once a solid has pushed it, and `pinched` if it began the step inside a
body. `presser` is a moving solid that bears on it. `traced_for`, `behind` and `overlap` follow that push
from body to body.
"""

CONTACT = record(i8="entity other side", f8="normal_x normal_y normal_z speed")
"""Seven 8-byte words, which the system copies out as one block."""

STATUS = record(
    f8="dt left bottom right top",
    i8="solid_levels around near_count contact_count first_waiting last_waiting",
    bool="planar near_moving",
)
"""`stage.found` holds the `near_count` solids that body `around` may meet within the rectangle."""


class Scene(NamedTuple):
    stage: Stage
    bodies: Array
    contacts: Array
    status: Array
    """One STATUS."""


@kernel(inline=True)
def place_of(body: Record) -> Vector:
    return body.x, body.y, body.z


@kernel(inline=True)
def velocity_of(body: Record) -> Vector:
    return body.speed_x, body.speed_y, body.speed_z


@kernel(inline=True)
def up_of(body: Record) -> Vector:
    return body.up_x, body.up_y, body.up_z


@kernel(inline=True)
def set_velocity(body: Record, velocity: Vector) -> None:
    body.speed_x, body.speed_y, body.speed_z = velocity
    body.changed = True


@kernel(inline=True)
def set_place(body: Record, place: Vector) -> None:
    body.x, body.y, body.z = place
    body.changed = True


@kernel(inline=True)
def is_walkable(body: Record, normal: Vector) -> bool:
    return bool(dot(normal, up_of(body)) >= body.floor_cos)


@kernel
def report(
    status: Record,
    contacts: Array,
    body: Record,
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


@kernel(inline=True)
def _side(body: Record, normal: Vector, flat: bool) -> int:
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

"""Finds the heaps among the pairs. An island is a set of bodies that pairs join."""

from typing import Annotated, NamedTuple

from ecs_engine.core.kernels import I32, Floats, Ints, Record, inline, kernel
from ecs_engine.geometry.grid import Pair, Pairs
from ecs_engine.geometry.separation import separation
from ecs_engine.geometry.shape import Corners, Shape, center_of, layers_meet
from ecs_engine.geometry.sweep import MISS
from ecs_engine.geometry.tolerances import CONVERGED, LEAST_RISE, SLOP, TOUCH
from ecs_engine.geometry.vectors import Vector, dot, length, scale, sub
from ecs_engine.physics.solver.context import BOUNCE, SolverContext, position_of, up_of, velocity_of
from ecs_engine.physics.solver.pairs import link_pair, sweep_pair
from ecs_engine.physics.solver.penetration import CRUSH_DEPTH
from ecs_engine.tables import Array

LEAST_LEANS = 2
"""An island with this many slanted contacts under gravity is a heap. So is one where two bodies bounce."""

MANY = 8
"""An island of this many bodies is also a heap in a step when one lands on another, or is inside it."""


class Member(Record):
    """What a body needs as part of a heap, at its row."""

    goal_x: float
    goal_y: float
    goal_z: float
    """Where it would end the step alone."""
    parent: I32
    """Leads to the root of its island, which holds the next three fields for all of it."""
    body_count: I32
    leans: I32
    struck: bool
    in_heap: bool
    goal_is_free: bool
    """The way there is known to be clear of solids."""
    settled: bool
    lively: bool
    """It is fast enough to bounce."""


Members = Annotated[Array, Member]


class Heaps(NamedTuple):
    members: Members
    rows: Ints
    heights: Floats
    """Of each of `rows`, along its own way up."""
    pairs: Pairs


class HeapCounts(NamedTuple):
    rows: int
    pairs: int
    other_pairs: int


@kernel
def find_heaps(context: SolverContext, rows: Ints, pairs: Pairs, heaps: Heaps) -> HeapCounts:
    """List the bodies in heaps, and move their pairs to `heaps`. The others close up in `pairs`."""
    shapes, bodies, members = context.colliders.shapes, context.bodies, heaps.members
    for row in rows:
        member = members[row]
        member.parent, member.body_count, member.leans, member.struck = row, 1, 0, False
    for pair in pairs:
        if layers_meet(shapes[pair.a], shapes[pair.b]):
            root = members[_join(members, _root(members, pair.a), _root(members, pair.b))]
            if not _is_heap(root):
                _note_contact(context, pair, root)
    row_count = pair_count = others = 0
    for row in rows:
        members[row].in_heap = _is_heap(members[_root(members, row)])
        if members[row].in_heap:
            heaps.rows[row_count] = row
            heaps.heights[row_count] = dot(center_of(shapes[row]), up_of(bodies[row]))
            row_count += 1
    for pair in pairs:
        first, second = pair.a, pair.b
        if not (members[first].in_heap or members[second].in_heap):
            pairs[others].a, pairs[others].b = first, second
            others += 1
        elif layers_meet(shapes[first], shapes[second]):
            kept = heaps.pairs[pair_count]
            kept.a, kept.b, kept.time, kept.reported = first, second, MISS, False
            link_pair(kept, pair_count, bodies[first], bodies[second])
            pair_count += 1
    return HeapCounts(row_count, pair_count, others)


@inline
def _root(members: Members, row: int) -> int:
    while members[row].parent != row:
        members[row].parent = members[members[row].parent].parent
        row = members[row].parent
    return row


@inline
def _is_heap(root: Member) -> bool:
    return bool(root.leans >= LEAST_LEANS or (root.struck and root.body_count >= MANY))


@inline
def _join(members: Members, first: int, second: int) -> int:
    """Join two roots' islands, and return the root of the whole."""
    if first == second:
        return first
    if members[first].body_count < members[second].body_count:
        first, second = second, first
    root, other = members[first], members[second]
    other.parent, root.body_count = first, root.body_count + other.body_count
    root.leans, root.struck = root.leans + other.leans, root.struck or other.struck
    return first


@inline
def _note_contact(context: SolverContext, pair: Pair, root: Member) -> None:
    shapes, corners = context.colliders.shapes, context.colliders.corners
    shape, other, a, b = shapes[pair.a], shapes[pair.b], context.bodies[pair.a], context.bodies[pair.b]
    if a.gravity == 0 or b.gravity == 0:
        return
    meeting = sweep_pair(shape, other, a, b, corners)
    normal = meeting.normal
    if meeting.time == MISS:
        gap, normal = gap_between(shape, other, sub(position_of(a), position_of(b)), corners)
        if gap > TOUCH:
            return
    rise, closing = abs(dot(normal, up_of(a))), dot(sub(velocity_of(b), velocity_of(a)), normal)
    root.leans += LEAST_LEANS if a.response == BOUNCE and b.response == BOUNCE else 0
    root.leans += int(LEAST_RISE < rise < 1 - SLOP)
    landing = rise > LEAST_RISE and closing > 2 * max(a.gravity, b.gravity) * context.status.dt
    root.struck = root.struck or landing or (meeting.overlapped and meeting.depth > CRUSH_DEPTH)


@inline
def gap_between(shape: Shape, other: Shape, offset: Vector, corners: Corners) -> tuple[float, Vector]:
    """`separation`, with a short cut for balls."""
    if shape.ball and other.ball:
        distance = length(offset)
        if distance > CONVERGED:
            return distance - shape.radius - other.radius, scale(offset, 1 / distance)
    return separation(shape, other, offset, corners)


@inline
def goal_of(member: Member) -> Vector:
    return member.goal_x, member.goal_y, member.goal_z

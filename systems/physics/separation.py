"""Keeps the members of a crowd apart, as part of their motion.

Two rules act on each pair that overlaps. They are pushed apart, and one that walks into the other slows down.
Pushing alone would let the weight of a deep crowd crush its middle, however many passes it made.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.components.crowd import Separation
from ecs_engine.components.placement import Gravity, Parent, Transform, Velocity
from ecs_engine.core.kernels import Bools, Floats, Ints, Record, inline, kernel, prefetch
from ecs_engine.core.world import World
from ecs_engine.geometry.grid import Entries, Pair, Pairs, empty_grid, find_pairs, sort_items
from ecs_engine.geometry.tolerances import FAR, SLOP
from ecs_engine.spatial.poses import VectorColumns
from ecs_engine.tables import Array, Rows

PAIRS_EACH, SURE_PAIRS = 10, 6
"""Room for pairs, and how much of it each member is sure of. The limit keeps a crowd on one spot cheap."""

PASSES, PUSH_RATE, MOST_PUSH = 2, 30.0, 0.5
"""Each pass undoes PUSH_RATE times an overlap a second, up to this share of it: a stiffer crowd boils."""

NEAR = 1.1
"""Pairs that start within this many times their reach are pushed if other pushes bring them together."""

LANES = 4
"""The list of pairs is cut into runs that take turns. Pairs in a row share a member, and would stall."""

AHEAD = 8
"""How many pairs early a member is prefetched. Those of a large crowd do not fit in the processor's cache."""

GIVE = 0.25
"""The share of its radius by which a member can walk into another before it has stopped."""


class Member(Record):
    x: float
    y: float
    radius: float
    mobility: float
    """Its inverse mass, or 0 if it stands its ground."""
    heading_x: float
    heading_y: float
    blocked: float
    """How deep it is in those ahead of it, along its heading."""
    layer: int


Members = Annotated[Array, Member]


class _Settings(NamedTuple):
    radius: Floats
    layer: Ints


class _Crowd(NamedTuple):
    """The members in spawn order, with an element for each in the first four, and their columns."""

    rows: Ints
    members: Members
    moves: Bools
    falls: Bools
    settings: _Settings
    positions: VectorColumns
    velocities: VectorColumns


class Separator:
    """The part of MotionSystem that serves Separation. It keeps only scratch space."""

    def __init__(self, world: World) -> None:
        self._world, self._separations = world, world.table(Separation)
        self._transforms, self._velocities = world.table(Transform), world.table(Velocity)
        self._gravities = world.table(Gravity)
        self._reserve(0)

    def _reserve(self, count: int) -> None:
        self._members, self._grid = Member.zeros(count), empty_grid(count)
        self._pairs, self._found = Pair.zeros(PAIRS_EACH * count), np.zeros(count + 1, np.int64)

    def shift(self, positions: VectorColumns, dt: float) -> None:
        """Shift each member, so that moving by its Velocity afterwards ends where the crowd lets it."""
        rows = self._world.select(Separation, Transform, without=Parent).rows
        if not (count := len(rows)):
            return
        if count > len(self._members):
            self._reserve(2 * count)
        crowd = _Crowd(
            rows,
            self._members,
            self._velocities.has(rows),
            self._gravities.has(rows) & (self._world.dimensions == 2),
            self._separations.read_as(_Settings),
            positions,
            self._velocities.read_as(VectorColumns),
        )
        if not _gather(crowd, self._grid.items):
            self._refuse(rows)
        sort_items(self._grid, count, 0.0)
        # Cut to the crowd's size, so that which pairs are dropped does not depend on how large it once was.
        pairs = self._pairs[: PAIRS_EACH * count]
        pairs = pairs[: find_pairs(self._grid, self._found[: count + 1], pairs, SURE_PAIRS)]
        pairs = pairs[: _find_blocked(self._members, pairs)]
        for _ in range(PASSES):
            _push_apart(self._members, pairs, min(PUSH_RATE * dt, MOST_PUSH))
        _apply(crowd, float(dt))

    def _refuse(self, rows: Rows) -> None:
        radii, rule = self._separations["radius"][rows], "it must be a finite number, zero or more"
        self._separations.require("radius", rows, (radii >= 0) & (radii < FAR), rule)
        for table in self._transforms, self._velocities:
            own = rows[table.has(rows)]
            table.require_finite(own, "x", "y")
            for axis in "xy":
                table.require(axis, own, abs(table[axis][own]) < FAR, "that is too large to simulate")


@kernel
def _gather(crowd: _Crowd, items: Entries) -> bool:
    """Fill in the members and their rectangles. Returns False at a number that cannot be simulated."""
    for index in range(len(crowd.rows)):
        row, member, item = crowd.rows[index], crowd.members[index], items[index]
        x, y, radius = crowd.positions.x[row], crowd.positions.y[row], crowd.settings.radius[row]
        velocity_x, velocity_y = _velocity_of(crowd, index)
        placed = abs(x) < FAR and abs(y) < FAR and 0 <= radius < FAR
        if not (placed and abs(velocity_x) < FAR and abs(velocity_y) < FAR):
            return False
        per_speed = 1 / (math.sqrt(velocity_x * velocity_x + velocity_y * velocity_y) + SLOP)
        member.x, member.y, member.radius, member.layer = x, y, radius, crowd.settings.layer[row]
        member.mobility = 1 / (radius * radius + SLOP) if crowd.moves[index] else 0.0
        member.heading_x, member.heading_y = velocity_x * per_speed, velocity_y * per_speed
        member.blocked = 0.0
        item.left, item.bottom, item.right, item.top = x - radius, y - radius, x + radius, y + radius
        item.index = index
    return True


@inline
def _velocity_of(crowd: _Crowd, index: int) -> tuple[float, float]:
    """The part of a member's Velocity that the crowd can hold back, which a fall is not."""
    if not crowd.moves[index]:
        return 0.0, 0.0
    row = crowd.rows[index]
    return crowd.velocities.x[row], 0.0 if crowd.falls[index] else crowd.velocities.y[row]


@kernel
def _find_blocked(members: Members, pairs: Pairs) -> int:
    """Note who is in whose way. Moves the pairs that may need a push to the front, and returns how many."""
    count = 0
    for index in range(len(pairs)):
        _prefetch_members(members, pairs, index + 2 * AHEAD)
        first, second = pairs[index].a, pairs[index].b
        a, b = members[first], members[second]
        if (a.layer & b.layer) == 0 or a.mobility + b.mobility == 0:
            continue
        x, y, reach = b.x - a.x, b.y - a.y, a.radius + b.radius
        distance = math.sqrt(x * x + y * y)
        if distance < reach:
            weight = (reach - distance) / ((distance + SLOP) * max(a.mobility, b.mobility))
            a.blocked += _positive(x * a.heading_x + y * a.heading_y) * weight * a.mobility
            b.blocked += _positive(-x * b.heading_x - y * b.heading_y) * weight * b.mobility
        pairs[count].a, pairs[count].b = first, second
        count += int(distance < NEAR * reach)
    return count


@inline
def _prefetch_members(members: Members, pairs: Pairs, index: int) -> None:
    pair = pairs[min(index, len(pairs) - 1)]
    prefetch(members[pair.a])
    prefetch(members[pair.b])


@inline
def _positive(value: float) -> float:
    """`max(value, 0)`, with no branch to mispredict."""
    return (value + abs(value)) * 0.5


@kernel
def _push_apart(members: Members, pairs: Pairs, stiffness: float) -> None:
    """Push each pair apart in turn, from where the earlier pairs left them."""
    run: int = len(pairs) // LANES + 1
    for start in range(run):
        index: int = start
        while index < len(pairs):
            _prefetch_members(members, pairs, index + AHEAD)
            pair = pairs[index]
            index += run
            a, b = members[pair.a], members[pair.b]
            x, y = b.x - a.x, b.y - a.y
            distance = math.sqrt(x * x + y * y)
            depth = _positive(a.radius + b.radius - distance)
            if distance < SLOP:
                x, y = _any_direction(pair.a, pair.b)
                distance = math.sqrt(x * x + y * y)
            push = depth * stiffness / (distance * (a.mobility + b.mobility))
            a.x, a.y = a.x - x * push * a.mobility, a.y - y * push * a.mobility
            b.x, b.y = b.x + x * push * b.mobility, b.y + y * push * b.mobility


@inline
def _any_direction(a: int, b: int) -> tuple[float, float]:
    """A vector, never zero, for two on one spot to part along: a hash of their places in spawn order."""
    return (a * 157 + b * 97) % 256 - 127.5, (a * 71 + b * 193) % 256 - 127.5


@kernel
def _apply(crowd: _Crowd, dt: float) -> None:
    for index in range(len(crowd.rows)):
        row, member = crowd.rows[index], crowd.members[index]
        if member.mobility == 0:
            continue
        velocity_x, velocity_y = _velocity_of(crowd, index)
        step = (velocity_x * member.heading_x + velocity_y * member.heading_y) * dt
        lost = min(member.blocked / (min(step, GIVE * member.radius) + SLOP), 1.0) * dt
        crowd.positions.x[row] = member.x - velocity_x * lost
        if not crowd.falls[index]:
            crowd.positions.y[row] = member.y - velocity_y * lost

"""Kernels that sweep spheres against shapes."""

import math
from typing import NamedTuple

from ecs_engine.core.fields import Array
from ecs_engine.core.jit import kernel

Vector = tuple[float, float, float]

HALVINGS = 48
"""Of a sweep, to find its closest point: to a millionth of a pixel on one that crosses any level."""

TOUCH = 1e-6
"""Pixels. A sphere that only just reaches a shape hits it."""


class Sweeps(NamedTuple):
    """An element for each live sphere."""

    starts: Array
    ends: Array
    bases: Array
    """Where its topmost parent started from, which is what a push points away from."""
    radii: Array
    holders: Array
    owners: Array
    teams: Array
    swings: Array


class Targets(NamedTuple):
    """An element for each target. Its shape is its outline if it has one, or else a rounded box."""

    entities: Array
    teams: Array
    halves: Array
    radii: Array
    outline_starts: Array
    outlines: Array
    """Counter-clockwise corners from the centre of the bounds, laid end to end."""


class Placed(NamedTuple):
    """Where the targets are in this step."""

    centres: Array
    moves: Array
    order: Array
    """Those that can be hit, by rising x."""
    reach: float
    """No target's shape was farther than this from its centre along x, at any time in the step."""


@kernel
def find_contacts(sweeps: Sweeps, targets: Targets, placed: Placed, struck: Array, found: Array) -> int:
    """Fill `found` with rows of (sphere, target, x, y, z), and return how many there are: perhaps too many.

    `struck` has rows of (holder, swing, target) that do not count again.
    """
    count = 0
    centres, moves, order = placed.centres, placed.moves, placed.order
    for i in range(len(sweeps.radii)):
        start, end, radius = sweeps.starts[i], sweeps.ends[i], sweeps.radii[i]
        low, high = (
            min(start[0], end[0]) - radius - placed.reach,
            max(start[0], end[0]) + radius + placed.reach,
        )
        for place in range(_first_from(centres, order, low - TOUCH), len(order)):
            j = order[place]
            if centres[j, 0] > high + TOUCH:
                break
            entity, team = targets.entities[j], targets.teams[j]
            if (
                entity == sweeps.holders[i]
                or entity == sweeps.owners[i]
                or (team and team == sweeps.teams[i])
            ):
                continue
            x, y, z = centres[j, 0], centres[j, 1], centres[j, 2]
            a = start[0] - x + moves[j, 0], start[1] - y + moves[j, 1], start[2] - z + moves[j, 2]
            b = end[0] - x, end[1] - y, end[2] - z
            touches, at = _sweep(targets, j, a, b, radius + targets.radii[j] + TOUCH)
            if touches and not _is_listed(struck, sweeps.holders[i], sweeps.swings[i], entity):
                if count < len(found):
                    found[count, 0], found[count, 1] = i, j
                    found[count, 2], found[count, 3], found[count, 4] = x + at[0], y + at[1], z + at[2]
                count += 1
    return count


@kernel
def _first_from(centres: Array, order: Array, x: float) -> int:
    low, high = 0, len(order)
    while low < high:
        middle = (low + high) >> 1
        if centres[order[middle], 0] < x:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _is_listed(struck: Array, holder: int, swing: int, target: int) -> bool:
    for index in range(len(struck)):
        if struck[index, 0] == holder and struck[index, 1] == swing and struck[index, 2] == target:
            return True
    return False


@kernel
def _sweep(targets: Targets, j: int, a: Vector, b: Vector, reach: float) -> tuple[bool, Vector]:
    """Whether a segment comes within reach of a target's core, and the point of its shape where it does.

    Distance to a convex shape has one dip along a segment, so its slope says which half holds the dip.
    """
    for axis in range(3):
        if min(a[axis], b[axis]) > targets.halves[j, axis] + reach:
            return False, a
        if max(a[axis], b[axis]) < -targets.halves[j, axis] - reach:
            return False, a
    dx, dy, dz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    low, high, t = 0.0, 1.0, 1.0
    for _ in range(HALVINGS):
        x, y, z = a[0] + dx * t, a[1] + dy * t, a[2] + dz * t
        core = _nearest(targets, j, x, y, z)
        out_x, out_y, out_z = x - core[0], y - core[1], z - core[2]
        distance = math.sqrt(out_x * out_x + out_y * out_y + out_z * out_z)
        if distance <= reach:
            share = 1.0 if distance <= targets.radii[j] else targets.radii[j] / distance
            return True, (core[0] + out_x * share, core[1] + out_y * share, core[2] + out_z * share)
        if out_x * dx + out_y * dy + out_z * dz > 0:
            high = t
        else:
            low = t
        if low == high:
            break
        t = (low + high) / 2
    return False, a


@kernel
def _nearest(targets: Targets, j: int, x: float, y: float, z: float) -> Vector:
    halves, points = targets.halves, targets.outlines
    z = min(max(z, -halves[j, 2]), halves[j, 2])
    first, end = targets.outline_starts[j], targets.outline_starts[j + 1]
    if first == end:
        return min(max(x, -halves[j, 0]), halves[j, 0]), min(max(y, -halves[j, 1]), halves[j, 1]), z
    best, least = (x, y, z), math.inf
    for index in range(first, end):
        before = index - 1 if index > first else end - 1
        ax, ay = points[before, 0], points[before, 1]
        ex, ey = points[index, 0] - ax, points[index, 1] - ay
        if ex * (y - ay) - ey * (x - ax) < 0:
            t = min(max(((x - ax) * ex + (y - ay) * ey) / (ex * ex + ey * ey), 0.0), 1.0)
            px, py = ax + ex * t, ay + ey * t
            if (px - x) * (px - x) + (py - y) * (py - y) < least:
                best, least = (px, py, z), (px - x) * (px - x) + (py - y) * (py - y)
    return best

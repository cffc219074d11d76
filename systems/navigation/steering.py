"""Kernels that plan followers' paths and walk them."""

import math
from typing import NamedTuple

from ecs_engine.components.navigation import NO_GOAL, ROUTE_CORNERS, PathStatus
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, helper, kernel
from ecs_engine.core.members import index_of
from ecs_engine.geometry.navmesh.paths import find_path
from ecs_engine.geometry.navmesh.records import Floor, Space
from ecs_engine.geometry.navmesh.surface import off_the_furniture
from ecs_engine.geometry.navmesh.tolerances import WELD

Point = tuple[float, float, float]

_IDLE, _WALKING, _ARRIVED, _NO_WAY = map(int, PathStatus)

CORNER_CUT = 0.5
"""Radii. A step may carry on this far round a corner: enough to keep the pace, too little to cross a wall."""

_GOLDEN = (math.sqrt(5) - 1) / 2
"""Its multiples spread evenly, so followers that set off together do not all plan again in one step."""


class Errands(NamedTuple):
    """An element for each follower."""

    rows: Ints
    entities: Ints
    feet: Floats
    goals: Floats
    """Like `PathFollower.goal`, with an entity's position filled in: infinite if it is gone."""
    news: Int32s
    """Out: the status to report, or 0."""


class Columns(NamedTuple):
    """Indexed by row."""

    vx: Floats
    vy: Floats
    speed: Floats
    stop_distance: Floats
    replan_interval: Floats
    status: Int32s
    route: Floats
    next: Int32s
    length: Int32s
    beyond: Floats
    aim: Floats
    expected: Floats
    astray: Bools
    wait: Floats
    mesh: Ints
    radius: Floats


@kernel
def steer_all(
    whole: Floor,
    clear: Floor,
    space: Space,
    mesh: int,
    radius: float,
    group: Ints,
    errands: Errands,
    c: Columns,
    dt: float,
) -> None:
    """Set the Velocity and the status of the followers in `group`, which are all of one radius."""
    for i in group:
        row, goals = errands.rows[i], errands.goals
        if goals[i, 3] == NO_GOAL:
            if c.status[row] != _IDLE:
                c.status[row], c.length[row], c.aim[row, 3], c.vx[row], c.vy[row] = (
                    _IDLE,
                    0,
                    NO_GOAL,
                    0.0,
                    0.0,
                )
            continue
        feet = errands.feet[i, 0], errands.feet[i, 1], errands.feet[i, 2]
        goal = goals[i, 0], goals[i, 1], goals[i, 2]
        c.wait[row] -= dt
        is_new_goal = c.aim[row, 3] != goals[i, 3] or (goals[i, 3] < 0 and _fled(c, row, goal) > 0)
        before = c.status[row]
        if is_new_goal or c.mesh[row] != mesh or c.radius[row] != radius or _is_stale(c, row, feet, goal, dt):
            start, end = off_the_furniture(whole, clear, feet), off_the_furniture(whole, clear, goal)
            _remember(c, row, space.corners, find_path(clear, space, radius, start, end))
            c.mesh[row], c.radius[row], c.astray[row] = mesh, radius, False
            c.aim[row, 0], c.aim[row, 1], c.aim[row, 2], c.aim[row, 3] = (
                goal[0],
                goal[1],
                goal[2],
                goals[i, 3],
            )
            c.wait[row] = c.replan_interval[row] * (
                0.75 + 0.5 * math.fmod(errands.entities[i] * _GOLDEN, 1.0)
            )
        x, y = _advance(c, row, feet[0], feet[1], dt)
        c.vx[row], c.vy[row] = (x - feet[0]) / dt, (y - feet[1]) / dt
        c.expected[row, 0], c.expected[row, 1], c.expected[row, 2] = x, y, feet[2]
        if c.status[row] != _WALKING and (is_new_goal or c.status[row] != before):
            errands.news[i] = c.status[row]


@helper
def _fled(c: Columns, row: int, goal: Point) -> float:
    """How far the goal is from where it was when the path was planned."""
    if goal[0] == c.aim[row, 0] == math.inf:
        return 0.0
    far: float = abs(goal[0] - c.aim[row, 0]) + abs(goal[1] - c.aim[row, 1]) + abs(goal[2] - c.aim[row, 2])
    return far


@helper
def _is_stale(c: Columns, row: int, feet: Point, goal: Point, dt: float) -> bool:
    stride = c.speed[row] * dt
    pushed = abs(feet[0] - c.expected[row, 0]) + abs(feet[1] - c.expected[row, 1])
    lifted = abs(feet[2] - c.expected[row, 2])
    fled = _fled(c, row, goal)
    if pushed > WELD:
        c.astray[row] = True
    if max(pushed, lifted) > c.radius[row] + 2 * stride or fled == math.inf:
        return True
    if c.status[row] == _WALKING and c.next[row] == c.length[row]:
        return True
    if not (c.astray[row] or fled > WELD):
        return False
    # An arrival is never declared on an old path.
    might_arrive = (
        c.length[row] > 0 and _way_left(c, row, feet[0], feet[1]) <= c.stop_distance[row] + stride + fled
    )
    return bool(c.wait[row] <= 0 or might_arrive)


@helper
def _remember(c: Columns, row: int, corners: Floats, count: int) -> None:
    c.next[row], c.length[row], c.beyond[row] = 0, min(count, ROUTE_CORNERS), 0.0
    for index in range(count):
        if index < ROUTE_CORNERS:
            for axis in range(3):
                c.route[row, 3 * index + axis] = corners[index, axis]
        else:
            dx, dy = corners[index, 0] - corners[index - 1, 0], corners[index, 1] - corners[index - 1, 1]
            c.beyond[row] += math.sqrt(dx * dx + dy * dy)


@helper
def _way_left(c: Columns, row: int, x: float, y: float) -> float:
    left: float = c.beyond[row]
    for index in range(c.next[row], c.length[row]):
        to_x, to_y = c.route[row, 3 * index], c.route[row, 3 * index + 1]
        left += math.sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))
        x, y = to_x, to_y
    return left


@helper
def _advance(c: Columns, row: int, x: float, y: float, dt: float) -> tuple[float, float]:
    """Set the status, and return where this step should end."""
    if c.length[row] == 0:
        c.status[row] = _NO_WAY
        return x, y
    to_go = _way_left(c, row, x, y) - c.stop_distance[row]
    stride, walked = min(c.speed[row] * dt, to_go), 0.0
    while walked < stride and c.next[row] < c.length[row]:
        dx, dy = c.route[row, 3 * c.next[row]] - x, c.route[row, 3 * c.next[row] + 1] - y
        leg = math.sqrt(dx * dx + dy * dy)
        if leg > stride - walked:
            x, y, walked = x + dx * (stride - walked) / leg, y + dy * (stride - walked) / leg, stride
        else:
            x, y, walked = x + dx, y + dy, walked + leg
            c.next[row] += 1
            if walked > WELD:
                stride = min(stride, walked + CORNER_CUT * c.radius[row])
    c.status[row] = _ARRIVED if to_go - walked <= WELD else _WALKING
    return x, y


@kernel
def put_on_floor(
    feet: Floats, rows: Ints, has_body: Bools, floors: Floats, left_at: Floats, has_height: bool
) -> None:
    """One that is where its NavBody left it is on that level, however high it has jumped."""
    for i in range(len(rows)):
        if has_body[i] and (not has_height or abs(feet[i, 2] - left_at[rows[i], 2]) <= WELD):
            feet[i, 2] = floors[rows[i]]
        elif not has_height:
            feet[i, 2] = 0.0


@kernel
def fill_in_quarry(goals: Floats, entities: Ints, feet: Floats) -> bool:
    """Give each goal that is one of these entities its position. False if some other entity is chased."""
    for i in range(len(goals)):
        if goals[i, 3] > 0:
            found = index_of(entities, int(goals[i, 3]))
            if found < 0:
                return False
            goals[i, 0], goals[i, 1], goals[i, 2] = feet[found, 0], feet[found, 1], feet[found, 2]
    return True

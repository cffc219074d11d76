"""Kernels that plan followers' paths and walk them."""

import math
from typing import NamedTuple

from ecs_engine.components.navigation import NO_GOAL, ROUTE_CORNERS, PathStatus
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, helper, inline, kernel
from ecs_engine.geometry.navmesh.paths import find_path
from ecs_engine.geometry.navmesh.records import Floor, Space
from ecs_engine.geometry.navmesh.shared_search import begin_shared_search, find_shared_path
from ecs_engine.geometry.navmesh.surface import nearest_clear_point
from ecs_engine.geometry.navmesh.tolerances import WELD
from ecs_engine.geometry.vectors import Vector

_IDLE, _WALKING, _ARRIVED, _NO_WAY = map(int, PathStatus)

CORNER_CUT = 0.5
"""Radii. A step may carry on this far round a corner: enough to keep the pace, too little to cross a wall."""

CROWD = 32
"""This many followers of one size and goal share a search. Fewer search each for itself, towards the goal,
which looks at less of the floor."""

_GOLDEN = (math.sqrt(5) - 1) / 2
"""Its multiples spread evenly, so followers that set off together do not all plan again in one step."""


class Agents(NamedTuple):
    """An element for each follower."""

    rows: Ints
    entities: Ints
    feet: Floats
    goals: Floats
    """Like `PathFollower.goal`, with an entity's position filled in: infinite if it is gone."""
    vx: Floats
    vy: Floats
    """The two Velocity columns, which are indexed by row."""
    finished: Int32s
    """Out: the status to report, or 0."""
    has_new_goal: Bools
    is_due: Bools
    """Whether it needs a new path in this step."""


class FollowerColumns(NamedTuple):
    """The PathFollower columns."""

    speed: Floats
    stop_distance: Floats
    replan_interval: Floats
    status: Int32s
    route: Floats
    next: Int32s
    count: Int32s  # type: ignore[assignment]
    beyond: Floats
    aim: Floats
    expected: Floats
    astray: Bools
    wait: Floats
    mesh: Ints
    radius: Floats


@kernel
def mark_due(mesh: int, radius: float, group: Ints, agents: Agents, state: FollowerColumns, dt: float) -> int:
    """Mark the agents in `group`, which are all of one radius, that need a new path. Returns how many."""
    count = 0
    for i in group:
        row, kind = agents.rows[i], agents.goals[i, 3]
        if kind == NO_GOAL:
            continue
        feet, goal = _point(agents.feet, i), _point(agents.goals, i)
        state.wait[row] -= dt
        is_new_goal = state.aim[row, 3] != kind or (kind < 0 and _goal_drift(state, row, goal) > 0)
        is_outdated = is_new_goal or state.mesh[row] != mesh or state.radius[row] != radius
        agents.has_new_goal[i] = is_new_goal
        if is_outdated or _needs_new_path(state, row, feet, goal, dt):
            state.mesh[row], state.radius[row], state.astray[row] = mesh, radius, False
            agents.is_due[i] = True
            count += 1
    return count


@kernel
def plan_paths(
    whole: Floor,
    clear: Floor,
    space: Space,
    radius: float,
    group: Ints,
    agents: Agents,
    state: FollowerColumns,
) -> None:
    """Give a path to each agent in `group` that is due. Those with one goal must be next to each other.

    Paths are planned on the `clear` floor: the `whole` one, less what was cut from it for paths only.
    """
    first = 0
    while first < len(group):
        goal, end, has_begun = _point(agents.goals, group[first]), first + 1, False
        while end < len(group) and _has_goal(agents, group[end], goal):
            end += 1
        for place in range(first, end):
            i = group[place]
            if not agents.is_due[i]:
                continue
            start = nearest_clear_point(whole, clear, _point(agents.feet, i))
            if end - first < CROWD:
                count = find_path(clear, space, radius, start, nearest_clear_point(whole, clear, goal))
            else:
                if not has_begun:
                    begin_shared_search(clear, space, radius, nearest_clear_point(whole, clear, goal))
                    has_begun = True
                count = find_shared_path(clear, space, radius, start)
            row = agents.rows[i]
            _store_route(state, row, space.corners, count)
            for axis in range(4):
                state.aim[row, axis] = agents.goals[i, axis]
            stagger = 0.75 + 0.5 * math.fmod(agents.entities[i] * _GOLDEN, 1.0)
            state.wait[row] = state.replan_interval[row] * stagger
        first = end


@kernel
def walk_paths(agents: Agents, state: FollowerColumns, dt: float) -> None:
    """Set the Velocity and the status of every agent."""
    for i in range(len(agents.rows)):
        row = agents.rows[i]
        if agents.goals[i, 3] == NO_GOAL:
            state.status[row], state.count[row], state.aim[row, 3] = _IDLE, 0, NO_GOAL
            agents.vx[row], agents.vy[row] = 0.0, 0.0
            continue
        feet, before = _point(agents.feet, i), state.status[row]
        x, y = _advance(state, row, feet[0], feet[1], dt)
        agents.vx[row], agents.vy[row] = (x - feet[0]) / dt, (y - feet[1]) / dt
        state.expected[row, 0], state.expected[row, 1], state.expected[row, 2] = x, y, feet[2]
        if state.status[row] != _WALKING and (agents.has_new_goal[i] or state.status[row] != before):
            agents.finished[i] = state.status[row]


@inline
def _point(points: Floats, i: int) -> Vector:
    return points[i, 0], points[i, 1], points[i, 2]


@inline
def _has_goal(agents: Agents, i: int, goal: Vector) -> bool:
    own = _point(agents.goals, i)
    return own[0] == goal[0] and own[1] == goal[1] and own[2] == goal[2]


@helper
def _goal_drift(state: FollowerColumns, row: int, goal: Vector) -> float:
    """How far the goal is from where it was when the path was planned."""
    aim = state.aim
    if goal[0] == aim[row, 0] == math.inf:
        return 0.0
    return float(abs(goal[0] - aim[row, 0]) + abs(goal[1] - aim[row, 1]) + abs(goal[2] - aim[row, 2]))


@helper
def _needs_new_path(state: FollowerColumns, row: int, feet: Vector, goal: Vector, dt: float) -> bool:
    stride = state.speed[row] * dt
    pushed = abs(feet[0] - state.expected[row, 0]) + abs(feet[1] - state.expected[row, 1])
    lifted = abs(feet[2] - state.expected[row, 2])
    drift = _goal_drift(state, row, goal)
    if pushed > WELD:
        state.astray[row] = True
    if max(pushed, lifted) > state.radius[row] + 2 * stride or drift == math.inf:
        return True
    if state.status[row] == _WALKING and state.next[row] == state.count[row]:
        return True
    if not (state.astray[row] or drift > WELD):
        return False
    # An arrival is never declared on an old path.
    might_arrive = (
        state.count[row] > 0
        and _distance_left(state, row, feet[0], feet[1]) <= state.stop_distance[row] + stride + drift
    )
    return bool(state.wait[row] <= 0 or might_arrive)


@helper
def _store_route(state: FollowerColumns, row: int, corners: Floats, count: int) -> None:
    state.next[row], state.count[row], state.beyond[row] = 0, min(count, ROUTE_CORNERS), 0.0
    for index in range(count):
        if index < ROUTE_CORNERS:
            for axis in range(3):
                state.route[row, 3 * index + axis] = corners[index, axis]
        else:
            dx, dy = corners[index, 0] - corners[index - 1, 0], corners[index, 1] - corners[index - 1, 1]
            state.beyond[row] += math.sqrt(dx * dx + dy * dy)


@helper
def _distance_left(state: FollowerColumns, row: int, x: float, y: float) -> float:
    left: float = state.beyond[row]
    for index in range(state.next[row], state.count[row]):
        to_x, to_y = state.route[row, 3 * index], state.route[row, 3 * index + 1]
        left += math.sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y))
        x, y = to_x, to_y
    return left


@helper
def _advance(state: FollowerColumns, row: int, x: float, y: float, dt: float) -> tuple[float, float]:
    """Set the status, and return where this step should end."""
    if state.count[row] == 0:
        state.status[row] = _NO_WAY
        return x, y
    to_go = _distance_left(state, row, x, y) - state.stop_distance[row]
    stride, walked = min(state.speed[row] * dt, to_go), 0.0
    while walked < stride and state.next[row] < state.count[row]:
        dx, dy = state.route[row, 3 * state.next[row]] - x, state.route[row, 3 * state.next[row] + 1] - y
        leg = math.sqrt(dx * dx + dy * dy)
        if leg > stride - walked:
            x, y, walked = x + dx * (stride - walked) / leg, y + dy * (stride - walked) / leg, stride
        else:
            x, y, walked = x + dx, y + dy, walked + leg
            state.next[row] += 1
            if walked > WELD:
                stride = min(stride, walked + CORNER_CUT * state.radius[row])
    state.status[row] = _ARRIVED if to_go - walked <= WELD else _WALKING
    return x, y

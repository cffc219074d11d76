"""Kernels that find a path: A* from portal to portal, then a funnel to pull it tight."""

import math

from ecs_engine.core.kernels import Floats, Ints, helper, inline, kernel
from ecs_engine.geometry.navmesh.records import BORDER, NOWHERE, Floor, FloorCell, FloorEdge, Space, Visits
from ecs_engine.geometry.navmesh.surface import gather, height, locate, nearest_in, walk
from ecs_engine.geometry.navmesh.tolerances import ROUNDING, WELD

Point = tuple[float, float]

SNAP_RADII = 2.0
"""How far an end of a path may be moved to where the agent fits. It reaches into a corner of 60 degrees."""

SAME = 100 * ROUNDING
"""Pixels. Points this close are one corner, reached by different sums."""

DONE = -1
"""The heap slot of a portal that has been expanded."""


@kernel
def find_path(
    floor: Floor,
    space: Space,
    radius: float,
    start: tuple[float, float, float],
    goal: tuple[float, float, float],
) -> int:
    """Write a path to `space.corners` and return the number of its points, or 0 if there is no way."""
    first, start_x, start_y = enter(floor, space, radius, start)
    last, goal_x, goal_y = enter(floor, space, radius, goal)
    if first == NOWHERE or last == NOWHERE or space.pieces[first].island != space.pieces[last].island:
        return 0
    portals = 0 if first == last else _search(space, first, last, (start_x, start_y), (goal_x, goal_y))
    return funnel(floor, space, first, portals, (start_x, start_y), (goal_x, goal_y))


@helper
def enter(
    floor: Floor, space: Space, radius: float, point: tuple[float, float, float]
) -> tuple[int, float, float]:
    """The piece and the spot nearest to a point on the floor, with no wall in between."""
    x, y, z = point
    best = NOWHERE, x, y
    home = locate(floor, x, y, z)
    if home == NOWHERE:
        return best
    reach = SNAP_RADII * radius + WELD
    least = reach * reach
    for queued in range(gather(floor, home, x, y, reach)):
        cell = floor.queue[queued]
        for index in range(space.piece_starts[cell], space.piece_starts[cell + 1]):
            px, py, miss = nearest_in(space.edges, space.pieces[index].first, space.pieces[index].end, x, y)
            if miss < least and (cell == home or _reaches(floor, home, (x, y), (px, py))):
                best, least = (index, px, py), miss
                if miss == 0:
                    return best
    return best


@helper
def _reaches(floor: Floor, cell: int, start: Point, goal: Point) -> bool:
    _, x, y = walk(floor, cell, start[0], start[1], goal[0], goal[1])
    return x == goal[0] and y == goal[1]


@inline
def distance(a: Point, b: Point) -> float:
    return math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]))


@inline
def crossing(portal: FloorEdge, source: Point, goal: Point) -> Point:
    """The point of a portal that makes the way from `source` to `goal` through it shortest."""
    before = abs(portal.nx * source[0] + portal.ny * source[1] - portal.offset)
    after = abs(portal.nx * goal[0] + portal.ny * goal[1] - portal.offset)
    share = before / (before + after + ROUNDING)
    x, y = source[0] + (goal[0] - source[0]) * share, source[1] + (goal[1] - source[1]) * share
    dx, dy = portal.bx - portal.ax, portal.by - portal.ay
    t = ((x - portal.ax) * dx + (y - portal.ay) * dy) / (dx * dx + dy * dy)
    t = 0.0 if t < 0 else 1.0 if t > 1 else t
    return portal.ax + dx * t, portal.ay + dy * t


@helper
def _search(space: Space, first: int, last: int, start: Point, goal: Point) -> int:
    """Write to `space.route` the portals between two pieces of one island, and return how many."""
    edges, visits, heap = space.edges, space.visits, space.heap
    # The spare last record stands for the start. Its search number spares clearing all the others.
    current, piece, behind, size = len(visits) - 1, first, NOWHERE, 0
    origin = visits[current]
    origin.x, origin.y, origin.search = start[0], start[1], origin.search + 1
    while piece != last:
        source = visits[current].x, visits[current].y
        for index in range(space.pieces[piece].first, space.pieces[piece].end):
            if edges[index].to == BORDER or edges[index].to == behind:
                continue
            visit = visits[index]
            is_new = visit.search != origin.search
            if not is_new and visit.slot == DONE:
                continue
            point = crossing(edges[index], source, goal)
            cost = visits[current].cost + distance(source, point)
            estimate = cost + distance(point, goal)
            if is_new:
                visit.search, visit.slot = origin.search, size
                size += 1
            if is_new or estimate < visit.estimate:
                visit.x, visit.y, visit.cost, visit.estimate = point[0], point[1], cost, estimate
                visit.parent = current
                lift(visits, heap, index, visit.slot)
        if size == 0:
            return 0
        size -= 1
        current = pop(visits, heap, size)
        parent = visits[current].parent
        piece, behind = edges[current].to, first if parent == len(visits) - 1 else edges[parent].to
    return _retrace(visits, space.route, current)


@inline
def lift(visits: Visits, heap: Ints, portal: int, slot: int) -> None:
    while slot > 0 and visits[heap[(slot - 1) >> 1]].estimate > visits[portal].estimate:
        heap[slot] = heap[(slot - 1) >> 1]
        visits[heap[slot]].slot = slot
        slot = (slot - 1) >> 1
    heap[slot], visits[portal].slot = portal, slot


@inline
def pop(visits: Visits, heap: Ints, size: int) -> int:
    """Take the most promising portal from a heap that is to have `size` left."""
    slot, child = 0, 1
    best: int = heap[slot]
    while child < size:
        if child + 1 < size and visits[heap[child + 1]].estimate < visits[heap[child]].estimate:
            child += 1
        heap[slot] = heap[child]
        visits[heap[slot]].slot = slot
        slot, child = child, 2 * child + 1
    lift(visits, heap, heap[size], slot)
    visits[best].slot = DONE
    return best


@helper
def _retrace(visits: Visits, route: Ints, last: int) -> int:
    count, portal = 0, last
    while portal != len(visits) - 1:
        count, portal = count + 1, visits[portal].parent
    for place in range(count - 1, -1, -1):
        route[place], last = last, visits[last].parent
    return count


@inline
def leftness(apex: Point, a: Point, b: Point) -> float:
    """Positive if `b` is to the left of the ray from `apex` through `a`."""
    return (a[0] - apex[0]) * (b[1] - apex[1]) - (a[1] - apex[1]) * (b[0] - apex[0])


@helper
def _next_corner(space: Space, portals: int, passed: int, apex: Point, goal: Point) -> tuple[int, Point]:
    """Narrow a funnel through the portals from `passed` on, until one side crosses the other."""
    left, right, left_at, right_at = apex, apex, -1, -1
    for place in range(passed, portals + 1):
        new_left, new_right = goal, goal
        if place < portals:
            portal = space.edges[space.route[place]]
            # Seen from on its own line a portal has no left and right. It can only be where the apex is.
            if left_at < 0 and distance(crossing(portal, apex, apex), apex) <= SAME:
                continue
            new_left, new_right = (portal.bx, portal.by), (portal.ax, portal.ay)
        if left_at >= 0 and leftness(apex, left, new_right) > 0 and leftness(apex, right, new_right) > 0:
            return left_at, left
        if left_at >= 0 and leftness(apex, right, new_left) < 0 and leftness(apex, left, new_left) < 0:
            return right_at, right
        if right_at < 0 or leftness(apex, right, new_right) >= 0:
            right, right_at = new_right, place
        if left_at < 0 or leftness(apex, left, new_left) <= 0:
            left, left_at = new_left, place
    return portals, goal


@helper
def funnel(floor: Floor, space: Space, first: int, portals: int, start: Point, goal: Point) -> int:
    """Write the corners, and a point wherever the slope changes, so that the path lies on the floor."""
    cell = floor.cells[space.pieces[first].cell]
    count = _append(space.corners, 0, cell, start)
    apex, passed = start, 0
    while passed <= portals:
        reached, corner = _next_corner(space, portals, passed, apex, goal)
        for place in range(passed, reached + 1 if reached < portals else portals):
            portal = space.edges[space.route[place]]
            beyond = floor.cells[space.pieces[portal.to].cell]
            if abs(beyond.slope_x - cell.slope_x) + abs(beyond.slope_y - cell.slope_y) > ROUNDING:
                count = _append(space.corners, count, cell, crossing(portal, apex, corner))
            cell = beyond
        count = _append(space.corners, count, cell, corner)
        apex, passed = corner, reached + 1
    return count


@helper
def _append(corners: Floats, count: int, cell: FloorCell, point: Point) -> int:
    """Add a point, in place of the last if the path does not turn there."""
    z = height(cell, point[0], point[1])
    if count > 0:
        before = count - 2 if count > 1 else 0
        a, b = (corners[before, 0], corners[before, 1]), (corners[count - 1, 0], corners[count - 1, 1])
        first_leg, last_leg = distance(a, b), distance(b, point)
        is_straight = count > 1 and abs(leftness(a, b, point)) <= ROUNDING * distance(a, point)
        bump = (corners[count - 1, 2] - corners[before, 2]) * last_leg - (
            z - corners[count - 1, 2]
        ) * first_leg
        if last_leg <= SAME or (is_straight and abs(bump) <= SAME * last_leg) or count == len(corners):
            count -= 1
    corners[count, 0], corners[count, 1], corners[count, 2] = point[0], point[1], z
    return count + 1

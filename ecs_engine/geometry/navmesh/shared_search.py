"""Kernels that find many paths to one goal: Dijkstra's search outward from it, which each path continues only
as far as it needs. Nothing else may search the space between the paths.

Each visit carries a funnel: its x, y and cost are those of the last corner on the way from the goal. Ways are
so measured as straight lines, and not from portal to portal, which would favour the axes of a grid.

The spare last visit stands for the goal. Its `slot` is the size of the heap.
"""

import math

from ecs_engine.core.kernels import helper, inline, kernel
from ecs_engine.geometry.navmesh.paths import DONE, SAME, Point, distance, enter, funnel, leftness, lift, pop
from ecs_engine.geometry.navmesh.records import NOWHERE, Floor, FloorEdge, Space, Visit


@kernel
def begin_shared_search(floor: Floor, space: Space, radius: float, goal: tuple[float, float, float]) -> None:
    """Set the goal for the calls of `find_shared_path` that follow."""
    last = len(space.visits) - 1
    origin = space.visits[last]
    piece, x, y = enter(floor, space, radius, goal)
    origin.x, origin.y, origin.cost, origin.piece = x, y, 0.0, piece
    origin.left_x, origin.left_y, origin.right_x, origin.right_y = x, y, x, y
    origin.search, origin.slot = origin.search + 1, 0
    if piece != NOWHERE:
        _expand(space, last)


@kernel
def find_shared_path(floor: Floor, space: Space, radius: float, start: tuple[float, float, float]) -> int:
    """Write a path to `space.corners` and return the number of its points, or 0 if there is no way."""
    visits, last = space.visits, len(space.visits) - 1
    origin = visits[last]
    first, x, y = enter(floor, space, radius, start)
    if first == NOWHERE or origin.piece == NOWHERE:
        return 0
    if space.pieces[first].island != space.pieces[origin.piece].island:
        return 0
    portal, count = last if first == origin.piece else _best_exit(space, first, (x, y)), 0
    if portal == NOWHERE:
        return 0
    while portal != last:
        # Between equal costs, a way may lead out of the first piece and back in.
        if visits[portal].piece == first:
            count = 0
        space.route[count] = portal
        portal, count = visits[portal].parent, count + 1
    return funnel(floor, space, first, count, (x, y), (origin.x, origin.y))


@helper
def _best_exit(space: Space, piece: int, start: Point) -> int:
    """The portal by which to leave a piece of the goal's island. Searches on until the rest are farther."""
    visits, heap, top = space.visits, space.heap, 0
    origin = visits[len(visits) - 1]
    best, least = NOWHERE, math.inf
    for portal in range(space.pieces[piece].first, space.pieces[piece].end):
        if visits[portal].search == origin.search and visits[portal].slot == DONE:
            cost = _cost_to(visits[portal], start)
            if cost < least:
                best, least = portal, cost
    while origin.slot > 0 and visits[heap[top]].estimate < least:
        origin.slot -= 1
        portal = pop(visits, heap, origin.slot)
        _expand(space, portal)
        if visits[portal].piece == piece:
            cost = _cost_to(visits[portal], start)
            if cost < least:
                best, least = portal, cost
    return best


@inline
def _cost_to(visit: Visit, point: Point) -> float:
    """The length of the way from the goal through a visit's funnel to a point beyond it."""
    apex, left, right = (visit.x, visit.y), (visit.left_x, visit.left_y), (visit.right_x, visit.right_y)
    bend = left if leftness(apex, left, point) > 0 else right if leftness(apex, right, point) < 0 else apex
    cost: float = visit.cost + distance(apex, bend) + distance(bend, point)
    return cost


@inline
def _narrow(visit: Visit, before: Visit, portal: FloorEdge) -> None:
    """Give a visit the funnel of the one before, narrowed by its portal or begun anew at a corner."""
    apex, left, right = (before.x, before.y), (before.left_x, before.left_y), (before.right_x, before.right_y)
    new_left, new_right, corner = (portal.ax, portal.ay), (portal.bx, portal.by), apex
    is_past_left, is_past_right = leftness(apex, left, new_left) > 0, leftness(apex, right, new_right) < 0
    if is_past_left and leftness(apex, left, new_right) >= 0:
        corner = left
    elif is_past_right and leftness(apex, right, new_left) <= 0:
        corner = right
    else:
        new_left, new_right = left if is_past_left else new_left, right if is_past_right else new_right
    visit.x, visit.y, visit.cost = corner[0], corner[1], before.cost + distance(apex, corner)
    visit.left_x, visit.left_y = new_left[0], new_left[1]
    visit.right_x, visit.right_y = new_right[0], new_right[1]


@helper
def _expand(space: Space, current: int) -> None:
    """Offer the way through `current` to each portal that leads into the piece which it leads out of."""
    edges, visits, pieces = space.edges, space.visits, space.pieces
    last, piece = len(visits) - 1, visits[current].piece
    origin, before = visits[last], visits[current]
    ahead = NOWHERE if current == last else edges[current].to
    for side in range(pieces[piece].first, pieces[piece].end):
        neighbour = edges[side].to
        if neighbour < 0 or neighbour == ahead or neighbour == origin.piece:
            continue
        for portal in range(pieces[neighbour].first, pieces[neighbour].end):
            if edges[portal].to != piece:
                continue
            visit = visits[portal]
            is_new = visit.search != origin.search
            if not is_new and visit.slot == DONE:
                continue
            edge = edges[portal]
            estimate = _cost_to(before, ((edge.ax + edge.bx) / 2, (edge.ay + edge.by) / 2))
            if is_new:
                visit.search, visit.slot, visit.piece = origin.search, origin.slot, neighbour
                origin.slot += 1
            if is_new or estimate < visit.estimate - SAME:
                visit.estimate, visit.parent = estimate, current
                _narrow(visit, before, edge)
                lift(visits, space.heap, portal, visit.slot)

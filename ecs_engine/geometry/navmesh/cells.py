"""Merges patches into large convex cells, and links each to its neighbours."""

import math
from dataclasses import dataclass

from ecs_engine.geometry.navmesh.faces import MeshError, NameFace, Patch, Plane, format_point, lies_on
from ecs_engine.geometry.navmesh.polygons import Point, around, bulge, line_through, turn
from ecs_engine.geometry.navmesh.records import BORDER, Edge
from ecs_engine.geometry.navmesh.tolerances import ROUNDING

Owners = dict[tuple[int, int], int]
"""The patch on the left of each directed side."""


@dataclass(slots=True)
class Cell:
    plane: Plane
    face: int
    """One of the faces that it was made from."""
    edges: list[Edge]
    bends: dict[int, tuple[float, float]]
    """For each border edge: radians by which the border bends away from the floor at its start and end."""


def overlap_error(name: NameFace, first: int, second: int, where: Point) -> MeshError:
    first, second = sorted((first, second))
    return MeshError(
        f"{name(first)} and {name(second)} overlap at {format_point(where)}. Faces on one level may only "
        "meet along their sides: remove any duplicate, and cut the floor away under the foot of a ramp."
    )


def make_cells(points: list[Point], patches: list[Patch], name: NameFace) -> list[Cell]:
    merged = _merge(points, patches, _owners(points, patches, name))
    owners = _owners(points, merged, name)
    bends = _border_bends(points, merged, owners)
    return [_cell(points, patch, owners, bends) for patch in merged]


def _owners(points: list[Point], patches: list[Patch], name: NameFace) -> Owners:
    owners: Owners = {}
    for index, patch in enumerate(patches):
        for side in around(patch.ring):
            if owners.setdefault(side, index) != index:
                raise overlap_error(name, patches[owners[side]].face, patch.face, points[side[0]])
    return owners


def _merge(points: list[Point], patches: list[Patch], owners: Owners) -> list[Patch]:
    """Merge neighbouring patches, longest shared side first, which pairs triangles into quads."""
    alive = dict(enumerate(patches))
    shared = sorted(
        ((a, b) for a, b in owners if a < b and (b, a) in owners),
        key=lambda side: (-round(math.dist(points[side[0]], points[side[1]]), 6), side),
    )
    count = 0
    while count != len(alive):
        count = len(alive)
        refused = set()
        for a, b in shared:
            pair = owners.get((a, b), -1), owners.get((b, a), -1)
            if pair[0] != pair[1] and pair not in refused and not _absorb(points, alive, owners, *pair):
                refused.add(pair)
        shared = [side for side in shared if side in owners]
    return list(alive.values())


def _absorb(points: list[Point], alive: dict[int, Patch], owners: Owners, kept: int, lost: int) -> bool:
    """Make two neighbours one, if that is flat and convex."""
    if len(alive[kept].ring) < len(alive[lost].ring):
        kept, lost = lost, kept
    big, small = alive[kept], alive[lost]
    seam = [(a, b) for a, b in around(small.ring) if owners.get((b, a)) == kept]
    starts, ends = {a for a, _ in seam}, {b for _, b in seam}
    if len(starts - ends) != 1:
        return False
    (start,), (end,) = starts - ends, ends - starts
    ours, theirs = _stretch(big.ring, start, end), _stretch(small.ring, end, start)
    for corner in ((theirs[-2], start, ours[1]), (ours[-2], end, theirs[1])):
        if bulge(*(points[index] for index in corner)) < -ROUNDING:
            return False
    if not lies_on(big.plane, [points[index] for index in theirs]):
        return False
    owners.update(dict.fromkeys(around(small.ring), kept))
    for a, b in seam:
        del owners[a, b], owners[b, a]
    alive[kept] = Patch(ours[:-1] + theirs[:-1], big.plane, big.face)
    del alive[lost]
    return True


def _stretch(ring: list[int], first: int, last: int) -> list[int]:
    start = ring.index(first)
    turned = ring[start:] + ring[:start]
    return turned[: turned.index(last) + 1]


def _border_bends(
    points: list[Point], patches: list[Patch], owners: Owners
) -> dict[tuple[int, int], list[float]]:
    """Return the bend at both ends of each border side, summed round the corner so that slits count."""
    following = {
        (patch.ring[i - 2], patch.ring[i - 1]): patch.ring[i]
        for patch in patches
        for i in range(len(patch.ring))
    }
    bends = {(a, b): [0.0, 0.0] for a, b in owners if (b, a) not in owners}
    for (before, corner), bend in bends.items():
        bend[1] = -math.pi
        while True:
            after = following[before, corner]
            bend[1] += math.pi - turn(points[before], points[corner], points[after])
            if (corner, after) in bends:
                break
            before = after
        bends[corner, after][0] = bend[1]
    return bends


def _cell(
    points: list[Point], patch: Patch, owners: Owners, bends: dict[tuple[int, int], list[float]]
) -> Cell:
    """Make a cell of a patch, joining collinear sides that have the same neighbour."""
    sides = list(around(patch.ring))
    leads = [owners.get((b, a), BORDER) for a, b in sides]
    starts = [
        i
        for i, (a, b) in enumerate(sides)
        if leads[i] != leads[i - 1] or abs(bulge(points[sides[i - 1][0]], points[a], points[b])) > ROUNDING
    ]
    cell = Cell(patch.plane, patch.face, [], {})
    for first, after in around(starts if len(starts) > 2 else range(len(sides))):
        a, b = points[sides[first][0]], points[sides[after][0]]
        if leads[first] == BORDER:
            cell.bends[len(cell.edges)] = bends[sides[first]][0], bends[sides[after - 1]][1]
        cell.edges.append(Edge(a[0], a[1], b[0], b[1], *line_through(a, b), leads[first]))
    return cell

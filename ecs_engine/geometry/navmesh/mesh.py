"""The navigation mesh, as games see it."""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_engine.core.fields import Array
from ecs_engine.geometry.navmesh.build import build_cells, build_floor, cells_of
from ecs_engine.geometry.navmesh.cells import Cell
from ecs_engine.geometry.navmesh.erosion import erode
from ecs_engine.geometry.navmesh.faces import MeshError, NameFace, height_on
from ecs_engine.geometry.navmesh.inputs import (
    as_faces,
    as_indexed,
    as_points,
    cut_out,
    grid_rectangles,
    parts_on_ground,
)
from ecs_engine.geometry.navmesh.paths import find_path
from ecs_engine.geometry.navmesh.records import BORDER, NOWHERE, Floor, Space
from ecs_engine.geometry.navmesh.sectors import Recipe, Sectors
from ecs_engine.geometry.navmesh.sliding import MIN_RADIUS, push_out, slide
from ecs_engine.geometry.navmesh.surface import locate, nearest_clear_point, place
from ecs_engine.geometry.navmesh.tolerances import CUT_WELD, MAX_COORDINATE, ROUNDING, SQUEEZE, WELD

Point = tuple[float, float, float]

RADIUS_BITS = 6
"""Paths are planned for a radius rounded up to this many binary digits: by under 1/32, and not at all for
whole numbers to 64 or halves to 32. Agents of nearly one size then share the work of shrinking the floor."""

MAX_SPACES = 128
"""How many eroded floors a mesh caches: enough for every size from some radius to 16 times it."""


class Origin(NamedTuple):
    """The arguments of the `Assets.navmesh` call that loaded a mesh."""

    name: str
    up: Literal["y", "z"] | None
    scale: float


@dataclass(frozen=True, eq=False, repr=False, init=False)
class NavMesh:
    """A floor that bodies stay on and find paths across. Give it to a world with `add_resource`.

    `vertices` are (x, y) or (x, y, z), and each face lists three or more of their indices, in either winding.
    Raises ValueError, naming the face, if they do not make a floor. A mesh never changes.
    """

    vertices: NDArray[np.float64]
    _corners: Array
    _face_ends: Array
    _gap: float
    _for_paths: "NavMesh | None"
    _origin: tuple[str, Literal["y", "z"] | None, float] | Recipe | None
    """The `Origin` of a mesh from a file, or the recipe of one from a map."""

    def __init__(self, vertices: ArrayLike, faces: Iterable[Sequence[int]] | NDArray[np.integer]) -> None:
        _construct(self, vertices, faces)

    @classmethod
    def from_polygons(cls, *polygons: ArrayLike) -> Self:
        """A mesh whose faces are given as outlines of points. They may be concave."""
        return cls(*as_indexed(polygons))

    @classmethod
    def from_grid(cls, walkable: ArrayLike, size: float, *, origin: tuple[float, float] = (0, 0)) -> Self:
        """A mesh of the true squares of a grid, whose first row is the top. `origin` is its lower left."""
        return cls.from_polygons(*grid_rectangles(walkable, size, origin))

    def without(self, *footprints: ArrayLike, paths_only: bool = False) -> "NavMesh":
        """A new mesh with holes cut in it, as for furniture.

        An outline of (x, y) points cuts every level. One of (x, y, z) points cuts only its own. With
        `paths_only`, paths go round the holes but bodies may cross them.
        """
        mesh = object.__new__(NavMesh)
        if paths_only:
            vars(mesh).update({field.name: getattr(self, field.name) for field in fields(self)})
            vars(mesh).update(
                {"_sectors": self._sectors} if self._sectors else {"_merged": self._merged, "_origin": None}
            )
        elif self._sectors:
            mesh = sector_mesh(self._sectors.changed(Counter(parts_on_ground(footprints))))
        else:
            _construct(mesh, *as_indexed(cut_out(self._merged, footprints)), gap=CUT_WELD)
        if paths_only or self._for_paths:
            vars(mesh).update(_for_paths=for_paths(self).without(*footprints))
        return mesh

    def __repr__(self) -> str:
        return f"<NavMesh: {len(self._face_ends)} faces in {len(self._merged)} cells>"

    @cached_property
    def cells(self) -> tuple[tuple[Point, ...], ...]:
        """The flat, convex polygons that the faces were merged into, counter-clockwise from above."""
        return tuple(tuple(_raised(cell, edge[:2]) for edge in cell.edges) for cell in self._merged)

    @cached_property
    def triangles(self) -> NDArray[np.float64]:
        """The cells as an (n, 3, 3) array of corners, which is what a `Floor` draws."""
        fans = np.array([(cell[0], *pair) for cell in self.cells for pair in pairwise(cell[1:])])
        normals = np.cross(fans[:, 1] - fans[:, 0], fans[:, 2] - fans[:, 0])
        triangles: NDArray[np.float64] = fans[normals[:, 2] > ROUNDING]
        triangles.flags.writeable = False
        return triangles

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        """For each cell, the cells with which it shares an edge."""
        return tuple(tuple(sorted({edge.to for edge in cell.edges} - {BORDER})) for cell in self._merged)

    @cached_property
    def border(self) -> tuple[tuple[Point, Point], ...]:
        """The edges with floor on one side only, which is their left."""
        edges = ((cell, cell.edges[index]) for cell in self._merged for index in cell.bends)
        return tuple((_raised(cell, edge[:2]), _raised(cell, edge[2:4])) for cell, edge in edges)

    def height(self, point: Sequence[float]) -> float | None:
        """The height of the floor straight below a point, or None if the point is off the mesh."""
        x, y, z = _point(point)
        cell = locate(self._floor, x, y, z)
        return None if cell == NOWHERE else self._on_cell(cell, x, y)[2]

    def nearest(self, point: Sequence[float], radius: float = 0) -> Point:
        """The nearest place on the floor, pushed `radius` clear of the border as far as there is room."""
        cell, x, y = place(self._floor, *_point(point))
        if _radius(radius):
            cell, x, y = push_out(self._floor, cell, x, y, float(radius))
        return self._on_cell(cell, x, y)

    def move(self, point: Sequence[float], by: Sequence[float], radius: float = 0) -> Point:
        """Where a disc at `point` ends up after a move, sliding along the border."""
        radius, (dx, dy, _) = max(_radius(radius), MIN_RADIUS), _point(by)
        cell, x, y = push_out(self._floor, *place(self._floor, *_point(point)), radius)
        moved = slide(self._floor, cell, x, y, dx, dy, radius)
        return self._on_cell(moved.cell, moved.x, moved.y)

    def path(self, start: Sequence[float], goal: Sequence[float], radius: float = 0) -> list[Point] | None:
        """The corners of a short way that keeps `radius` from the border, or None if there is none.

        An end that is too near the border is moved to where the agent fits. One off the mesh has no way.
        """
        radius = planned_radius(_radius(radius))
        clear, start_at, goal_at = for_paths(self), _point(start), _point(goal)
        if clear is not self:
            start_at, goal_at = (
                nearest_clear_point(self._floor, clear._floor, at) for at in (start_at, goal_at)
            )
        space = space_of(clear, radius)
        count = find_path(clear._floor, space, radius, start_at, goal_at)
        return list(map(tuple, space.corners[:count].tolist())) if count else None

    def _on_cell(self, cell: int, x: float, y: float) -> Point:
        return float(x), float(y), height_on(self._floor.cells[cell].item()[:3], (float(x), float(y)))

    @cached_property
    def _sectors(self) -> Sectors | None:
        """What a map's mesh is cut from. A new mesh sets it at once; one read from a save builds it here."""
        origin = self._origin
        return Sectors.from_recipe(*origin) if origin and len(origin) == 4 else None

    @cached_property
    def _merged(self) -> list[Cell]:
        """The cells. A new mesh sets them at once; one from a save or a map builds them here."""
        if self._sectors:
            return cells_of(self._floor)
        faces = [face.tolist() for face in np.split(self._corners, self._face_ends[:-1])]
        return build_cells(self.vertices, as_faces(faces, self.vertices, _by_number), _by_number, self._gap)

    @cached_property
    def _floor(self) -> Floor:
        return self._sectors.floor if self._sectors else build_floor(self._merged)

    @cached_property
    def _signature(self) -> int:
        return zlib.crc32(self.vertices.tobytes() + self._corners.tobytes() + self._face_ends.tobytes()) + 1

    @cached_property
    def _spaces(self) -> dict[float, Space]:
        return {}


def loaded_mesh(vertices: ArrayLike, faces: list[list[int]], name: NameFace, origin: Origin) -> NavMesh:
    """A mesh whose errors name faces as its file does, and which knows how to be loaded again."""
    mesh = object.__new__(NavMesh)
    _construct(mesh, vertices, faces, name, origin)
    return mesh


def sector_mesh(sectors: Sectors) -> NavMesh:
    """A mesh of what the solids leave free."""
    vertices, face_ends = sectors.faces()
    if not len(face_ends):
        raise MeshError("its solids leave no floor")
    vertices.flags.writeable = False
    mesh = object.__new__(NavMesh)
    vars(mesh).update(
        vertices=vertices,
        _corners=np.arange(len(vertices), dtype=np.int64),
        _face_ends=face_ends,
        _gap=CUT_WELD,
        _for_paths=None,
        _origin=sectors.recipe(),
        _sectors=sectors,
    )
    return mesh


def origin_of(mesh: NavMesh) -> Origin | None:
    return Origin(*mesh._origin) if mesh._origin and len(mesh._origin) == 3 else None


def signature_of(mesh: NavMesh) -> int:
    """Return a checksum of the mesh, which is never 0."""
    return mesh._signature


def for_paths(mesh: NavMesh) -> NavMesh:
    """The mesh less what was cut from it for paths only."""
    return mesh._for_paths or mesh


def floor_of(mesh: NavMesh) -> Floor:
    return mesh._floor


def space_of(mesh: NavMesh, radius: float) -> Space:
    """Return the floor eroded by a `planned_radius`, which is cached."""
    spaces = mesh._spaces
    if radius not in spaces:
        if len(spaces) == MAX_SPACES:
            del spaces[next(iter(spaces))]
        slim, sectors = radius - SQUEEZE, mesh._sectors
        spaces[radius] = sectors.space(slim) if sectors else erode(mesh._merged, mesh._floor, slim)
    return spaces[radius]


def planned_radius(radius: float) -> float:
    fraction, exponent = math.frexp(radius)
    return math.ldexp(math.ceil(fraction * 2**RADIUS_BITS), exponent - RADIUS_BITS)


def _by_number(face: int) -> str:
    return f"face {face}"


def _construct(
    mesh: NavMesh,
    vertices: ArrayLike,
    faces: Iterable[Sequence[int]] | Array,
    name: NameFace = _by_number,
    origin: Origin | None = None,
    gap: float = WELD,
) -> None:
    points = as_points(vertices, "vertices")
    rings = as_faces(faces, points, name)
    if not rings:
        raise MeshError("a navigation mesh needs at least one face, but there are none")
    points.flags.writeable = False
    vars(mesh).update(
        vertices=points,
        _corners=np.array([index for ring in rings for index in ring], np.int64),
        _face_ends=np.cumsum([len(ring) for ring in rings], dtype=np.int64),
        _gap=gap,
        _for_paths=None,
        _origin=tuple(origin) if origin else None,
        _merged=build_cells(points, rings, name, gap),
    )


def _raised(cell: Cell, point: tuple[float, float]) -> Point:
    x, y = float(point[0]), float(point[1])
    return x, y, height_on(cell.plane, (x, y))


def _point(point: Sequence[float]) -> Point:
    try:
        x, y, z = point if len(point) == 3 else (*point, 0.0)
        if abs(x) <= MAX_COORDINATE and abs(y) <= MAX_COORDINATE and abs(z) <= MAX_COORDINATE:
            return float(x), float(y), float(z)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"a point must be (x, y) or (x, y, z), each within {MAX_COORDINATE:,.0f}, not {point!r}")


def _radius(radius: float) -> float:
    if not 0 <= radius <= MAX_COORDINATE:
        raise ValueError(f"a radius must be from 0 to {MAX_COORDINATE:,.0f} pixels, not {radius!r}")
    return float(radius)

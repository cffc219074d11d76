"""The debug overlay of the navigation mesh."""

import numpy as np

from ecs_engine.components.color import pack_color
from ecs_engine.components.navigation import ROUTE_CORNERS, PathFollower, PathStatus
from ecs_engine.core.world import World
from ecs_engine.geometry.navmesh.mesh import NavMesh, floor_of, for_paths
from ecs_engine.geometry.navmesh.records import BORDER
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.tables import Array

PORTAL_COLOR = pack_color((70, 130, 200))
BORDER_COLOR = pack_color((255, 90, 60))
PATH_COLOR = pack_color((255, 230, 70))


class NavMeshDrawer:
    """Draws the edges between cells, the border, and the paths that followers are walking."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._followers = world.table(PathFollower)
        self._mesh: NavMesh | None = None

    def draw(self, canvas: Canvas) -> None:
        if not canvas.shows(DrawPass.NAVMESH) or (mesh := self._world.try_resource(NavMesh)) is None:
            return
        if mesh is not self._mesh:
            self._mesh, (self._portals, self._border) = mesh, _edges(for_paths(mesh))
        for lines, color in (
            (self._portals, PORTAL_COLOR),
            (self._border, BORDER_COLOR),
            (self._legs(), PATH_COLOR),
        ):
            if len(lines):
                starts, ends = lines[..., : self._world.dimensions].swapaxes(0, 1)
                canvas.lines(starts, ends, color, DrawPass.NAVMESH)

    def _legs(self) -> Array:
        followers = self._followers
        rows = followers.rows[followers["status"][followers.rows] == PathStatus.WALKING]
        corners = followers["_route"][rows].reshape(-1, ROUTE_CORNERS, 3)
        places, upcoming = np.arange(ROUTE_CORNERS), followers["_next"][rows, None]
        is_next = (places == upcoming)[..., None]
        starts = np.where(is_next, followers["_expected"][rows, None], np.roll(corners, 1, axis=1))
        is_ahead = (places >= upcoming) & (places < followers["_count"][rows, None])
        return np.stack([starts[is_ahead], corners[is_ahead]], axis=1)


def _edges(mesh: NavMesh) -> tuple[Array, Array]:
    """Portals, each once, and the border, as (n, 2, 3) arrays."""
    cells, edges = floor_of(mesh)[:2]
    owners = np.repeat(np.arange(len(cells)), cells["end"] - cells["first"])
    x, y, planes = np.array([edges["ax"], edges["bx"]]), np.array([edges["ay"], edges["by"]]), cells[owners]
    lines = np.array([x, y, planes["slope_x"] * x + planes["slope_y"] * y + planes["level"]]).T
    return lines[edges["to"] > owners], lines[edges["to"] == BORDER]

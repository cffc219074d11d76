"""The shapes that can be hit."""

import numpy as np

from ecs_engine.components.combat import Health, Invulnerability, Team
from ecs_engine.components.placement import Gravity, Transform
from ecs_engine.components.shapes import SHAPES, Polygon
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.kernels import Floats, Int32s, kernel
from ecs_engine.core.storage import Storage
from ecs_engine.core.world import World, store_of
from ecs_engine.geometry.navmesh.outlines import area
from ecs_engine.physics.shape_sizes import WorldPoints, shape_sizes, shapes_version, step_moves
from ecs_engine.systems.combat.contact import Target, TargetRecords, Targets


class TargetList:
    """Every entity with a shape and a Health or a Team, in spawn order."""

    def __init__(self, world: World) -> None:
        self._world = world
        kinds = Health, Team, Invulnerability, Transform, Gravity
        self._health, self._teams, self._shields, self._transforms, self._gravities = map(
            store_of(world).table, kinds
        )
        self._built_for: tuple[int, ...] = ()
        self._fitted_to: tuple[int, ...] = ()
        self._is_placed: bytes | None = None

    def placed(self) -> Targets:
        """As they are at the end of this step."""
        world = self._world
        self._refresh()
        points, moves = self._points.now() + self._offsets, step_moves(world, self._rows)
        columns = (
            self._health["current"],
            self._teams["name"],
            self._shields["remaining"],
            self._shields["duration"],
        )
        reach = _place(self._records, points, moves, *columns)
        order = points[:, 0].argsort(kind="stable")
        return Targets(self._records, self._outlines, order, reach, world.dimensions == 3)

    def _refresh(self) -> None:
        store = store_of(self._world)
        built_for = self._health.version, self._teams.version, self._shields.version, shapes_version(store)
        fitted_to = self._transforms.version, self._gravities.version
        if built_for != self._built_for:
            rows = np.union1d(self._health.rows, self._teams.rows)
            rows = rows[np.any([store.table(kind).has(rows) for kind in SHAPES], axis=0)]
            self._shaped, self._is_placed = rows[store.entities[rows].argsort()], None
        elif fitted_to == self._fitted_to:
            return
        # Sparks and the like change these two tables all the time, and the targets in them hardly ever.
        is_placed = self._transforms.has(self._shaped)
        if is_placed.tobytes() != self._is_placed:
            self._rebuild(self._shaped[is_placed])
        if self._world.dimensions == 2:
            self._records["falls_in_y"] = self._gravities.has(self._rows)
        self._built_for, self._fitted_to, self._is_placed = built_for, fitted_to, is_placed.tobytes()

    def _rebuild(self, rows: Rows) -> None:
        store, sizes, records = (
            store_of(self._world),
            shape_sizes(self._world, rows),
            Target.zeros(len(rows)),
        )
        records["entity"], records["row"], records["radius"] = store.entities[rows], rows, sizes.radii
        records["half_x"], records["half_y"], records["half_z"] = sizes.halves.T
        for field, table in (
            ("has_health", self._health),
            ("has_team", self._teams),
            ("has_shield", self._shields),
        ):
            records[field] = table.has(rows)
        self._outlines = _outlines(store.table(Polygon), rows, records)
        self._points = WorldPoints(self._world, rows)
        self._rows, self._offsets, self._records = rows, sizes.offsets, records


def _outlines(polygons: Storage, rows: Rows, records: Array) -> Array:
    outlines, first = [np.zeros((0, 2))], 0
    for index in np.flatnonzero(polygons.has(rows)).tolist():
        points = np.array(polygons.objects["points"][rows[index]], float)
        points -= (points.max(axis=0) + points.min(axis=0)) / 2
        outlines.append(points if area(points.tolist()) > 0 else points[::-1])
        records["first"][index], records["end"][index] = first, first + len(points)
        first += len(points)
    return np.concatenate(outlines)


@kernel
def _place(
    records: TargetRecords,
    points: Floats,
    moves: Floats,
    health: Floats,
    teams: Int32s,
    remaining: Floats,
    duration: Floats,
) -> float:
    """Bring the records up to date, and return `Targets.reach`."""
    widest = 0.0
    for i in range(len(records)):
        target = records[i]
        target.x, target.y, target.z = points[i, 0], points[i, 1], points[i, 2]
        target.move_x, target.move_y, target.move_z = moves[i, 0], moves[i, 1], moves[i, 2]
        target.team = teams[target.row] if target.has_team else 0
        is_dead = target.has_health and health[target.row] <= 0
        target.is_open = not is_dead and not (target.has_shield and remaining[target.row] > 0)
        target.closes = target.has_shield and duration[target.row] > 0
        reach: float = target.half_x + target.radius + abs(target.move_x)
        widest = max(widest, reach)
    return widest

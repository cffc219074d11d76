"""The shapes that can be hit."""

import numpy as np

from ecs_engine.components.combat import Health, Invulnerability, Team
from ecs_engine.components.placement import Gravity, Transform
from ecs_engine.components.shapes import SHAPES, Polygon
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.table import Table
from ecs_engine.core.world import World, store_of
from ecs_engine.geometry.navmesh.outlines import area
from ecs_engine.systems.combat.contact import Placed, Targets
from ecs_engine.systems.shared.shape_sizes import (
    shape_sizes,
    shapes_version,
    step_moves,
    world_points,
)


def values_or(table: Table, field: str, rows: Rows, otherwise: float) -> Array:
    """A field for any rows, with `otherwise` for those that lack the component, and for -1."""
    return np.where(table.has(rows), table[field].take(rows, mode="clip"), otherwise)


class TargetList:
    """Every entity with a shape and a Health or a Team, in spawn order."""

    def __init__(self, world: World) -> None:
        self._world = world
        store = store_of(world)
        self._health, self._teams = store.table(Health), store.table(Team)
        self._shields, self._gravities = store.table(Invulnerability), store.table(Gravity)
        self._built_for: tuple[int, ...] = ()
        self.rows: Rows = np.zeros(0, np.intp)

    def refresh(self) -> Targets:
        store = store_of(self._world)
        built_for = self._health.version, self._teams.version, store.table(Transform).version
        if (*built_for, shapes_version(store)) != self._built_for:
            self._rebuild()
            self._built_for = *built_for, shapes_version(store)
        self._targets.teams[:] = values_or(self._teams, "name", self.rows, 0)
        return self._targets

    def place(self, dt: float, spared: Array) -> Placed:
        """`spared` are places in the list that cannot be hit, besides the dead and the invulnerable."""
        world, rows = self._world, self.rows
        centres = world_points(world, rows) + self._offsets
        moves = step_moves(world, rows, rows[:0], dt) if dt else np.zeros_like(centres)
        if world.dimensions == 2:
            centres[:, 2] = moves[:, 2] = 0
        is_open = values_or(self._health, "current", rows, 1) > 0
        if self._shields.count:
            is_open &= ~(values_or(self._shields, "remaining", rows, 0) > 0)
        is_open[spared] = False
        order = centres[:, 0].argsort()
        return Placed(centres, moves, order[is_open[order]], self._widest + float(abs(moves[:, 0]).max()))

    def become_invulnerable(self, places: Array) -> Array:
        """Which of these a hit makes invulnerable."""
        return values_or(self._shields, "duration", self.rows[places], 0) > 0

    def have_gravity(self, places: Array) -> Array:
        return self._gravities.has(self.rows[places])

    def _rebuild(self) -> None:
        store = store_of(self._world)
        rows = np.union1d(self._health.rows, self._teams.rows)
        has_shape = np.any([store.table(kind).has(rows) for kind in SHAPES], axis=0)
        rows = rows[has_shape & store.table(Transform).has(rows)]
        self.rows = rows = rows[store.entities[rows].argsort()]
        sizes = shape_sizes(self._world, rows)
        self._offsets, self._widest = sizes.offsets, float((sizes.halves[:, 0] + sizes.radii).max(initial=0))
        teams = np.zeros(len(rows), np.int32)
        outlines = _outlines(store.table(Polygon), rows)
        self._targets = Targets(store.entities[rows], teams, sizes.halves, sizes.radii, *outlines)


def _outlines(polygons: Table, rows: Rows) -> tuple[Array, Array]:
    counts, outlines = np.zeros(len(rows) + 1, np.int64), [np.zeros((0, 2))]
    for index in np.flatnonzero(polygons.has(rows)).tolist():
        points = np.array(polygons.objects["points"][rows[index]], float)
        points -= (points.max(axis=0) + points.min(axis=0)) / 2
        outlines.append(points if area(points.tolist()) > 0 else points[::-1])
        counts[index + 1] = len(points)
    return counts.cumsum(), np.concatenate(outlines)

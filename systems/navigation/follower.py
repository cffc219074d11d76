"""Walks entities to their goals."""

import numpy as np

from ecs_engine.components.navigation import NavBody, PathFollower, PathStatus
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.core.checks import require
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.store import Store
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.navigation import WalkFinished
from ecs_engine.geometry.navmesh.mesh import floor_of, for_paths, planned_radius, signature_of, space_of
from ecs_engine.physics.meshes import Footprints, required_mesh
from ecs_engine.physics.shape_sizes import vectors
from ecs_engine.systems.navigation.steering import Columns, Errands, fill_in_quarry, put_on_floor, steer_all

_SETTINGS = "speed", "stop_distance", "replan_interval"
_FIELDS = (
    *_SETTINGS,
    "status",
    "_route",
    "_next",
    "_count",
    "_beyond",
    "_aim",
    "_expected",
    "_astray",
    "_wait",
    "_mesh",
    "_radius",
)


class PathFollowerSystem(System):
    """Reads PathFollower, Transform and the NavMesh resource. Writes Velocity. Emits WalkFinished."""

    phase = Phase.MOTION

    def setup(self) -> None:
        store = store_of(self.world)
        self._followers, self._bodies = store.table(PathFollower), store.table(NavBody)
        self._transforms, self._velocities = store.table(Transform), store.table(Velocity)
        self._footprints, self._quarry = Footprints(self.world), Footprints(self.world)
        self._chased: Array = np.zeros(0, np.int64)
        """Every entity that a follower is after, and perhaps others."""
        self._quarry_version = -1
        self._grouped: Array | None = None

    def process(self, dt: float) -> None:
        followers = self._followers
        if not followers.count or not dt:
            return
        store = store_of(self.world)
        rows = self._checked_rows(store)
        mesh = required_mesh(self.world, rows[0], PathFollower)
        self._footprints.fit(rows)
        feet, news = self._feet(self._footprints), np.zeros(len(rows), np.int32)
        errands = Errands(rows, store.entities[rows], feet, self._goals(rows), news)
        self.world.table(Velocity).write(rows)
        self.world.table(PathFollower).write(rows)
        columns = Columns(self._velocities["x"], self._velocities["y"], *map(followers.__getitem__, _FIELDS))
        clear = for_paths(mesh)
        floors, signature = (floor_of(mesh), floor_of(clear)), signature_of(clear)
        for radius, group in self._groups():
            steer_all(*floors, space_of(clear, radius), signature, radius, group, errands, columns, float(dt))
        if len(ended := news.nonzero()[0]):
            events = {"entity": errands.entities[ended], "arrived": news[ended] == PathStatus.ARRIVED.value}
            log_of(self.world).emit_many(WalkFinished, events)

    def _checked_rows(self, store: Store) -> Rows:
        followers = self._followers
        rows = store.select(PathFollower, Transform, Velocity, without=(Parent,)).rows
        if len(rows) < followers.count:
            unfit = store.entities[np.setdiff1d(followers.rows, rows)].min()
            raise EntityError(
                f"entity {unfit} has a PathFollower, so it needs a Transform and a Velocity, and no Parent"
            )
        if not vectors(followers, rows, _SETTINGS).min() >= 0:
            for field in _SETTINGS:
                require(followers, field, rows, followers[field][rows] >= 0, "it must be 0 or more")
        return rows

    def _groups(self) -> list[tuple[float, Rows]]:
        radii = self._footprints.radii()
        if radii is not self._grouped:
            distinct, which = np.unique(radii, return_inverse=True)
            planned = np.array([planned_radius(radius) for radius in distinct.tolist()])
            self._by_radius = [
                (radius, np.flatnonzero(planned[which] == radius)) for radius in sorted(set(planned.tolist()))
            ]
            self._grouped = radii
        return self._by_radius

    def _feet(self, footprints: Footprints) -> Array:
        rows, bodies, has_height = footprints.rows, self._bodies, self.world.dimensions == 3
        feet: Array = footprints.points.now() + footprints.feet
        put_on_floor(feet, rows, footprints.has_body, bodies["floor"], bodies["_feet"], has_height)
        return feet

    def _goals(self, rows: Rows) -> Array:
        goals = self._followers["goal"].take(rows, 0)
        if not fill_in_quarry(goals, self._chased, self._quarry_feet()):
            # Those chased before are kept, since followers tend to switch among the same few.
            wanted = goals[goals[:, 3] > 0, 3].astype(np.int64)
            self._chased, self._quarry_version = np.union1d(self._chased[self._living], wanted), -1
            fill_in_quarry(goals, self._chased, self._quarry_feet())
        return goals

    def _quarry_feet(self) -> Array:
        """Where the chased stand, or infinity for those that are gone."""
        if self._quarry_version != self._transforms.version:
            rows = self._transforms.find(self._chased)
            self._living, self._quarry_version = np.flatnonzero(rows >= 0), self._transforms.version
            self._quarry_rows = rows[self._living]
        self._quarry.fit(self._quarry_rows)
        if len(self._living) == len(self._chased):
            return self._feet(self._quarry)
        feet = np.full((len(self._chased), 3), np.inf)
        feet[self._living] = self._feet(self._quarry)
        return feet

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
from ecs_engine.events.navigation import Arrived, NoWay
from ecs_engine.geometry.navmesh.mesh import floor_of, planned_radius, signature_of, space_of
from ecs_engine.geometry.navmesh.tolerances import WELD
from ecs_engine.systems.navigation.steering import Columns, Errands, steer_all
from ecs_engine.systems.shared.meshes import Footprints, required_mesh
from ecs_engine.systems.shared.shape_sizes import shapes_version, world_points

_SETTINGS = "speed", "stop_distance", "replan_interval"
_STATE = "_route _next _count _beyond _aim _expected _astray _wait _mesh _radius"


class PathFollowerSystem(System):
    """Reads PathFollower, Transform and the NavMesh resource. Writes Velocity. Emits Arrived and NoWay."""

    phase = Phase.MOTION

    def setup(self) -> None:
        store = store_of(self.world)
        self._followers, self._bodies = store.table(PathFollower), store.table(NavBody)
        self._transforms, self._velocities = store.table(Transform), store.table(Velocity)
        self._built_for: tuple[object, ...] = ()
        self._quarry_for: tuple[object, ...] = ()
        self._grouped: Array | None = None

    def process(self, dt: float) -> None:
        followers = self._followers
        if not followers.count or not dt:
            return
        store = store_of(self.world)
        rows = self._rows(store)
        mesh = required_mesh(self.world, rows[0], PathFollower)
        for field in _SETTINGS:
            require(followers, field, rows, followers[field][rows] >= 0, "it must be 0 or more")
        errands = Errands(rows, store.entities[rows], self._feet(self._footprints), self._goals(rows))
        columns = Columns(
            self._velocities["x"],
            self._velocities["y"],
            *(followers[field] for field in (*_SETTINGS, "status", *_STATE.split())),
        )
        before = followers["status"][rows]
        is_new_errand = self._new_errands(rows)
        for radius, group in self._groups():
            space = space_of(mesh, radius)
            steer_all(floor_of(mesh), space, signature_of(mesh), radius, group, errands, columns, float(dt))
        status = followers["status"][rows]
        if len(news := np.flatnonzero((status != before) | is_new_errand)):
            for kind, wanted in ((Arrived, PathStatus.ARRIVED), (NoWay, PathStatus.NO_WAY)):
                entities = errands.entities[news[status[news] == wanted.value]]
                log_of(self.world).emit_many(kind, {"entity": entities})

    def _rows(self, store: Store) -> Rows:
        selection = store.select(PathFollower, Transform, Velocity, without=(Parent,))
        built_for = selection, self._bodies.version, shapes_version(store)
        if built_for != self._built_for:
            if len(selection) < self._followers.count:
                unfit = store.entities[np.setdiff1d(self._followers.rows, selection.rows)].min()
                raise EntityError(
                    f"entity {unfit} has a PathFollower, so it needs a Transform and a Velocity, and no Parent"
                )
            self._footprints, self._built_for = Footprints(self.world, selection.rows), built_for
        return selection.rows

    def _new_errands(self, rows: Rows) -> Array:
        """A new goal gets its own event, even if the status comes out as it was."""
        goals, aims = self._followers["goal"].take(rows, 0), self._followers["_aim"].take(rows, 0)
        differs = goals != aims
        is_new: Array = differs[:, 3] | ((goals[:, 3] < 0) & (differs[:, 0] | differs[:, 1]))
        return is_new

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
        """One that is where its NavBody left it is on that level, however high it has jumped."""
        feet = world_points(self.world, footprints.rows) + footprints.feet
        at, rows = footprints.bodies, footprints.body_rows
        floors = self._bodies["floor"][rows]
        if self.world.dimensions == 2:
            feet[:, 2] = 0
        else:
            heights = feet[at, 2]
            floors = np.where(abs(heights - self._bodies["_feet"][rows, 2]) <= WELD, floors, heights)
        feet[at, 2] = floors
        return feet

    def _goals(self, rows: Rows) -> Array:
        goals = self._followers["goal"].take(rows, 0)
        if len(chasing := np.flatnonzero(goals[:, 3] > 0)):
            goals[chasing, :3] = self._positions(goals[chasing, 3].astype(np.int64))
        return goals

    def _positions(self, entities: Array) -> Array:
        """Where the entities that are being chased stand, or infinity for those that are gone."""
        store = store_of(self.world)
        built_for = entities.tobytes(), self._transforms.version, self._bodies.version, shapes_version(store)
        if built_for != self._quarry_for:
            distinct, self._quarry_of = np.unique(entities, return_inverse=True)
            rows = self._transforms.find(distinct)
            self._living = rows >= 0
            self._quarry, self._quarry_for = Footprints(self.world, rows[self._living]), built_for
        positions = np.full((len(self._living), 3), np.inf)
        positions[self._living] = self._feet(self._quarry)
        return positions.take(self._quarry_of, 0)

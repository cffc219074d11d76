"""Walks entities to their goals."""

import math

import numpy as np

from ecs_engine.components.navigation import NO_GOAL, NavBody, PathFollower, PathStatus
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Floats, Int32s, Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.navigation import WalkFinished
from ecs_engine.geometry.navmesh.mesh import floor_of, for_paths, planned_radius, signature_of, space_of
from ecs_engine.geometry.navmesh.tolerances import WELD
from ecs_engine.spatial.poses import WorldTransforms, poses_by_row
from ecs_engine.systems.navigation.footprints import Footprints, footprints_of
from ecs_engine.systems.navigation.map_mesh import follow_map
from ecs_engine.systems.navigation.mesh import required_mesh
from ecs_engine.systems.navigation.steering import Agents, FollowerColumns, mark_due, plan_paths, walk_paths
from ecs_engine.tables import Array, Rows


class PathFollowerSystem(System):
    """Reads PathFollower, Transform and the NavMesh resource. Writes Velocity. Emits WalkFinished."""

    phase = Phase.MOTION

    def setup(self) -> None:
        self._followers, self._bodies = self.world.table(PathFollower), self.world.table(NavBody)
        self._transforms, self._velocities = self.world.table(Transform), self.world.table(Velocity)

    def before_step(self) -> None:
        follow_map(self.world)

    @idle_without(PathFollower)
    def process(self, dt: float) -> None:
        if not dt:
            return
        world, rows = self.world, self._checked_rows()
        mesh = required_mesh(world, rows[0], PathFollower)
        agents, radii = self._agents(rows)
        followers, clear = self._followers.write_as(FollowerColumns, agents.rows), for_paths(mesh)
        floors, signature = (floor_of(mesh), floor_of(clear)), signature_of(clear)
        order, start = radii.argsort(kind="stable"), 0
        while start < len(order):
            radius = planned_radius(float(radii[order[start]]))
            end = int(radii.searchsorted(radius, "right", order))
            group, start = order[start:end], end
            if mark_due(signature, radius, group, agents, followers, float(dt)):
                by_goal = group[np.lexsort(agents.goals.take(group, 0).T[:3])]
                plan_paths(*floors, space_of(clear, radius), radius, by_goal, agents, followers)
        walk_paths(agents, followers, float(dt))
        if len(ended := agents.finished.nonzero()[0]):
            arrived = agents.finished[ended] == PathStatus.ARRIVED.value
            world.emit_many(WalkFinished, entity=agents.entities[ended], arrived=arrived)

    def _checked_rows(self) -> Rows:
        followers = self._followers
        rows = self.world.select(PathFollower, Transform, Velocity, without=Parent).rows
        if len(rows) < len(followers):
            unfit = self.world.row_entities[np.setdiff1d(followers.rows, rows)].min()
            raise EntityError(
                f"entity {unfit} has a PathFollower, so it needs a Transform and a Velocity, and no Parent"
            )
        if not _settings_are_valid(rows, followers.read_as(FollowerColumns)):
            for field in "speed", "stop_distance", "replan_interval":
                followers.require(field, rows, followers[field][rows] >= 0, "it must be 0 or more")
        return rows

    def _agents(self, rows: Rows) -> tuple[Agents, Array]:
        """The followers that have a goal or have just lost it, and their radii."""
        world, table, bodies = self.world, self._followers, self._bodies
        active, chased = np.empty_like(rows), np.empty_like(rows)
        count = _list_active(rows, table["goal"], table["status"], active, chased)
        rows, goals, feet = active[:count], table["goal"].take(active[:count], 0), np.empty((2 * count, 3))
        footprints = footprints_of(world, np.concatenate([rows, self._transforms.find(chased[:count])]))
        _find_feet(
            footprints, poses_by_row(world), bodies["floor"], bodies["_feet"], world.dimensions == 3, feet
        )
        _aim(goals, feet[count:])
        velocity, finished = self._velocities.write(rows), np.zeros(count, np.int32)
        entities, (has_new_goal, is_due) = world.row_entities[rows], np.zeros((2, count), bool)
        agents = Agents(
            rows, entities, feet, goals, velocity["x"], velocity["y"], finished, has_new_goal, is_due
        )
        return agents, footprints.radii[:count]


@kernel
def _list_active(rows: Ints, goals: Floats, status: Int32s, active: Ints, chased: Ints) -> int:
    """List the followers that are not idle, with the entity that each chases or else 0. Returns how many."""
    count = 0
    for row in rows:
        active[count], chased[count] = row, max(int(goals[row, 3]), 0)
        count += int(goals[row, 3] != NO_GOAL or status[row] != 0)
    return count


@kernel
def _aim(goals: Floats, feet: Floats) -> None:
    """Give each goal that is an entity the position of that entity's feet."""
    for i in range(len(goals)):
        if goals[i, 3] > 0:
            goals[i, 0], goals[i, 1], goals[i, 2] = feet[i, 0], feet[i, 1], feet[i, 2]


@kernel
def _settings_are_valid(rows: Ints, followers: FollowerColumns) -> bool:
    for row in rows:
        if not (
            followers.speed[row] >= 0
            and followers.stop_distance[row] >= 0
            and followers.replan_interval[row] >= 0
        ):
            return False
    return True


@kernel
def _find_feet(
    footprints: Footprints,
    poses: WorldTransforms,
    floors: Floats,
    last_feet: Floats,
    has_height: bool,
    feet: Floats,
) -> None:
    """Fill in where each entity stands, or infinity if it is gone."""
    for i in range(len(feet)):
        row, offsets = footprints.rows[i], footprints.offsets
        if row < 0:
            feet[i, 0], feet[i, 1], feet[i, 2] = math.inf, math.inf, math.inf
            continue
        feet[i, 0], feet[i, 1] = poses.x[row] + offsets[i, 0], poses.y[row] + offsets[i, 1]
        feet[i, 2] = poses.z[row] + offsets[i, 2] if has_height else 0.0
        # One that is where its NavBody left it is on that level, however high it has jumped.
        if footprints.has_nav_body[i] and (not has_height or abs(feet[i, 2] - last_feet[row, 2]) <= WELD):
            feet[i, 2] = floors[row]

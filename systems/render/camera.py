"""Cameras that follow and shake."""

import math

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Transform
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.spatial.cameras import aim, area_of, check_camera, confine, has_target, poses_of
from ecs_engine.spatial.teleports import Teleports, announce_teleport

STILL = 0.05
"""Screen pixels. A smaller shake cannot be seen, so it ends."""


class CameraSystem(System):
    """Reads Camera, the pose of what it follows, and the Screen. Writes its Transform and `Camera.shake`.

    A camera starts on its target, and jumps with it when the target teleports.
    """

    phase = Phase.LATE

    def setup(self) -> None:
        self._cameras = self.world.table(Camera)
        self.world.resource(Teleports).listeners.append(self._unsettle)

    def close(self) -> None:
        self.world.resource(Teleports).listeners.remove(self._unsettle)

    @idle_without(Camera)
    def process(self, dt: float) -> None:
        for entity, (camera,) in self.world.query(Camera):
            place = check_camera(self.world, entity, camera)
            if camera.shake:
                camera.shake *= _remaining(dt, camera.shake_time)
                if abs(camera.shake) < STILL:
                    camera.shake = 0
            if has_target(self.world, camera):
                self._follow(entity, camera, place, dt)

    def _follow(self, entity: int, camera: Camera, place: Transform, dt: float) -> None:
        goal = aim(camera, poses_of(self.world, [camera.follow])[0])
        if camera._settled:
            closed, (width, height) = 1 - _remaining(dt, camera.smoothing), camera.dead_zone
            goal = (
                place.x + _beyond(goal[0] - place.x, width / 2) * closed,
                place.y + _beyond(goal[1] - place.y, height / 2) * closed,
                place.z + (goal[2] - place.z) * closed,
            )
        else:
            camera._settled = True
            announce_teleport(self.world, entity)
        size = area_of(self.world, entity, camera)[2:]
        place.x, place.y, place.z = confine(self.world, camera, size, goal, camera.zoom, place.rotation)

    def _unsettle(self, entity: int) -> None:
        if self._cameras:
            rows = self._cameras.rows
            rows = rows[self._cameras["follow"][rows] == entity]
            self._cameras.write(rows)["_settled"][rows] = False


def _remaining(dt: float, seconds: float) -> float:
    return math.exp(-dt / seconds) if seconds > 0 else 0.0


def _beyond(gap: float, slack: float) -> float:
    return math.copysign(max(abs(gap) - slack, 0), gap)

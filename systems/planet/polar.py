"""From a planet's frame to its children's Transforms."""

import math

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.planet import Polar
from ecs_engine.core.system import Phase, System
from ecs_engine.spatial.placing import place_newcomer


class PolarSystem(System):
    """Reads Polar. Writes the x, y and rotation of Transform, and adds one to a newcomer that has none."""

    phase = Phase.MOTION

    def setup(self) -> None:
        self._unsubscribe = self.world.on_add(Polar, self._place)
        for entity, (polar,) in self.world.query(Polar):
            self._place(entity, polar)

    def close(self) -> None:
        self._unsubscribe()

    def process(self, dt: float) -> None:
        world = self.world
        polar = world.table(Polar)
        if not len(polar):
            return
        index = world.select(Polar, Transform).unordered
        polar.require_finite(index, "angle", "distance")
        angle, distance = polar["angle"][index], polar["distance"][index]
        radians = np.radians(angle)
        transform = world.table(Transform).write(index)
        transform["x"][index] = distance * np.cos(radians)
        transform["y"][index] = distance * np.sin(radians)
        transform["rotation"][index] = angle - 90

    def _place(self, entity: int, polar: Polar) -> None:
        angle, distance = polar.angle, polar.distance
        # The next step reports an angle that is not finite, with the entity's name.
        radians = math.radians(angle) if math.isfinite(angle) else 0
        place_newcomer(
            self.world, entity, distance * math.cos(radians), distance * math.sin(radians), angle - 90
        )

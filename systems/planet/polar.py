"""From a planet's frame to its children's Transforms."""

import math

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.planet import Polar
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.spatial.placing import place_newcomer, write_placements


class PolarSystem(System):
    """Reads Polar. Writes the x, y and rotation of Transform, and adds one to a newcomer that has none."""

    phase = Phase.MOTION

    def setup(self) -> None:
        self._polars = self.world.table(Polar)
        self._unsubscribe = self.world.on_add(Polar, self._place)
        for entity, (polar,) in self.world.query(Polar):
            self._place(entity, polar)

    def close(self) -> None:
        self._unsubscribe()

    @idle_without(Polar)
    def process(self, dt: float) -> None:
        world, polar = self.world, self._polars
        rows = world.select(Polar, Transform).rows
        polar.require_finite(rows, "angle", "distance")
        angle, distance = polar["angle"][rows], polar["distance"][rows]
        radians = np.radians(angle)
        x, y, rotation = distance * np.cos(radians), distance * np.sin(radians), angle - 90
        write_placements(world, rows, x, y, rotation)

    def _place(self, entity: int, polar: Polar) -> None:
        angle, distance = polar.angle, polar.distance
        # The next step reports an angle that is not finite, with the entity's name.
        radians = math.radians(angle) if math.isfinite(angle) else 0
        place_newcomer(
            self.world, entity, distance * math.cos(radians), distance * math.sin(radians), angle - 90
        )

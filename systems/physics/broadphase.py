"""The broad phase."""

import math

import numpy as np

from ecs_engine.core.kernels import Ints, kernel
from ecs_engine.core.system import Phase, System
from ecs_engine.geometry.shape import bounds_of, center_of, joint_halves, layers_meet
from ecs_engine.geometry.vectors import sub
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.finding import EVERY_SHAPE, find_shapes
from ecs_engine.physics.pairs import PairFinder
from ecs_engine.physics.proxies import MOVERS
from ecs_engine.physics.records import STATIC, Colliders


class BroadphaseSystem(System):
    """Keeps shapes in an unbounded grid, and finds which may meet in this step.

    Reads shapes, Transform and Body, and writes no component. A static shape costs nothing until it changes.
    The cells in which bodies are paired fit them, unless `cell_size` says otherwise.
    """

    phase = Phase.BROADPHASE

    def __init__(self, cell_size: float | None = None) -> None:
        if cell_size is not None and not 0 < cell_size < math.inf:
            raise ValueError(f"cell_size must be a number of pixels above zero, or None, not {cell_size!r}")
        self._cell_size = float(cell_size or 0)

    def setup(self) -> None:
        self._space, self._finder = collision_world_of(self.world), self.world.resource(PairFinder)
        self._finder.cell_size = self._cell_size

    def process(self, dt: float) -> None:
        self._finder.find(self.world, self._space)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The entities whose bounding boxes overlap now, whose layers meet, and which are not both static.

        Each pair comes once, as (earlier, later), and the list is sorted.
        """
        colliders, found = self._space.at_rest(), np.zeros((0, 2), np.int64)
        while (count := _list_pairs(colliders, self._space.proxies.members(MOVERS), found)) > len(found):
            found = np.zeros((count, 2), np.int64)
        return [(a, b) for a, b in np.unique(found, axis=0).tolist()]


@kernel
def _list_pairs(colliders: Colliders, movers: Ints, pairs: Ints) -> int:
    """Returns how many there are, whether or not `pairs` has room for all."""
    count = 0
    for row in movers:
        a = colliders.shapes[row]
        for place in range(find_shapes(colliders, EVERY_SHAPE, bounds_of(a, 0.0))):
            b = colliders.shapes[colliders.found[place]]
            offset, half = sub(center_of(a), center_of(b)), joint_halves(a, b)
            overlap = abs(offset[0]) < half[0] and abs(offset[1]) < half[1] and abs(offset[2]) < half[2]
            if overlap and layers_meet(a, b) and (b.role == STATIC or a.entity < b.entity):
                if count < len(pairs):
                    pairs[count, 0], pairs[count, 1] = min(a.entity, b.entity), max(a.entity, b.entity)
                count += 1
    return count

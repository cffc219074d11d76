"""The broad phase."""

import math

import numpy as np
from numpy.typing import NDArray

from ecs_engine.core.kernels import Ints, kernel
from ecs_engine.core.system import Phase, System
from ecs_engine.geometry.shape import center_of, joint_halves, layers_meet
from ecs_engine.geometry.vectors import sub
from ecs_engine.physics.candidates import Candidates
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.placing import AT_REST
from ecs_engine.physics.records import STATIC, Colliders


class BroadphaseSystem(System):
    """Files shapes in an unbounded uniform grid, and finds which may meet in this step.

    Reads shapes, Transform and Body, and writes no component. Static shapes are filed again only when they
    change. Cells fit the shapes unless `cell_size` says otherwise, and larger shapes get coarser grids.
    """

    phase = Phase.BROADPHASE

    def __init__(self, cell_size: float | None = None) -> None:
        if cell_size is not None and not 0 < cell_size < math.inf:
            raise ValueError(f"cell_size must be a number of pixels above zero, or None, not {cell_size!r}")
        self._cell_size = float(cell_size or 0)

    def setup(self) -> None:
        self._space, self._candidates = collision_world_of(self.world), self.world.resource(Candidates)
        self._space.cell_size = self._cell_size

    def process(self, dt: float) -> None:
        self._candidates.find(self.world, self._space)

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The entities whose bounding boxes overlap now, whose layers meet, and which are not both static.

        Each pair comes once, as (earlier, later), and the list is sorted.
        """
        space = self._space
        if not space.update() or not len(space.proxies.movers):
            return []
        space.place_movers(AT_REST)
        space.insert_movers()
        found: NDArray[np.int64] = np.zeros((0, 2), np.int64)
        while (count := _list_pairs(space.colliders, space.levels[-1], space.proxies.movers, found)) > len(
            found
        ):
            found = np.zeros((count, 2), np.int64)
        return [(a, b) for a, b in np.unique(found[:count], axis=0).tolist()]


@kernel
def _list_pairs(colliders: Colliders, level_count: int, movers: Ints, pairs: Ints) -> int:
    """Returns how many there are, whether or not `pairs` has room for all."""
    count = 0
    for row in movers:
        a = colliders.shapes[row]
        for place in range(
            find_shapes(
                colliders, level_count, (a.x - a.half_x, a.y - a.half_y, a.x + a.half_x, a.y + a.half_y)
            )
        ):
            b = colliders.shapes[colliders.found[place]]
            offset, half = sub(center_of(a), center_of(b)), joint_halves(a, b)
            overlap = abs(offset[0]) < half[0] and abs(offset[1]) < half[1] and abs(offset[2]) < half[2]
            if overlap and layers_meet(a, b) and (b.role == STATIC or a.entity < b.entity):
                if count < len(pairs):
                    pairs[count, 0], pairs[count, 1] = min(a.entity, b.entity), max(a.entity, b.entity)
                count += 1
    return count

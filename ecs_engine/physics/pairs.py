"""The dynamic bodies that may meet in this step."""

from ecs_engine.components.body import Body
from ecs_engine.core.kernels import Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.grid import Grid, Pair, Pairs, empty_grid, find_pairs, sort_items
from ecs_engine.geometry.spatial_hash import count_proxies
from ecs_engine.physics.collision_world import CollisionWorld
from ecs_engine.physics.placing import sweep_bounds
from ecs_engine.physics.records import DYNAMIC, MOVING, STATIC, Colliders
from ecs_engine.physics.sweeps import Sweeps

PAIRS_PER_BODY = 16
"""Each body is sure of this many. Twelve equal balls can touch one, so only a heap on one spot needs more."""

SPARE_PAIRS = 1 << 15
"""Shared by the bodies that need more than their own."""


class PairFinder:
    """A world resource."""

    def __init__(self) -> None:
        self.cell_size = 0.0
        """That of the smallest cells, or 0 to fit them to the bodies."""
        self._grid, self._room = empty_grid(0), Pair.zeros(0)
        self.pairs = self._room
        self._revision = -1

    def find(self, world: World, space: CollisionWorld) -> Pairs:
        """Place the shapes for the solver, and pair the bodies whose sweeps come near each other.

        If nothing has changed since the last call in this step, its pairs stand.
        """
        colliders = space.before_solving()
        if self._revision != space.revision:
            rows, count = world.select(Body).rows, 0
            if len(rows) > 1:
                room = PAIRS_PER_BODY * len(rows) + SPARE_PAIRS
                if len(self._grid.items) < len(rows):
                    self._grid, self._room = empty_grid(2 * len(rows)), Pair.zeros(2 * room)
                count = _pair_up(colliders, space.sweeps, rows, self._grid, self.cell_size, self._room[:room])
            self.pairs, self._revision = self._room[:count], space.revision
        return self.pairs


@kernel
def _pair_up(
    colliders: Colliders, sweeps: Sweeps, rows: Ints, grid: Grid, cell_size: float, pairs: Pairs
) -> int:
    if not _need_pairs(colliders, rows):
        return 0
    count = 0
    for row in rows:
        shape, item = colliders.shapes[row], grid.items[count]
        if shape.role == DYNAMIC:
            item.left, item.bottom, item.right, item.top = sweep_bounds(shape, row, sweeps)
            item.index = row
            count += 1
    if count == 0:
        return 0
    sort_items(grid, count, cell_size)
    return find_pairs(grid, colliders.found, pairs, PAIRS_PER_BODY)


@inline
def _need_pairs(colliders: Colliders, rows: Ints) -> bool:
    """Bodies that all pass through each other need none, unless a moving solid may crush one of them.

    That is looked for only in a step that has pairs, and stored replays depend on it.
    """
    layers = masks = 0
    for row in rows:
        if colliders.shapes[row].role == DYNAMIC:
            layers, masks = layers | colliders.shapes[row].layer, masks | colliders.shapes[row].mask
            if layers & masks:
                return True
    return count_proxies(colliders.broadphase, MOVING) > count_proxies(colliders.broadphase, STATIC)

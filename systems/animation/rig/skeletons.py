"""Which part belongs to which rig, and which limb it is."""

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.rig import RigPart, WalkCycle
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.systems.animation.rig.walk import LIMBS, NO_LIMB, RIGHT_LEG
from ecs_engine.tables import Array, Rows, code_of


class Skeletons:
    """Arrays with an element for each part. Rebuilt only when a part, a link or a name changes."""

    def __init__(self, world: World) -> None:
        self._watch, self._stale = world.watch(RigPart, Parent, presence=(Transform, WalkCycle)), True

    def refresh(self, world: World) -> None:
        self._stale |= len(self._watch.poll()) > 0
        if self._stale:
            self._build(world)
            self._stale = False

    def _build(self, world: World) -> None:
        part, cycle = world.table(RigPart), world.table(WalkCycle)
        loose = world.select(RigPart, without=(Parent,)).rows
        if len(loose):
            raise EntityError(
                f"entity {world.row_entities[loose[0]]} has a RigPart, but no Parent to be a part of"
            )
        hierarchy = hierarchy_of(world)
        hierarchy.check()
        self.rows = rows = world.select(RigPart, Transform).rows
        self.names: Array = part["name"][rows]
        parents = hierarchy.links.parent[rows]
        self.roots = hierarchy.nearest(rows, lambda lineage: ~part.has(lineage))

        limb = np.select([self.names == code_of(name) for name in LIMBS], range(len(LIMBS)), NO_LIMB)
        spare = len(cycle)
        place_of_row = np.full(len(world.row_entities), spare, np.intp)
        place_of_row[cycle.rows] = np.arange(spare)
        rig = place_of_row[self.roots]
        self.swing_cells: Rows = limb * (spare + 1) + rig
        """Where each part's offset is in a flattened array of `Swings`."""
        # A nested part already dips with its parent.
        self.bob_cells: Rows = np.where((limb > RIGHT_LEG) & (parents == self.roots), rig, spare)

"""Which part belongs to which rig, and which limb it is."""

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.rig import RigPart, WalkCycle
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.systems.animation.rig.walk import LIMBS, NO_LIMB, RIGHT_LEG
from ecs_engine.tables import NO_ROWS, Array, Rows, code_of


class Skeletons:
    """Arrays with an element for each part. Rebuilt only when a part, a link or a name changes."""

    def __init__(self, world: World) -> None:
        self._world, self._watch = world, world.watch(RigPart, Parent)
        self.rows = NO_ROWS
        self._walkers: Rows | None = None
        """The rows with a WalkCycle that the arrays were built for, or None if they must be built again."""

    def refresh(self) -> None:
        world = self._world
        edited = world.table(RigPart).has(self._watch.poll()).any()
        walkers = world.table(WalkCycle).rows
        if edited or walkers is not self._walkers or world.select(RigPart, Transform).rows is not self.rows:
            self._walkers = None
            self._build(walkers)
            self._walkers = walkers

    def places_of_roots(self, rigs: Rows) -> Rows:
        """For each part, the index of its rig in `rigs`, which are in spawn order, or else `len(rigs)`."""
        entities = self._world.row_entities
        places = np.searchsorted(entities[rigs], entities[self.roots])
        return np.where(np.append(rigs, -1)[places] == self.roots, places, rigs.size)

    def _build(self, walkers: Rows) -> None:
        world, part = self._world, self._world.table(RigPart)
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
        rig, spare = self.places_of_roots(walkers), walkers.size
        self.swing_cells: Rows = limb * (spare + 1) + rig
        """Where each part's offset is in a flattened array of `WalkOffsets`."""
        # A nested part already dips with its parent.
        self.bob_cells: Rows = np.where((limb > RIGHT_LEG) & (parents == self.roots), rig, spare)

"""Which part belongs to which rig, and which limb it is."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Parent
from ecs_engine.components.rig import RigPart, WalkCycle
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Bools, Ints
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import SubtreeWatch, hierarchy_of
from ecs_engine.systems.animation.rig.walk import LIMBS, NO_LIMB, RIGHT_LEG
from ecs_engine.tables import NO_ROWS, Rows, code_of, grown


class Joints(NamedTuple):
    """Arrays by row. The first three describe a part, and the last a rig."""

    root: Ints
    limb: Ints
    bobs: Bools
    walker: Ints
    """A rig's place among those with a WalkCycle, counted from 1, or else 0."""


class Skeletons:
    """Keeps `joints` up to date. A change to a part or a link costs the parts below it."""

    def __init__(self, world: World) -> None:
        self._world, self._watch = world, SubtreeWatch(world, RigPart)
        self.joints = Joints(NO_ROWS, NO_ROWS, np.zeros(0, bool), NO_ROWS)
        self._walkers = NO_ROWS

    def refresh(self) -> None:
        world = self._world
        if (size := world.row_entities.size) > self.joints.root.size:
            self.joints = Joints._make(grown(array, size) for array in self.joints)
        changed = self._watch.poll()
        if changed.size and (parts := changed[world.table(RigPart).has(changed)]).size:
            try:
                self._join(parts)
            except EntityError:
                self._watch.reset()
                raise
        if (walkers := world.table(WalkCycle).rows) is not self._walkers:
            self.joints.walker[self._walkers] = 0
            self.joints.walker[walkers], self._walkers = np.arange(1, walkers.size + 1), walkers

    def places_of_roots(self, parts: Rows, rigs: Rows) -> Rows:
        """For each part, the index of its rig in `rigs`, which are in spawn order, or else `len(rigs)`."""
        entities, roots = self._world.row_entities, self.joints.root[parts]
        places = np.searchsorted(entities[rigs], entities[roots])
        return np.where(np.append(rigs, -1)[places] == roots, places, rigs.size)

    def _join(self, rows: Rows) -> None:
        world, part, joints = self._world, self._world.table(RigPart), self.joints
        if (loose := rows[~world.table(Parent).has(rows)]).size:
            raise EntityError(
                f"entity {world.row_entities[loose].min()} has a RigPart, but no Parent to be a part of"
            )
        hierarchy = hierarchy_of(world)
        hierarchy.check()
        joints.root[rows] = roots = hierarchy.nearest(rows, lambda lineage: ~part.has(lineage))
        names, limbs = part["name"][rows], np.full(rows.size, NO_LIMB)
        for limb, name in enumerate(LIMBS):
            limbs[names == code_of(name)] = limb
        # A nested part already dips with its parent.
        joints.limb[rows], joints.bobs[rows] = (
            limbs,
            (limbs > RIGHT_LEG) & (hierarchy.links.parent[rows] == roots),
        )

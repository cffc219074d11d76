"""Which part belongs to which rig, and which limb it is."""

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.rig import RigPart, WalkCycle
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import code_of
from ecs_engine.core.world import World, store_of
from ecs_engine.spatial.tree import tree_of
from ecs_engine.systems.animation.rig.walk import LIMBS, NO_LIMB, RIGHT_LEG


class Skeletons:
    """Arrays with an element for each part. Rebuilt only when a part, a link or a name changes."""

    def __init__(self) -> None:
        self._built_for: tuple[int, ...] = ()
        self._span = slice(0, 0)
        self._links = self._names = b""

    def refresh(self, world: World) -> None:
        store = store_of(world)
        links, names = store.table(Parent)["entity"], store.table(RigPart)["name"]
        built_for = tuple(store.table(kind).version for kind in (RigPart, Parent, Transform, WalkCycle))
        if not (
            built_for == self._built_for
            and links[self._span].tobytes() == self._links
            and names[self._span].tobytes() == self._names
        ):
            self._build(world)
            self._built_for = built_for
            self._links, self._names = links[self._span].tobytes(), names[self._span].tobytes()

    def _build(self, world: World) -> None:
        store = store_of(world)
        part, cycle = store.table(RigPart), store.table(WalkCycle)
        loose = store.select(RigPart, without=(Parent,)).rows
        if len(loose):
            raise EntityError(
                f"entity {part.entity_at(loose[0])} has a RigPart, but no Parent to be a part of"
            )
        # It raises for a missing parent and for a cycle, so the climb to the roots ends.
        tree_of(world)
        self.rows = rows = store.select(RigPart, Transform).rows
        self._span = slice(rows.min(), rows.max() + 1) if len(rows) else slice(0, 0)
        self.names: Array = part["name"][rows]
        parents = _parents(world, rows)
        self.roots: Rows = parents.copy()
        while (nested := part.has(self.roots)).any():
            self.roots[nested] = _parents(world, self.roots[nested])

        limb = np.select([self.names == code_of(name) for name in LIMBS], range(len(LIMBS)), NO_LIMB)
        spare = len(cycle)
        place_of_row = np.full(len(store.entities), spare, np.intp)
        place_of_row[cycle.rows] = np.arange(spare)
        rig = place_of_row[self.roots]
        self.swing_cells: Rows = limb * (spare + 1) + rig
        """Where each part's offset is in a flattened array of `Swings`."""
        # A nested part already dips with its parent.
        self.bob_cells: Rows = np.where((limb > RIGHT_LEG) & (parents == self.roots), rig, spare)


def _parents(world: World, rows: Rows) -> Rows:
    store = store_of(world)
    return store.table(Transform).find(store.table(Parent)["entity"][rows])

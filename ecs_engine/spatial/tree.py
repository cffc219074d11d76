"""Who is whose parent, as rows."""

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.store import Store
from ecs_engine.core.world import World, store_of


class Tree:
    """The links between entities that have a Transform. Rebuilt only when one changes."""

    def __init__(self) -> None:
        self.branches: Rows = np.zeros(0, np.intp)
        """The rows that have children, which are few beside the leaves. Sorted."""
        self.jumps: list[tuple[Rows, Rows]] = []
        """Rounds of branches and their ancestors 1, 2, 4... levels up, as indices into `branches`, with
        which any depth takes few array operations."""
        self.above: Rows = np.zeros(0, np.intp)
        """For each row, its parent's index in `branches`, or -1."""
        self._span = slice(0, 0)
        """The rows in which a link may change. Comparing them all is quicker than picking some out."""
        self._links = b""
        self._built_for: tuple[int, ...] = ()

    def refresh(self, store: Store) -> None:
        transforms, parents = store.table(Transform), store.table(Parent)
        built_for = transforms.version, parents.version
        if built_for == self._built_for and parents["entity"][self._span].tobytes() == self._links:
            return
        children = store.select(Parent, Transform)
        links = parents["entity"][children.index]
        parent_rows = transforms.find(links)
        if (parent_rows < 0).any():
            orphan = np.argmin(parent_rows)
            raise missing_parent(store, int(store.entities[children.rows[orphan]]), int(links[orphan]))
        branches = np.flatnonzero(np.bincount(parent_rows))
        above = np.full(len(transforms["x"]), -1, np.intp)
        above[children.rows] = np.searchsorted(branches, parent_rows)
        self.jumps = _jumps(above[branches], store.entities[branches])
        self.branches, self.above, self._built_for = branches, above, built_for
        self._span = slice(children.rows.min(), children.rows.max() + 1) if len(children) else slice(0, 0)
        self._links = parents["entity"][self._span].tobytes()


def tree_of(world: World) -> Tree:
    tree = world.resource(Tree)
    tree.refresh(store_of(world))
    return tree


def missing_parent(store: Store, child: int, parent: int) -> EntityError:
    cause = "has no Transform" if parent in store.row_of else "is not alive"
    return EntityError(f"entity {child} has Parent({parent}), but entity {parent} {cause}")


def cycle_of_parents(loop: list[int]) -> EntityError:
    chain = " -> ".join(map(str, [*loop, loop[0]]))
    return EntityError(f"entity {loop[0]} is its own ancestor, in a cycle of parents: {chain}")


def _jumps(parent: Rows, entities: Array) -> list[tuple[Rows, Rows]]:
    jumps: list[tuple[Rows, Rows]] = []
    up = parent.copy()
    while len(nodes := np.flatnonzero(up >= 0)):
        if 1 << len(jumps) > len(up):
            # So long a jump can only have landed inside a cycle.
            loop = [int(up[nodes[0]])]
            while parent[loop[-1]] != loop[0]:
                loop.append(int(parent[loop[-1]]))
            raise cycle_of_parents(entities[loop].tolist())
        jumps.append((nodes, up[nodes]))
        up[nodes] = up[up[nodes]]
    return jumps

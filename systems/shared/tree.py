"""Who is whose parent, as rows."""

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.store import Store
from ecs_engine.core.world import World, store_of


class Tree:
    """Every entity with a Transform that has a parent or is one. Rebuilt only when a link changes."""

    def __init__(self) -> None:
        self.rows: Rows = np.zeros(0, np.intp)
        """Sorted by row. A node is an index into this."""
        self.jumps: list[tuple[Rows, Rows]] = []
        """Rounds of (nodes, their ancestors 1, 2, 4... levels up): any depth takes few array operations."""
        self.branches: Rows = np.zeros(0, np.intp)
        """The rows that have children, which are few beside the leaves."""
        self.branch_jumps: list[tuple[Rows, Rows]] = []
        """Like `jumps`, as indices into `branches`."""
        self.branch_above: Rows = np.zeros(0, np.intp)
        """For each row, its parent's index in `branches`, or -1."""
        self._span = slice(0, 0)
        """The rows in which a link may change. Comparing them all is quicker than picking some out."""
        self._links = b""
        self._built_for: tuple[int, ...] = ()
        self._node_of: Rows = np.zeros(0, np.intp)

    def nodes(self, rows: slice | Rows) -> Rows:
        """The node of each row, or -1."""
        return self._node_of[rows]

    def refresh(self, store: Store) -> None:
        transforms, parents = store.table(Transform), store.table(Parent)
        built_for = transforms.version, parents.version
        if built_for == self._built_for and parents["entity"][self._span].tobytes() == self._links:
            return
        children = store.select(Parent, Transform)
        links = parents["entity"][children.index]
        above = transforms.find(links)
        if (above < 0).any():
            orphan = np.argmin(above)
            raise missing_parent(store, int(store.entities[children.rows[orphan]]), int(links[orphan]))
        node_of = np.full(len(transforms["x"]), -1, np.intp)
        node_of[children.rows] = node_of[above] = 0
        rows = np.flatnonzero(node_of == 0)
        node_of[rows] = np.arange(len(rows))
        up = np.full(len(rows), -1, np.intp)
        up[node_of[children.rows]] = node_of[above]
        self.jumps = _jumps(up, store.entities[rows])
        self.branches = np.flatnonzero(np.bincount(above))
        self.branch_above = np.full(len(node_of), -1, np.intp)
        self.branch_above[children.rows] = np.searchsorted(self.branches, above)
        self.branch_jumps = _jumps(self.branch_above[self.branches], store.entities[self.branches])
        self.rows, self._node_of, self._built_for = rows, node_of, built_for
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

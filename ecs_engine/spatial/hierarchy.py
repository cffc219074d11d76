"""Who is whose parent, by row. It is the one place that follows `Parent`.

    hierarchy = hierarchy_of(world)              # up to date until the world next changes
    hierarchy.links.parent                       # each row's parent row, or -1, for numpy and for kernels
    hierarchy.nearest(rows, world.table(T).has)  # each row itself or its nearest ancestor with a T, or -1
    hierarchy.roots(rows)
    hierarchy.subtrees(rows), hierarchy.ancestors(rows)

    watch = SubtreeWatch(world, Transform)       # `world.watch`, with descendants
    watch.poll()                                 # the rows whose world transform changed

Links join any two entities, with or without Transforms. poses.py has the world transforms themselves.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Bools, Ints, helper, kernel
from ecs_engine.core.world import World
from ecs_engine.tables import NO_ROWS, Array, Rows


class Links(NamedTuple):
    """Arrays as long as `World.row_entities`, with -1 for no row. Only `Hierarchy` writes them."""

    parent: Ints
    first_child: Ints
    next_sibling: Ints
    previous_sibling: Ints
    has_transform: Bools


class Hierarchy:
    """A world resource. A change to a Parent costs that one link."""

    def __init__(self, world: World) -> None:
        self._world, self._watch = world, world.watch(Parent, presence=(Transform,))
        self._parents, self._transforms = world.table(Parent), world.table(Transform)
        self.links = Links(NO_ROWS, NO_ROWS, NO_ROWS, NO_ROWS, np.zeros(0, bool))
        self._flat = True
        """Whether no entity has a Parent."""
        self._broken = NO_ROWS
        """Rows whose Parent is gone, lacks a Transform or closes a cycle. Each update tries them again."""

    def update(self) -> None:
        rows, size = self._watch.poll(), self._world.row_entities.size
        if size > self.links.parent.size:
            self._grow(size)
        if self._broken.size:
            rows = np.union1d(rows, self._broken)
        if not rows.size:
            return
        was_flat, self._flat = self._flat, not self._parents
        if rows[-1] >= size:
            rows = rows[rows < size]
        self.links.has_transform[rows] = self._transforms.has(rows)
        if not (was_flat and self._flat):
            is_child = self._parents.has(rows)
            children = rows[is_child]
            parents = self._world.rows_of(self._parents["entity"][children])
            count = _relink(self.links, rows, children, parents, self._listed)
            self._broken = self._listed[:count].copy()

    def check(self, rows: Rows | None = None) -> None:
        """Raise for a cycle or a missing parent: anywhere, or only above `rows`."""
        if self._broken.size:
            broken = self._broken[self.links.has_transform[self._broken]]
            if rows is not None:
                broken = np.intersect1d(broken, np.append(rows, self.ancestors(rows)))
            if broken.size:
                raise _broken_link(self._world, int(self._world.row_entities[broken].min()))

    def subtrees(self, rows: Rows) -> Rows:
        """Distinct rows and all their descendants, each once, with parents before their children."""
        if self._flat or not rows.size:
            return rows
        return self._listed[: _list_subtrees(self.links, rows, self._marked, self._listed)].copy()

    def ancestors(self, rows: Rows) -> Rows:
        """The rows above any of `rows`, each once, with parents before their children."""
        if self._flat:
            return NO_ROWS
        rows = np.ascontiguousarray(rows)
        return self._listed[: _list_ancestors(self.links.parent, rows, self._marked, self._listed)].copy()

    def nearest(self, rows: Rows, fits: Callable[[Rows], Array]) -> Rows:
        """For each row, itself or else its nearest ancestor that `fits`, such as `Table.has`, or -1."""
        if self._flat:
            return np.where(fits(rows), rows, -1)
        lineage = np.concatenate([self.ancestors(rows), rows])
        _inherit(self.links.parent, lineage, fits(lineage), self._listed)
        return lineage[lineage.size - rows.size :]

    def roots(self, rows: Rows) -> Rows:
        """Each row's topmost ancestor, or itself."""
        return self.nearest(rows, lambda lineage: self.links.parent[lineage] < 0)

    def _grow(self, size: int) -> None:
        more = 0, size - self.links.parent.size
        fills = -1, -1, -1, -1, False
        self.links = Links._make(
            np.pad(array, more, constant_values=fill) for array, fill in zip(self.links, fills, strict=True)
        )
        self._listed, self._marked = np.empty(size, np.intp), np.zeros(size, bool)


def hierarchy_of(world: World) -> Hierarchy:
    hierarchy = world.try_resource(Hierarchy) or world.add_resource(Hierarchy(world))
    hierarchy.update()
    return hierarchy


class SubtreeWatch:
    """Like `World.watch`, for what descendants inherit, such as a Transform. It also watches Parent."""

    def __init__(self, world: World, *kinds: type, presence: tuple[type, ...] = ()) -> None:
        self._world, self._watch = world, world.watch(Parent, *kinds, presence=presence)
        self.reset = self._watch.reset

    def poll(self) -> Rows:
        """The rows that `Watch.poll` lists and all below them, each once: parents first, but not rising."""
        rows = self._watch.poll()
        return hierarchy_of(self._world).subtrees(rows) if rows.size else rows


def cycle_of_parents(loop: list[int]) -> EntityError:
    chain = " -> ".join(map(str, [*loop, loop[0]]))
    return EntityError(f"entity {loop[0]} is its own ancestor, in a cycle of parents: {chain}")


def _broken_link(world: World, child: int) -> EntityError:
    parent = world.get(child, Parent).entity
    if world.try_get(parent, Transform) is None:
        cause = "has no Transform" if world.alive(parent) else "is not alive"
        return EntityError(f"entity {child} has Parent({parent}), but entity {parent} {cause}")
    above = hierarchy_of(world).ancestors(start := world.rows_of([parent]))
    return cycle_of_parents([child, *world.row_entities[np.append(above, start)[:0:-1]].tolist()])


@kernel
def _relink(links: Links, rows: Ints, children: Ints, parents: Ints, broken: Ints) -> int:
    """Detach `rows`, then attach the `children` among them. Lists the broken links, and returns how many."""
    for row in rows:
        _detach(links, row)
    count = 0
    for row in rows:
        child = -1 if links.has_transform[row] else links.first_child[row]
        while child >= 0:
            if links.has_transform[child]:
                broken[count] = child
                count += 1
            child = links.next_sibling[child]
    for index in range(len(children)):
        child, parent = children[index], parents[index]
        sound = parent >= 0 and not _closes_cycle(links, child, parent)
        if sound:
            _attach(links, child, parent)
        if not sound or (links.has_transform[child] and not links.has_transform[parent]):
            broken[count] = child
            count += 1
    return count


@helper
def _detach(links: Links, row: int) -> None:
    parent, before, after = links.parent[row], links.previous_sibling[row], links.next_sibling[row]
    if parent < 0:
        return
    if before >= 0:
        links.next_sibling[before] = after
    else:
        links.first_child[parent] = after
    if after >= 0:
        links.previous_sibling[after] = before
    links.parent[row] = -1


@helper
def _attach(links: Links, row: int, parent: int) -> None:
    after = links.first_child[parent]
    links.parent[row], links.previous_sibling[row], links.next_sibling[row] = parent, -1, after
    links.first_child[parent] = row
    if after >= 0:
        links.previous_sibling[after] = row


@helper
def _closes_cycle(links: Links, child: int, parent: int) -> bool:
    # A leaf is nobody's ancestor, which spares the climb as a long chain is built.
    while parent >= 0 and parent != child and links.first_child[child] >= 0:
        parent = links.parent[parent]
    return parent == child


@kernel
def _list_subtrees(links: Links, rows: Ints, marked: Bools, listed: Ints) -> int:
    """List each subtree breadth first from its topmost marked row, clearing the marks on the way."""
    for row in rows:
        if row < len(marked):
            marked[row] = True
    count = 0
    for row in rows:
        if row >= len(marked) or not marked[row]:
            continue
        visited, above = count, row
        while above >= 0:
            if marked[above]:
                listed[count] = above
            above = links.parent[above]
        count += 1
        while visited < count:
            marked[listed[visited]] = False
            child = links.first_child[listed[visited]]
            visited += 1
            while child >= 0:
                listed[count] = child
                count += 1
                child = links.next_sibling[child]
    return count


@kernel
def _list_ancestors(parent: Ints, rows: Ints, marked: Bools, listed: Ints) -> int:
    count = 0
    for row in rows:
        if not 0 <= row < len(parent):
            continue
        above = parent[row]
        while above >= 0 and not marked[above]:
            marked[above] = True
            count += 1
            above = parent[above]
        # The climb went upwards, so the list is filled backwards.
        place, again = count, parent[row]
        while again != above:
            place -= 1
            listed[place] = again
            again = parent[again]
    for place in range(count):
        marked[listed[place]] = False
    return count


@kernel
def _inherit(parent: Ints, lineage: Ints, fits: Bools, by_row: Ints) -> None:
    """Replace each row of `lineage`, where parents come first, with the nearest that fits."""
    for index in range(len(lineage)):
        row = lineage[index]
        if not 0 <= row < len(parent):
            lineage[index] = -1
            continue
        if not fits[index]:
            lineage[index] = by_row[parent[row]] if parent[row] >= 0 else -1
        by_row[row] = lineage[index]

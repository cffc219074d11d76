"""Which entities there are, and which component objects they hold."""

import weakref
from dataclasses import dataclass
from functools import cached_property
from operator import is_
from typing import Any

import numpy as np

from ecs_engine.core.component import clone
from ecs_engine.core.fields import Array
from ecs_engine.core.storage import Storage
from ecs_engine.core.store import Store


@dataclass(frozen=True, eq=False)
class Members:
    """The entities that have one type of component, in spawn order, and those components."""

    entities: Array
    instances: list[Any]


NOBODY = Members(np.zeros(0, np.int64), [])


@dataclass(frozen=True, eq=False)
class Layout:
    """Shared by all the snapshots that are taken while no entity or component comes or goes."""

    store: "weakref.ref[Store]"
    entities: Array
    members: dict[type, Members]

    @cached_property
    def instance_ids(self) -> set[int]:
        return {id(instance) for members in self.members.values() for instance in members.instances}


class Layouts:
    """Keeps a store's latest layout, and what it listed of each table, for as long as they hold."""

    def __init__(self) -> None:
        self._latest: tuple[int, Layout] | None = None
        self._listed: dict[type, tuple[Array | None, Members]] = {}

    def current(self, store: Store) -> Layout:
        if not self._latest or self._latest[0] != store.version:
            members = {
                kind: self._members(store, table) for kind, table in store.tables.items() if table.count
            }
            self._latest = store.version, Layout(weakref.ref(store), store.living(), members)
        return self._latest[1]

    def impose(self, store: Store, layout: Layout) -> None:
        """Give the store these entities and components. Their values are left for the caller to write."""
        now = self.current(store)
        if now is layout:
            return
        differing = [
            kind
            for kind in now.members | layout.members
            if not _same(now.members.get(kind, NOBODY), layout.members.get(kind, NOBODY))
        ]
        wanted = {kind: _by_entity(layout.members.get(kind, NOBODY)) for kind in differing}
        for kind in differing:
            for entity, instance in _by_entity(now.members.get(kind, NOBODY)).items():
                if wanted[kind].get(entity) is instance:
                    del wanted[kind][entity]
                else:
                    store.take_quietly(entity, kind)
        store.set_living(layout.entities)
        for missing in wanted.values():
            for entity, instance in missing.items():
                store.put_quietly(entity, instance if layout.store() is store else clone(instance))
        store.announce_changes()

    def _members(self, store: Store, table: Storage) -> Members:
        rows, members = self._listed.get(table.kind, (None, NOBODY))
        if rows is not table.rows:
            members = Members(store.entities[table.rows], table.instances_at(table.rows))
            self._listed[table.kind] = table.rows, members
        return members


def _same(a: Members, b: Members) -> bool:
    return a is b or (np.array_equal(a.entities, b.entities) and all(map(is_, a.instances, b.instances)))


def _by_entity(members: Members) -> dict[int, Any]:
    return dict(zip(members.entities.tolist(), members.instances, strict=True))

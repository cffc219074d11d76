"""The entities with one component, for kernels that also touch others which those may lack."""

from typing import NamedTuple

import numpy as np

from ecs_engine.core.kernels import Bools, Floats, Ints, helper
from ecs_engine.core.store import Store


class Axes(NamedTuple):
    x: Floats
    y: Floats
    z: Floats


class Members(NamedTuple):
    """In spawn order. `has[k, i]` says whether member i has the kth of the other components."""

    rows: Ints
    entities: Ints
    has: Bools


class MemberList:
    def __init__(self, store: Store, kind: type, *others: type) -> None:
        self._store = store
        self._tables = [store.table(each) for each in (kind, *others)]
        self._version = -1

    def current(self) -> Members:
        version = sum([table.version for table in self._tables])
        if version != self._version:
            rows = self._tables[0].rows
            has = np.array([table.has(rows) for table in self._tables[1:]])
            self._members, self._version = Members(rows, self._store.entities[rows], has), version
        return self._members


@helper
def index_of(entities: Ints, entity: int) -> int:
    """The place of an entity among some in spawn order, or -1."""
    low, high = 0, len(entities)
    while low < high:
        middle = (low + high) >> 1
        if entities[middle] < entity:
            low = middle + 1
        else:
            high = middle
    return low if low < len(entities) and entities[low] == entity else -1

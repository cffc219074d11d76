"""Finds the entities that name another in an `Owner` field, and so are despawned with it."""

from collections.abc import Iterable

import numpy as np

from ecs_engine._native import rows_changed
from ecs_engine.core.fields import grown
from ecs_engine.core.storage import Storage


class OwnerIndex:
    """The rows of one table by the entity in one of its fields, updated from the record of changes."""

    def __init__(self, storage: Storage, field: str) -> None:
        self.storage, self._field = storage, field
        self._since = 0
        self._owner_of_row = np.zeros(0, np.int64)
        self._rows_of_owner: dict[int, set[int]] = {}

    def owned_by(self, owners: Iterable[int]) -> list[int]:
        if self.storage.writes.latest > self._since:
            self._update()
        rows = self._rows_of_owner
        return [self.storage.entity_at(row) for owner in owners if owner in rows for row in rows[owner]]

    def _update(self) -> None:
        storage, index = self.storage, self._rows_of_owner
        rows, self._since = rows_changed((storage.writes,), self._since), storage.clock.advance()
        column = storage.columns[self._field]
        if len(self._owner_of_row) < len(column):
            self._owner_of_row = grown(self._owner_of_row, len(column))
        before, now = self._owner_of_row[rows], column[rows] * storage.has(rows)
        self._owner_of_row[rows], moved = now, before != now
        for row, old, new in zip(
            rows[moved].tolist(), before[moved].tolist(), now[moved].tolist(), strict=True
        ):
            if old:
                index[old].remove(row)
                if not index[old]:
                    del index[old]
            if new:
                index.setdefault(new, set()).add(row)

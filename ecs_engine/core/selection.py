"""The entities that have some components and lack others, as rows and as objects."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.table import Table

MAX_RUNS = 32
"""Up to this many runs of neighbouring rows, copying run by run beats indexing row by row."""


class Selection:
    """Rows in spawn order. It describes one moment: the store makes a new one after any change."""

    def __init__(self, tables: tuple[Table, ...], excluded: tuple[Table, ...]) -> None:
        smallest = min(tables, key=len)
        rows = smallest.rows
        for table in tables:
            if table is not smallest and len(rows):
                rows = _keep(rows, table.has(rows))
        for table in excluded:
            if len(table) and len(rows):
                rows = _keep(rows, ~table.has(rows))
        self.rows: Rows = rows
        self.tables = tables
        self.excluded = excluded
        self.matches: Matches | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def runs(self) -> list[slice] | None:
        """The rows as a few slices, in spawn order, or None if they are too scattered."""
        rows = self.rows
        breaks = np.flatnonzero(rows[1:] != rows[:-1] + 1) + 1
        if len(breaks) >= MAX_RUNS:
            return None
        if not len(rows):
            return [slice(0, 0)]
        starts, ends = [0, *breaks.tolist()], [*breaks.tolist(), len(rows)]
        return [slice(int(rows[a]), int(rows[b - 1]) + 1) for a, b in zip(starts, ends, strict=True)]

    @cached_property
    def index(self) -> slice | Rows:
        """Indexes a column in spawn order; a slice, and so no copy, where that is possible."""
        return self.runs[0] if self.runs and len(self.runs) == 1 else self.rows

    @cached_property
    def unordered(self) -> slice | Rows:
        """Indexes a column in any order; a slice more often than `index` is."""
        if not len(self.rows):
            return slice(0, 0)
        low, high = int(self.rows.min()), int(self.rows.max()) + 1
        return slice(low, high) if high - low == len(self.rows) else self.rows


def _keep(rows: Rows, wanted: Array) -> Rows:
    return rows if wanted.all() else rows[wanted]


class Matches(list[Any]):
    """What a query yields. While a loop runs over it, entries follow removals and replacements."""

    def __init__(self, selection: Selection, entities: Array) -> None:
        rows = selection.rows.tolist()
        self._entities: list[int] = entities[selection.rows].tolist()
        self.kinds = tuple(table.kind for table in selection.tables)
        self.excluded = tuple(table.kind for table in selection.excluded)
        instances = zip(*(map(table.instances.__getitem__, rows) for table in selection.tables), strict=True)
        super().__init__(zip(self._entities, instances, strict=True))

    def live(self) -> Iterator[Any]:
        return filter(None, self)

    def revise(self, entity: int, components: dict[type, Any]) -> None:
        place = bisect_left(self._entities, entity)
        if place < len(self) and self._entities[place] == entity:
            matching = all(kind in components for kind in self.kinds) and components.keys().isdisjoint(
                self.excluded
            )
            self[place] = (entity, tuple(components[kind] for kind in self.kinds)) if matching else None

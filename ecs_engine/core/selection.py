"""The entities that have some components and lack others."""

from functools import cached_property
from typing import Any

import numpy as np

from ecs_engine._native import Cells, list_matches, merge_rows, rows_changed, span_of
from ecs_engine.core.fields import NO_ROWS, Array, Rows, grown, read_only


class Selection:
    """The entities that matched at one moment, in spawn order. Get it from `World.select`."""

    def __init__(self, rows: Rows, row_entities: Array, tables: tuple[Cells, ...]) -> None:
        self.rows = rows
        self._row_entities, self._tables = row_entities, tables

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def index(self) -> slice | Rows:
        """Indexes a column in spawn order. It is a slice, and so makes no copy, where that is possible."""
        low, high, rising = self._span
        return slice(low, high) if rising and high - low == len(self.rows) else self.rows

    @cached_property
    def unordered(self) -> slice | Rows:
        """Indexes a column in any order. It is a slice more often than `index` is."""
        low, high, _ = self._span
        return slice(low, high) if high - low == len(self.rows) else self.rows

    @cached_property
    def _span(self) -> tuple[int, int, bool]:
        return span_of(self.rows)

    @cached_property
    def _matches(self) -> list[Any]:
        return list_matches(self.rows, self._row_entities[self.rows], self._tables)


class Query:
    """Keeps a selection up to date from the record of which components came and went."""

    def __init__(self, tables: tuple[Cells, ...], excluded: tuple[Cells, ...]) -> None:
        self._tables, self._excluded, self._clock = tables, excluded, tables[0].clock
        self._stamps = tuple(table.presence for table in tables + excluded)
        self._members = np.zeros(0, bool)
        self._since = self._version = 0
        self._selection = Selection(read_only(NO_ROWS), NO_ROWS, tables)

    def current(self, row_entities: Array) -> Selection:
        clock = self._clock
        if clock.version != self._version:
            touched = rows_changed(self._stamps, self._since)
            self._since, self._version = clock.advance(), clock.version
            if touched.size:
                if self._members.size < row_entities.size:
                    self._members = grown(self._members, row_entities.size)
                old = self._selection.rows
                rows = merge_rows(old, touched, self._members, self._tables, self._excluded, row_entities)
                if rows is not None:
                    self._selection = Selection(rows, row_entities, self._tables)
        return self._selection

"""All the components of one type in one world."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from ecs_engine.core.accessors import LOOSE, VALUE_ERRORS, refuse
from ecs_engine.core.component import (
    check_storable,
    clone,
    has_columns,
    unshared,
)
from ecs_engine.core.fields import Array, Field, Rows, fields_of

GROWTH = 1.25
"""Capacity factor. Small, so that memory follows the entity count closely; copying columns is cheap."""

_ABSENT, _LISTED, _NEW = 0, 1, 2

# glibc hands freed memory back to the system once 128 KB is spare, so numpy's temporaries would fault their
# pages in again on every step. Freeing one large, untouched block raises that limit: see mallopt(3).
np.empty(1 << 24, np.uint8)


class Keeper(Protocol):
    entities: Array

    def before_growth(self) -> None: ...


def grown(array: Array, length: int) -> Array:
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


class Table:
    """Columns indexed by row. An entity has the same row in every table, for as long as it lives.

    Columns reach only as far as this table's highest row, and hold stale values where there is no
    component, so index them with `rows` and nothing else. They move when the table grows: do not keep them.
    """

    def __init__(self, kind: type, owner: Keeper) -> None:
        self.kind = kind
        self.columnar = has_columns(kind)
        if self.columnar:
            check_storable(kind)
        self.fields: tuple[Field, ...] = fields_of(kind) if self.columnar else ()
        self.count = 0
        self.version = 0
        """Rises when a component comes or goes."""
        self.edits = 0
        """Rises when a Python object is assigned, and after a `columns` block or a restore. In a class with
        `_watched` set, it rises for every assignment."""
        self.derive: Callable[[int], Any] | None = None
        """Set by a system that computes something for a row only when it is read."""
        self.instances: list[Any] = []
        self.columns: dict[str, Array] = {
            field.name: np.zeros(0, field.stored.dtype) for field in self.fields if field.stored
        }
        self.objects: dict[str, list[Any]] = {field.name: [] for field in self.fields if not field.stored}
        self.cells: list[Any] = []
        self._owner = owner
        self._state = np.zeros(0, np.uint8)
        self._state_cells = self._state.data
        self._rows: Rows = np.zeros(0, np.intp)
        self._rows_version = 0
        self._ids: Array | None = None
        self._bind_cells()

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, field: str) -> Array:
        return self.columns[field]

    @property
    def rows(self) -> Rows:
        """The rows in use, in spawn order. The same array until `version` changes; never write to it."""
        if self._rows_version != self.version:
            self._list_rows()
        return self._rows

    def has(self, rows: Rows) -> Array:
        """Which of these rows hold a component. Any row may be asked about, and -1 too."""
        self.reserve(1)
        held: Array = self._state.take(rows, mode="clip") != _ABSENT
        held &= rows.astype(np.intp, copy=False).view(np.uintp) < len(self._state)
        return held

    def find(self, entities: Array) -> Rows:
        """The row of each entity, or -1 where it is gone or lacks this component."""
        rows = self.rows
        if not len(rows):
            return np.full(len(entities), -1, np.intp)
        if self._ids is None:
            self._ids = self._owner.entities[rows]
        places = np.minimum(np.searchsorted(self._ids, entities), len(rows) - 1)
        return np.where(self._ids[places] == entities, rows[places], -1)

    def entity_at(self, row: int) -> int:
        return int(self._owner.entities[row])

    def reserve(self, length: int) -> None:
        capacity = len(self.instances)
        if length <= capacity:
            return
        self._owner.before_growth()
        length = max(length, int(capacity * GROWTH) + 16)
        self._state = grown(self._state, length)
        self._state_cells = self._state.data
        self.columns = {name: grown(column, length) for name, column in self.columns.items()}
        for values in (self.instances, *self.objects.values()):
            values += [None] * (length - capacity)
        self._bind_cells()

    def prepare(self, row: int, instance: Any, entity: int) -> Any:
        """Write a component's values to a row, and return the instance to `attach`. May raise."""
        if row >= len(self.instances):
            self.reserve(row + 1)
        if not self.columnar:
            return instance
        if instance._cells is not LOOSE:
            instance = clone(instance)
        try:
            self._copiers.write(self.cells, row, instance._row)
        except VALUE_ERRORS:
            self._blame(instance._row, entity)
            raise
        return instance

    def attach(self, row: int, instance: Any) -> None:
        if self.columnar:
            instance._cells = self.cells
            instance._row = row
        self.instances[row] = instance
        self._state_cells[row] = _NEW
        self.count += 1
        self.version += 1

    def detach(self, row: int) -> Any:
        """Take a component out. It keeps its last values."""
        instance = self.instances[row]
        if self.columnar:
            instance._row = self._copiers.read(self.cells, row)
            instance._cells = LOOSE
            for values in self.objects.values():
                values[row] = None
        self.instances[row] = None
        self._state_cells[row] = _ABSENT
        self.count -= 1
        self.version += 1
        return instance

    def prepare_many(self, rows: Rows, prototype: Any) -> None:
        """Write a prototype's values to rows. A numeric field may hold a sequence with a value per row."""
        self.reserve(int(rows.max(initial=-1)) + 1)
        for field in self.fields:
            value = getattr(prototype, field.name)
            try:
                self._fill(field, rows, value)
            except VALUE_ERRORS as error:
                several = field.stored and not field.stored.encode
                rule = f"give one value, or {len(rows)} of them" if several else "give one value for all"
                refuse(self.kind, Field(field.name, None, None), value, ValueError(f"{rule} ({error})"), None)

    def attach_many(self, rows: list[int], prototype: Any) -> list[Any]:
        made: list[Any]
        if self.columnar:
            kind, cells, new = self.kind, self.cells, object.__new__
            made = [new(kind) for _ in rows]
            for instance, row in zip(made, rows, strict=True):
                instance._cells = cells
                instance._row = row
        else:
            made = [clone(prototype) for _ in rows]
        for instance, row in zip(made, rows, strict=True):
            self.instances[row] = instance
        self._state[rows] = _NEW
        self.count += len(rows)
        self.version += 1
        return made

    @cached_property
    def _copiers(self) -> "_Copiers":
        """Made on first use, since most tables of a world stay empty."""
        return _row_copiers(self.fields)

    def _fill(self, field: Field, rows: Rows, value: Any) -> None:
        if not field.stored:
            for row in rows.tolist():
                self.objects[field.name][row] = unshared(value)
            return
        column = self.columns[field.name]
        values = np.asarray(field.stored.encode(value) if field.stored.encode else value)
        column[rows] = values if field.stored.encode else _cast(values, column.dtype)

    def _list_rows(self) -> None:
        state, entities = self._state, self._owner.entities
        kept = self._rows[state[self._rows] == _LISTED]
        new = np.flatnonzero(state == _NEW)
        state[new] = _LISTED
        new = new[np.argsort(entities[new], kind="stable")]
        rows = np.concatenate([kept, new])
        if len(kept) and len(new) and entities[new[0]] < entities[kept[-1]]:
            rows = rows[np.argsort(entities[rows], kind="stable")]
        self._rows, self._rows_version, self._ids = rows, self.version, None

    def _bind_cells(self) -> None:
        # A memoryview reads and writes Python numbers several times quicker than the array does.
        views = {name: column.data if column.ndim == 1 else column for name, column in self.columns.items()}
        self.cells[:] = [*((views | self.objects)[field.name] for field in self.fields), self]

    def _blame(self, values: list[Any], entity: int) -> None:
        for field, value in zip(self.fields, values, strict=True):
            if field.stored:
                scratch = np.zeros(1, field.stored.dtype)
                cell: Any = scratch.data if scratch.ndim == 1 else scratch
                try:
                    cell[0] = field.stored.encode(value) if field.stored.encode else value
                except VALUE_ERRORS as error:
                    refuse(self.kind, field, value, error, entity)


def _cast(values: Array, dtype: np.dtype[Any]) -> Array:
    """Take what a single assignment would take."""
    if not values.size or (dtype.kind == "b" and values.dtype.kind in "iuf"):
        return values.astype(dtype)
    cast = values.astype(dtype, casting="same_kind")
    if dtype.kind == "i" and (cast != values).any():
        raise OverflowError(f"it must fit in {8 * dtype.itemsize} bits")
    return cast


class _Copiers(NamedTuple):
    write: Callable[..., None]
    read: Callable[..., list[Any]]


def _row_copiers(fields: tuple[Field, ...]) -> _Copiers:
    """Unrolled functions that copy values into a row and out of one. They set the cost of a spawn."""
    scope: dict[str, Any] = {}
    writes, reads = ["pass"], []
    for i, field in enumerate(fields):
        encode, decode = (field.stored.encode, field.stored.decode) if field.stored else (None, None)
        scope[f"encode{i}"], scope[f"decode{i}"] = encode, decode
        writes.append(f"cells[{i}][row] = {f'encode{i}' if encode else ''}(values[{i}])")
        reads.append(f"{f'decode{i}' if decode else ''}(cells[{i}][row])")
    exec(f"def write(cells, row, values): {'; '.join(writes)}", scope)
    exec(f"def read(cells, row): return [{', '.join(reads)}]", scope)
    return _Copiers(scope["write"], scope["read"])

"""All the components of one type in one world."""

import dataclasses
import inspect
from collections.abc import Callable
from enum import Enum
from typing import Any, NoReturn, Protocol

import numpy as np

from ecs_engine._native import Cells, Clock, span_of
from ecs_engine.core.coded import codes_of
from ecs_engine.core.component import (
    check_storable,
    clone,
    has_columns,
    unshared,
)
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Field, Rows, Stored, fields_of, grown, own_annotations, read_only
from ecs_engine.core.selection import Query

GROWTH = 1.125
"""Capacity factor. Small, so that memory follows the entity count closely; copying columns is cheap."""

VALUE_ERRORS = (TypeError, ValueError, OverflowError)
"""What a column raises for a value that does not fit it."""


class Keeper(Protocol):
    entities: Array
    clock: Clock

    def publish_loans(self) -> None: ...
    def index_owners(self) -> None: ...


class Storage(Cells):
    """The columns behind a `Table`, and the objects of the components that have none."""

    def __init__(self, kind: type, owner: Keeper) -> None:
        if columnar := has_columns(kind):
            check_storable(kind)
        self.fields: tuple[Field, ...] = fields_of(kind) if columnar else ()
        super().__init__(owner.clock, kind, columnar, self.fields)
        self.sees_writes = columnar or _is_constant(kind)
        """Whether a component of this type can change only in ways that are recorded."""
        self.derive: Callable[[int], Any] | None = None
        """Set by a system that computes something for a row only when it is read."""
        self.columns: dict[str, Array] = {
            field.name: np.zeros(1, field.stored.dtype) for field in self.fields if field.stored
        }
        self.objects: dict[str, list[Any]] = {field.name: [None] for field in self.fields if not field.stored}
        self._owner = owner
        self._held = np.zeros(1, bool)
        self._query = Query((self,), ())
        self._bind_cells()

    def __getitem__(self, field: str) -> Array:
        return self.columns[field]

    @property
    def rows(self) -> Rows:
        """The rows in use, in spawn order."""
        return self._query.current(self._owner.entities).rows

    def entity_at(self, row: int) -> int:
        return int(self._owner.entities[row])

    def reserve(self, length: int) -> None:
        capacity = self.capacity
        if length <= capacity:
            return
        self._owner.publish_loans()
        length = max(length, int(capacity * GROWTH) + 16)
        self._held = grown(self._held, length)
        self.columns = {name: grown(column, length) for name, column in self.columns.items()}
        for values in self.objects.values():
            values += [None] * (length - capacity)
        self._bind_cells()

    def refit(self, columns: dict[str, Array], objects: dict[str, list[Any]]) -> None:
        """Take new columns, after the class was given other fields."""
        self.fields, self.columns, self.objects = fields_of(self.kind), columns, objects
        self.describe(self.fields)
        self._bind_cells()
        self.writes.mark_rows(self.rows)
        self._owner.index_owners()

    def refuse(self, index: int, value: object, cause: Exception, entity: int) -> NoReturn:
        _refuse(self.kind, self.fields[index], value, cause, entity)

    def prepare_many(self, rows: Rows, prototype: Any) -> None:
        """Write a prototype's values to rows. A numeric field may hold a sequence with a value per row."""
        self.reserve(span_of(rows)[1])
        for field in self.fields:
            value = getattr(prototype, field.name)
            try:
                self._fill(field, rows, value)
            except VALUE_ERRORS as error:
                several = field.stored and (not field.stored.encode or self.columns[field.name].ndim == 1)
                rule = f"give one value, or {len(rows)} of them" if several else "give one value for all"
                _refuse(
                    self.kind, Field(field.name, None, None), value, ValueError(f"{rule} ({error})"), None
                )

    def attach_copies(self, rows: Rows, prototype: Any) -> None:
        if self.columnar:
            self.attach_many(rows)
        else:
            for row in rows.tolist():
                self.attach(row, clone(prototype))

    def _fill(self, field: Field, rows: Rows, value: Any) -> None:
        if not field.stored:
            for row in rows.tolist():
                self.objects[field.name][row] = unshared(value)
            return
        column = self.columns[field.name]
        if not field.stored.encode:
            column[rows] = value if _fits(value, column) else _cast(np.asarray(value), column.dtype)
        elif column.ndim == 1 and isinstance(value, list | np.ndarray) and not _is_one(field.stored, value):
            column[rows] = codes_of(field.stored, value)
        else:
            column[rows] = field.stored.encode(value)

    def _bind_cells(self) -> None:
        self.encoded = {
            field.name: field.stored for field in self.fields if field.stored and field.stored.encode
        }
        self.read_only = {name: read_only(column) for name, column in self.columns.items()}
        self.read_bundles: dict[type, Any] = {}
        self.write_bundles: dict[type, Any] = {}
        self.bind(self._held, [(self.columns | self.objects)[field.name] for field in self.fields])


def _is_constant(kind: Any) -> bool:
    """Whether a class is frozen, or a tag with no fields."""
    if dataclasses.is_dataclass(kind):
        settings = inspect.getattr_static(kind, "__dataclass_params__")
        return bool(settings.frozen or not dataclasses.fields(kind))
    return issubclass(kind, tuple | Enum) or (kind.__init__ is object.__init__ and not own_annotations(kind))


def _is_one(stored: Stored, value: Any) -> bool:
    """Whether a list or an array is a single value of a field, as three numbers are a colour."""
    try:
        return bool(stored.encode and stored.encode(value) is not None)
    except VALUE_ERRORS:
        return False


def _fits(value: object, column: Array) -> bool:
    """Whether it is one plain number that needs no checking. Most fields of a prototype are."""
    if type(value) is int:
        return 0 <= value < 128
    return type(value) is bool or (type(value) is float and column.dtype.kind == "f")


def _cast(values: Array, dtype: np.dtype[Any]) -> Array:
    """Take what a single assignment would take."""
    if values.dtype == dtype:
        return values
    if not values.size or (dtype.kind == "b" and values.dtype.kind in "iuf"):
        return values.astype(dtype)
    cast = values.astype(dtype, casting="same_kind")
    if dtype.kind == "i" and (cast != values).any():
        raise OverflowError(f"it must fit in {8 * dtype.itemsize} bits")
    return cast


def _refuse(kind: type, field: Field, value: object, cause: Exception, entity: int | None) -> NoReturn:
    owner = "" if entity is None else f"entity {entity}: "
    expected = {float: "a number", int: "a whole number"}.get(
        getattr(field.annotation, "__origin__", field.annotation)
    )
    reason = f"it must be {expected}" if expected and not isinstance(cause, OverflowError) else cause
    raise EntityError(f"{owner}{kind.__name__}.{field.name} cannot be {value!r}: {reason}") from None

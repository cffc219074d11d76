"""A component type's whole columns, for systems that work on rows."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ecs_engine._native import rows_of
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.storage import Storage

T = TypeVar("T")
Bundle = TypeVar("Bundle", bound=NamedTuple)


class Table(Generic[T]):
    """All the components of one type in one world. Get it from `World.table`, and keep it if you like.

    An entity has the same row in every table for as long as it lives. A column reaches only as far as this
    table's highest row, holds stale values where there is no component, and moves when the table grows.
    """

    def __init__(self, storage: Storage, row_of: dict[int, int]) -> None:
        self._storage, self._row_of = storage, row_of
        self.kind: type[T] = storage.kind
        self.has: Callable[[Rows], Array] = storage.has
        """Which of these rows hold a component. Any row may be asked about, and -1 too."""

    def __len__(self) -> int:
        return self._storage.count

    def __getitem__(self, field: str) -> Array:
        """A whole column, read-only. Names and colours are codes."""
        try:
            return self._storage.read_only[field]
        except KeyError:
            hint = did_you_mean(field, self._storage.columns)
            raise KeyError(f"{self.kind.__name__} has no numeric field {field!r}.{hint}") from None

    @property
    def rows(self) -> Rows:
        """The rows in use, in spawn order. It is the same array until a component comes or goes."""
        return self._storage.rows

    def find(self, entities: Array) -> Rows:
        """The row of each entity, or -1 where it is gone or lacks this component."""
        rows = rows_of(self._row_of, entities)
        rows[~self.has(rows)] = -1
        return rows

    def component(self, row: int) -> T:
        found: T = self._storage.instance_at(row)
        return found

    def objects(self, field: str) -> Sequence[Any]:
        """A field that is not numeric, such as a dict, by row. Do not write to the list."""
        return self._storage.objects[field]

    def write(self, rows: slice | Rows) -> Mapping[str, Array]:
        """Record these rows as changed, and return the whole columns, writable. Write to no other row."""
        storage = self._storage
        if isinstance(rows, slice):
            storage.writes.mark_span(*rows.indices(storage.capacity)[:2])
        else:
            storage.writes.mark_rows(rows)
        return storage.columns

    def read_as(self, bundle: type[Bundle]) -> Bundle:
        """The read-only columns that a named tuple's fields name. A private one drops its underscore."""
        made = self._storage.read_bundles
        if bundle not in made:
            made[bundle] = _bundle(bundle, self._storage.read_only)
        found: Bundle = made[bundle]
        return found

    def write_as(self, bundle: type[Bundle], rows: slice | Rows) -> Bundle:
        """`write`, with the columns as in `read_as`."""
        columns, made = self.write(rows), self._storage.write_bundles
        if bundle not in made:
            made[bundle] = _bundle(bundle, columns)
        found: Bundle = made[bundle]
        return found

    def require(self, field: str, rows: slice | Rows, valid: Array, rule: str) -> None:
        """Raise an EntityError that names the first of `rows` that is not `valid`, its value and the rule."""
        if np.count_nonzero(valid) < valid.size:  # `all` takes several times as long to call.
            row = int(np.arange(len(self[field]))[rows][np.argmin(valid)])
            entity, value = self._storage.entity_at(row), getattr(self.component(row), field)
            raise EntityError(f"entity {entity} has {self.kind.__name__}.{field} = {value}, but {rule}")

    def require_finite(self, rows: slice | Rows, *fields: str) -> None:
        for field in fields:
            self.require(field, rows, np.isfinite(self[field][rows]), "it must be a finite number")

    def derive(self, compute: Callable[[int], Any] | None) -> None:
        """Set the function of a row that `derived` calls, for a value worked out only when it is read."""
        self._storage.derive = compute


def _bundle(bundle: type[Bundle], columns: Mapping[str, Array]) -> Bundle:
    return bundle._make(columns[name if name in columns else f"_{name}"] for name in bundle._fields)

"""Hands a table's columns to a kernel under their names."""

from typing import Any, NamedTuple, TypeVar

from ecs_engine.core.storage import Storage
from ecs_engine.core.store import Store

T = TypeVar("T", bound=NamedTuple)


def columns_of(table: Storage, kind: type[T]) -> T:
    """A private field goes without its underscore. The columns move when the table grows."""
    columns: dict[str, Any] = table.columns
    return kind._make(columns[name if name in columns else f"_{name}"] for name in kind._fields)


def layout_of(store: Store, *kinds: type) -> tuple[int, ...]:
    """A value that changes whenever rows or columns kept from these tables are no longer good."""
    return store.version, store.restores, *[len(store.table(kind).instances) for kind in kinds]

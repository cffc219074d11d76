"""Bulk checks of columns, with errors that name the first entity at fault."""

import numpy as np

from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.storage import Storage


def require(table: Storage, field: str, index: slice | Rows, valid: Array, rule: str) -> None:
    """Raise unless all of `valid`, which has an element for each of `table[field][index]`."""
    if not valid.all():
        row = int(np.arange(len(table[field]))[index][np.argmin(valid)])
        value = getattr(table.instances[row], field)
        raise EntityError(
            f"entity {table.entity_at(row)} has {table.kind.__name__}.{field} = {value}, but {rule}"
        )


def require_finite(table: Storage, index: slice | Rows, *fields: str) -> None:
    for field in fields:
        values = table[field][index] if isinstance(index, slice) else table[field].take(index, axis=0)
        require(table, field, index, np.isfinite(values), "it must be a finite number")

"""Finds the fields that tweens name, and reads and writes them in bulk."""

from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Real
from typing import Any, get_type_hints

import numpy as np

from ecs_engine.components.color import Color
from ecs_engine.components.tween import END_COLOR, END_NUMBER
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.tables import Array, Entity, Rows, Table


class Track:
    """A number or a colour of one component class. `entity`, which is in `row`, shows what fields it has."""

    def __init__(self, table: Table[Any], field: str, entity: int, row: int) -> None:
        self.table, self.field = table, field
        declared, kind = _declared_types(table.kind), table.kind.__name__
        usable = _usable_fields(table, row, declared)
        if field not in usable:
            raise EntityError(
                f"entity {entity}: a Tween names '{kind}.{field}', but the numbers and colours of {kind} "
                f"are: {', '.join(usable) or 'none'}.{did_you_mean(field, usable)}"
            )
        self.end_kind = usable[field]
        self._is_column = _has_column(table, field)
        self._is_whole = (
            table[field].dtype.kind != "f" if self._is_column else declared.get(field) in (int, "int")
        )

    def read(self, rows: Rows) -> Array:
        if self._is_column:
            return self.table[self.field][rows]
        return np.array([getattr(self.table.component(row), self.field) for row in rows.tolist()], float)

    def write(self, rows: Rows, start: Array, end: Array, progress: Array) -> None:
        if self.end_kind == END_COLOR:
            channels = _mix(_channels(start), _channels(end), progress[:, None])
            values = channels.round().clip(0, 255).astype(np.uint8).view(np.uint32)[:, 0]
        else:
            values = _mix(start, end, progress)
            values = np.floor(values + 0.5).astype(np.int64) if self._is_whole else values
        if self._is_column:
            self.table.write(rows)[self.field][rows] = values
        else:
            for row, value in zip(rows.tolist(), values.tolist(), strict=True):
                setattr(self.table.component(row), self.field, value)


def _mix(start: Array, end: Array, progress: Array) -> Array:
    return np.where(progress == 1, end, start + (end - start) * progress)


def _channels(packed: Array) -> Array:
    return packed.astype(np.uint32).view(np.uint8).reshape(-1, 4).astype(float)


def _declared_types(kind: type) -> dict[str, Any]:
    """The annotation of each field of a dataclass. They stay text if one names what is not defined."""
    declared = {field.name: field.type for field in fields(kind)} if is_dataclass(kind) else {}
    with suppress(NameError, AttributeError, TypeError):
        hints = get_type_hints(kind, include_extras=True)
        declared = {name: hints[name] for name in declared}
    return declared


def _usable_fields(table: Table[Any], row: int, declared: dict[str, Any]) -> dict[str, int]:
    """The kind of end that each public number or colour takes."""
    instance, usable = table.component(row), {}
    for name in declared if any(_has_column(table, name) for name in declared) else dir(instance):
        annotation = declared.get(name)
        if name.startswith("_") or annotation in (Entity, "Entity"):
            continue
        value, is_column = getattr(instance, name, None), _has_column(table, name)
        is_coded = isinstance(value, Enum) or any(
            getattr(extra, "encode", None) for extra in getattr(annotation, "__metadata__", ())
        )
        if is_column and annotation in (Color, "Color"):
            usable[name] = END_COLOR
        elif isinstance(value, Real) and not isinstance(value, bool) and not (is_column and is_coded):
            usable[name] = END_NUMBER
    return usable


def _has_column(table: Table[Any], field: str) -> bool:
    with suppress(KeyError):
        return table[field] is not None
    return False

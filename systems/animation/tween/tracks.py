"""Finds the fields that tweens name, and reads and writes them in bulk."""

from dataclasses import dataclass, is_dataclass
from functools import cached_property
from numbers import Real
from typing import NoReturn, get_args

import numpy as np

from ecs_engine.components.color import Color
from ecs_engine.components.tween import END_COLOR, END_NUMBER, Tween
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.core.fields import ENTITY, Array, Rows, fields_of
from ecs_engine.core.names import text_of
from ecs_engine.core.storage import Storage
from ecs_engine.core.store import Store

_COLOR = get_args(Color)[1]


@dataclass(frozen=True)
class Track:
    """The tweens of one field of one component class, in spawn order."""

    table: Storage
    field: str
    end_kind: int
    places: Rows
    """Where these tweens stand among all tweens."""
    targets: Rows

    @cached_property
    def contested(self) -> bool:
        """Whether any two of them have the same target."""
        return bool(np.bincount(self.targets).max() > 1)

    def read(self, chosen: Rows) -> Array:
        rows = self.targets[chosen]
        if self.field in self.table.columns:
            return self.table[self.field][rows]
        return np.array([getattr(self.table.instances[row], self.field) for row in rows.tolist()], float)

    def write(self, chosen: Rows, start: Array, end: Array, progress: Array) -> None:
        rows = self.targets[chosen]
        # Physics notices a resized shape by this count.
        self.table.edits += len(rows) > 0
        if self.end_kind == END_COLOR:
            channels = _mix(_channels(start), _channels(end), progress[:, None])
            self.table[self.field][rows] = (
                channels.round().clip(0, 255).astype(np.uint8).view(np.uint32)[:, 0]
            )
            return
        values = _mix(start, end, progress)
        if self.field in self.table.columns:
            column = self.table[self.field]
            column[rows] = values if column.dtype.kind == "f" else np.floor(values + 0.5)
            return
        if _is_declared_whole(self.table.kind, self.field):
            values = np.floor(values + 0.5).astype(np.int64)
        for row, value in zip(rows.tolist(), values.tolist(), strict=True):
            setattr(self.table.instances[row], self.field, value)


def _is_declared_whole(kind: type, name: str) -> bool:
    return is_dataclass(kind) and any(f.name == name and f.annotation is int for f in fields_of(kind))


def _mix(start: Array, end: Array, progress: Array) -> Array:
    return np.where(progress == 1, end, start + (end - start) * progress)


def _channels(packed: Array) -> Array:
    return packed.astype(np.uint32).view(np.uint8).reshape(-1, 4).astype(float)


def find_tracks(store: Store, codes: Array, targets: Array) -> list[Track]:
    """Group tweens by what they write. One whose target lacks the component is in no track."""
    tracks = []
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        places = np.flatnonzero(codes == code)
        kind_name, _, field = text_of(code).partition(".")
        for table in [table for kind, table in store.tables.items() if kind.__name__ == kind_name]:
            rows = table.find(targets[places])
            found = rows >= 0
            if found.any():
                end_kind = _end_kind(table, int(rows[found][0]), field)
                tracks.append(Track(table, field, end_kind, places[found], rows[found]))
    return tracks


def refuse_missing_component(store: Store, row: int, target: int) -> NoReturn:
    tween: Tween = store.table(Tween).instances[row]
    owned = [kind.__name__ for kind in store.components(target)]
    raise EntityError(
        f"entity {store.entities[row]} tweens {tween.field!r}, but entity {target} has: {', '.join(owned)}. "
        f"Name a field like 'Transform.x'.{did_you_mean(tween.field.partition('.')[0], owned)}"
    )


def _end_kind(table: Storage, row: int, field: str) -> int:
    usable = _usable_fields(table, row)
    if field not in usable:
        raise EntityError(
            f"entity {table.entity_at(row)}: a Tween names '{table.kind.__name__}.{field}', "
            f"but the numbers and colours of {table.kind.__name__} are: {', '.join(usable) or 'none'}."
            f"{did_you_mean(field, usable)}"
        )
    return usable[field]


def _usable_fields(table: Storage, row: int) -> dict[str, int]:
    instance = table.instances[row]
    stored = {field.name: field.stored for field in table.fields}
    usable = {}
    for name in stored or dir(instance):
        storage = stored.get(name)
        if name.startswith("_") or storage is ENTITY:
            continue
        if storage is _COLOR:
            usable[name] = END_COLOR
        elif not (storage and storage.encode) and _is_number(getattr(instance, name, None)):
            usable[name] = END_NUMBER
    return usable


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)

"""Changes a class in place, so that its instances, and the queries and imports that name it, all follow."""

import dataclasses
import gc
from enum import Enum
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any

import numpy as np

from ecs_engine._native import Handle, QuickHandle, location_of
from ecs_engine.app.reloading.functions import pass_on_defaults
from ecs_engine.core.component import has_columns, repoint_class
from ecs_engine.core.fields import Array, Field, fields_of, forget_classes
from ecs_engine.core.registry import is_registered, register, registration_of
from ecs_engine.core.state.snapshot import Snapshot
from ecs_engine.core.storage import Storage

Columns = dict[str, Array]
Objects = dict[str, list[Any]]


class NeedsRestart(Exception):
    """An edit that a running game cannot take. It says which, and why."""


def update_class(old: type, new: type) -> None:
    """Make `old` what `new` is. If that is refused, `old` stays as it was."""
    if is_registered(new):
        _, version, migrate, formerly = registration_of(new)
        register(old, version=version, migrate=migrate, formerly=formerly)
    _check(old, new)
    before = fields_of(old) if dataclasses.is_dataclass(old) else ()
    for name in _members(old).keys() - _members(new).keys():
        delattr(old, name)
    for name, member in _members(new).items():
        pass_on_defaults(vars(old).get(name), member)
        setattr(old, name, member)
    repoint_class(_members(new), new, old)
    forget_classes()
    if dataclasses.is_dataclass(old) and fields_of(old) != before:
        _Migration(old, before).run()


def _members(kind: type) -> dict[str, Any]:
    """All of a class's attributes, but for those that Python ties to the class itself."""
    tied = GetSetDescriptorType, MemberDescriptorType
    return {name: each for name, each in vars(kind).items() if not isinstance(each, tied)}


def _check(old: type, new: type) -> None:
    def bases(kind: type) -> list[type]:
        return [base for base in kind.__bases__ if base not in (Handle, QuickHandle)]

    if issubclass(old, Enum | tuple):
        raise NeedsRestart(f"{old.__name__} is an enum or a named tuple")
    if bases(old) != bases(new) or vars(old).get("__slots__") != vars(new).get("__slots__"):
        raise NeedsRestart(f"{old.__name__} has other bases, slots or decorators")
    if dataclasses.is_dataclass(old) and dataclasses.is_dataclass(new):
        had = {field.name for field in dataclasses.fields(old)}
        for field in dataclasses.fields(new):
            if field.name not in had and field.default is field.default_factory is dataclasses.MISSING:
                raise TypeError(f"give the new field {new.__name__}.{field.name} a default")


class _Migration:
    """Fits all that holds a dataclass's fields to its new ones: instances, tables and snapshots."""

    def __init__(self, kind: type, before: tuple[Field, ...]) -> None:
        self._kind = kind
        self._before = {field.name: field for field in before}
        self._declared = {field.name: field for field in dataclasses.fields(kind)}

    def run(self) -> None:
        kind = self._kind
        for holder in gc.get_objects():
            if type(holder) is kind:
                self._fit_instance(holder)
            elif type(holder) is Storage and holder.kind is kind and holder.columnar:
                holder.refit(*self._fitted_table(holder.columns, holder.objects, holder.capacity))
            elif type(holder) is Snapshot:
                self._fit_snapshot(holder)

    def _fit_instance(self, instance: Any) -> None:
        if not has_columns(self._kind):
            self._fit(getattr(instance, "__dict__", {}))
        elif location_of(instance)[0] is None and instance._cells is not None:
            values = self._fit(dict(zip(self._before, instance._cells, strict=True)))
            instance._cells = [values[name] for name in self._declared]

    def _fit_snapshot(self, snapshot: Snapshot) -> None:
        if self._kind in snapshot._resources:
            self._fit(snapshot._resources[self._kind][1])
        if values := snapshot._values.get(self._kind):
            for attributes in values.attributes:
                self._fit(attributes)
            if has_columns(self._kind):
                count = len(snapshot._layout.members[self._kind].entities)
                columns, objects = self._fitted_table(values.columns, values.objects, count)
                snapshot._values[self._kind] = dataclasses.replace(values, columns=columns, objects=objects)

    def _fit(self, values: dict[str, Any]) -> dict[str, Any]:
        for name in self._before.keys() - self._declared:
            values.pop(name, None)
        for name in self._declared.keys() - self._before:
            values[name] = self._default(name)
        return values

    def _fitted_table(self, columns: Columns, objects: Objects, length: int) -> tuple[Columns, Objects]:
        fields = fields_of(self._kind)
        return (
            {field.name: self._column(field, columns, length) for field in fields if field.stored},
            {
                field.name: objects.get(field.name) or [self._default(field.name) for _ in range(length)]
                for field in fields
                if not field.stored
            },
        )

    def _column(self, field: Field, columns: Columns, length: int) -> Array:
        """A field keeps its values if its type is the same, or is a number before and after."""
        stored = field.stored
        assert stored is not None
        if field.name in columns:
            was = self._before[field.name]
            if was.annotation == field.annotation:
                return columns[field.name]
            if was.stored and not was.stored.encode and not stored.encode:
                return columns[field.name].astype(stored.dtype)
        column, default = np.zeros(length, stored.dtype), self._default(field.name)
        if default is not None:
            column[:] = stored.encode(default) if stored.encode else default
        return column

    def _default(self, name: str) -> Any:
        field = self._declared[name]
        if field.default_factory is not dataclasses.MISSING:
            return field.default_factory()
        return None if field.default is dataclasses.MISSING else field.default

"""Looking inside ordinary Python objects, and copying what can change."""

import copy
import dataclasses
from collections import deque
from collections.abc import Callable, Container
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, partial
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodType, ModuleType, UnionType
from typing import Any, Union, get_args, get_origin

import esper
import numpy as np

from ecs_engine.core.component import clone, has_columns, is_pygame_sequence
from ecs_engine.core.fields import fields_of, per_class
from ecs_engine.core.state.contents import Contents

CONTENTS = ""
"""The attribute under which a container's items are listed."""

_IMMUTABLE = (int, float, complex, str, bytes, type(None), Enum, PurePath, range, frozenset, np.generic)
_MACHINERY = (
    type,
    FunctionType,
    BuiltinFunctionType,
    MethodType,
    ModuleType,
    partial,
    Contents,
    esper.Processor,
)
_CONTAINERS = (list, dict, set, deque)
_HEAP_TYPE = 1 << 9
"""The flag that CPython sets on classes that are made at run time."""


@per_class
def is_machinery(kind: type) -> bool:
    """Code, assets and the engine's own parts: state may refer to them, but does not include them."""
    if dataclasses.is_dataclass(kind) or issubclass(kind, (Enum, tuple)):
        return False
    package = kind.__module__.partition(".")[0]
    return issubclass(kind, _MACHINERY) or package == "ecs_engine" or kind.__name__ == "Surface"


@per_class
def is_shared(kind: type) -> bool:
    """Whether a copy of the state can hold the very same object."""
    if getattr(getattr(kind, "__dataclass_params__", None), "frozen", False):
        return not any(_can_change(field.annotation) for field in fields_of(kind))
    return issubclass(kind, _IMMUTABLE) or is_machinery(kind)


def _can_change(annotation: Any) -> bool:
    """Whether a frozen dataclass's field holds something that a game would change in place."""
    kind = get_origin(annotation) or annotation
    if kind in (Union, UnionType):
        return any(map(_can_change, get_args(annotation)))
    return isinstance(kind, type) and (issubclass(kind, _CONTAINERS) or is_pygame_sequence(kind))


@per_class
def has_only_a_dict(kind: type) -> bool:
    """Whether `vars` is all there is to an instance, which allows copying many at once."""
    bases = kind.__mro__[:-1]
    written_in_python = all(base.__flags__ & _HEAP_TYPE and not is_pygame_sequence(base) for base in bases)
    container = issubclass(kind, _CONTAINERS)
    return bool(kind.__dictoffset__) and written_in_python and not container and not _slots(kind)


def attributes(instance: Any) -> dict[str, Any]:
    """All that an object holds, but for what a `cached_property` worked out."""
    kind = type(instance)
    if has_columns(kind):
        return {field.name: getattr(instance, field.name) for field in fields_of(kind)}
    found = {name: getattr(instance, name) for name in _slots(kind) if hasattr(instance, name)}
    found |= getattr(instance, "__dict__", {})
    for name in _caches(kind):
        found.pop(name, None)
    if isinstance(instance, dict):
        found[CONTENTS] = dict(instance)
    elif isinstance(instance, set):
        found[CONTENTS] = set(instance)
    elif isinstance(instance, list | deque) or is_pygame_sequence(kind):
        found[CONTENTS] = list(instance)
    return found


def set_attributes(instance: Any, values: dict[str, Any]) -> None:
    """Make an object hold exactly what `attributes` once found."""
    getattr(instance, "__dict__", {}).clear()
    for name, value in values.items():
        if name != CONTENTS:
            object.__setattr__(instance, name, value)
        elif is_pygame_sequence(type(instance)):
            for index, item in enumerate(value):
                instance[index] = item
        else:
            instance.clear()
            (instance.update if isinstance(instance, dict | set) else instance.extend)(value)


def refill(held: tuple[Any, ...], saved: tuple[Any, ...]) -> None:
    """Give the items of a tuple, which cannot be replaced, the contents of their saved copies."""
    for item, copied in zip(held, saved, strict=True):
        if item is copied:
            continue
        if isinstance(item, tuple):
            refill(item, copied)
        elif isinstance(item, np.ndarray):
            item[...] = copied
        else:
            set_attributes(item, attributes(copied))


@per_class
def _slots(kind: type) -> tuple[str, ...]:
    written = [base for base in kind.__mro__ if "__slots__" in vars(base)]
    return tuple(
        name for base in written for name, value in vars(base).items() if type(value) is MemberDescriptorType
    )


@per_class
def _caches(kind: type) -> tuple[str, ...]:
    members = [member for base in kind.__mro__ for member in vars(base).items()]
    return tuple(name for name, value in members if isinstance(value, cached_property))


class Copier:
    """Copies values to any depth. Two references to one object stay two references to one copy.

    `pinned` gives the ids of the objects that are restored in place, and so are referred to and not copied.
    """

    def __init__(self, pinned: Callable[[], Container[int]]) -> None:
        self._pinned = cache(pinned)
        self._copies: dict[int, tuple[object, Any]] = {}

    def __call__(self, value: Any) -> Any:
        kind = type(value)
        if is_shared(kind):
            return value
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        if isinstance(value, tuple):
            items = self.each(list(value))
            return tuple.__new__(kind, items)
        if kind is set:
            return self._remember(value, value.copy())
        if kind in (list, dict):
            return self._copy_container(value)
        if id(value) in self._pinned():
            return value
        return self._copy_object(value)

    def each(self, values: list[Any]) -> list[Any]:
        """A new list of copies."""
        return values.copy() if all(map(is_shared, set(map(type, values)))) else list(map(self, values))

    def values(self, mapping: dict[Any, Any]) -> dict[Any, Any]:
        return dict(zip(mapping, self.each(list(mapping.values())), strict=True))

    def _copy_container(self, value: Any) -> Any:
        made = self._remember(value, type(value)())
        if isinstance(value, list):
            made += self.each(value)
        else:
            made |= self.values(value)
        return made

    def _copy_object(self, value: Any) -> Any:
        if has_columns(type(value)):
            return self._remember(value, clone(value))
        held = attributes(value)
        # What refuses to be copied, such as a file or a sound, can only be shared.
        with suppress(TypeError, copy.Error):
            made = self._remember(value, copy.copy(value) if held else copy.deepcopy(value))
            if held and made is not value:
                set_attributes(made, self.values(held))
            return made
        return value

    def _remember(self, value: object, made: Any) -> Any:
        # Holding the original stops its id from being given to another object meanwhile.
        self._copies[id(value)] = value, made
        return made

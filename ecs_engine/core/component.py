"""The `@component` decorator."""

import copy
import dataclasses
import inspect
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partialmethod
from reprlib import recursive_repr
from typing import Any, TypeVar, dataclass_transform

import numpy as np

from ecs_engine._native import Accessor, Handle, QuickHandle, location_of
from ecs_engine.core.fields import fields_of, own_annotations, per_class
from ecs_engine.core.registry import register

T = TypeVar("T")


_FROM_FACTORY = object()
_PYGAME_SEQUENCES = ("Color", "FRect", "Rect", "Vector2", "Vector3")


@dataclass_transform(field_specifiers=(dataclasses.field,))
def component(cls: type[T]) -> type[T]:
    """Make a dataclass whose float, int, bool and IntEnum fields live in columns once it is spawned.

    A field whose name starts with an underscore is a system's private state: it needs a default, and is
    left out of the constructor, the repr and equality.
    """
    constructor = _make_dataclass(cls)
    fields = fields_of(cls)
    namespace = {key: value for key, value in vars(cls).items() if key not in ("__dict__", "__weakref__")}
    namespace |= {field.name: Accessor(index) for index, field in enumerate(fields)}
    namespace |= {
        "__slots__": (),
        "__qualname__": cls.__qualname__,
        "__init__": constructor,
        "__reduce__": _reduce,
        "__copy__": clone,
        "_defaults": _defaults,
    }
    bases = tuple(base for base in cls.__bases__ if base is not object)
    if not has_columns(cls):
        if any(vars(base).get("__slots__") for base in cls.__mro__[1:]):
            namespace |= _HOLDING_A_HANDLE
        else:
            bases += (Handle if _may_bypass_setattr(cls) else QuickHandle,)
    made: type[T] = type(cls.__name__, bases, namespace)
    repoint_class(namespace, cls, made)
    return register(made)


def has_columns(kind: type) -> bool:
    return hasattr(kind, "_cells")


def values_of(instance: Any) -> list[Any]:
    """The values of every field, private ones included."""
    return [getattr(instance, field.name) for field in fields_of(type(instance))]


def from_values(kind: type[T], values: list[Any]) -> T:
    instance: Any = kind.__new__(kind)
    instance._cells = values
    made: T = instance
    return made


def clone(instance: T) -> T:
    """A copy that belongs to no entity, and whose fields are `unshared`."""
    if has_columns(type(instance)):
        return from_values(type(instance), [unshared(value) for value in values_of(instance)])
    if isinstance(instance, tuple):
        return tuple.__new__(type(instance), map(unshared, instance))
    made = copy.copy(instance)
    if made is not instance and hasattr(made, "__dict__"):
        vars(made).update({name: unshared(value) for name, value in vars(made).items()})
    return made


def derived(instance: Any, default: T) -> T:
    """What a system computes for this component on demand, or `default` if none does."""
    table, row = location_of(instance)
    return table.derive(row) if table is not None and table.derive else default


def entity_of(instance: Any) -> int | None:
    """The entity that holds this component."""
    table, row = location_of(instance)
    return None if table is None else int(table.entity_at(row))


def unshared(value: T) -> T:
    """A copy of a container, a writable array or a pygame vector, and of those in it. Others are kept."""
    if not _is_container(type(value)) or (isinstance(value, np.ndarray) and not value.flags.writeable):
        return value
    made: Any = copy.copy(value)
    if isinstance(made, list | dict):
        for key, item in list(made.items() if isinstance(made, dict) else enumerate(made)):
            if _is_container(type(item)):
                made[key] = unshared(item)
    copied: T = made
    return copied


def is_pygame_sequence(kind: type) -> bool:
    return kind.__module__.startswith("pygame") and kind.__name__ in _PYGAME_SEQUENCES


def check_storable(kind: type) -> None:
    for field in fields_of(kind):
        if not isinstance(getattr(kind, field.name, None), Accessor | property):
            raise TypeError(
                f"{kind.__name__} extends a @component and sets the field {field.name!r}, "
                "so it must be decorated with @component too"
            )


@per_class
def _is_container(kind: type) -> bool:
    return issubclass(kind, list | dict | set | deque | bytearray | np.ndarray) or is_pygame_sequence(kind)


def _may_bypass_setattr(cls: type) -> bool:
    """Whether the class has code of its own, which may call `object.__setattr__`."""
    members = ((name, member) for base in cls.__mro__[:-1] for name, member in vars(base).items())
    return any(inspect.isfunction(member) and name not in _SHARED_METHODS for name, member in members)


def _defaults(instance: Any) -> list[Any]:
    """The values of an instance that is first assigned to by an `__init__` that is not ours."""
    return [
        field.default_factory()
        if field.default_factory is not dataclasses.MISSING
        else (0 if field.default is dataclasses.MISSING else field.default)
        for field in dataclasses.fields(instance)
    ]


def _new_holder(kind: type, *_: object, **__: object) -> object:
    instance: Any = object.__new__(kind)
    instance._row = Handle()
    return instance


_HOLDING_A_HANDLE = {
    "__slots__": ("_row",),
    "__new__": _new_holder,
    "_cells": property(
        lambda self: self._row._cells, lambda self, values: setattr(self._row, "_cells", values)
    ),
}
"""For a class whose base has slots, and which therefore cannot extend Handle."""


def _reduce(instance: object) -> tuple[Callable[..., object], tuple[type, list[Any]]]:
    return from_values, (type(instance), values_of(instance))


@recursive_repr()
def _repr(instance: Any) -> str:
    shown = [field.name for field in dataclasses.fields(instance) if field.repr]
    listing = ", ".join(f"{name}={getattr(instance, name)!r}" for name in shown)
    return f"{type(instance).__qualname__}({listing})"


def _equals(instance: Any, other: Any) -> Any:
    if type(other) is not type(instance):
        return NotImplemented
    compared = [field.name for field in dataclasses.fields(instance) if field.compare]
    return [getattr(instance, name) for name in compared] == [getattr(other, name) for name in compared]


# pytest lists the fields that differ only if `__eq__` is not a plain function.
_SHARED_METHODS = {"__repr__": _repr, "__eq__": partialmethod(_equals), "__hash__": None}
"""What `dataclass` would compile for each class, which slows every game's start."""


def _make_dataclass(cls: type) -> Callable[..., None]:
    """Make it one, unless it is already. Returns the `__init__` that the component should have."""
    if settings := vars(cls).get("__dataclass_params__"):
        if settings.frozen:
            raise TypeError(f"{cls.__name__} is frozen, so it can have no columns: leave out @component")
        written = "__init__" in vars(cls) and not settings.init
    else:
        _hide_private_fields(cls)
        written = "__init__" in vars(cls)
        dataclasses.dataclass(init=not written and _takes_init_vars(cls), repr=False, eq=False)(cls)
        for name in _SHARED_METHODS.keys() - vars(cls).keys():
            setattr(cls, name, _SHARED_METHODS[name])
    own: Callable[..., None] | None = vars(cls).get("__init__")
    return own if own and (written or _takes_init_vars(cls)) else _constructor(cls)


def _takes_init_vars(cls: type) -> bool:
    hook = getattr(cls, "__post_init__", None)
    return hook is not None and len(inspect.signature(hook).parameters) > 1


def _hide_private_fields(cls: type) -> None:
    for name, annotation in own_annotations(cls).items():
        if name.startswith("_") and name in vars(cls) and "ClassVar" not in str(annotation):
            default = vars(cls)[name]
            hidden = default if isinstance(default, dataclasses.Field) else dataclasses.field(default=default)
            hidden.init = hidden.repr = hidden.compare = False
            setattr(cls, name, hidden)


def _constructor(cls: type) -> Callable[..., None]:
    """Write `__init__` as source, as dataclasses does: no generic version is as quick or as well signed."""
    scope: dict[str, Any] = {"_FROM_FACTORY": _FROM_FACTORY}
    positional: list[str] = []
    keyword: list[str] = []
    values = []
    for field in dataclasses.fields(cls):
        name, default = field.name, f"_default_{field.name}"
        if field.default_factory is not dataclasses.MISSING:
            scope[default] = field.default_factory
            parameter = f"{name}=_FROM_FACTORY"
            values.append(
                f"{default}() if {name} is _FROM_FACTORY else {name}" if field.init else f"{default}()"
            )
        elif field.default is not dataclasses.MISSING:
            scope[default] = field.default
            parameter = f"{name}={default}"
            values.append(name if field.init else default)
        else:
            parameter = name
            values.append(name if field.init else "0")
        if field.init:
            (keyword if field.kw_only else positional).append(parameter)
    parameters = ", ".join(["self", *positional, *(["*", *keyword] if keyword else [])])
    source = f"def __init__({parameters}):\n self._cells = [{', '.join(values)}]\n"
    if hasattr(cls, "__post_init__"):
        source += " self.__post_init__()\n"
    try:
        exec(source, scope)
    except SyntaxError:
        raise TypeError(f"{cls.__name__}: a field without a default follows one with a default") from None
    constructor: Callable[..., None] = scope["__init__"]
    constructor.__qualname__ = f"{cls.__qualname__}.__init__"
    return constructor


def repoint_class(namespace: dict[str, Any], old: type, new: type) -> None:
    """Give methods that move to another class that class, which they capture if they call `super()`."""
    for member in namespace.values():
        function = getattr(member, "__func__", None) or getattr(member, "fget", member)
        for cell in getattr(function, "__closure__", None) or ():
            with suppress(ValueError):  # A cell is empty until its variable is assigned.
                if cell.cell_contents is old:
                    cell.cell_contents = new

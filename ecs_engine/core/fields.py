"""How a field's annotation decides the column that stores it."""

import dataclasses
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar, cast, get_args, get_origin

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ecs_engine.core.names import code_of, name_of, text_of

T = TypeVar("T")
P = ParamSpec("P")
Array = NDArray[Any]
Rows = NDArray[np.intp]

NO_ROWS: Rows = np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class Stored:
    """Put in `Annotated[...]` to choose a field's column type, and how values convert to and from it."""

    dtype: DTypeLike
    encode: Callable[[Any], Any] | None = None
    decode: Callable[[Any], Any] | None = None


def _code_of_names(names: Sequence[str]) -> int:
    """One code for several names in order. A lone string is one name."""
    return code_of("".join(name + "\0" for name in ([names] if isinstance(names, str) else names)) or None)


def _names_of(code: int) -> tuple[str, ...]:
    return tuple(text_of(code).split("\0")[:-1])


NAME = Stored(np.int32, code_of, name_of)
NAMES = Stored(np.int32, _code_of_names, _names_of)
ENTITY = Stored(np.int64)
OWNER = Stored(np.int64)
SOURCE = Stored(np.int64)

Name = Annotated[str, NAME]
OptionalName = Annotated[str | None, NAME]
Names = Annotated[Sequence[str], NAMES]
"""A few names, which are read back as a tuple."""
Entity = Annotated[int, ENTITY]
Owner = Annotated[int, OWNER]
"""An entity whose despawning takes along the entity that names it in this field."""
Source = Annotated[int, SOURCE]
"""The entity that causes a bulk event, or 0. The event is dropped if that is gone before its delivery."""
Int32 = Annotated[int, Stored(np.int32)]

_PLAIN = {float: Stored(np.float64), int: Stored(np.int64), bool: Stored(np.bool_)}


class Field(NamedTuple):
    name: str
    annotation: Any
    stored: Stored | None
    """None for a field that holds any Python object."""


def grown(array: Array, length: int) -> Array:
    """A longer copy of an array, filled up with zeros."""
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


_class_caches: list[Callable[[], None]] = []


def per_class(function: Callable[P, T]) -> Callable[P, T]:
    """`functools.cache`, for a function of a class. It holds until `forget_classes`."""
    cached = cache(function)
    _class_caches.append(cached.cache_clear)
    return cast(Callable[P, T], cached)


def forget_classes() -> None:
    """Call this after a class was changed in place."""
    for clear in _class_caches:
        clear()


@per_class
def fields_of(cls: type) -> tuple[Field, ...]:
    """Describe the fields of a dataclass."""
    annotations = {field.name: _resolve(cls, field.name, field.type) for field in dataclasses.fields(cls)}
    return tuple(Field(name, annotation, _storage(annotation)) for name, annotation in annotations.items())


def own_annotations(cls: type) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        return get_annotations(cls, format=Format.FORWARDREF)
    return dict(vars(cls).get("__annotations__", {}))


def _resolve(cls: type, name: str, annotation: object) -> object:
    if not isinstance(annotation, str):
        return annotation
    owner = next((base for base in cls.__mro__ if name in own_annotations(base)), cls)
    try:
        return eval(annotation, getattr(sys.modules.get(owner.__module__), "__dict__", {}))
    except (NameError, AttributeError, TypeError):
        # What is not defined yet cannot be one of the numeric types.
        return object


def _storage(annotation: object) -> Stored | None:
    if get_origin(annotation) is Annotated:
        base, *extras = get_args(annotation)
        return next((extra for extra in extras if isinstance(extra, Stored)), None) or _storage(base)
    if not isinstance(annotation, type):
        return None
    if issubclass(annotation, Enum) and issubclass(annotation, int):
        return Stored(np.int32, lambda value: int(annotation(value)), lambda code: annotation(int(code)))
    return _PLAIN.get(annotation)

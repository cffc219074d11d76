"""Python values as MessagePack's plain types, and back. docs/state.md describes the format."""

import dataclasses
import importlib
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Mapping
from enum import Enum, Flag
from functools import reduce
from operator import or_
from pathlib import Path, PurePath
from typing import Any

import msgspec
import numpy as np

from ecs_engine.core.component import from_values, has_columns, is_pygame_sequence
from ecs_engine.core.fields import Array
from ecs_engine.core.registry import Registration, find, is_data, is_registered, registration_of, saved_name
from ecs_engine.core.state.objects import CONTENTS, attributes, is_machinery, set_attributes

_SEQUENCES: dict[str, type] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS: dict[str, type] = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
_FACTORIES: dict[str, type] = {kind.__name__: kind for kind in (bool, dict, float, int, list, set, str)}
_NUMERIC_KINDS = "biuf"


class Encoder:
    """For saves. Raises TypeError at a value that could not be read back."""

    def __init__(self) -> None:
        self._open: set[int] = set()

    def __call__(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, float, str, bytes):
            return value
        if kind is int:
            return value if -(2**63) <= value < 2**64 else ["int", hex(value)]
        if isinstance(value, np.generic):
            return self(value.item())
        if id(value) in self._open:
            return self.unsupported(value, "it contains itself")
        self._open.add(id(value))
        try:
            return self._compound(value, kind)
        finally:
            self._open.discard(id(value))

    def name(self, kind: type) -> list[Any]:
        return [saved_name(kind), registration_of(kind).version]

    def unsupported(self, value: Any, reason: str) -> Any:
        raise TypeError(f"a {type(value).__name__} cannot be saved, since {reason}")

    def fields(self, value: Any) -> dict[str, Any]:
        return {name: self(held) for name, held in sorted(attributes(value).items())}

    def _compound(self, value: Any, kind: type) -> Any:
        if kind in (list, tuple):
            return [kind.__name__, *map(self, value)]
        if kind in (set, frozenset):
            return [kind.__name__, *sorted(map(self, value), key=msgspec.msgpack.encode)]
        if kind is deque:
            return ["deque", value.maxlen, *map(self, value)]
        if kind is defaultdict and value.default_factory in _FACTORIES.values():
            return ["defaultdict", value.default_factory.__name__, self(dict(value))]
        if kind in _MAPPINGS.values() or (isinstance(value, Mapping) and kind.__module__ == "builtins"):
            tag = kind.__name__ if kind in _MAPPINGS.values() else "dict"
            return [tag, *(self(part) for pair in value.items() for part in pair)]
        if kind is np.ndarray and value.dtype.kind in _NUMERIC_KINDS:
            return encode_array(value)
        if isinstance(value, PurePath):
            return ["path", value.as_posix()]
        if is_pygame_sequence(kind):
            return ["pygame", kind.__name__, *value]
        return self._instance(value, kind)

    def _instance(self, value: Any, kind: type) -> Any:
        if is_machinery(kind):
            return self.unsupported(value, "it is not data")
        if not is_data(kind) and not is_registered(kind):
            return self.unsupported(value, "it is neither a dataclass nor given to register()")
        if isinstance(value, Enum):
            return ["enum", self.name(kind), value.value if isinstance(value, int) else value.name]
        if hasattr(kind, "_make"):
            return ["object", self.name(kind), {name: self(held) for name, held in value._asdict().items()}]
        bases: list[type] = [int, float, str, tuple]
        for base in bases:
            if isinstance(value, base):
                return ["subclass", self.name(kind), self(base(value))]
        return ["object", self.name(kind), self.fields(value)]


def encode_array(array: Array) -> list[Any]:
    little = array.dtype.newbyteorder("<")
    return ["array", little.str, list(array.shape), array.astype(little, copy=False).tobytes()]


class Decoder:
    """Raises at what it cannot read. Where a name fits several classes, the `preferred` ones win."""

    def __init__(self, preferred: Collection[type]) -> None:
        self._preferred = preferred
        self._found: dict[str, Registration] = {}
        self._readers: dict[str, Callable[..., Any]] = {
            "int": lambda digits: int(digits, 16),
            "deque": lambda limit, *items: deque(map(self, items), limit),
            "defaultdict": lambda factory, items: defaultdict(_FACTORIES[factory], self(items)),
            "path": Path,
            "array": _decode_array,
            "pygame": _decode_pygame,
            "enum": self._enum,
            "subclass": self._subclass,
            "object": lambda name, fields: self.build(
                name, {key: self(held) for key, held in fields.items()}
            ),
        }

    def __call__(self, plain: Any) -> Any:
        if not isinstance(plain, list):
            return plain
        tag, *parts = plain
        if tag in _SEQUENCES:
            return _SEQUENCES[tag](map(self, parts))
        if tag in _MAPPINGS:
            return _MAPPINGS[tag](dict(zip(map(self, parts[::2]), map(self, parts[1::2]), strict=True)))
        if tag not in self._readers:
            raise ValueError(f"it holds a value of the unknown kind {tag!r}")
        return self._readers[tag](*parts)

    def registration(self, name: list[Any]) -> Registration:
        text, version = name
        if text not in self._found:
            self._found[text] = find(text, self._preferred)
        found = self._found[text]
        if version > found.version:
            raise ValueError(
                f"its {found.kind.__name__} is version {version}, and this game knows up to {found.version}"
            )
        return found

    def build(self, name: list[Any], fields: dict[str, Any]) -> Any:
        """Make an instance from saved fields, without calling its constructor."""
        found = self.registration(name)
        kind: Any = found.kind
        if name[1] < found.version and found.migrate:
            fields = found.migrate(fields, name[1])
        if hasattr(kind, "_make"):
            return kind(**fields)
        if dataclasses.is_dataclass(found.kind):
            fields = _fit(kind, fields)
        if has_columns(kind):
            return from_values(kind, list(fields.values()))
        instance = kind.__new__(kind)
        set_attributes(instance, fields)
        return instance

    def _enum(self, name: list[Any], member: int | str | None) -> Any:
        kind: Any = self.registration(name).kind
        if issubclass(kind, Flag) and not isinstance(member, int) and member not in kind.__members__:
            parts = member.split("|") if member and "|" in member else []
            if parts or not member:
                return reduce(or_, (self._enum(name, part) for part in parts), kind(0))
        if not issubclass(kind, Enum) or (isinstance(member, str) and member not in kind.__members__):
            raise ValueError(f"{kind.__name__} has no member {member!r}")
        return kind[member] if isinstance(member, str) else kind(member)

    def _subclass(self, name: list[Any], plain: Any) -> Any:
        value = self(plain)
        return type(value).__new__(self.registration(name).kind, value)


def _fit(kind: type, saved: dict[str, Any]) -> dict[str, Any]:
    """Today's fields, in order. A new one takes its default."""
    hook = f"register({kind.__name__}, version=..., migrate=...)"
    fitted = {}
    for field in dataclasses.fields(kind):
        if field.name in saved:
            fitted[field.name] = saved[field.name]
        elif field.default is not dataclasses.MISSING:
            fitted[field.name] = field.default
        elif field.default_factory is not dataclasses.MISSING:
            fitted[field.name] = field.default_factory()
        else:
            raise ValueError(f"it lacks {kind.__name__}.{field.name}: give that a default, or use {hook}")
    if not has_columns(kind) and (kind.__dictoffset__ and hasattr(kind, "__post_init__")):
        # Its instances may have attributes besides their fields.
        return saved | fitted
    for name in saved.keys() - fitted.keys():
        if name == CONTENTS:
            fitted[name] = saved[name]
        elif not name.startswith("_"):
            raise ValueError(f"it has {kind.__name__}.{name}, which the class no longer has: use {hook}")
    return fitted


def _decode_array(dtype: str, shape: list[int], data: bytes) -> Array:
    if np.dtype(dtype).kind not in _NUMERIC_KINDS:
        raise ValueError(f"it holds an array of {dtype}, which are not numbers")
    return np.frombuffer(data, dtype).reshape(shape).astype(np.dtype(dtype).newbyteorder("="))


def _decode_pygame(name: str, *items: float) -> Any:
    kind = getattr(importlib.import_module("pygame"), name, None)
    if not isinstance(kind, type) or not is_pygame_sequence(kind):
        raise ValueError(f"it holds a pygame.{name}, which is not data")
    return kind(*items)

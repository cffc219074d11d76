"""The classes that a save may name. Loading never imports or runs anything of a file's choosing."""

import dataclasses
import sys
from collections.abc import Callable, Collection, Iterable
from enum import Enum
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, get_args

from ecs_engine.core.errors import did_you_mean
from ecs_engine.core.fields import fields_of, own_annotations

T = TypeVar("T", bound=type)

Migration = Callable[[dict[str, object], int], dict[str, object]]

ENGINE = "ecs_engine"
"""Stands for the module of the engine's own classes, which are then free to move between files."""

_GAMES = "assets", "cli", "demos", "examples"
"""These parts of the package are users of the engine."""

_PUBLIC = tuple(f"{ENGINE}.{package}" for package in ("components", "events", "systems"))
"""A save may hold their classes, though the program that loads it has imported none."""


class Registration(NamedTuple):
    kind: type
    version: int = 1
    migrate: Migration | None = None
    formerly: tuple[str, ...] = ()


_known: dict[str, Registration] = {}
_seen: dict[type, Registration] = {}


def register(
    kind: T, *, version: int = 1, migrate: Migration | None = None, formerly: Iterable[str] = ()
) -> T:
    """Let saves hold a class, and say how to read its older versions. It also works as a decorator.

    Every `@component` is registered already, and so is any class that a world of this process has held.
    `migrate(fields, saved_version)` returns the fields for today's class, and is called when the save's
    version is below `version`. `formerly` lists names that the class used to have.
    """
    if not isinstance(kind, type):
        raise TypeError(f"expected a class, but got {kind!r}")
    names = (formerly,) if isinstance(formerly, str) else tuple(formerly)
    _seen[kind] = _known[saved_name(kind)] = Registration(kind, version, migrate, names)
    return kind


def registration_of(kind: type) -> Registration:
    """Register a class if it is new."""
    if kind not in _seen:
        register(kind)
    return _seen[kind]


def is_registered(kind: type) -> bool:
    return kind in _seen


def saved_name(kind: type) -> str:
    return f"{ENGINE if _is_the_engines(kind.__module__) else kind.__module__}:{kind.__qualname__}"


def find(name: str, preferred: Collection[type]) -> Registration:
    """The class of a saved name, even if it has since moved to another module. Raises LookupError."""
    module, _, short = name.rpartition(":")
    for kind in preferred:
        if saved_name(kind) == name:
            return registration_of(kind)
    if name not in _known:
        _register_what_is_reachable()
    if name in _known:
        return _known[name]
    peers = [entry for known, entry in _known.items() if known.startswith(f"{ENGINE}:") == (module == ENGINE)]
    plain = short.rpartition(".")[2]
    matches = [
        entry for entry in peers if plain == entry.kind.__name__ or {plain, short, name} & {*entry.formerly}
    ]
    matches = [entry for entry in matches if entry.kind in preferred] or matches
    if len(matches) == 1:
        return matches[0]
    if matches:
        options = " or ".join(saved_name(entry.kind) for entry in matches)
        raise LookupError(f"it holds {name}, which could be {options}: register one with formerly={name!r}")
    hint = did_you_mean(plain, [entry.kind.__name__ for entry in peers])
    raise LookupError(
        f"it holds a {plain} from {module}, which is not registered: call register({plain}).{hint}"
    )


def _is_the_engines(module: str) -> bool:
    return module.startswith(f"{ENGINE}.") and module.split(".")[1] not in _GAMES


def engine_classes() -> list[type]:
    """The engine's dataclasses and enums, and its public named tuples. No two of them may share a name."""
    public = [value for package in _PUBLIC for value in vars(import_module(package)).values()]
    modules = [module for name, module in list(sys.modules.items()) if _is_the_engines(name)]
    inner = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    classes = [value for value in public if isinstance(value, type)]
    classes += [kind for kind in inner if not issubclass(kind, tuple)]
    return [kind for kind in dict.fromkeys(classes) if _is_the_engines(kind.__module__) and is_data(kind)]


def _register_what_is_reachable() -> None:
    """The engine's own data classes, and those that the fields of registered classes are annotated with."""
    queue: list[Any] = [*_seen, *engine_classes()]
    visited: set[type] = set()
    for annotation in queue:
        queue += get_args(annotation)
        if isinstance(annotation, type) and annotation not in visited and is_data(annotation):
            visited.add(annotation)
            if saved_name(annotation) not in _known:
                register(annotation)
            if dataclasses.is_dataclass(annotation):
                queue += [field.annotation for field in fields_of(annotation)]
            else:
                queue += own_annotations(annotation).values()


def is_data(kind: type) -> bool:
    """Whether a class says for itself what its instances hold: a dataclass, an enum or a named tuple."""
    return dataclasses.is_dataclass(kind) or issubclass(kind, Enum) or hasattr(kind, "_make")

"""Describes public names as JSON values."""

import contextlib
import dataclasses
import inspect
import io
import re
from enum import Enum
from functools import cached_property

from ecs_engine import App, Drawing, Input, Scenes, Screen, World
from ecs_engine.cli import main
from ecs_engine.components import Volumes
from ecs_engine.testing import Sandbox
from tests.released.values import plain

MADE_BY_THE_ENGINE = {"MapObject", "Renderer", "Sheet", "Snapshot"}
"""The reference gives no constructor for these."""

EASILY_MADE = {kind.__name__: kind for kind in (Drawing, Input, Sandbox, Scenes, Screen, Volumes, World)}
"""Classes whose instances are looked at for attributes."""


def parameters(function):
    """[name, kind], or [name, kind, default], for each public parameter."""
    return [
        [each.name, each.kind.name, *([] if each.default is each.empty else [_default(each.default)])]
        for each in inspect.signature(function).parameters.values()
        if not each.name.startswith("_") or each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def fields(kind):
    """[] or [default] for each public field, in order."""
    return {
        field.name: [] if field.default is dataclasses.MISSING else [_default(field.default)]
        for field in dataclasses.fields(kind)
        if not field.name.startswith("_")
    }


def _default(value):
    value = plain(value)
    return value if isinstance(value, int | float | str | list | dict | None) else str(value)


def describe(value):
    if not isinstance(value, type):
        return {"parameters": parameters(value)} if callable(value) else {"value": plain(value)}
    if issubclass(value, Enum):
        return {"members": {name: plain(member.value) for name, member in value.__members__.items()}}
    if issubclass(value, Exception):
        return {"bases": [base.__name__ for base in value.__mro__[1:]]}
    described = {} if value.__name__ in MADE_BY_THE_ENGINE else {"parameters": parameters(value)}
    described |= {"methods": {}, "properties": {}, "constants": {}}
    if dataclasses.is_dataclass(value):
        described["fields"] = fields(value)
    for name in dir(value):
        member = inspect.getattr_static(value, name)
        if name.startswith("_") or name in described.get("fields", ()) or hasattr(tuple, name):
            continue
        if isinstance(member, property | cached_property):
            described["properties"][name] = "writable" if getattr(member, "fset", None) else "readable"
        elif callable(getattr(value, name)):
            described["methods"][name] = parameters(getattr(value, name))
        elif isinstance(member, Enum):
            described["constants"][name] = plain(member)
    special = ("__enter__", "__exit__", "__getitem__", "__len__", "__setitem__")
    described["special"] = [name for name in special if hasattr(value, name)]
    if value.__name__ in EASILY_MADE:
        described["attributes"] = [name for name in vars(value()) if not name.startswith("_")]
    return described


def flags(command):
    """The flags in the help of "game", of "ecs-engine", or of one of its commands."""
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        if command == "game":
            App(World()).run(["--help"])
        else:
            main([*command.split()[1:], "--help"])
    return sorted(set(re.findall(r"--[a-z]+\b(?!-)", printed.getvalue())))

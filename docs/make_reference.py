"""Writes reference.md from the public names' signatures and docstrings. A test keeps the two in step."""

import dataclasses
import importlib
import inspect
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from typing import Any

from ecs_engine import System
from ecs_engine.components import ALL_LAYERS
from ecs_engine.systems import standard_systems

PAGE = Path(__file__).with_name("reference.md")
INTRODUCTION = f"""# Reference

Every public name, but for `ecs_engine.assets.FOLDER`, which holds the demos' art. Other modules are
internal. `python docs/make_reference.py` writes this page.

Units are pixels, seconds and counter-clockwise degrees. A place is a point, `(x, y)` or `(x, y, z)`, and a
colour is RGB or RGBA from 0 to 255. Arguments after `*` are given by name. `ALL_LAYERS` ({ALL_LAYERS}) is the
collision mask that meets every layer.
"""
MADE_BY_THE_ENGINE = ("Drawing", "Input", "MapObject", "Renderer", "Scenes", "Sheet", "Snapshot")
MADE_BY_THE_ENGINE += ("Columns", "EventColumns", "Selection", "Table", "Watch")


def reference() -> str:
    order = [type(system) for system in sorted(standard_systems(), key=lambda system: system.phase)]
    systems, functions = [], []
    for value in _public("ecs_engine.systems"):
        (systems if inspect.isclass(value) and issubclass(value, System) else functions).append(value)
    systems.sort(key=lambda kind: order.index(kind) if kind in order else len(order))
    return "\n".join(
        [
            INTRODUCTION,
            _section("The core", "`from ecs_engine import ...`", _public("ecs_engine")),
            _section(
                "Components", "`from ecs_engine.components import ...`", _public("ecs_engine.components")
            ),
            _section("Events", "`from ecs_engine.events import ...`", _public("ecs_engine.events")),
            _section(
                "Systems",
                "`from ecs_engine.systems import ...`, in the order in which they run. `standard_systems()` "
                "is all but `RenderSystem`.",
                systems,
            ),
            _section("Functions", "`from ecs_engine.systems import ...`", functions),
            _section(
                "Working in bulk",
                "`from ecs_engine.tables import ...`, which also has `NO_ROWS`, `Array`, `Rows`, "
                "and the field types `Entity`, `Owner`, `Int32`, `Name` and `OptionalName`.",
                _public("ecs_engine.tables"),
            ),
            _section("The test kit", "`from ecs_engine.testing import ...`", _public("ecs_engine.testing")),
        ]
    )


def _public(package: str) -> list[Any]:
    module = importlib.import_module(package)
    values = [getattr(module, name) for name in module.__all__]
    return [value for value in values if inspect.isclass(value) or inspect.isroutine(value)]


def _section(title: str, lead: str, values: Iterable[Any]) -> str:
    rows = [f"| {_usage(value)} | {_summary(value)} |" for value in values]
    return "\n".join([f"## {title}\n\n{lead}\n\n| Name | |\n|---|---|", *rows, ""])


def _usage(value: Any) -> str:
    name = value.__name__
    if inspect.isclass(value) and issubclass(value, Enum):
        return f"`{name}`: {', '.join(value.__members__)}"
    if name in MADE_BY_THE_ENGINE or (inspect.isclass(value) and issubclass(value, Exception)):
        return f"`{name}`"
    signature = inspect.signature(value)
    parameters = [
        parameter.replace(annotation=parameter.empty, default=_shown(parameter.default))
        for parameter in signature.parameters.values()
    ]
    usage = f"`{name}{inspect.Signature(parameters)}`"
    if hasattr(value, "phase") and value is not System and issubclass(value, System):
        return f"{usage}, {value.phase.name}"
    return usage + "".join(f" `.{result}`" for result in _results(value))


def _results(value: Any) -> list[str]:
    """What a component reports, beside what it is given."""
    if not dataclasses.is_dataclass(value):
        return []
    fields = {field.name: field for field in dataclasses.fields(value)}
    properties = [name for name, member in vars(value).items() if inspect.isdatadescriptor(member)]
    return [n for n in properties if not n.startswith("_") and (n not in fields or not fields[n].init)]


class _Verbatim(str):
    __repr__ = str.__str__


def _shown(default: object) -> object:
    if isinstance(default, Enum):
        return _Verbatim(f"{type(default).__name__}.{default.name}")
    if default == 1 / 60:
        return _Verbatim("1 / 60")
    return _Verbatim("...") if type(default) is object or repr(default) == "<factory>" else default


def _summary(value: Any) -> str:
    paragraph = inspect.cleandoc(value.__doc__ or "").partition("\n\n")[0]
    if not paragraph or paragraph.startswith(f"{value.__name__}("):
        raise ValueError(f"{value.__name__} is public, so it needs a docstring")
    return paragraph.replace("\n", " ").replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")

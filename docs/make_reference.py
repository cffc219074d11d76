"""Writes reference.md from the public names' signatures and docstrings. A test keeps the two in step."""

import dataclasses
import importlib
import inspect
from collections.abc import Iterable
from enum import Enum
from inspect import Parameter
from pathlib import Path
from typing import Any

from ecs_engine import System
from ecs_engine.components import ALL_LAYERS
from ecs_engine.components.widgets import Container, Widget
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
MADE_BY_THE_ENGINE += ("Columns", "EventColumns", "Selection", "Table", "Watch", "Picture", "Slot")
FIELD_TYPES = {
    "Entity": "A field that holds an entity. A bulk event is withheld once that entity is gone.",
    "Owner": "A field that holds an entity, whose despawning takes along the one with the field.",
    "Source": "A field with a bulk event's cause, or 0. The event is dropped if that is gone first.",
    "Name": "A string field, stored as a code. Use it only for names from a bounded set.",
    "OptionalName": "A `Name`, or None.",
    "Names": "A field with a few names, which are read back as a tuple.",
    "Int32": "A whole-number field that is stored in 32 bits, and not 64.",
    "Array": "For annotations: any numpy array.",
    "Rows": "For annotations: an array of row numbers.",
    "NO_ROWS": "An empty array of rows.",
}
"""The names in `ecs_engine.tables` that cannot hold a docstring."""


def reference() -> str:
    order = [type(system) for system in sorted(standard_systems(), key=lambda system: system.phase)]
    systems, functions = [], []
    for value in _public("ecs_engine.systems"):
        (systems if inspect.isclass(value) and issubclass(value, System) else functions).append(value)
    systems.sort(key=lambda kind: order.index(kind) if kind in order else len(order))
    components = _public("ecs_engine.components")
    widgets = [kind for kind in components if issubclass(kind, Widget)]
    return "\n".join(
        [
            INTRODUCTION,
            _section("The core", "`from ecs_engine import ...`", _public("ecs_engine")),
            _section(
                "Components",
                "`from ecs_engine.components import ...`",
                [kind for kind in components if kind not in widgets],
            ),
            _section(
                "Widgets",
                "`from ecs_engine.components import ...`. [Widgets](widgets.md#layout) explains the "
                "arguments that they share.\n\n"
                f"- `**widget` is `{_arguments(_parameters(Widget))}`.\n"
                f"- `**container` is those and `{_arguments(_beyond(Container, Widget))}`.",
                widgets,
            ),
            _section("Events", "`from ecs_engine.events import ...`", _public("ecs_engine.events")),
            _section(
                "Systems",
                "`from ecs_engine.systems import ...`, in the order in which they run. `standard_systems()` "
                "is all but `RenderSystem`.",
                systems,
            ),
            _section("Functions", "`from ecs_engine.systems import ...`", functions),
            _section("Working in bulk", "`from ecs_engine.tables import ...`", _public("ecs_engine.tables"))
            + _field_types(),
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


def _field_types() -> str:
    return "".join(f"| `{name}` | {summary} |\n" for name, summary in FIELD_TYPES.items())


def _usage(value: Any) -> str:
    name = value.__name__
    if inspect.isclass(value) and issubclass(value, Enum):
        return f"`{name}`: {', '.join(value.__members__)}"
    if name in MADE_BY_THE_ENGINE or (inspect.isclass(value) and issubclass(value, Exception)):
        return f"`{name}`"
    parameters = _parameters(value)
    if inspect.isclass(value) and issubclass(value, Widget):
        base = Container if issubclass(value, Container) else Widget
        parameters = [*_beyond(value, base), Parameter(base.__name__.lower(), Parameter.VAR_KEYWORD)]
    usage = f"`{name}{inspect.Signature(parameters)}`"
    if hasattr(value, "phase") and value is not System and issubclass(value, System):
        return f"{usage}, {value.phase.name}"
    return usage + "".join(f" `.{result}`" for result in _results(value))


def _parameters(value: Any) -> list[Parameter]:
    return [
        parameter.replace(annotation=parameter.empty, default=_shown(parameter.default))
        for parameter in inspect.signature(value).parameters.values()
    ]


def _beyond(kind: type, base: type) -> list[Parameter]:
    """The parameters that a class adds to its base's, or gives another default."""
    return [parameter for parameter in _parameters(kind) if parameter not in _parameters(base)]


def _arguments(parameters: list[Parameter]) -> str:
    return ", ".join(map(str, parameters))


def _results(value: Any) -> list[str]:
    """What a component reports, beside what it is given."""
    if not dataclasses.is_dataclass(value):
        return []
    given = {field.name for field in dataclasses.fields(value) if field.init}
    properties = [name for name, member in vars(value).items() if inspect.isdatadescriptor(member)]
    return [name for name in properties if not name.startswith("_") and name not in given]


class _Verbatim(str):
    __repr__ = str.__str__


def _shown(default: object) -> object:
    if isinstance(default, Enum):
        return _Verbatim(f"{type(default).__name__}.{default.name}")
    if inspect.isclass(default) and default is not Parameter.empty:
        return _Verbatim(default.__name__)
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

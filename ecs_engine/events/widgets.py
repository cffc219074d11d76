"""What widgets announce. `name` is the widget's own, or else its text."""

from dataclasses import dataclass
from typing import Any

from ecs_engine.core.fields import Entity


@dataclass(frozen=True, slots=True)
class Clicked:
    """The player pressed a Button, by mouse, key or pad."""

    entity: Entity
    name: str


@dataclass(frozen=True, slots=True)
class ValueChanged:
    """The player changed a widget's `on`, `value`, `selected` or `text` to `value`."""

    entity: Entity
    name: str
    value: Any


@dataclass(frozen=True, slots=True)
class Submitted:
    """The player finished a TextField's text, or chose the row of a ScrollList with this index."""

    entity: Entity
    name: str
    value: Any


@dataclass(frozen=True, slots=True)
class FocusMoved:
    """The focus came to this widget."""

    entity: Entity
    name: str


@dataclass(frozen=True, slots=True)
class Cancelled:
    """The player pressed "cancel" while this modal was open. Closing it is up to the game."""

    entity: Entity
    name: str

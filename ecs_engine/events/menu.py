"""What menus announce."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity


@dataclass(frozen=True, slots=True)
class MenuChosen:
    """The player chose `item`, which is line `index` of the menu's Text."""

    entity: Entity
    index: int
    item: str


@dataclass(frozen=True, slots=True)
class MenuMoved:
    """The player moved the selection to `item`."""

    entity: Entity
    index: int
    item: str

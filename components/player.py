"""Which entities the players steer."""

from dataclasses import KW_ONLY

from ecs_engine.core.component import component


@component
class PlayerInput:
    """Fills the entity's `Intent` from a player's actions. While not `enabled`, it intends nothing."""

    player: int = 1
    _: KW_ONLY
    enabled: bool = True

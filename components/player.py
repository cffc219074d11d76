"""Which entities the players steer."""

from dataclasses import KW_ONLY

from ecs_engine.core.component import component


@component
class PlayerInput:
    """Fills the entity's `Intent` from a player's actions. While not `enabled`, it intends nothing.

    If it `aims`, the Intent's aim follows the right stick or, for the first player, points at the mouse.
    """

    player: int = 1
    _: KW_ONLY
    enabled: bool = True
    aims: bool = False

    _uses_mouse: bool = False
    """The mouse was used more lately than a pad's stick."""

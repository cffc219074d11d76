"""How menus and widgets read a direction."""

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.input.state import Input

REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.1
"""Seconds until a held direction counts again, and between repeats from then on."""

ACROSS, DOWN = ("left", "right"), ("up", "down")


def read_direction(
    controls: Input, actions: tuple[str, str], player: int, held_for: float, dt: float
) -> tuple[int, float]:
    """-1 or 1 for the first or the second action, on a press and then at intervals while it is held.

    It also returns the next step's `held_for`.
    """
    back, forth = actions
    pressed = controls.pressed(forth, player=player) - controls.pressed(back, player=player)
    held = controls.held(forth, player=player) - controls.held(back, player=player)
    if pressed or not held:
        return pressed, 0
    held_for += dt
    if held_for < REPEAT_DELAY - TIME_TOLERANCE:
        return 0, held_for
    return held, REPEAT_DELAY - REPEAT_INTERVAL

"""How menus and widgets read a direction."""

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.input.rebinding import former_controls
from ecs_engine.input.state import Input

REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.1
"""Seconds until a held direction counts again, and between repeats from then on."""

ACROSS, DOWN = ("left", "right"), ("up", "down")


def names_for(controls: Input, ways: tuple[str, ...], player: int) -> list[str]:
    """Directions and their former controls, so that the Up key still works menus once it means "jump"."""
    return [name for way in ways for name in (way, *former_controls(controls, way, player))]


def read_direction(
    controls: Input, actions: tuple[str, str], player: int, held_for: float, dt: float
) -> tuple[int, float]:
    """-1 or 1 for the first or the second action, on a press and then at intervals while it is held.

    It also returns the next step's `held_for`.
    """
    back, forth = (names_for(controls, (way,), player) for way in actions)
    pressed, held = (
        any(test(name, player=player) for name in forth) - any(test(name, player=player) for name in back)
        for test in (controls.pressed, controls.held)
    )
    if pressed or not held:
        return pressed, 0
    held_for += dt
    if held_for < REPEAT_DELAY - TIME_TOLERANCE:
        return 0, held_for
    return held, REPEAT_DELAY - REPEAT_INTERVAL

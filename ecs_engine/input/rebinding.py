"""What a screen for rebinding needs."""

from collections.abc import Iterable

from ecs_engine.input.controls import is_pad
from ecs_engine.input.state import Input, feed_of

_WAYS = ("left", "right", "up", "down")
_PAD_NAMES = {
    **{f"pad:{way}": f"Pad {way}" for way in _WAYS},
    **{f"pad:left_stick_{way}": f"Stick {way}" for way in _WAYS},
}


def describe(controls: Iterable[str], *, pad: bool) -> list[str]:
    """The names that a player knows, of either the pad's controls or the others."""
    return [
        _PAD_NAMES.get(control) or control.split(":")[-1].replace("_", " ").capitalize()
        for control in (name.replace("mouse:", "mouse_") for name in controls if is_pad(name) == pad)
    ]


def rebind_swapping(input: Input, action: str, control: str, rivals: Iterable[str], player: int) -> None:
    """Make a control the action's only one on its device.

    A rival action that had it loses it. If that was its last, it gets the action's old ones instead.
    """
    bindings, pad = input.bindings(player=player), is_pad(control)
    old = [name for name in bindings[action] if is_pad(name) == pad and name != control]
    for rival in rivals:
        if rival != action and control in bindings[rival]:
            kept = [name for name in bindings[rival] if name != control]
            input.rebind(rival, *kept, *(() if pad in map(is_pad, kept) else old), player=player)
    input.rebind(action, control, *(name for name in bindings[action] if is_pad(name) != pad), player=player)


def former_controls(input: Input, way: str, player: int) -> list[str]:
    """The controls that a direction lost by rebinding, and that no other direction has now."""
    bindings = feed_of(input).bindings
    if (way, bindings.seat(player)) not in bindings.rebound:
        return []
    in_use = {control for each in _WAYS for control in bindings.controls(each, player)}
    return [control for control in bindings.original(way, player) if control not in in_use]

"""Which controls work which actions, and which actions make up which axes."""

from functools import cache

from ecs_engine.input.controls import is_pad

Controls = tuple[str, ...]

DEAD_ZONE = 0.2
"""A share of a stick's travel. A worn stick comes to rest up to about this far from its centre."""

_PADS: dict[str, Controls] = {
    **{way: (f"pad:{way}", f"pad:left_stick_{way}") for way in ("left", "right", "up", "down")},
    "jump": ("pad:a",),
    "attack": ("pad:x",),
    "confirm": ("pad:a",),
    "cancel": ("pad:b",),
    "pause": ("pad:start",),
}

# The keys of a lone player, of the first of several, and of the second.
_KEYS = {
    "left": ("left a", "a", "left"),
    "right": ("right d", "d", "right"),
    "up": ("up w", "w", "up"),
    "down": ("down s", "s", "down"),
    "jump": ("space z", "space", "right_shift"),
    "attack": ("x j", "f", "slash"),
    "confirm": ("enter keypad_enter space", "space enter", "right_shift"),
    "cancel": ("escape backspace", "escape", "backspace"),
    "pause": ("escape p", "escape p", ""),
}


class Bindings:
    def __init__(self) -> None:
        self.chosen_players: int | None = None
        self.dead_zone = DEAD_ZONE
        self.actions = dict.fromkeys(_PADS)
        """An ordered set."""
        self.axes = {"move_x": ("left", "right"), "move_y": ("down", "up")}
        self.chosen: dict[tuple[str, int], Controls] = {}
        """What the game bound, by action and player, in place of the defaults."""
        self.rebound: dict[tuple[str, int], Controls] = {}
        """What players chose, by action and seat, in place of both."""

    @property
    def players(self) -> int:
        return self.chosen_players or 1

    def seat(self, player: int) -> int:
        """A lone player, who has the whole keyboard, is 0. Others go by their number."""
        return 0 if self.players == 1 else player

    def controls(self, action: str, player: int) -> Controls:
        rebound = self.rebound.get((action, self.seat(player)))
        return self.original(action, player) if rebound is None else rebound

    def original(self, action: str, player: int) -> Controls:
        """An action's controls before the player rebound it."""
        if (action, player) in self.chosen:
            return self.chosen[action, player]
        keys = _default_keys(action, self.seat(player))
        if (action, 1) in self.chosen:
            return (*keys, *filter(is_pad, self.chosen[action, 1]))
        return keys + _PADS.get(action, ())

    def steers(self, name: str) -> bool:
        """Whether an action or a control is part of an axis."""
        return any(
            name == action or name in self.controls(action, player)
            for pair in self.axes.values()
            for action in pair
            for player in range(1, self.players + 1)
        )

    def add_missing(self, other: "Bindings") -> None:
        """Merge in another scene's bindings. Existing ones win, since the player may have chosen them."""
        self.chosen_players = other.chosen_players or self.chosen_players
        self.actions |= other.actions
        self.axes |= other.axes
        self.chosen = other.chosen | self.chosen
        self.rebound = other.rebound | self.rebound
        if self.dead_zone == DEAD_ZONE:
            self.dead_zone = other.dead_zone


@cache
def _default_keys(action: str, column: int) -> Controls:
    columns = _KEYS.get(action, ())
    return tuple(f"key:{key}" for key in columns[column].split()) if column < len(columns) else ()

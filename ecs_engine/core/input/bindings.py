"""Which controls work which actions, and which actions make up which axes."""

from ecs_engine.core.input.controls import is_pad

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

    @property
    def players(self) -> int:
        return self.chosen_players or 1

    def controls(self, action: str, player: int) -> Controls:
        if (action, player) in self.chosen:
            return self.chosen[action, player]
        pads = tuple(filter(is_pad, self.chosen.get((action, 1), _PADS.get(action, ()))))
        if action not in _KEYS or player > 2:
            return pads
        keys = _KEYS[action][0 if self.players == 1 else player]
        return (*(f"key:{key}" for key in keys.split()), *pads)

    def steers(self, name: str) -> bool:
        """Whether an action or a control is part of an axis."""
        return any(
            name == action or name in self.controls(action, player)
            for pair in self.axes.values()
            for action in pair
            for player in range(1, self.players + 1)
        )

    def add_missing(self, other: "Bindings") -> None:
        """Take what another scene set up, without undoing an earlier binding, which may be the player's."""
        self.chosen_players = other.chosen_players or self.chosen_players
        self.actions |= other.actions
        self.axes |= other.axes
        self.chosen = other.chosen | self.chosen
        if self.dead_zone == DEAD_ZONE:
            self.dead_zone = other.dead_zone

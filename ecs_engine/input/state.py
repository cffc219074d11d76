"""`Input`: what a world's systems read, and what a test or a bot writes."""

from math import isfinite

from ecs_engine.core.errors import did_you_mean
from ecs_engine.input.controls import CONTROLS, check_control
from ecs_engine.input.feed import Feed, Source, source_of
from ecs_engine.input.typing import EDITING_KEYS, Area, Keystroke, checked_text, is_paste
from ecs_engine.input.visible import Visible

_DEVICES = ("key:", "mouse:", "pad:")
_WHEEL = frozenset(["mouse:", "mouse:wheel_up", "mouse:wheel_down"])


class Input:
    """Actions and axes, which stay the same for the whole of a step unless a system takes them.

    Wherever an action is asked for, a control such as "key:r" will do. Players count from 1. Input comes
    from outside the world, so snapshots, hashes and saves leave it out.
    """

    def __init__(self) -> None:
        self._feed = Feed()
        self._held: frozenset[Source] = frozenset()
        self._visible = Visible(self._feed)

    # Reading

    def held(self, action: str, *, player: int = 1) -> bool:
        return self._source(action, player) in self._visible.held

    def pressed(self, action: str, *, player: int = 1) -> bool:
        """True in the one step in which the action went down."""
        return self._source(action, player) in self._visible.pressed

    def released(self, action: str, *, player: int = 1) -> bool:
        """True in the one step in which the action came up."""
        return self._source(action, player) in self._visible.released

    def value(self, action: str, *, player: int = 1) -> float:
        """From 0 to 1. Only sticks and triggers give anything between."""
        return self._visible.values.get(self._source(action, player), 0.0)

    def axis(self, name: str, *, player: int = 1) -> float:
        """From -1 to 1. "move_x" is positive to the right, and "move_y" upwards."""
        negative, positive = self._axis(name)
        return self.value(positive, player=player) - self.value(negative, player=player)

    @property
    def mouse(self) -> tuple[float, float]:
        """In game pixels from the lower left corner of the picture, whatever the size of the window."""
        return self._feed.reading.mouse

    @property
    def mouse_moved(self) -> bool:
        return self._feed.mouse_moved

    @property
    def wheel(self) -> float:
        """Notches turned in this step, positive away from the player. A trackpad gives fractions."""
        return self._visible.wheel

    @property
    def pads(self) -> int:
        """How many gamepads are plugged in."""
        return self._feed.reading.pads

    @property
    def pressed_controls(self) -> list[str]:
        """The controls that went down in this step, in order, for a screen that asks which to bind."""
        values, pressed = self._visible.values, self._visible.pressed
        return list({source[0]: None for source in values if source in pressed and source[0] in CONTROLS})

    def take(self, *names: str, player: int = 1) -> None:
        """Hide input from whatever reads it later in this step.

        An action goes with its controls, and a control with its share of every action. "key:", "mouse:"
        and "pad:" stand for a whole device, typing and the wheel included.
        """
        visible, bindings = self._visible, self._feed.bindings
        sources = {self._source(name, player) for name in names if name not in _DEVICES}
        if "key:" in names:
            visible.keystrokes, visible.composition = (), ""
        if not _WHEEL.isdisjoint(names):
            visible.wheel = 0.0
        if visible.values or visible.released:
            devices = tuple(name for name in names if name in _DEVICES)
            controls = [name for name, _ in (*visible.values, *visible.released) if name.startswith(devices)]
            for name in bindings.actions.keys() & names:
                controls += bindings.controls(name, player)
            visible.hide(sources | {source_of(control, player) for control in controls}, bindings)

    # Typing. The keyboard types only for a game that asks for it in every step, by any of the first four.

    @property
    def text(self) -> str:
        """The characters that were typed or pasted in this step."""
        return "".join(keystroke.text for keystroke in self.keystrokes)

    @property
    def keystrokes(self) -> tuple[Keystroke, ...]:
        """This step's text and editing keys, in order. A key that is held repeats."""
        self._feed.typing.ask()
        return self._visible.keystrokes

    @property
    def composition(self) -> str:
        """What an input method shows of a word that is not finished."""
        self._feed.typing.ask()
        return self._visible.composition

    def want_text(self, area: Area) -> None:
        """Say where text is being typed, as (left, bottom, width, height), for an input method's list."""
        if len(area) != 4 or not all(map(isfinite, area)):
            raise ValueError(f"the area must be four finite numbers, not {area!r}")
        self._feed.typing.ask()
        self._feed.typing.area = area

    def copy_text(self, text: str) -> None:
        """Put text on the clipboard. With no window, it is kept for an injected paste."""
        self._feed.typing.clipboard, self._feed.typing.copied = checked_text(text), True

    # Binding

    def bind(self, action: str, *controls: str, player: int = 1) -> None:
        """Make an action, or replace its controls. Other players get player 1's pad controls by default."""
        if not isinstance(action, str) or not action or ":" in action:
            raise ValueError(f"name the action first, as in bind('jump', 'key:space'), not {action!r}")
        for control in controls:
            check_control(control)
        self._check_player(player)
        self._feed.bindings.actions[action] = None
        self._feed.bindings.chosen[action, player] = controls
        self._feed.mute_new_presses(lambda name: name in controls)

    def rebind(self, action: str, *controls: str, player: int = 1) -> None:
        """Set the player's own controls for an action. They win over `bind`, and last between runs."""
        if action not in self._feed.bindings.actions:
            raise ValueError(f"there is no action {action!r} to rebind. Make one with bind.")
        for control in controls:
            check_control(control)
        self._check_player(player)
        self._feed.bindings.rebound[action, self._feed.bindings.seat(player)] = controls
        self._feed.mute_new_presses(lambda name: name in controls)

    def reset_bindings(self, *, player: int = 1) -> None:
        """Undo every `rebind`."""
        self._check_player(player)
        bindings = self._feed.bindings
        seat = bindings.seat(player)
        bindings.rebound = {key: controls for key, controls in bindings.rebound.items() if key[1] != seat}

    def bind_axis(self, name: str, negative: str, positive: str) -> None:
        """Make an axis out of two actions."""
        self._source(negative, 1)
        self._source(positive, 1)
        self._feed.bindings.axes[name] = negative, positive

    def bindings(self, *, player: int = 1) -> dict[str, tuple[str, ...]]:
        """A copy of each action's controls, to show or to save."""
        self._check_player(player)
        bindings = self._feed.bindings
        return {action: bindings.controls(action, player) for action in bindings.actions}

    @property
    def players(self) -> int:
        """A lone player has every pad. Of several, each has one pad, and the first two share the keys."""
        return self._feed.bindings.players

    @players.setter
    def players(self, count: int) -> None:
        if not isinstance(count, int) or count < 1:
            raise ValueError(f"players must be a whole number, 1 or more, not {count!r}")
        self._feed.bindings.chosen_players = count

    @property
    def dead_zone(self) -> float:
        """The share of a stick's or a trigger's travel that counts as rest."""
        return self._feed.bindings.dead_zone

    @dead_zone.setter
    def dead_zone(self, share: float) -> None:
        if not 0 <= share < 1:
            raise ValueError(f"dead_zone must be at least 0 and less than 1, not {share!r}")
        self._feed.bindings.dead_zone = share

    # Injecting, which shows from the next step on

    def press(self, action: str, value: float = 1.0, *, player: int = 1) -> None:
        """Hold an action or a control until `release`."""
        if not 0 <= value <= 1:
            raise ValueError(f"{action!r} can be pressed by 0 to 1, not by {value!r}")
        self._feed.set(self._source(action, player), float(value))

    def release(self, action: str, *, player: int = 1) -> None:
        self.press(action, 0.0, player=player)

    def tap(self, action: str, *, player: int = 1) -> None:
        """Hold an action or a control for one step."""
        self.press(action, player=player)
        self.release(action, player=player)

    def set_axis(self, name: str, value: float, *, player: int = 1) -> None:
        if not -1 <= value <= 1:
            raise ValueError(f"the axis {name!r} runs from -1 to 1, so it cannot be {value!r}")
        negative, positive = self._axis(name)
        self.press(negative, max(-value, 0.0), player=player)
        self.press(positive, max(value, 0.0), player=player)

    def move_mouse(self, x: float, y: float) -> None:
        if not (isfinite(x) and isfinite(y)):
            raise ValueError(f"the mouse cannot be at ({x}, {y}): both must be finite numbers")
        self._feed.mouse = float(x), float(y)

    def scroll(self, notches: float) -> None:
        """Turn the wheel."""
        if not isfinite(notches):
            raise ValueError(f"the wheel cannot turn by {notches}: it must be a finite number")
        self._feed.wheel += notches

    def type(self, text: str) -> None:
        """Type characters, which also ends a composition. It presses no key."""
        self._feed.typing.add_text(checked_text(text))

    def type_key(self, key: str, *, shift: bool = False, ctrl: bool = False) -> None:
        """Type an editing key, such as "backspace", or a letter with ctrl. Ctrl+V pastes what was copied."""
        if key not in EDITING_KEYS and not (ctrl and len(key) == 1 and "a" <= key <= "z"):
            raise ValueError(f"{key!r} is not a letter with ctrl, nor one of: {', '.join(EDITING_KEYS)}")
        typing, keystroke = self._feed.typing, Keystroke(key, shift=bool(shift), ctrl=bool(ctrl))
        if is_paste(keystroke):
            typing.add_text(typing.clipboard)
        else:
            typing.keystrokes.append(keystroke)

    def compose(self, text: str) -> None:
        """Show an input method's unfinished text, until the next `type` or `compose`."""
        self._feed.typing.composition = checked_text(text)

    def _begin_step(self) -> None:
        self._feed.advance()
        self._visible = Visible(self._feed, self._held - self._feed.held)
        self._held = self._feed.held

    def _source(self, name: str, player: int) -> Source:
        self._check_player(player)
        actions = self._feed.bindings.actions
        if name in actions:
            return name, player
        if ":" not in str(name):
            hint = did_you_mean(str(name), [*actions, *{f"key:{name}"} & CONTROLS])
            raise ValueError(
                f"there is no action {name!r}, only: {', '.join(actions)}. Make one with bind.{hint}"
            )
        check_control(name)
        return source_of(name, player)

    def _axis(self, name: str) -> tuple[str, str]:
        axes = self._feed.bindings.axes
        if name not in axes:
            raise ValueError(
                f"there is no axis {name!r}, only: {', '.join(axes)}. "
                f"Make one with bind_axis.{did_you_mean(str(name), axes)}"
            )
        return axes[name]

    def _check_player(self, player: int) -> None:
        if not 1 <= player <= self._feed.bindings.players:
            raise ValueError(
                f"there is no player {player!r}: players count from 1, and input.players is {self.players}"
            )


def is_at_rest(input: Input) -> bool:
    """Whether nothing is down, came up, moved or was typed in this step."""
    visible = input._visible
    return not (
        visible.values or visible.released or visible.wheel or visible.keystrokes or input.mouse_moved
    )


def feed_of(input: Input) -> Feed:
    """Return the feed that the app's devices write to."""
    return input._feed


def share_feed(input: Input, feed: Feed) -> None:
    """Connect a new scene's input to the game's devices and bindings."""
    feed.bindings.add_missing(input._feed.bindings)
    input._feed = feed

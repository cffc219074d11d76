"""Turns changes that arrive at any moment into one reading for each step."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from math import hypot

from ecs_engine.input.bindings import Bindings
from ecs_engine.input.controls import STICKS, TRIGGERS, is_pad
from ecs_engine.input.typing import Keystroke, Typing

Source = tuple[str, int]
"""A control or an action, and its player. The keyboard and the mouse count as player 1's."""

PRESS_LEVEL = 0.5
"""How far a stick or a trigger must go to count as held."""

RELEASE_LEVEL = 0.35
"""How far back it must come. The gap keeps a trembling thumb from pressing again and again."""

MAX_WAITING = 6
"""Presses and releases of one control that may wait for a step: more would play out long after a stall."""


@dataclass(frozen=True)
class Reading:
    """All the input of one step."""

    values: dict[Source, float] = field(default_factory=dict)
    """From 0 to 1, without those at 0. New presses are in the order in which they came."""
    mouse: tuple[float, float] = (0.0, 0.0)
    wheel: float = 0.0
    pads: int = 0
    keystrokes: tuple[Keystroke, ...] = ()
    composition: str = ""


class Feed:
    """A queue of input. The scenes of a game share one, so only the running scene reads each press."""

    def __init__(self) -> None:
        self.bindings = Bindings()
        self.mouse = (0.0, 0.0)
        self.wheel = 0.0
        self.pads = 0
        self.typing = Typing()
        self.scripted: Reading | None = None
        """While this is set, it is read in place of the devices."""
        self.reading = Reading()
        self.held: frozenset[Source] = frozenset()
        self.pressed: frozenset[Source] = frozenset()
        self.mouse_moved = False
        self._levels: dict[Source, float] = {}
        self._waiting: dict[Source, deque[float]] = {}
        self._just_down: set[Source] = set()
        self._muted: set[Source] = set()

    def set(self, source: Source, level: float) -> None:
        waiting = self._waiting.setdefault(source, deque())
        if level >= PRESS_LEVEL > max(waiting, default=0):
            self._waiting[source] = self._waiting.pop(source)  # Keep the presses in order.
        if waiting and (waiting[-1] >= PRESS_LEVEL) == (level >= PRESS_LEVEL):
            waiting[-1] = level
        elif len(waiting) == 1 and self._is_down(source) == (waiting[0] >= PRESS_LEVEL):
            waiting[0] = level
        elif len(waiting) < MAX_WAITING:
            waiting.append(level)
        else:
            waiting.pop()
            waiting[-1] = level

    def is_changing(self, source: Source) -> bool:
        return source in self._waiting

    def active(self) -> list[Source]:
        """Return the sources that are not at rest, or have a change queued."""
        return list(self._levels | self._waiting)

    def mute_new_presses(self, chosen: Callable[[str], bool]) -> None:
        """Ignore the chosen controls that went down in the last step, until they are released."""
        self._muted |= {source for source in self._just_down if chosen(source[0])}

    def advance(self) -> None:
        self._take_waiting()
        typed, last = (self.typing.advance(), self.typing.composition), self.reading
        now = self._values(), self.mouse, self.wheel, self.pads, *typed
        before = last.values, last.mouse, last.wheel, last.pads, last.keystrokes, last.composition
        if now == before and not (self.scripted or last.values):  # All is still at rest.
            self.mouse_moved, self.wheel = False, 0.0
            return
        reading = self.scripted or Reading(*now)
        held = frozenset(
            source
            for source, value in reading.values.items()
            if value >= (RELEASE_LEVEL if source in self.held else PRESS_LEVEL)
        )
        self.mouse_moved = reading.mouse != self.reading.mouse
        self.reading, self.held, self.pressed, self.wheel = reading, held, held - self.held, 0.0

    def _is_down(self, source: Source) -> bool:
        return self._levels.get(source, 0.0) >= PRESS_LEVEL

    def _take_waiting(self) -> None:
        """Take one change of each control, so that even the quickest tap is held for a step."""
        self._just_down.clear()
        for source, waiting in list(self._waiting.items()):
            level = waiting.popleft()
            if not waiting:
                del self._waiting[source]
            if level < PRESS_LEVEL:
                self._muted.discard(source)
            elif not self._is_down(source):
                self._just_down.add(source)
            self._levels.pop(source, None)
            if level:
                self._levels[source] = level

    def _values(self) -> dict[Source, float]:
        if not self._levels:
            return {}
        bindings = self.bindings
        values: dict[Source, float] = {}
        for (name, player), level in _apply_dead_zone(self._levels, bindings.dead_zone).items():
            if level and (name, player) not in self._muted:
                source = name, player if bindings.players > 1 else 1
                values[source] = max(level, values.get(source, 0.0))
        worked = {name for name, _ in values}
        for player in range(1, bindings.players + 1) if values else ():
            for action in bindings.actions:
                for control in filter(worked.__contains__, bindings.controls(action, player)):
                    level = values.get(source_of(control, player), 0.0)
                    if level > values.get((action, player), 0.0):
                        values[action, player] = level
        return values


def source_of(control: str, player: int) -> Source:
    return control, player if is_pad(control) else 1


def _apply_dead_zone(levels: dict[Source, float], dead_zone: float) -> dict[Source, float]:
    """Apply a round dead zone to sticks and triggers, and rescale the rest of their travel to 0 to 1."""
    result = dict(levels)
    for (name, player), level in levels.items():
        together = (name,) if name in TRIGGERS else next((stick for stick in STICKS if name in stick), ())
        if together:
            reach = hypot(*(levels.get((way, player), 0.0) for way in together))
            result[name, player] = level / reach * max(min(reach, 1.0) - dead_zone, 0.0) / (1 - dead_zone)
    return result

"""Turns pygame's events into the levels of controls."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from itertools import count

import pygame
from pygame._sdl2 import controller

from ecs_engine.app.keyboard import Keyboard, Point
from ecs_engine.graphics.sdl import unfiltered_events
from ecs_engine.input.controls import CONTROLS, KEYS, MOUSE_BUTTONS, PAD_BUTTONS, STICKS, TRIGGERS
from ecs_engine.input.feed import Feed

_AXES = (STICKS[0][:2], STICKS[0][2:], STICKS[1][:2], STICKS[1][2:], (None, TRIGGERS[0]), (None, TRIGGERS[1]))
"""For each of SDL's pad axes, the control at its negative end and that at its positive end."""

_FULL_TRAVEL = 32767


class Devices:
    """Feeds in keyboard, mouse and pad events. A pad keeps the lowest free player number until unplugged."""

    def __init__(self, feed: Feed, to_game: Callable[[Point], Point]) -> None:
        self._feed = feed
        self._to_game = to_game
        self._pads: dict[int, tuple[int, controller.Controller]] = {}
        """The player and the pad, by SDL's instance id."""
        self._keys_down: set[int] = set()
        self.keyboard = Keyboard(feed.typing, to_game)
        self._undo = ExitStack()
        self._undo.enter_context(unfiltered_events())
        # SDL would name a Nintendo pad's buttons by their labels, which puts A on the right.
        os.environ.setdefault("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0")
        with suppress(pygame.error):
            controller.init()
            for index in range(controller.get_count()):
                self._plug(index)

    def events(self) -> Iterator[pygame.Event]:
        """Yield the events that wait. The repeats of a held key only type, so they are handled here."""
        for event in pygame.event.get():
            if event.type == pygame.KEYUP:
                self._keys_down.discard(event.scancode)
            elif event.type == pygame.WINDOWFOCUSLOST:
                self._keys_down.clear()
            elif event.type == pygame.KEYDOWN:
                if event.scancode in self._keys_down:
                    self.keyboard.handle(event)
                    continue
                self._keys_down.add(event.scancode)
            yield event

    def handle(self, event: pygame.Event) -> None:
        self.keyboard.handle(event)
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP if event.scancode in KEYS:
                self._feed.set((KEYS[event.scancode], 1), float(event.type == pygame.KEYDOWN))
            case pygame.MOUSEMOTION:
                self._feed.mouse = self._to_game(event.pos)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if 1 <= event.button <= len(MOUSE_BUTTONS):
                self._feed.mouse = self._to_game(event.pos)
                self._feed.set(
                    (MOUSE_BUTTONS[event.button - 1], 1), float(event.type == pygame.MOUSEBUTTONDOWN)
                )
            case pygame.MOUSEWHEEL:
                self._feed.wheel += event.precise_y
            case pygame.WINDOWFOCUSLOST:
                self._release(lambda name, player: True)
            case pygame.CONTROLLERDEVICEADDED:
                self._plug(event.device_index)
            case pygame.CONTROLLERDEVICEREMOVED:
                self._unplug(event.instance_id)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP if event.button < len(PAD_BUTTONS):
                down = event.type == pygame.CONTROLLERBUTTONDOWN
                self._set_pad(event.instance_id, PAD_BUTTONS[event.button], float(down))
            case pygame.CONTROLLERAXISMOTION if event.axis < len(_AXES):
                for control, sign in zip(_AXES[event.axis], (-1, 1), strict=True):
                    self._set_pad(
                        event.instance_id, control, min(max(sign * event.value / _FULL_TRAVEL, 0.0), 1.0)
                    )

    def close(self) -> None:
        for instance in list(self._pads):
            self._unplug(instance)
        self._undo.close()

    def _plug(self, index: int) -> None:
        # A pad may be gone again by the time that its arrival is read.
        with suppress(pygame.error, IndexError):
            if controller.is_controller(index):
                pad = controller.Controller(index)
                taken = {player for player, _ in self._pads.values()}
                player = next(number for number in count(1) if number not in taken)
                self._pads.setdefault(pad.as_joystick().get_instance_id(), (player, pad))
                self._feed.pads = len(self._pads)

    def _unplug(self, instance: int) -> None:
        if instance in self._pads:
            owner, pad = self._pads.pop(instance)
            pad.quit()
            self._release(lambda name, player: player == owner and name.startswith("pad:"))
            self._feed.pads = len(self._pads)

    def _set_pad(self, instance: int, control: str | None, level: float) -> None:
        if control and instance in self._pads:
            self._feed.set((control, self._pads[instance][0]), level)

    def _release(self, chosen: Callable[[str, int], bool]) -> None:
        for source in self._feed.active():
            if source[0] in CONTROLS and chosen(*source):
                self._feed.set(source, 0.0)

"""Turns pygame's events into typing, and serves the input method and the clipboard."""

import sys
from collections.abc import Callable
from contextlib import suppress

import pygame

from ecs_engine.input.controls import KEYS
from ecs_engine.input.typing import EDITING_KEYS, Area, Keystroke, Typing, is_paste

Point = tuple[float, float]

MAX_PASTE = 100_000
"""Characters. The rest of a longer clipboard is left out."""

_SHORTCUT = pygame.KMOD_GUI if sys.platform == "darwin" else pygame.KMOD_CTRL


class Keyboard:
    """Text input is on only while the game asks for text, since an input method eats the keys."""

    def __init__(self, typing: Typing, to_game: Callable[[Point], Point]) -> None:
        self._typing = typing
        self._to_game = to_game
        self._on = False
        self._area: pygame.Rect | None = None

    def handle(self, event: pygame.Event) -> None:
        typing = self._typing
        if event.type == pygame.TEXTINPUT:
            typing.add_text(event.text)
        elif event.type == pygame.TEXTEDITING:
            typing.composition = event.text
        elif event.type == pygame.KEYDOWN and typing.wanted and not typing.composition:
            keystroke = _keystroke(event)
            if keystroke and is_paste(keystroke):
                with suppress(pygame.error, UnicodeError):
                    typing.add_text(pygame.scrap.get_text()[:MAX_PASTE].replace("\r\n", "\n"))
            elif keystroke:
                typing.keystrokes.append(keystroke)

    def serve(self) -> None:
        """Do what the last steps asked for."""
        typing = self._typing
        if typing.copied:
            typing.copied = False
            with suppress(pygame.error):
                pygame.scrap.put_text(typing.clipboard.replace("\0", ""))
        if typing.wanted and typing.area and (area := self._in_window(typing.area)) != self._area:
            self._area = area
            pygame.key.set_text_input_rect(area)
        if typing.wanted and not self._on:
            pygame.key.start_text_input()
        elif self._on and not typing.wanted:
            pygame.key.stop_text_input()
            typing.composition = ""
        self._on = typing.wanted

    def _in_window(self, area: Area) -> pygame.Rect:
        left, bottom, width, height = area
        (x, y), (next_x, next_y) = self._to_game((0, 0)), self._to_game((1, 1))
        across, down = next_x - x, y - next_y
        sides = (left - x) / across, (y - bottom - height) / down, width / across, height / down
        return pygame.Rect([round(side) for side in sides])


def _keystroke(event: pygame.Event) -> Keystroke | None:
    name = KEYS.get(event.scancode, "").removeprefix("key:").replace("keypad_enter", "enter")
    modifiers = getattr(event, "mod", 0)
    # Windows reports AltGr, which types letters, as ctrl and alt together.
    ctrl = bool(modifiers & _SHORTCUT and not modifiers & pygame.KMOD_ALT)
    shift = bool(modifiers & pygame.KMOD_SHIFT)
    if name in EDITING_KEYS:
        return Keystroke(name, shift=shift, ctrl=ctrl)
    if name == "insert" and shift:
        return Keystroke("v", ctrl=True)
    # A shortcut goes by the letter on the key, or by its place on a layout that has no Latin letters.
    if ctrl and event.key < 128:
        name = chr(event.key)
    return Keystroke(name, shift=shift, ctrl=True) if ctrl and len(name) == 1 and name.isalpha() else None

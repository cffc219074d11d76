"""Typed text, an input method's composition and the clipboard."""

from typing import NamedTuple

EDITING_KEYS = ("backspace", "delete", "left", "right", "up", "down", "home", "end", "enter", "tab", "escape")

Area = tuple[float, float, float, float]
"""Left, bottom, width and height, in screen pixels."""


class Keystroke(NamedTuple):
    """Either `text` that was typed or pasted, or a `key`: an editing key, or a letter with ctrl."""

    key: str = ""
    text: str = ""
    shift: bool = False
    ctrl: bool = False
    """On macOS, the command key."""


def is_paste(keystroke: Keystroke) -> bool:
    return keystroke.ctrl and keystroke.key == "v"


class Typing:
    """What waits for the next step, and what the game asks of the keyboard and the clipboard."""

    def __init__(self) -> None:
        self.keystrokes: list[Keystroke] = []
        self.composition = ""
        self.clipboard = ""
        """What the game copied last. It stands in for the real one when a paste is injected."""
        self.copied = False
        """Whether the real clipboard has yet to be given it."""
        self.area: Area | None = None
        self._asked = self._asked_before = False

    @property
    def wanted(self) -> bool:
        """Whether the game asked for text in this step or the one before."""
        return self._asked or self._asked_before

    def ask(self) -> None:
        self._asked = True

    def add_text(self, text: str) -> None:
        self.composition = ""
        if text:
            self.keystrokes.append(Keystroke(text=text))

    def advance(self) -> tuple[Keystroke, ...]:
        """Begin a step, and return its keystrokes."""
        self._asked, self._asked_before = False, self._asked
        keystrokes, self.keystrokes = tuple(self.keystrokes), []
        return keystrokes


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected text, but got {text!r}")
    text.encode()  # A lone surrogate would fail much later, when the replay is written.
    return text

"""What characters say."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY
from typing import Any

from ecs_engine.components.markup import Markup
from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32, Name, OptionalName


@component
class Say:
    """Shows a dialogue box, types `text` out in it a page at a time, and then emits `Said`.

    The last page offers `choices`, or with `ask` a field to type in. `portrait` is a sheet, or "sheet#frame".
    `speed` is in characters a second, and 0 shows a page at once. Several wait their turn, in spawn order.
    At the end it is removed, and so is an entity that held nothing else.

    As a step of a Sequence, `choices` may map each to the steps that follow it, and the answer is kept in
    the sequence's `values` under `name`.
    """

    text: str | Markup
    speaker: str | Markup = ""
    _: KW_ONLY
    portrait: OptionalName = None
    choices: Sequence[str | Markup] | Mapping[Any, Sequence[object]] = ()
    ask: bool = False
    max_length: Int32 = 16
    name: Name = ""
    speed: float = 40
    lines: Int32 = 3
    sound: OptionalName = None
    """A file that plays as the letters appear."""

    def __post_init__(self) -> None:
        if isinstance(self.choices, str) or (self.choices and self.ask):
            raise ValueError("a Say takes a list of choices or asks for text, but not both")
        for words in (self.text, self.speaker, *self.choices):
            if not isinstance(words, str | Markup):
                raise TypeError(f"a Say shows strings and Markup, not {words!r}")


@component
class DialogueBox:
    """On the root of the widgets that show a Say. Its first four fields are entities."""

    say: int
    header: int
    label: int
    arrow: int
    rest: str | Markup | None
    """What is left for later pages."""
    letters: str | None = None
    """A character for each cluster of the page on show, once there is one."""
    credit: float = 0
    """How many characters' time has yet to be spent on typing."""
    controls: tuple[int, ...] = ()
    """The choices' buttons, or the field and its button, once they are offered."""

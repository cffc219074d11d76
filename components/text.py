"""Writing, in the world or on the screen."""

from dataclasses import KW_ONLY
from enum import Enum
from typing import Annotated

import numpy as np

from ecs_engine.components.color import WHITE, Color, pack_color, unpack_color
from ecs_engine.components.markup import Markup
from ecs_engine.components.sprite import Pivot
from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32, OptionalName, Stored


class Align(Enum):
    """How lines of different lengths line up. Values are the share of the spare width left before each."""

    LEFT = 0.0
    CENTER = 0.5
    RIGHT = 1.0


def _optional(kind: type[Enum]) -> Stored:
    """A column of 0 for None, and 1 onwards for the members in order."""
    members = [None, *kind]

    def encode(member: Enum | None) -> int:
        if member not in members:
            raise ValueError(f"it must be None or one of {kind.__name__}, such as {members[1]}")
        return members.index(member)

    return Stored(np.int8, encode, members.__getitem__)


OptionalPivot = Annotated[Pivot | None, _optional(Pivot)]
OptionalAlign = Annotated[Align | None, _optional(Align)]
OptionalColor = Annotated[
    tuple[int, ...] | None,
    Stored(
        np.uint32,
        lambda color: pack_color(color or (0, 0, 0, 0)),
        lambda code: unpack_color(code) if code else None,
    ),
]


@component
class Text:
    """Lines of text at a Transform. `font` names a TrueType, OpenType or BMFont file, or is the built-in one.

    `size` is the font's em in pixels; the built-in font comes in multiples of 10. Lines break at `wrap`
    pixels, if that is not 0. `pivot` is the point of the block that sits on the Transform: by default its
    centre or, on the screen, the same point as its anchor. `align` follows the pivot by default.
    `shown` is how many characters are drawn, or -1 for all. A string is drawn as it is: styles need a Markup.
    """

    text: str | Markup
    _: KW_ONLY
    font: OptionalName = None
    size: float = 10
    color: Color = WHITE
    alpha: float = 1
    pivot: OptionalPivot = None
    align: OptionalAlign = None
    wrap: float = 0
    line_spacing: float = 1
    shadow: OptionalColor = None
    outline: OptionalColor = None
    layer: Int32 = 0
    visible: bool = True
    shown: Int32 = -1

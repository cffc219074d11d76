"""The parts of a user interface. Each is an entity with one of these components, nested by `Parent`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

from ecs_engine.components.markup import Markup
from ecs_engine.components.sprite import Pivot
from ecs_engine.components.text import Align, OptionalColor, OptionalPivot
from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32, Name, OptionalName

Words = str | Markup


@component
class Widget:
    """What all widgets have. One with no widget above it is a root, placed by its ScreenAnchor and Transform.

    A `width` or `height` of 0 fits the content. `grow` is a share of the parent's spare room, and makes a
    root fill the screen. `pin` takes it out of the parent's flow, to that point of the parent. `enabled`,
    `focusable` and `alpha` reach all below it. `style` names the theme's picture to draw behind it.
    """

    _: KW_ONLY
    name: str = ""
    width: float = 0
    height: float = 0
    grow: float = 0
    pin: OptionalPivot = None
    enabled: bool = True
    focusable: bool = True
    alpha: float = 1
    style: OptionalName = None
    layer: Int32 = 0


@component
class Container(Widget):
    """A widget that lays out its children, in spawn order. None takes the theme's `padding` and `gap`.

    `align` is where the content sits in spare room, and `stretch` makes children fill their cells. A `modal`
    one is a root that holds the focus, and `dim` darkens what is behind it.
    """

    _: KW_ONLY
    padding: float | None = None
    gap: float | None = None
    align: OptionalPivot = Pivot.TOP_LEFT
    stretch: bool = True
    modal: bool = False
    dim: bool = True


@component
class Row(Container):
    """Lays out its children from left to right."""

    _: KW_ONLY
    align: OptionalPivot = Pivot.MIDDLE_LEFT


@component
class Column(Container):
    """Lays out its children from top to bottom."""


@component
class Grid(Container):
    """Lays out its children in rows of `columns` cells. A child's `grow` widens its column."""

    columns: Int32 = 2
    _: KW_ONLY
    align: OptionalPivot = Pivot.MIDDLE_LEFT


@component
class Panel(Container):
    """A column on a background, which keeps the mouse from the game."""


@component
class ScrollArea(Container):
    """A column that shrinks where room is short, and scrolls. `scroll` is the pixels hidden above it."""

    _: KW_ONLY
    scroll: float = 0


@component
class Button(Container):
    """Emits Clicked. It shows its children, as a column, or else its `text`."""

    text: Words = ""
    _: KW_ONLY
    align: OptionalPivot = Pivot.CENTER
    stretch: bool = False


@component
class Label(Widget):
    """Words that wrap to the room that they get. A `size` of 0 and a `color` of None are the theme's.

    `shown` is as in `Text`.
    """

    text: Words = ""
    _: KW_ONLY
    size: float = 0
    color: OptionalColor = None
    align: Align = Align.LEFT
    shown: Int32 = -1


@component
class Image(Widget):
    """A frame of a sheet. It keeps its proportions, and is scaled to fit a `width` or a `height`."""

    sheet: Name
    frame: Int32 = 0


@component
class ProgressBar(Widget):
    """A bar that is filled from the left by `value`, from 0 to 1."""

    value: float = 0


@component
class Toggle(Widget):
    """A box to tick, with its text. It emits ValueChanged."""

    text: Words = ""
    on: bool = False


@component
class Slider(Widget):
    """A number from `low` to `high`, in multiples of `step` if it has one. It emits ValueChanged."""

    value: float = 0
    low: float = 0
    high: float = 1
    step: float = 0


@component
class Choice(Widget):
    """Shows one of its options, between arrows that step through them. It emits ValueChanged."""

    options: Sequence[Words]
    selected: Int32 = 0

    def __post_init__(self) -> None:
        self.options = _frozen(self.options)


@component
class ScrollList(Widget):
    """Lines to choose from, of which only those in view cost anything. It emits ValueChanged and Submitted.

    `rows` is how many show, unless it has a height or grows. `scroll` is the pixels hidden above it.
    """

    items: Sequence[Words] = ()
    selected: Int32 = 0
    _: KW_ONLY
    rows: Int32 = 6
    scroll: float = 0
    _revealed: Int32 = -1
    """The selection that was last scrolled into view."""

    def __post_init__(self) -> None:
        self.items = _frozen(self.items)


@component
class TextField(Widget):
    """A line of plain text to edit. It emits ValueChanged, and Submitted on Enter."""

    text: str = ""
    _: KW_ONLY
    placeholder: str = ""
    max_length: Int32 = 256
    _caret: Int32 = 0
    _anchor: Int32 = 0
    """The other end of the selection."""
    _composition: str = ""
    _scroll: float = 0


@component
class Tooltip:
    """Words that appear beside the entity's widget, once the pointer or the focus has rested on it."""

    text: Words


CONTROLS = Button, Toggle, Slider, Choice, ScrollList, TextField
"""The widgets that a player works."""

WIDGETS: tuple[type[Widget], ...] = (
    *(Row, Column, Grid, Panel, ScrollArea, Label, Image, ProgressBar),
    *CONTROLS,
)


def _frozen(lines: Sequence[Words]) -> Sequence[Words]:
    """A tuple, since a change inside a list would go unseen. A lone string is left for the check to name."""
    return lines if isinstance(lines, str) else tuple(lines)

"""Refuses a widget whose fields make no sense, and says why."""

import math
from collections.abc import Iterator
from typing import Any

from ecs_engine.components.widgets import (
    Button,
    Choice,
    Container,
    Grid,
    Image,
    Label,
    ProgressBar,
    ScrollArea,
    ScrollList,
    Slider,
    TextField,
    Toggle,
    Words,
)
from ecs_engine.core.errors import AssetError, EntityError, did_you_mean
from ecs_engine.ui.skin import Skin
from ecs_engine.ui.text import MAX_SIZE

MAX_LENGTH = 1_000_000
"""Pixels."""

_WORDS = "a string: convert it with str()"


def check_widget(entity: int, widget: Any, skin: Skin) -> None:
    kind = type(widget).__name__
    for field, valid, rule in _rules(widget, skin):
        if not valid:
            value = getattr(widget, field)
            raise EntityError(f"entity {entity} has {kind}.{field} = {value!r:.80}, but it must be {rule}")
    if isinstance(widget, Image):
        try:
            skin.image(widget.sheet, widget.frame)
        except AssetError as error:
            raise AssetError(f"entity {entity} has an Image that cannot be shown: {error}") from error


def check_words(entity: int, field: str, words: object) -> None:
    if not isinstance(words, Words):
        raise EntityError(f"entity {entity} has {field} = {words!r:.80}, but it must be {_WORDS}")


def _rules(widget: Any, skin: Skin) -> Iterator[tuple[str, bool, str]]:
    for field in ("width", "height", "grow", *("padding", "gap") * isinstance(widget, Container)):
        value = getattr(widget, field) or 0
        yield field, not isinstance(value, tuple | str) and 0 <= value <= MAX_LENGTH, "from 0 to a million"
    if widget.style and widget.style not in skin.parts:
        yield "style", False, f"a picture of the theme.{did_you_mean(widget.style, skin.parts)}"
    yield "alpha", math.isfinite(widget.alpha), "a finite number"
    if isinstance(widget, Label | Button | Toggle):
        yield "text", isinstance(widget.text, Words), _WORDS
    if isinstance(widget, ScrollArea | ScrollList):
        yield "scroll", not math.isnan(widget.scroll), "a number"
    if isinstance(widget, ProgressBar | Slider):
        yield "value", not math.isnan(widget.value), "a number"
    match widget:
        case Label():
            yield "size", 0 <= widget.size <= MAX_SIZE, f"from 0 to {MAX_SIZE}"
        case Grid():
            yield "columns", widget.columns > 0, "1 or more"
        case Slider():
            yield "low", math.isfinite(widget.low), "a finite number"
            yield "high", widget.low < widget.high < math.inf, f"finite, and above low, which is {widget.low}"
            yield "step", 0 <= widget.step < math.inf, "finite, and zero or more"
        case Choice():
            is_list = isinstance(widget.options, tuple | list)
            yield "options", is_list and all(isinstance(each, Words) for each in widget.options), "strings"
        case ScrollList():
            yield "items", isinstance(widget.items, tuple | list), "a tuple or a list of strings"
            yield "rows", widget.rows > 0, "1 or more"
        case TextField():
            yield "text", isinstance(widget.text, str), _WORDS
            yield "placeholder", isinstance(widget.placeholder, Words), _WORDS

"""What each kind of widget looks like, from its own top left."""

from collections.abc import Iterator
from typing import NamedTuple

from ecs_engine.components.widgets import (
    Button,
    Choice,
    Image,
    Label,
    Panel,
    ProgressBar,
    ScrollList,
    Slider,
    TextField,
    Toggle,
)
from ecs_engine.systems.render.widget_brush import Brush, clipped, joined
from ecs_engine.tables import Array
from ecs_engine.ui import editing, shapes
from ecs_engine.ui.checks import check_words
from ecs_engine.ui.node import Area, Node

BACKGROUNDS = {Panel: "panel", Button: "button", Choice: "slot", TextField: "field", ScrollList: "field"}


class Mood(NamedTuple):
    """What the player is doing to a widget."""

    focused: bool = False
    hovered: bool = False
    pushed: bool = False
    edited: bool = False
    caret_shows: bool = False


def under_children(brush: Brush, node: Node, mood: Mood) -> Iterator[Array]:
    widget, skin, area = node.widget, brush.skin, node.own_area
    if background := widget.style or BACKGROUNDS.get(type(widget)):
        state = "_down" if mood.pushed else "_hover" if mood.hovered else ""
        yield brush.picture(skin.part(background, state), area)
    match widget:
        case Label():
            settings = {"size": widget.size, "wrap": area.width, "shown": widget.shown}
            # Beside a control, words are level with its own. In more room than that, they begin at the top.
            height = skin.measure(widget.text, widget.size, area.width).height
            area = area._replace(height=min(area.height, max(height, skin.control_height)))
            yield brush.words(widget.text, area, widget.align.value, widget.color, **settings)
        case Image():
            part = skin.image(widget.sheet, widget.frame)
            fit = min(area.width / part.width, area.height / part.height)
            fit = fit if widget.width or widget.height or widget.grow else min(fit, 1)
            yield brush.picture(part, area.centered(round(part.width * fit), round(part.height * fit)))
        case Button() if all(child.widget.pin for child in node.children):
            marks = brush.words(widget.text, area._replace(top=skin.scale * mood.pushed), 0.5)
            yield clipped(marks, area)
        case ProgressBar():
            track = area if widget.height else area.centered(area.width, skin.line * 2 // 3)
            yield from _gauge(brush, track, widget.value)
        case Toggle():
            part = skin.part("toggle_on" if widget.on else "toggle", "_hover" * mood.hovered)
            yield brush.icon(part, area._replace(left=skin.inset_y, width=part.width))
            yield brush.words(
                widget.text, area._replace(left=skin.inset_y + part.width + skin.inset_x - skin.scale)
            )
        case Slider():
            share = min(max((widget.value - widget.low) / (widget.high - widget.low), 0), 1)
            (start, length), knob = (
                shapes.slider_travel(node, skin),
                skin.part("knob", "_hover" * mood.hovered),
            )
            track, middle = (
                area.centered(area.width - 2 * skin.inset_y, skin.bar),
                start + round(share * length),
            )
            yield from _gauge(brush, track, (middle - track.left) / max(track.width, 1))
            yield brush.icon(knob, area._replace(left=middle - knob.width // 2, width=knob.width))
        case Choice():
            arrow = area._replace(width=skin.part("arrow_left").width + 2 * skin.inset_x)
            yield brush.icon(skin.part("arrow_left"), arrow)
            yield brush.icon(skin.part("arrow_right"), arrow._replace(left=area.width - arrow.width))
            if 0 <= widget.selected < len(widget.options):
                yield clipped(
                    brush.words(widget.options[widget.selected], area, 0.5), area.inset(arrow.width, 0)
                )
        case ScrollList():
            yield clipped(joined([*_rows(brush, node)]), shapes.viewport(node, skin))
        case TextField():
            yield clipped(joined([*_typed(brush, node, mood)]), area.inset(skin.inset_x - skin.scale, 0))


def over_children(brush: Brush, node: Node, mood: Mood) -> Iterator[Array]:
    skin = brush.skin
    if bar := shapes.scroll_bar(node, skin):
        yield brush.picture(skin.part("track"), bar[0])
        yield brush.picture(skin.part("thumb"), bar[1])
    if mood.focused:
        yield brush.picture(skin.part("focus"), node.own_area)


def _gauge(brush: Brush, track: Area, share: float) -> Iterator[Array]:
    """Only 0 looks empty, and only 1 looks full."""
    least = 3 * brush.skin.scale
    yield brush.picture(brush.skin.part("track"), track)
    if share > 0:
        width = track.width if share >= 1 else least + int(max(track.width - least, 0) * share)
        yield brush.picture(brush.skin.part("fill"), track._replace(width=min(width, track.width)))


def _rows(brush: Brush, node: Node) -> Iterator[Array]:
    widget, skin = node.widget, brush.skin
    top, height = shapes.scrolled(node, skin), shapes.viewport(node, skin).height
    for index in range(top // skin.row_height, min((top + height) // skin.row_height + 1, len(widget.items))):
        check_words(node.entity, f"ScrollList.items[{index}]", widget.items[index])
        row = shapes.list_row(node, skin, index)
        if index == widget.selected:
            yield brush.picture(skin.part("selection"), row)
        yield clipped(brush.words(widget.items[index], row.inset(skin.inset_y, 0)), row)


def _typed(brush: Brush, node: Node, mood: Mood) -> Iterator[Array]:
    field, skin = node.widget, brush.skin
    text, start, end, caret = editing.displayed(field)
    line = shapes.text_area(node, skin)
    line = line.centered(line.width, skin.line)._replace(left=line.left - round(field._scroll))
    if mood.edited and start < end:
        left, right = sorted(line.left + editing.offset_of(skin, text, place) for place in (start, end))
        marked = line._replace(left=left, width=right - left + skin.scale)
        if field._composition:
            yield brush.fill(marked._replace(top=line.bottom, height=skin.scale), skin.theme.color)
        else:
            yield brush.picture(skin.part("selection"), marked)
    yield brush.words(text, line) if text else brush.words(field.placeholder, line, 0, skin.theme.placeholder)
    if mood.caret_shows:
        left = line.left + (editing.offset_of(skin, text, caret) or -skin.scale)
        yield brush.fill(line._replace(left=left, width=skin.scale), skin.theme.accent)

"""What each kind of control does with a direction, a press and the mouse."""

from ecs_engine.components.focus import Interaction
from ecs_engine.components.widgets import Button, Choice, ScrollArea, ScrollList, Slider, TextField, Toggle
from ecs_engine.core.world import World
from ecs_engine.events.widgets import Clicked, Submitted, ValueChanged
from ecs_engine.systems.ui import keyboard
from ecs_engine.ui import editing, shapes
from ecs_engine.ui.focus import Direction
from ecs_engine.ui.node import Area, Node
from ecs_engine.ui.skin import Skin
from ecs_engine.ui.tree import WidgetTree

SLIDER_STEPS = 20
"""For keys and pads, if a slider has no step of its own."""

DOUBLE_CLICK = 0.4
"""Seconds."""

SHIFTS = "key:left_shift", "key:right_shift"


def activate(world: World, tree: WidgetTree, node: Node) -> None:
    """Act on "confirm", or on a click that has ended."""
    match widget := node.widget:
        case Button() if node.root.entity == world.resource(Interaction).keyboard:
            keyboard.type_key(world, tree, node.name)
        case Button():
            world.emit(Clicked(node.entity, node.name))
        case Toggle():
            _change(world, node, "on", not widget.on)
        case Choice():
            adjust(world, tree.skin, node, (1, 0))
        case ScrollList() if 0 <= widget.selected < len(widget.items):
            world.emit(Submitted(node.entity, node.name, widget.selected))
        case TextField():
            keyboard.open_for(world, tree, node)


def adjust(world: World, skin: Skin, node: Node, direction: Direction) -> bool:
    """Act on a direction. Returns whether it was used, and so does not move the focus."""
    right, down = direction
    match widget := node.widget:
        case Slider() if right:
            step = widget.step or (widget.high - widget.low) / SLIDER_STEPS
            _slide(world, node, min(max(widget.value, widget.low), widget.high) + right * step)
            return True
        case Choice() if right and widget.options:
            _change(world, node, "selected", (widget.selected + right) % len(widget.options))
            return True
        case ScrollList() if down and widget.items:
            return _change(
                world, node, "selected", min(max(widget.selected + down, 0), len(widget.items) - 1)
            )
        case ScrollArea() if down:
            return scroll_to(node, skin, shapes.scrolled(node, skin) + down * skin.row_height)
    return False


def point(world: World, skin: Skin, node: Node, x: float, y: float, pressed: bool) -> None:
    """Act on the mouse while its button is down, at a point from the widget's top left."""
    state, bar = world.resource(Interaction), shapes.scroll_bar(node, skin)
    if bar and pressed and x >= bar[0].left - skin.scale:
        thumb = bar[1]
        state.grip = y - thumb.top if thumb.top <= y < thumb.bottom else thumb.height / 2
    if bar and state.grip is not None:
        share = (y - state.grip - bar[0].top) / max(bar[0].height - bar[1].height, 1)
        if not (pressed and y - state.grip == bar[1].top):
            scroll_to(node, skin, share * shapes.scroll_range(node, skin))
        return
    match widget := node.widget:
        case Slider():
            start, length = shapes.slider_travel(node, skin)
            _slide(world, node, widget.low + (x - start) / length * (widget.high - widget.low))
        case Choice() if pressed:
            adjust(world, skin, node, (-1 if x < node.area.width / 3 else 1, 0))
        case ScrollList() if pressed and shapes.viewport(node, skin).holds(x, y):
            index = int(y - shapes.list_row(node, skin, 0).top) // skin.row_height
            if index < len(widget.items) and not _change(world, node, "selected", index):
                world.emit(Submitted(node.entity, node.name, index))
        case TextField() if not widget._composition and (pressed or world.input.mouse_moved):
            x += widget._scroll - shapes.text_area(node, skin).left
            _click_text(world, widget, editing.place_at(skin, editing.displayed(widget)[0], x), pressed)


def scroll_to(node: Node, skin: Skin, scroll: float) -> bool:
    """Returns whether it moved."""
    before, after = shapes.scrolled(node, skin), min(max(scroll, 0), shapes.scroll_range(node, skin))
    if node.widget.scroll != after:
        node.widget.scroll = after
    return round(after) != before


def reveal(tree: WidgetTree, node: Node) -> None:
    """Scroll each area around a widget until the widget shows."""
    for above in node.lineage():
        if above is not node and isinstance(above.widget, ScrollArea):
            _show(above, tree.skin, tree.on_screen(node), tree.on_screen(above))


def reveal_selection(node: Node, skin: Skin) -> None:
    """Scroll a list to its selection, if that has changed."""
    widget = node.widget
    if widget._revealed != widget.selected:
        widget._revealed = widget.selected
        _show(node, skin, shapes.list_row(node, skin, widget.selected), shapes.viewport(node, skin))


def _show(node: Node, skin: Skin, area: Area, view: Area) -> None:
    shift = min(max(area.bottom - view.bottom, 0), area.top - view.top)
    scroll_to(node, skin, shapes.scrolled(node, skin) + shift)


def _click_text(world: World, field: TextField, place: int, pressed: bool) -> None:
    state = world.resource(Interaction)
    again = state.clicked_at is not None and world.time - state.clicked_at < DOUBLE_CLICK
    if pressed and again and field._caret == field._anchor == place:
        editing.select_word(field)
    else:
        editing.move_caret(field, place, not pressed or any(map(world.input.held, SHIFTS)))
    state.edited_at = world.time
    if pressed:
        state.clicked_at = world.time


def _slide(world: World, node: Node, value: float) -> None:
    slider = node.widget
    if slider.step and value < slider.high:
        value = slider.low + round((value - slider.low) / slider.step) * slider.step
    # Rounded, so that three steps of 0.1 make 0.3.
    _change(world, node, "value", min(max(round(value, 10), slider.low), slider.high))


def _change(world: World, node: Node, field: str, value: object) -> bool:
    if getattr(node.widget, field) == value:
        return False
    setattr(node.widget, field, value)
    world.emit(ValueChanged(node.entity, node.name, value))
    return True

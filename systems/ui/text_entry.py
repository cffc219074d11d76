"""Gives the keyboard to the TextField that has the focus."""

from ecs_engine.components.focus import Focus, Interaction
from ecs_engine.components.widgets import TextField
from ecs_engine.core.world import World
from ecs_engine.events.widgets import Submitted, ValueChanged
from ecs_engine.input.controls import KEYS
from ecs_engine.systems.ui.focusing import FocusKeeper
from ecs_engine.ui import editing, shapes
from ecs_engine.ui.focus import is_focusable
from ecs_engine.ui.node import Node
from ecs_engine.ui.tree import WidgetTree

ALL_BUT_ESCAPE = tuple(name for name in KEYS.values() if name != "key:escape")


def type_into(world: World, tree: WidgetTree, keeper: FocusKeeper, node: Node) -> None:
    """Apply this step's keystrokes in order. Then take the keys, so that only a pad works the actions."""
    controls, state = world.input, world.resource(Interaction)
    # With nothing here to cancel, Escape is the game's.
    passes_escape = tree.modal is None and is_focusable(node) and not node.widget._composition
    place_caret(world, node)
    for stroke in controls.keystrokes:
        field, before, state.edited_at = node.widget, node.widget.text, world.time
        if field._composition and not stroke.text:
            continue
        if stroke.key in ("enter", "escape"):
            if controls.held(f"key:{stroke.key}") and not controls.pressed(f"key:{stroke.key}"):
                continue  # It repeats, as after opening this field's dialog.
            _end(world, keeper, node, submit=stroke.key == "enter")
            break
        if stroke.key == "tab":
            keeper.tab(node, stroke.shift)
        elif stroke.key in ("up", "down"):
            keeper.go(node, (0, 1 if stroke.key == "down" else -1))
        else:
            editing.apply(field, stroke, controls)
        if field.text != before:
            world.emit(ValueChanged(node.entity, node.name, field.text))
        if (focused := keeper.settle()) is None or not isinstance(focused.widget, TextField):
            break
        place_caret(world, node := focused)
    if node.widget._composition != controls.composition:
        node.widget._composition, state.edited_at = controls.composition, world.time
    controls.take(*(ALL_BUT_ESCAPE if passes_escape and controls.pressed("key:escape") else ("key:",)))


def place_caret(world: World, node: Node | None) -> None:
    """Give the caret to a field, at the end of its text unless the mouse chose a place; or to no field."""
    state, entity = world.resource(Interaction), node.entity if node else 0
    if state.edited != entity:
        if former := world.try_get(state.edited, TextField):
            former._composition, former._scroll = "", 0
        state.edited, state.edited_at = entity, world.time
        if node and state.dragged != entity:
            editing.move_caret(node.widget, len(node.widget.text))


def show_caret(world: World, tree: WidgetTree, node: Node) -> None:
    """Scroll a field to its caret, and tell the input method where the field is."""
    area = tree.on_screen(node)
    editing.scroll_to_caret(node.widget, tree.skin, shapes.text_area(node, tree.skin).width)
    world.input.want_text((area.left, tree.screen[1] - area.bottom, area.width, area.height))


def _end(world: World, keeper: FocusKeeper, node: Node, submit: bool) -> None:
    if not submit:
        keeper.cancel(node)
        return
    world.emit(Submitted(node.entity, node.name, node.widget.text))
    if not is_focusable(node):
        world.resource(Focus).entity = 0

"""The on-screen keyboard, with which a pad fills in a TextField.

It is a modal of ordinary buttons, from which the game gets no events.
"""

from ecs_engine.components.focus import Focus, Interaction
from ecs_engine.components.placement import Parent
from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.components.widgets import Button, Label, Panel, Row
from ecs_engine.core.world import World
from ecs_engine.events.widgets import Submitted, ValueChanged
from ecs_engine.input.typing import Keystroke
from ecs_engine.ui import editing
from ecs_engine.ui.finding import find_widget
from ecs_engine.ui.node import Node
from ecs_engine.ui.tree import WidgetTree

COMMANDS = {"shift": "Aa", "space": "_", "backspace": "\N{LEFTWARDS ARROW}", "done": "OK"}
"""The names and faces of the bottom row's keys."""

SHORTCUTS = {"pad:x": "backspace", "pad:y": "space", "pad:start": "done"}

ECHO = "typed so far"


def open_for(world: World, tree: WidgetTree, field: Node) -> None:
    """It opens at the edge of the screen that is farther from the field, and goes when the field does."""
    skin, layer = tree.skin, field.root.widget.layer
    edge = Pivot.BOTTOM_MIDDLE if tree.on_screen(field).center[1] <= tree.screen[1] / 2 else Pivot.TOP_MIDDLE
    panel = Panel(modal=True, dim=False, gap=skin.scale, layer=layer)
    keyboard = world.resource(Interaction).keyboard = world.spawn(
        Parent(field.entity), panel, ScreenAnchor(edge)
    )
    # On a small screen the keys cover the field, so its text is shown here too.
    width = max(map(len, skin.theme.keyboard), default=0) * skin.control_height
    world.spawn(Parent(keyboard), Label(field.widget.text, name=ECHO, width=width, color=skin.theme.accent))
    letters = []
    for characters in skin.theme.keyboard:
        row = world.spawn(Parent(keyboard), Row(gap=skin.scale))
        for character in characters:
            face = character if field.widget.text else _upper(character)
            key = world.spawn(Parent(row), Button(face, width=skin.control_height, style="slot"))
            letters += [key] * character.isalpha()
    row = world.spawn(Parent(keyboard), Row(gap=skin.scale))
    for name, face in COMMANDS.items():
        world.spawn(Parent(row), Button(face, name=name, grow=1))
    world.resource(Focus).entity = letters[0] if letters else 0


def field_of(world: World) -> int:
    """The field that the keyboard is open for, or 0."""
    parent = world.try_get(world.resource(Interaction).keyboard, Parent)
    return parent.entity if parent else 0


def close(world: World) -> None:
    state = world.resource(Interaction)
    world.despawn(state.keyboard)
    state.keyboard = 0


def type_key(world: World, tree: WidgetTree, name: str) -> None:
    """Type a character, or carry out one of the COMMANDS. The first letter is a capital by default."""
    state, node = world.resource(Interaction), tree.nodes[field_of(world)]
    field, before = node.widget, node.widget.text
    keys = [each.widget for each in tree.nodes[state.keyboard].descent() if isinstance(each.widget, Button)]
    keys = [key for key in keys if not key.name]
    capitals = any(str(key.text).isupper() for key in keys)
    if name == "done":
        close(world)
        world.emit(Submitted(node.entity, node.name, field.text))
        return
    if name != "shift":
        stroke = (
            Keystroke(key=name) if name == "backspace" else Keystroke(text=" " if name == "space" else name)
        )
        editing.apply(field, stroke, world.input)
        state.edited_at = world.time
    if field.text != before:
        world.get(find_widget(world, ECHO), Label).text = field.text
        world.emit(ValueChanged(node.entity, node.name, field.text))
    wanted = not capitals if name == "shift" else not field.text if not (before and field.text) else capitals
    for key, character in zip(keys, "".join(tree.skin.theme.keyboard), strict=False):
        key.text = _upper(character) if wanted else character


def _upper(character: str) -> str:
    """Some letters, such as the German sharp s, have no capital of one character."""
    return character.upper() if len(character.upper()) == 1 else character

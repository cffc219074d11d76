"""Keeps the focus on a widget that can have it, and moves it."""

from math import dist

from ecs_engine.components.dialogue import DialogueBox
from ecs_engine.components.focus import Focus, Interaction
from ecs_engine.components.widgets import TextField
from ecs_engine.core.world import World
from ecs_engine.events.widgets import Cancelled, FocusMoved
from ecs_engine.systems.ui import controls, keyboard
from ecs_engine.ui.focus import (
    Direction,
    focus_order,
    is_control,
    is_focusable,
    is_usable,
    neighbour,
    next_in_order,
)
from ecs_engine.ui.node import Node
from ecs_engine.ui.tree import WidgetTree


class FocusKeeper:
    def __init__(self, world: World, tree: WidgetTree) -> None:
        self._world, self._tree = world, tree
        self._order: list[Node] = []
        self._ordered_at = -1

    def settle(self) -> Node | None:
        """Return the widget with the focus. If that has changed, scroll to it and announce it."""
        world, tree = self._world, self._tree
        focus, state = world.resource(Focus), world.resource(Interaction)
        if state.keyboard and not self._keyboard_is_needed():
            keyboard.close(world)
            tree.update()
        if not self._can_focus(focus.entity):
            focus.entity = self._successor(state)
        node = tree.nodes.get(focus.entity)
        if focus.entity != state.focused:
            interrupted = [each for each in state.interrupted if each in tree.nodes and each != focus.entity]
            if (former := tree.nodes.get(state.focused)) and former.root is not tree.modal:
                interrupted.append(former.entity)
            state.focused, state.interrupted = focus.entity, tuple(interrupted) if tree.modal else ()
            if node:
                controls.reveal(tree, node)
                state.focus_root, state.focus_point = node.root.entity, tree.on_screen(node).center
                if node.root.entity != state.keyboard:
                    world.emit(FocusMoved(node.entity, node.name))
        return node

    def go(self, node: Node, direction: Direction) -> None:
        """Give a direction to the widget with the focus, or else move the focus that way."""
        self._world.resource(Interaction).pointing = False
        if not controls.adjust(self._world, self._tree.skin, node, direction):
            self._world.resource(Focus).entity = neighbour(
                self._tree, self._in_order(), node, direction
            ).entity

    def tab(self, node: Node, backwards: bool) -> None:
        self._world.resource(Interaction).pointing = False
        self._world.resource(Focus).entity = next_in_order(
            self._in_order(), node, -1 if backwards else 1
        ).entity

    def cancel(self, node: Node | None) -> None:
        world, modal = self._world, self._tree.modal
        if node and not is_focusable(node):
            world.resource(Focus).entity = 0
        elif modal and modal.entity == world.resource(Interaction).keyboard:
            keyboard.close(world)
        elif modal and not world.try_get(modal.entity, DialogueBox):  # That is not the game's to close.
            world.emit(Cancelled(modal.entity, modal.name))

    def _in_order(self) -> list[Node]:
        if self._ordered_at != self._tree.layout_revision:
            self._order, self._ordered_at = focus_order(self._tree), self._tree.layout_revision
        return self._order

    def _keyboard_is_needed(self) -> bool:
        field = self._tree.nodes.get(keyboard.field_of(self._world))
        if field is None or field.hidden or not isinstance(field.widget, TextField):
            return False
        return all(each.widget.enabled for each in field.lineage())

    def _can_focus(self, entity: int) -> bool:
        """A field that is not focusable still needs the focus while it is typed in."""
        tree, node = self._tree, self._tree.nodes.get(entity)
        if node is None or not (is_control(node, tree.skin) and is_usable(tree, node)):
            return False
        return isinstance(node.widget, TextField) or is_focusable(node)

    def _successor(self, state: Interaction) -> int:
        """The widget that had the focus, or lost it to a modal. Else the nearest to it, or else the first."""
        tree = self._tree
        for entity in (state.focused, *reversed(state.interrupted)):
            if self._can_focus(entity) and is_focusable(tree.nodes[entity]):
                return entity
        order = self._in_order()
        if state.focused and (near := [node for node in order if node.root.entity == state.focus_root]):
            return min(near, key=lambda node: dist(tree.on_screen(node).center, state.focus_point)).entity
        return order[0].entity if order else 0

"""One step of a player's work on the widgets: the focus, then the mouse, then keys and pads."""

from math import dist

from ecs_engine.components.focus import Focus, Interaction
from ecs_engine.components.widgets import ScrollList, TextField, Tooltip
from ecs_engine.core.world import World
from ecs_engine.events.widgets import Cancelled, FocusMoved, Submitted, ValueChanged
from ecs_engine.input.controls import KEYS
from ecs_engine.systems.ui import controls, keyboard
from ecs_engine.systems.ui.directions import ACROSS, DOWN, read_direction
from ecs_engine.systems.ui.mouse import Mouse
from ecs_engine.ui import editing, shapes
from ecs_engine.ui.focus import (
    Direction,
    focus_order,
    is_control,
    is_focusable,
    is_usable,
    neighbor,
    next_in_order,
)
from ecs_engine.ui.node import Node
from ecs_engine.ui.tree import tree_of

NAVIGATION = (*ACROSS, *DOWN, "confirm", "key:tab")
KEYS_BUT_ESCAPE = tuple(name for name in KEYS.values() if name != "key:escape")

PAGES = {"key:page_up": -1, "key:page_down": 1, "pad:left_shoulder": -1, "pad:right_shoulder": 1}
ENDS = {"key:home": -1, "key:end": 1}
"""The controls that move a list's selection by what shows of it, and by all of it."""


class Operator:
    """It keeps only caches. What lasts from one step to the next is in `Focus` and `Interaction`."""

    def __init__(self, world: World) -> None:
        self._world, self._tree, self._mouse = world, tree_of(world), Mouse(world)
        self._lists, self._list_edits = world.table(ScrollList), world.watch(ScrollList)
        self._order: list[Node] = []
        self._ordered_at = -1

    def step(self, dt: float) -> None:
        world, tree = self._world, self._tree
        self._focus, self._state = world.resource(Focus), world.resource(Interaction)
        state, player = self._state, self._focus.player
        tree.update()
        node = self._settle_focus()
        # A press that closed a dialog is not the game's, however long it is held.
        lingering = state.taken
        state.taken = tuple(name for name in lingering if world.input.held(name, player=player))
        claimed = self._mouse.step(tree, state, self._focus)
        self._take(claimed)
        if self._focus.entity != state.focused:
            node = self._settle_focus()
        claimed = [*self._claims(node)]
        state.taken += tuple(name for name in claimed if name not in state.taken and self._is_held(name))
        state.pushed = state.pushed or (node.entity if node and self._is_held("confirm") else 0)
        if claimed:
            self._operate(node, dt)
        else:
            state.held_for = 0, 0
        if lingering or claimed:
            world.input.take(*lingering, *claimed, player=player)
        self._finish()

    def _is_held(self, name: str) -> bool:
        return self._world.input.held(name, player=self._focus.player)

    def _is_pressed(self, name: str) -> bool:
        return self._world.input.pressed(name, player=self._focus.player)

    def _repeats(self, name: str) -> bool:
        return self._is_held(name) and not self._is_pressed(name)

    def _take(self, names: list[str]) -> None:
        if names:
            self._state.taken += tuple(n for n in names if n not in self._state.taken and self._is_held(n))
            self._world.input.take(*names, player=self._focus.player)

    def _claims(self, node: Node | None) -> tuple[str, ...]:
        """The actions and controls that are the widgets' in this step."""
        modal, claims = self._tree.modal, NAVIGATION if node or self._tree.modal else ()
        if modal or (node and not is_focusable(node)):
            claims += ("cancel",)
        if modal and modal.entity == self._state.keyboard:
            claims += (*keyboard.SHORTCUTS,)
        if node and isinstance(node.widget, ScrollList):
            claims += (*PAGES, *ENDS)
        return claims

    def _focus_order(self) -> list[Node]:
        if self._ordered_at != self._tree.layout_revision:
            self._order, self._ordered_at = focus_order(self._tree), self._tree.layout_revision
        return self._order

    def _can_focus(self, entity: int) -> bool:
        """A field that is not focusable still needs the focus while it is typed in."""
        tree, node = self._tree, self._tree.nodes.get(entity)
        if node is None or not (is_control(node, tree.skin) and is_usable(tree, node)):
            return False
        return is_focusable(node) or isinstance(node.widget, TextField)

    def _settle_focus(self) -> Node | None:
        """Give the focus to a widget that can have it, if any can, and announce a change."""
        world, tree, state, focus = self._world, self._tree, self._state, self._focus
        if state.keyboard and keyboard.field_of(world) not in tree.nodes:
            keyboard.close(world)
            tree.update()
        if not self._can_focus(focus.entity):
            focus.entity = self._successor()
        node = tree.nodes.get(focus.entity)
        if focus.entity != state.focused:
            former = tree.nodes.get(state.focused)
            interrupted = [each for each in state.interrupted if each in tree.nodes and each != focus.entity]
            if former and not former.hidden and tree.modal and tree.modal not in former.lineage():
                interrupted.append(former.entity)
            state.focused, state.interrupted = focus.entity, tuple(interrupted) if tree.modal else ()
            if node:
                controls.reveal(tree, node)
                state.focus_point = tree.on_screen(node).center
                state.focus_root = [*node.lineage()][-1].entity
                if not keyboard.holds(world, node):
                    world.emit(FocusMoved(node.entity, node.name))
        return node

    def _successor(self) -> int:
        """The widget that had the focus, or lost it to a modal. Else the nearest to it, or else the first."""
        tree, state = self._tree, self._state
        for entity in (state.focused, *reversed(state.interrupted)):
            if self._can_focus(entity) and (entity != state.focused or is_focusable(tree.nodes[entity])):
                return entity
        order = self._focus_order()
        if near := state.focused and [n for n in order if [*n.lineage()][-1].entity == state.focus_root]:
            return min(near, key=lambda node: dist(tree.on_screen(node).center, state.focus_point)).entity
        return order[0].entity if order else 0

    def _operate(self, node: Node | None, dt: float) -> None:
        world, tree, state = self._world, self._tree, self._state
        if node and isinstance(node.widget, TextField):
            self._type(node)
        right, across = read_direction(world.input, ACROSS, self._focus.player, state.held_for[0], dt)
        down, downwards = read_direction(world.input, DOWN, self._focus.player, state.held_for[1], dt)
        state.held_for = across, downwards
        if self._is_pressed("cancel"):
            self._cancel(node)
        elif tree.modal and tree.modal.entity == state.keyboard and (keys := self._shortcuts()):
            keyboard.type_key(world, tree, keys[0])
        elif node and self._is_pressed("confirm"):
            state.pointing = False
            controls.activate(world, tree, node)
        elif node and (right or down):
            self._go(node, (0, down) if down else (right, 0))
        elif node and self._is_pressed("key:tab"):
            self._tab(node, any(map(self._is_held, controls.SHIFTS)))
        elif node and isinstance(node.widget, ScrollList):
            page = max(shapes.viewport(node, tree.skin).height // tree.skin.row_height, 1)
            rows = sum(way * page for name, way in PAGES.items() if self._is_pressed(name))
            rows += sum(way * len(node.widget.items) for name, way in ENDS.items() if self._is_pressed(name))
            controls.adjust(world, tree.skin, node, (0, rows))

    def _shortcuts(self) -> list[str]:
        return [key for control, key in keyboard.SHORTCUTS.items() if self._is_pressed(control)]

    def _go(self, node: Node, direction: Direction) -> None:
        self._state.pointing = False
        if not controls.adjust(self._world, self._tree.skin, node, direction):
            self._focus.entity = neighbor(self._tree, self._focus_order(), node, direction).entity

    def _tab(self, node: Node, backwards: bool) -> None:
        self._state.pointing = False
        self._focus.entity = next_in_order(self._focus_order(), node, -1 if backwards else 1).entity

    def _cancel(self, node: Node | None) -> None:
        modal = self._tree.modal
        if node and not is_focusable(node):
            self._focus.entity = 0
        elif modal and modal.entity == self._state.keyboard:
            keyboard.close(self._world)
        elif modal:
            self._world.emit(Cancelled(modal.entity, modal.name))

    def _type(self, node: Node) -> None:
        """Apply this step's keystrokes and take the keys, so that only a pad works the actions."""
        world, state, field = self._world, self._state, node.widget
        before, leaves = field.text, False
        self._begin_editing(node)
        for stroke in world.input.keystrokes:
            state.edited_at = world.time
            if stroke.key in ("enter", "escape") and self._repeats(f"key:{stroke.key}"):
                continue  # It is still down from opening this field's dialog.
            if stroke.key in ("enter", "escape", "tab", "up", "down"):
                leaves = not field._composition
                break
            if stroke.text or not field._composition:
                editing.apply(field, stroke, world.input)
        if field.text != before:
            world.emit(ValueChanged(node.entity, node.name, field.text))
        if field._composition != world.input.composition:
            field._composition, state.edited_at = world.input.composition, world.time
        if leaves and stroke.key == "enter":
            world.emit(Submitted(node.entity, node.name, field.text))
        if leaves and stroke.key in ("enter", "escape") and not is_focusable(node):
            self._focus.entity = 0
        elif leaves and stroke.key == "escape":
            self._cancel(node)
        elif leaves and stroke.key == "tab":
            self._tab(node, stroke.shift)
        elif leaves and stroke.key in DOWN:
            self._go(node, (0, 1 if stroke.key == "down" else -1))
        is_games = self._tree.modal is None and is_focusable(node) and self._is_pressed("key:escape")
        world.input.take(*(KEYS_BUT_ESCAPE if is_games else ("key:",)))

    def _begin_editing(self, node: Node | None) -> None:
        """Move the caret to a field, or to none."""
        world, state, entity = self._world, self._state, node.entity if node else 0
        if state.edited != entity:
            if former := world.try_get(state.edited, TextField):
                former._composition, former._scroll = "", 0
            state.edited, state.edited_at = entity, world.time
            if node and state.dragged != entity:
                editing.move_caret(node.widget, len(node.widget.text))

    def _finish(self) -> None:
        """Bring what depends on the focus up to date, so that this step's frame shows it."""
        world, tree, state = self._world, self._tree, self._state
        tree.update()
        node = self._settle_focus()
        edited = tree.nodes.get(keyboard.field_of(world)) if state.keyboard else node
        edited = edited if edited and isinstance(edited.widget, TextField) else None
        self._begin_editing(edited)
        if edited:
            area = tree.on_screen(edited)
            world.input.want_text((area.left, tree.screen[1] - area.bottom, area.width, area.height))
            editing.scroll_to_caret(edited.widget, tree.skin, shapes.text_area(edited, tree.skin).width)
        if (rows := self._list_edits.poll()).size:
            for entity in world.row_entities[rows[self._lists.has(rows)]].tolist():
                if tree.nodes[entity].hidden:
                    self._list_edits.rewind()
                else:
                    controls.reveal_selection(tree.nodes[entity], tree.skin)
        candidates = self._mouse.found if state.pointing else node.lineage() if node else ()
        explained = next((each.entity for each in candidates if world.try_get(each.entity, Tooltip)), 0)
        if explained != state.explained or (explained and state.pushed):
            state.explained, state.explained_since = explained, world.time

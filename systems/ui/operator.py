"""One step of a player's work on the widgets: first the mouse, and then keys and pads."""

from collections.abc import Sequence

from ecs_engine.components.focus import Focus, Interaction
from ecs_engine.components.widgets import ScrollList, TextField, Tooltip
from ecs_engine.core.world import World
from ecs_engine.input.state import is_at_rest
from ecs_engine.systems.ui import controls, keyboard, text_entry
from ecs_engine.systems.ui.directions import ACROSS, DOWN, names_for, read_direction
from ecs_engine.systems.ui.focusing import FocusKeeper
from ecs_engine.systems.ui.mouse import Mouse
from ecs_engine.ui import shapes
from ecs_engine.ui.focus import is_focusable
from ecs_engine.ui.node import Node
from ecs_engine.ui.tree import tree_of

PLAY = "jump", "attack"
"""With the directions, these work a character, who stands still behind a modal."""

PAGES = {"key:page_up": -1, "key:page_down": 1, "pad:left_shoulder": -1, "pad:right_shoulder": 1}
ENDS = {"key:home": -1, "key:end": 1}
"""The controls that move a list's selection by what shows of it, and by all of it."""


class Operator:
    """It keeps only caches. What lasts from one step to the next is in `Focus` and `Interaction`."""

    def __init__(self, world: World) -> None:
        self._world, self._tree = world, tree_of(world)
        self._mouse, self._keeper = Mouse(world), FocusKeeper(world, self._tree)
        self._lists, self._list_edits = world.table(ScrollList), world.watch(ScrollList)
        self._last_situation: tuple[object, ...] = ()

    def step(self, dt: float) -> None:
        world, tree = self._world, self._tree
        focus, state = world.resource(Focus), world.resource(Interaction)
        self._player = focus.player
        tree.update()
        if self._is_idle(focus, state):
            return
        # The press that closed a dialog is not the game's, however long it is held.
        taken, state.taken = list(state.taken), self._held(state.taken)
        if tree.nodes:
            taken += self._work(focus, state, dt)
        elif state != (rest := Interaction(taken=state.taken)):
            focus.entity = 0
            world.add_resource(rest)
        if taken:
            world.input.take(*taken, player=self._player)

    def _is_idle(self, focus: Focus, state: Interaction) -> bool:
        """Whether this step begins just as the last did, with no input, and so would change nothing."""
        tree, input, last = self._tree, self._world.input, self._last_situation
        if state.edited or not is_at_rest(input):
            self._last_situation = ()
            return False
        widgets = tree.revision, tree.layout_revision, *map(tree.origin, tree.roots)
        self._last_situation = *widgets, input.mouse, *vars(focus).values(), *vars(state).values()
        return self._last_situation == last

    def _work(self, focus: Focus, state: Interaction, dt: float) -> Sequence[str]:
        """Returns the actions and controls to take from the game."""
        node = self._keeper.settle()
        state.modal = self._tree.modal.entity if self._tree.modal else 0
        if buttons := self._mouse.step(self._tree, state, focus):
            self._keep(state, buttons)
            # At once, since a game may have bound "confirm" to a mouse button.
            self._world.input.take(*buttons)
        if focus.entity != state.focused:
            node = self._keeper.settle()
        if claims := self._claims(state, node):
            self._keep(state, claims)
            self._use_keys_and_pad(state, node, dt)
        else:
            state.held_for = 0, 0
        self._finish(state)
        return claims

    def _claims(self, state: Interaction, node: Node | None) -> tuple[str, ...]:
        modal = self._tree.modal
        if not (modal or node):
            return ()
        claims = *names_for(self._world.input, ACROSS + DOWN, self._player), "confirm", "key:tab"
        if modal:
            claims += PLAY
        if modal or (node and not is_focusable(node)):
            claims += ("cancel",)
        if modal and modal.entity == state.keyboard:
            claims += (*keyboard.SHORTCUTS,)
        if node and isinstance(node.widget, ScrollList):
            claims += (*PAGES, *ENDS)
        return claims

    def _use_keys_and_pad(self, state: Interaction, node: Node | None, dt: float) -> None:
        world, tree, keeper = self._world, self._tree, self._keeper
        if node and isinstance(node.widget, TextField):
            text_entry.type_into(world, tree, keeper, node)
        right, across = read_direction(world.input, ACROSS, self._player, state.held_for[0], dt)
        down, downwards = read_direction(world.input, DOWN, self._player, state.held_for[1], dt)
        state.held_for = across, downwards
        if self._pressed("cancel"):
            keeper.cancel(node)
        elif node is None:
            return
        elif node.root.entity == state.keyboard and (keys := [*filter(self._pressed, keyboard.SHORTCUTS)]):
            keyboard.type_key(world, tree, keyboard.SHORTCUTS[keys[0]])
        elif self._pressed("confirm"):
            state.pointing, state.confirmed = False, node.entity
            controls.activate(world, tree, node)
        elif right or down:
            keeper.go(node, (0, down) if down else (right, 0))
        elif self._pressed("key:tab"):
            keeper.tab(node, backwards=bool(self._held(controls.SHIFTS)))
        elif isinstance(node.widget, ScrollList):
            page = max(shapes.viewport(node, tree.skin).height // tree.skin.row_height, 1)
            rows = sum(way * page for name, way in PAGES.items() if self._pressed(name))
            rows += sum(way * len(node.widget.items) for name, way in ENDS.items() if self._pressed(name))
            controls.adjust(world, tree.skin, node, (0, rows))

    def _finish(self, state: Interaction) -> None:
        """Bring what depends on the focus up to date, so that this step's frame shows it."""
        world, tree = self._world, self._tree
        tree.update()
        node = self._keeper.settle()
        edited = tree.nodes.get(keyboard.field_of(world)) if state.keyboard else node
        edited = edited if edited and isinstance(edited.widget, TextField) else None
        text_entry.place_caret(world, edited)
        if edited:
            text_entry.show_caret(world, tree, edited)
        self._reveal_selections()
        state.confirmed *= "confirm" in state.taken
        state.pushed = state.pushed or state.confirmed
        candidates = self._mouse.found if state.pointing else node.lineage() if node else ()
        explained = next((each.entity for each in candidates if world.try_get(each.entity, Tooltip)), 0)
        if explained != state.explained or (explained and state.pushed):
            state.explained, state.explained_since = explained, world.time

    def _reveal_selections(self) -> None:
        if (rows := self._list_edits.poll()).size:
            for entity in self._world.row_entities[rows[self._lists.has(rows)]].tolist():
                if self._tree.nodes[entity].hidden:
                    self._list_edits.reset()
                else:
                    controls.reveal_selection(self._tree.nodes[entity], self._tree.skin)

    def _keep(self, state: Interaction, names: Sequence[str]) -> None:
        """Keep those that are held from the game until they are released."""
        state.taken += self._held([name for name in names if name not in state.taken])

    def _held(self, names: Sequence[str]) -> tuple[str, ...]:
        held = self._world.input.held
        return tuple(name for name in names if held(name, player=self._player))

    def _pressed(self, name: str) -> bool:
        return self._world.input.pressed(name, player=self._player)

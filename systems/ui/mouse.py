"""Works widgets by the mouse: hovering, clicks, drags and the wheel."""

from ecs_engine.components.focus import Focus, Interaction
from ecs_engine.components.widgets import Button, ScrollArea, TextField, Toggle
from ecs_engine.core.world import World
from ecs_engine.systems.ui import controls
from ecs_engine.ui import shapes
from ecs_engine.ui.focus import is_control, is_focusable, is_solid, is_usable, under
from ecs_engine.ui.node import Node
from ecs_engine.ui.tree import WidgetTree

BUTTONS = "mouse:left", "mouse:middle", "mouse:right", "mouse:back", "mouse:forward"
WHEEL = "mouse:wheel_up", "mouse:wheel_down"

ROWS_PER_NOTCH = 3


class Mouse:
    def __init__(self, world: World) -> None:
        self._world = world
        self.found: list[Node] = []
        """The widgets under it, from front to back."""
        self._found_for: tuple[object, ...] = ()

    def step(self, tree: WidgetTree, state: Interaction, focus: Focus) -> list[str]:
        """Returns the controls to take. A drag that began outside the widgets stays the game's."""
        world, (x, y) = self._world, self._world.input.mouse
        pressed = [button for button in BUTTONS if world.input.pressed(button)]
        wheel, y = world.input.wheel, tree.screen[1] - y
        state.pointing |= world.input.mouse_moved or bool(pressed or wheel)
        setting = x, y, tree.layout_revision, *((root.revision, tree.origin(root)) for root in tree.roots)
        if setting != self._found_for:
            self.found, self._found_for = under(tree, x, y), setting
        usable = [node for node in self.found if is_usable(tree, node)]
        target = next((node for node in usable if is_control(node, tree.skin)), None)
        state.covered = tree.modal is not None or any(map(is_solid, self.found))
        if "mouse:left" in pressed:
            target = target or next((node for node in usable if isinstance(node.widget, ScrollArea)), None)
            self._press(tree, state, focus, target)
        state.hovered = (
            target.entity if target and state.pointing and state.dragged in (0, target.entity) else 0
        )
        state.pushed = 0
        if state.dragged:
            self._drag(tree, state, x, y, "mouse:left" in pressed)
        for node in usable if wheel else ():
            if shapes.scroll_range(node, tree.skin):
                scroll = min(max(node.widget.scroll, 0), shapes.scroll_range(node, tree.skin))
                controls.scroll_to(node, tree.skin, scroll - wheel * ROWS_PER_NOTCH * tree.skin.row_height)
                break
        if not state.covered:
            return []
        return [*(BUTTONS if tree.modal else pressed), *WHEEL]

    def _press(self, tree: WidgetTree, state: Interaction, focus: Focus, target: Node | None) -> None:
        state.dragged, state.grip = target.entity if target else 0, None
        if (
            target
            and is_control(target, tree.skin)
            and (is_focusable(target) or isinstance(target.widget, TextField))
        ):
            focus.entity = target.entity
        elif focus.entity and not is_focusable(tree.nodes[focus.entity]):
            focus.entity = 0

    def _drag(self, tree: WidgetTree, state: Interaction, x: float, y: float, pressed: bool) -> None:
        world, node = self._world, tree.nodes.get(state.dragged)
        if node is None or not is_usable(tree, node):
            state.dragged = 0
        elif world.input.held("mouse:left"):
            left, top, _, _ = tree.on_screen(node)
            controls.point(world, tree.skin, node, x - left, y - top, pressed)
            state.pushed = state.hovered
        else:
            state.dragged = 0
            if state.hovered == node.entity and isinstance(node.widget, Button | Toggle):
                controls.activate(world, tree, node)

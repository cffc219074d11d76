"""Moves and confirms each menu's selection, from keys, pads and the mouse."""

from collections.abc import Iterator

import numpy as np

from ecs_engine.components.focus import Interaction
from ecs_engine.components.menu import Menu
from ecs_engine.components.placement import Transform
from ecs_engine.components.text import Text
from ecs_engine.core.system import Phase, System
from ecs_engine.events.menu import MenuChosen, MenuMoved
from ecs_engine.graphics.fonts.layout import paragraphs_of
from ecs_engine.spatial.anchors import PIVOT_FRACTIONS, anchor_points, screen_anchors
from ecs_engine.spatial.poses import world_poses
from ecs_engine.spatial.views import view_of
from ecs_engine.spatial.visibility import is_hidden
from ecs_engine.systems.ui.directions import DOWN, read_direction
from ecs_engine.tables import Array, Rows
from ecs_engine.ui.text import pivot_of, typeset


class MenuSystem(System):
    """Reads Input and Text, writes Menu, and emits MenuMoved and MenuChosen. A hidden menu is inactive."""

    phase = Phase.INPUT

    def setup(self) -> None:
        self._menus = self.world.table(Menu)

    def process(self, dt: float) -> None:
        if not self._menus:
            return
        # A loop will do: a game has a menu or two.
        for entity, (menu, text) in self.world.query(Menu, Text):
            if menu.active and text.visible and not is_hidden(self.world, entity):
                self._update(entity, menu, text, dt)

    def _update(self, entity: int, menu: Menu, text: Text, dt: float) -> None:
        controls, items = self.world.input, paragraphs_of(str(text.text))
        choices = [index for index, item in enumerate(items) if item.strip()]
        if not choices:
            return
        place = next((place for place, index in enumerate(choices) if index >= menu.selected), -1)
        menu.selected = choices[place]
        direction, menu._held_for = read_direction(controls, DOWN, menu.player, menu._held_for, dt)
        selected = choices[(place + direction) % len(choices)]
        clicked = menu.player == 1 and controls.pressed("mouse:left")
        pointed = None
        if clicked or (menu.player == 1 and controls.mouse_moved):
            pointed = next(self._under_mouse(entity, text), None)
        if pointed is not None and pointed in choices:
            selected = pointed
        if selected != menu.selected:
            menu.selected = selected
            self.world.emit(MenuMoved(entity, selected, items[selected]))
        if controls.pressed("confirm", player=menu.player) or (clicked and pointed == selected):
            self.world.emit(MenuChosen(entity, selected, items[selected]))

    def _under_mouse(self, entity: int, text: Text) -> Iterator[int]:
        """The lines at the mouse. Each is as wide as the menu, and they share the gaps between them."""
        world = self.world
        rows = world.table(Transform).find(np.array([entity]))
        widgets = world.try_resource(Interaction)
        if rows[0] < 0 or (widgets and widgets.covered):
            return
        pivot = PIVOT_FRACTIONS[pivot_of(world.table(Text)["pivot"][rows[0]], anchor_points(world, rows)[0])]
        face, block = typeset(world, text, pivot[0], entity)
        origin, axes = self._on_screen(rows)
        if not np.isfinite([origin, *axes]).all() or np.linalg.det(axes) == 0:
            return
        corner = np.floor(pivot * (block.width, block.height)) * (-1, 1)
        x, y = np.linalg.solve(axes.T, world.input.mouse - origin) - corner
        reach = face.line_height * max(text.line_spacing, 1) / 2
        if -face.line_height <= x <= block.width + face.line_height:
            yield from (
                line.paragraph for line in block.lines if abs(line.top + face.line_height / 2 + y) <= reach
            )

    def _on_screen(self, rows: Rows) -> tuple[Array, Array]:
        """One row's origin on the screen, and its right and up there. In 3D, writing faces the camera."""
        world, view = self.world, view_of(self.world)
        x, y, z, xx, xy, yx, yy = np.ravel(world_poses(world, rows))
        anchored, *anchor = np.ravel(screen_anchors(world, rows))
        axes = np.array([(xx, yx), (xy, yy)])
        if anchored:
            return np.floor(anchor) + np.array([x, y]), axes
        flat = world.dimensions == 2
        axes = axes @ view.matrix[:2, :2].T if flat else np.diag(np.hypot(*axes.T)) * view.zoom
        return view.to_screen((x, y, z)), axes

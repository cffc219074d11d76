"""Works menus from keys, pads and the mouse."""

from collections.abc import Iterator

import numpy as np

from ecs_engine.components.menu import Menu
from ecs_engine.components.placement import Transform
from ecs_engine.components.text import Text
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.events.menu import MenuChosen, MenuMoved
from ecs_engine.graphics.fonts.layout import paragraphs_of
from ecs_engine.spatial.poses import world_poses
from ecs_engine.spatial.views import view_of
from ecs_engine.ui.text import corner_offsets, pivot_fractions, screen_frames, typeset

REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.1
"""Seconds until a held direction moves the selection again, and between moves from then on."""


class MenuSystem(System):
    """Reads Input and Text, writes Menu, and emits MenuMoved and MenuChosen. A hidden menu is inactive."""

    phase = Phase.INPUT

    def process(self, dt: float) -> None:
        if not len(store_of(self.world).table(Menu)):
            return
        # A loop will do: a game has a menu or two.
        for entity, (menu, text) in self.world.query(Menu, Text):
            if menu.active and text.visible:
                self._work(entity, menu, text, dt)

    def _work(self, entity: int, menu: Menu, text: Text, dt: float) -> None:
        controls, items = self.world.input, paragraphs_of(str(text.text))
        choices = [index for index, item in enumerate(items) if item.strip()]
        if not choices:
            return
        place = next((place for place, index in enumerate(choices) if index >= menu.selected), -1)
        menu.selected = choices[place]
        selected = choices[(place + self._direction(menu, dt)) % len(choices)]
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

    def _direction(self, menu: Menu, dt: float) -> int:
        """1 for down and -1 for up, on a press and then at intervals while it is held."""
        controls, player = self.world.input, menu.player
        pressed = controls.pressed("down", player=player) - controls.pressed("up", player=player)
        held = controls.held("down", player=player) - controls.held("up", player=player)
        if pressed or not held:
            menu._held_for = 0
            return pressed
        menu._held_for += dt
        if menu._held_for < REPEAT_DELAY - TIME_TOLERANCE:
            return 0
        menu._held_for = REPEAT_DELAY - REPEAT_INTERVAL
        return held

    def _under_mouse(self, entity: int, text: Text) -> Iterator[int]:
        """The lines at the mouse. Each is as wide as the menu, and they share the gaps between them."""
        world, store = self.world, store_of(self.world)
        if world.try_get(entity, Transform) is None:
            return
        rows = np.array([store.row_of[entity]])
        fractions = pivot_fractions(world, store.table(Text), rows)
        face, block = typeset(world, text, fractions[0, 0], entity)
        _, (frame,) = screen_frames(world, view_of(world), rows, world_poses(world, rows))
        if not np.isfinite(frame).all() or np.linalg.det(frame[1:]) == 0:
            return
        corner = corner_offsets(np.array([block.width, block.height]), fractions[0])
        x, y = np.linalg.solve(frame[1:].T, world.input.mouse - frame[0]) - corner
        reach = face.line_height * max(text.line_spacing, 1) / 2
        if -face.line_height <= x <= block.width + face.line_height:
            yield from (
                line.paragraph for line in block.lines if abs(line.top + face.line_height / 2 + y) <= reach
            )

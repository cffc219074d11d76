"""Moves and confirms each menu's selection, from keys, pads and the mouse."""

from ecs_engine.components.focus import Interaction
from ecs_engine.components.menu import Menu
from ecs_engine.components.text import Text
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.menu import MenuChosen, MenuMoved
from ecs_engine.graphics.fonts.layout import paragraphs_of
from ecs_engine.spatial.visibility import is_hidden
from ecs_engine.systems.ui.directions import DOWN, read_direction
from ecs_engine.ui.menu_lines import line_at


class MenuSystem(System):
    """Reads Input and Text, writes Menu, and emits MenuMoved and MenuChosen. A hidden menu is inactive."""

    phase = Phase.INPUT

    @idle_without(Menu)
    def process(self, dt: float) -> None:
        widgets = self.world.try_resource(Interaction) or Interaction()
        if widgets.modal:
            return
        # A loop will do: a game has a menu or two.
        for entity, (menu, text) in self.world.query(Menu, Text):
            if menu.active and text.visible and not is_hidden(self.world, entity):
                self._update(entity, menu, text, dt, has_mouse=menu.player == 1 and not widgets.covered)

    def _update(self, entity: int, menu: Menu, text: Text, dt: float, has_mouse: bool) -> None:
        controls, items = self.world.input, paragraphs_of(str(text.text))
        choices = [index for index, item in enumerate(items) if item.strip()]
        if not choices:
            return
        place = next((place for place, index in enumerate(choices) if index >= menu.selected), -1)
        menu.selected = choices[place]
        direction, menu._held_for = read_direction(controls, DOWN, menu.player, menu._held_for, dt)
        selected = choices[(place + direction) % len(choices)]
        clicked = has_mouse and controls.pressed("mouse:left")
        points = clicked or (has_mouse and controls.mouse_moved)
        pointed = line_at(self.world, entity, controls.mouse) if points else None
        if pointed is not None and pointed in choices:
            selected = pointed
        if selected != menu.selected:
            menu.selected = selected
            self.world.emit(MenuMoved(entity, selected, items[selected]))
        if controls.pressed("confirm", player=menu.player) or (clicked and pointed == selected):
            self.world.emit(MenuChosen(entity, selected, items[selected]))

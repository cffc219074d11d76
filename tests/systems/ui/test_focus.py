import pytest

from ecs_engine import Phase, System
from ecs_engine.components import (
    Button,
    Column,
    Focus,
    Grid,
    Hidden,
    Label,
    Menu,
    Panel,
    Pivot,
    Row,
    ScreenAnchor,
    ScrollArea,
    Slider,
    Text,
    TextField,
    Transform,
)
from ecs_engine.components.focus import Interaction
from ecs_engine.events import Cancelled, Clicked, FocusMoved, MenuChosen, MenuMoved
from ecs_engine.systems import MenuSystem, find_widget


def buttons(names):
    return [Button(name, width=20) for name in names]


def path(ui, *actions):
    ui.step()
    ui.clear_recorded()
    ui.tap(*actions)
    return "".join(ui.names(FocusMoved))


class Game(System):
    """Notes what the rest of a game sees."""

    phase = Phase.INPUT

    def setup(self):
        self.saw = set()

    def process(self, dt):
        controls = self.world.input
        for name in ("jump", "attack", "pause", "left", "key:i", "mouse:left"):
            if controls.held(name) or controls.pressed(name) or controls.released(name):
                self.saw.add(name)
        self.saw |= {"wheel"} if controls.wheel else set()


@pytest.fixture
def game(ui):
    ui.add_system(game := Game())
    return game


def test_focus_moves_by_direction_and_wraps(ui):
    ui.nest(Grid(3), *buttons("abcdefgh"))
    assert path(ui, "right", "down", "right", "right", "up", "up", "left") == "befdagh"


def test_focus_passes_over_what_cannot_have_it(ui):
    *_, hidden, _ = ui.nest(
        Column(),
        Button("a"),
        Label("b"),
        Button("c", enabled=False),
        Button("d", focusable=False),
        *buttons("ef"),
    )
    ui.add(hidden, Hidden())
    assert path(ui, "down", "down", "right") == "fa"


def test_tab_goes_in_reading_order(ui):
    ui.nest(Grid(2), *buttons("abc"))
    assert path(ui, "key:tab", "key:tab") == "bc"
    ui.input.press("key:left_shift")
    assert path(ui, "key:tab") == "b"


def test_a_pad_gets_past_a_slider_in_a_row(ui):
    ui.nest(Row(), Slider(name="s"), Button("b"))
    assert path(ui, "down", "left") == "bs"


def test_the_rest_of_a_scroll_area_comes_before_the_button_under_it(ui):
    _, area, _ = ui.nest(Column(), ScrollArea(height=40), Button("z"))
    ui.nest(Column(), *buttons("abcde"), under=area)
    assert path(ui, *["down"] * 5, "up") == "bcdeze"


def test_a_game_moves_the_focus(ui):
    *_, last = ui.nest(Row(), *buttons("abc"))
    ui.resource(Focus).entity = last
    ui.tap("confirm")
    assert ui.names(FocusMoved) == ui.names(Clicked) == ["c"]


def test_focus_goes_to_a_neighbour_when_its_widget_goes(ui):
    ui.nest(Column(height=200), *buttons("abcd"))
    ui.focus("c")
    ui.despawn(find_widget(ui, "c"))
    ui.step()
    assert ui.names(FocusMoved)[-1] == "d"


def test_modals_hold_the_focus_and_give_it_back_in_turn(ui):
    ui.nest(Column(), *buttons("ab"))
    ui.focus("b")
    first, *_ = ui.nest(Panel(modal=True, name="first"), *buttons("cd"))
    assert path(ui, "down", "down", "down") == "dcd"
    second, _ = ui.nest(Panel(modal=True, name="second"), Button("e"))
    ui.tap("cancel")
    assert ui.recorded(Cancelled) == [Cancelled(second, "second")]
    for modal, name in ((second, "d"), (first, "b")):
        ui.despawn(modal)
        ui.step()
        assert ui.resource(Focus).entity == find_widget(ui, name)


def test_nothing_behind_a_modal_or_a_panel_is_clicked(ui):
    ui.spawn(Button("corner"), ScreenAnchor(Pivot.TOP_LEFT))
    ui.hover("corner")
    modal = ui.spawn(Panel(modal=True))
    ui.tap("mouse:left")
    ui.add(modal, Panel(grow=1))
    ui.tap("mouse:left")
    assert ui.recorded(Clicked) == []
    with pytest.raises(AssertionError, match="covered"):
        ui.click("corner")
    ui.despawn(modal)
    ui.spawn(Column(grow=1))
    ui.click("corner")
    assert ui.names(Clicked) == ["corner"]


def test_the_second_player_works_the_widgets(ui):
    ui.input.players = 2
    ui.add_resource(Focus(player=2))
    ui.nest(Row(), *buttons("ab"))
    ui.tap("pad:a")
    ui.choose("b")
    assert ui.names(Clicked) == ["b"]


def test_the_game_gets_only_what_the_widgets_do_not_take(ui, game):
    ui.nest(Panel(), Button("a"))
    ui.click("a")
    ui.input.scroll(1)
    ui.tap("key:space", "pad:a", "key:a", "pad:left_stick_left", "key:x", "key:escape")
    assert game.saw == {"attack", "pause"}


def test_a_modal_takes_the_mouse_and_every_default_action_but_pause(ui, game):
    ui.spawn(Panel(modal=True))
    ui.input.scroll(1)
    ui.tap("key:escape", "mouse:left", "key:left", "key:i", "key:z", "pad:x", "key:p")
    assert game.saw == {"key:i", "pause"}


def test_the_press_that_closes_a_dialog_never_reaches_the_game(ui, game):
    panel, _ = ui.nest(Panel(modal=True), Button("OK"))
    ui.on(Clicked, lambda _: ui.despawn(panel))
    ui.run(10, holding="pad:a")
    ui.run(2)
    assert not ui.alive(panel) and game.saw == set()
    ui.tap("pad:a")
    assert game.saw == {"jump"}


def test_a_hud_that_is_not_focusable_leaves_the_keys_to_the_game(ui, game):
    ui.nest(Row(focusable=False), Button("Map"))
    ui.click("Map")
    ui.tap("key:space", "key:left")
    assert (ui.names(Clicked), game.saw) == (["Map"], {"jump", "left"})


def test_a_drag_that_began_in_the_game_stays_the_game_s(ui):
    ui.spawn(Button("a"))
    ui.input.press("mouse:left")
    ui.step()
    ui.hover("a")
    assert ui.input.held("mouse:left")


def test_a_field_takes_every_key_but_escape(ui, game):
    ui.spawn(TextField())
    ui.tap("key:i", "key:x", "key:p", "key:space")
    assert game.saw == set()
    ui.tap("key:escape")
    assert game.saw == {"pause"}


@pytest.mark.parametrize("how", ["click", "choose"])
def test_a_menu_is_worked_as_widgets_are_and_waits_behind_a_modal(ui, how):
    ui.add_system(MenuSystem())
    ui.spawn(Transform(30, 0, rotation=20), ScreenAnchor(Pivot.CENTER), Text("Play\n\nOptions\nQuit"), Menu())
    getattr(ui, how)("Quit")
    assert [event.item for event in ui.recorded(MenuChosen)] == ["Quit"]
    ui.clear_recorded()
    ui.spawn(Panel(modal=True))
    ui.click("Play")
    ui.tap("down", "confirm")
    assert ui.recorded(MenuMoved) == ui.recorded(MenuChosen) == []


def test_another_player_s_menu_waits_behind_a_modal_too(ui):
    ui.add_system(MenuSystem())
    ui.input.players = 2
    ui.spawn(Transform(), Text("Play\nQuit"), Menu(player=2))
    modal = ui.spawn(Panel(modal=True))
    ui.tap("down", "confirm", player=2)
    ui.despawn(modal)
    ui.tap("confirm", player=2)
    assert [event.item for event in ui.recorded(MenuChosen)] == ["Play"]


def test_the_up_key_works_widgets_and_menus_after_the_player_makes_it_jump(ui, game):
    ui.add_system(MenuSystem())
    ui.input.rebind("jump", "key:up")
    ui.input.rebind("up", "key:i")
    slider = Slider(0.5, step=0.1, name="b")
    column, *_ = ui.nest(Column(), Button("a"), slider, *buttons("cd"))
    assert path(ui, "key:up", "key:i", "key:up") == "dcb"
    assert not game.saw
    ui.input.rebind("left", "key:right")
    ui.input.rebind("right", "key:left")
    ui.tap("key:right")
    assert slider.value == 0.4
    ui.despawn(column)
    ui.spawn(Transform(), Text("Play\nOptions\nQuit"), Menu())
    ui.tap("key:up")
    assert [event.item for event in ui.recorded(MenuMoved)] == ["Quit"]


def test_widgets_at_rest_still_follow_what_the_game_changes(ui):
    place, first = Transform(200, 0), Button("a")
    root, _, second = ui.nest(Row(), first, Button("b"))
    ui.add(root, place)
    ui.input.move_mouse(245, 135)
    ui.run(5)
    place.x = 0
    ui.run(5)
    assert ui.resource(Interaction).hovered == second
    ui.resource(Focus).entity = second
    ui.run(5)
    ui.get(second, Button).enabled = False
    ui.run(5)
    assert ui.names(FocusMoved) == ["a", "b", "a"]

import pytest

from ecs_engine.components.camera import Camera
from ecs_engine.components.menu import Menu
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Pivot, ScreenAnchor
from ecs_engine.components.text import Text
from ecs_engine.events.menu import MenuChosen, MenuMoved
from ecs_engine.systems.ui.menu import MenuSystem
from ecs_engine.testing import Sandbox


@pytest.fixture
def world():
    with Sandbox([MenuSystem()]) as world:
        yield world


def spawn_menu(world, text="Play\nOptions\nQuit", **settings):
    """On the default screen of 480x270, the lines' middles are at y = 147, 135 and 123."""
    return world.spawn(Transform(), ScreenAnchor(Pivot.CENTER), Text(text), Menu(**settings))


def tap(world, *actions):
    for action in actions:
        world.input.tap(action)
        world.run(2)


def moves(world):
    return [event.item for event in world.recorded(MenuMoved)]


def test_up_and_down_wrap_around_and_confirm_chooses(world):
    menu = spawn_menu(world)
    tap(world, "up", "down", "down", "confirm")
    assert moves(world) == ["Quit", "Play", "Options"]
    assert world.recorded(MenuChosen) == [MenuChosen(menu, 1, "Options")]


def test_held_direction_repeats_after_a_pause(world):
    spawn_menu(world)
    world.input.press("down")
    world.run(40)
    assert world.recorded_steps(MenuMoved) == [1, 25, 31, 37]


def test_empty_lines_are_passed_over(world):
    spawn_menu(world, "\nPlay\n\nQuit")
    tap(world, "down", "down")
    assert moves(world) == ["Quit", "Play"]


def test_selection_comes_back_inside_a_shortened_menu(world):
    menu = spawn_menu(world, selected=2)
    world.get(menu, Text).text = "Yes\nNo"
    tap(world, "confirm")
    assert world.recorded(MenuChosen) == [MenuChosen(menu, 1, "No")]


def test_inactive_hidden_and_empty_menus_do_nothing(world):
    spawn_menu(world, active=False)
    world.get(spawn_menu(world), Text).visible = False
    spawn_menu(world, "")
    tap(world, "down", "confirm")
    assert (moves(world), world.recorded(MenuChosen)) == ([], [])


def test_mouse_selects_by_moving_and_does_not_fight_the_keys(world):
    spawn_menu(world)
    world.input.move_mouse(240, 123)
    world.run(1)
    tap(world, "up")
    assert moves(world) == ["Quit", "Options"]


@pytest.mark.parametrize(
    ("x", "y", "chosen"),
    [(240, 152, ["Play"]), (225, 135, ["Options"]), (240, 118, ["Quit"]), (240, 116, []), (300, 135, [])],
)
def test_click_chooses_only_what_is_under_it(world, x, y, chosen):
    spawn_menu(world)
    world.input.move_mouse(x, y)
    tap(world, "mouse:left")
    assert [event.item for event in world.recorded(MenuChosen)] == chosen


def test_menu_in_the_world_is_pointed_at_through_the_camera(world):
    world.spawn(Transform(1000, 0), Camera(zoom=4))
    world.spawn(Transform(1010, 0), Text("Play\nOptions\nQuit"), Menu())
    world.input.move_mouse(280, 135 - 4 * 12)
    world.run(1)
    assert moves(world) == ["Quit"]


def test_each_player_works_their_own_menu(world):
    world.input.players = 2
    spawn_menu(world)
    second = spawn_menu(world, player=2)
    world.input.tap("confirm", player=2)
    world.run(1)
    assert world.recorded(MenuChosen) == [MenuChosen(second, 0, "Play")]

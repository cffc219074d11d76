import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_engine.core.world import World
from ecs_engine.input.controls import KEYS


def states(world, action, steps, player=1):
    """A word for each step: P for pressed, H for held and R for released."""
    words = []
    for _ in range(steps):
        world.step()
        checks = {"P": world.input.pressed, "H": world.input.held, "R": world.input.released}
        words.append(
            "".join(letter for letter, check in checks.items() if check(action, player=player)) or "-"
        )
    return " ".join(words)


@pytest.mark.parametrize("source", ["jump", "key:space", "pad:a"])
def test_press_and_release_each_show_in_one_step(source):
    world = World()
    world.input.press(source)
    assert not world.input.held("jump")
    assert states(world, "jump", 3) == "PH H H"
    world.input.release(source)
    assert states(world, "jump", 2) == "R -"


def test_two_taps_between_steps_are_two_presses():
    world = World()
    world.input.tap("key:space")
    world.input.tap("key:space")
    assert states(world, "jump", 5) == "PH R PH R -"


def test_taps_during_a_stall_do_not_play_out_for_long():
    world = World()
    for _ in range(100):
        world.input.tap("jump")
    assert states(world, "jump", 8) == "PH R PH R PH R - -"


@given(st.lists(st.one_of(st.none(), st.sampled_from([0, 0.1, 0.4, 0.6, 1]))), st.sampled_from([0, 1]))
def test_a_control_always_ends_where_it_was_left(moves, last):
    world = World()
    for move in [*moves, last]:
        world.step() if move is None else world.input.press("jump", move)
    states(world, "jump", 6)
    assert world.input.value("jump") == last


def test_an_action_is_held_until_its_last_control_is_let_go():
    world = World()
    world.input.press("key:space")
    world.step()
    world.input.press("pad:a")
    assert states(world, "jump", 1) == "H"
    world.input.release("key:space")
    assert states(world, "jump", 1) == "H"
    world.input.release("pad:a")
    assert states(world, "jump", 1) == "R"


def test_opposite_keys_cancel():
    world = World()
    world.input.press("key:a")
    world.input.press("key:up")
    world.step()
    assert (world.input.axis("move_x"), world.input.axis("move_y")) == (-1, 1)
    world.input.press("key:right")
    world.step()
    assert world.input.axis("move_x") == 0


@pytest.mark.parametrize(("tilt", "axis"), [(0.1, 0), (0.2, 0), (0.6, 0.5), (1, 1)])
def test_travel_past_the_dead_zone_runs_from_0_to_1(tilt, axis):
    world = World()
    world.input.press("pad:left_stick_right", tilt)
    world.step()
    assert world.input.axis("move_x") == pytest.approx(axis)


def test_the_dead_zone_is_round_and_keeps_the_direction():
    world = World()
    world.input.press("pad:left_stick_right", 0.9)
    world.input.press("pad:left_stick_down", 0.1)
    world.step()
    assert world.input.axis("move_x") / world.input.axis("move_y") == pytest.approx(-9)
    world.input.press("pad:left_stick_right", 1)
    world.input.press("pad:left_stick_down", 1)
    states(world, "right", 2)
    assert math.hypot(world.input.axis("move_x"), world.input.axis("move_y")) == pytest.approx(1)


def test_a_trembling_stick_presses_once():
    world, presses = World(), 0
    for tilt in [0.55, 0.62, 0.58, 0.63, 0.57, 0.65]:
        world.input.press("pad:left_stick_down", tilt)
        world.step()
        presses += world.input.pressed("down")
    assert presses == 1


def test_rebinding_to_the_control_just_pressed():
    world = World()
    world.input.tap("key:q")
    world.step()
    world.input.bind("jump", *world.input.pressed_controls)
    assert world.input.bindings()["jump"] == ("key:q",)
    world.input.tap("key:space")
    assert states(world, "jump", 2) == "- -"
    world.input.tap("key:q")
    assert states(world, "jump", 2) == "PH R"


def test_the_key_that_was_just_bound_does_not_press_its_new_action():
    world = World()
    world.input.press("key:q")
    world.step()
    world.input.bind("confirm", "key:q")
    assert "P" not in states(world, "confirm", 2)


def test_an_axis_of_the_games_own():
    world = World()
    world.input.bind("out", "key:q")
    world.input.bind_axis("zoom", "out", "pad:right_trigger")
    world.input.set_axis("zoom", -0.25)
    world.step()
    assert world.input.axis("zoom") == -0.25


def test_two_players_share_the_keyboard_and_have_a_pad_each():
    world = World()
    world.input.players = 2
    world.input.bind("dash", "key:c", "pad:y")
    for control, player in [("key:a", 1), ("key:right", 1), ("pad:a", 2), ("key:c", 1)]:
        world.input.press(control, player=player)
    world.step()
    assert [world.input.axis("move_x", player=player) for player in (1, 2)] == [-1, 1]
    assert [world.input.held("jump", player=player) for player in (1, 2)] == [False, True]
    assert [world.input.held("dash", player=player) for player in (1, 2)] == [True, False]
    assert world.input.bindings(player=2)["dash"] == ("pad:y",)


def test_the_mouse_moves_at_the_next_step():
    world = World()
    world.input.move_mouse(10, 20)
    assert world.input.mouse == (0, 0)
    world.step()
    assert (world.input.mouse, world.input.mouse_moved) == ((10, 20), True)
    world.step()
    assert not world.input.mouse_moved


def test_input_is_not_state():
    idle, busy = World(), World()
    busy.input.press("jump")
    idle.step()
    busy.step()
    assert idle.state_hash() == busy.state_hash()


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda input: input.pressed("jmup"), "Did you mean 'jump'"),
        (lambda input: input.pressed("space"), "Did you mean 'key:space'"),
        (lambda input: input.bind("jump", "space"), "Did you mean 'key:space'"),
        (lambda input: input.bind("jump", 32), "32 is not a control"),
        (lambda input: input.bind("key:space"), "name the action first"),
        (lambda input: input.held("pad:strat"), "Did you mean 'pad:start'"),
        (lambda input: input.axis("movex"), "Did you mean 'move_x'"),
        (lambda input: input.held("jump", player=2), "input.players is 1"),
        (lambda input: input.press("jump", math.nan), "0 to 1"),
        (lambda input: input.set_axis("move_x", 2), "-1 to 1"),
        (lambda input: input.move_mouse(math.inf, 0), "finite"),
        (lambda input: setattr(input, "dead_zone", 1), "less than 1"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse(World().input)


def test_key_names_follow_sdl_scancodes():
    import pygame

    spelt = {"enter": "return", "quote": "apostrophe", "backquote": "grave"}
    for code, control in KEYS.items():
        name = control.removeprefix("key:")
        name = (
            spelt.get(name, name)
            .replace("left_bracket", "leftbracket")
            .replace("right_bracket", "rightbracket")
        )
        for ours, theirs in {"left_": "l", "right_": "r", "meta": "gui", "_": "", "keypad": "kp_"}.items():
            name = name.replace(ours, theirs)
        assert getattr(pygame, f"KSCAN_{name.upper()}") == code

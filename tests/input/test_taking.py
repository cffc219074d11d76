import pytest

from ecs_engine import World


@pytest.fixture
def world():
    return World()


def step(world, *held):
    for name in held:
        world.input.press(name)
    world.step()
    return world.input


def test_an_action_is_taken_with_its_controls_and_the_other_actions_that_they_work(world):
    input = step(world, "key:space", "key:d")
    input.take("confirm")
    assert [name for name in ("confirm", "jump", "key:space", "right") if input.pressed(name)] == ["right"]
    assert (input.value("jump"), input.held("jump"), input.pressed_controls) == (0, False, ["key:d"])


def test_taking_lasts_for_one_step(world):
    step(world, "key:space").take("confirm")
    assert step(world).held("jump") and not world.input.pressed("jump")


def test_an_action_keeps_what_other_controls_give_it(world):
    world.input.dead_zone = 0
    world.input.press("pad:left_stick_up", 0.75)
    input = step(world, "key:w", "jump")
    input.take("key:")
    assert (input.axis("move_y"), input.held("up"), input.held("jump")) == (0.75, True, True)


def test_a_release_can_be_taken(world):
    step(world, "key:space").release("key:space")
    assert step(world).released("jump")
    world.input.take("confirm")
    assert not any(map(world.input.released, ("confirm", "jump", "key:space")))


def test_a_device_is_taken_with_its_typing_or_its_wheel(world):
    world.input.type("a")
    world.input.scroll(1.5)
    input = step(world, "mouse:left", "key:a")
    input.take("key:")
    assert (input.text, input.wheel, input.pressed_controls) == ("", 1.5, ["mouse:left"])
    input.take("mouse:")
    assert (input.wheel, input.pressed_controls) == (0, [])


def test_one_players_pad_is_taken_and_not_the_others(world):
    world.input.players = 2
    world.input.press("pad:a", player=2)
    step(world, "pad:a").take("pad:", player=2)
    assert [world.input.held("jump", player=player) for player in (1, 2)] == [True, False]


def test_an_unknown_name_cannot_be_taken(world):
    with pytest.raises(ValueError, match="Did you mean 'jump'"):
        world.input.take("jmup")


def test_presses_keep_their_order(world):
    world.input.press("pad:left_trigger", 0.3)
    world.step()
    world.input.press("pad:right_trigger", 0.3)
    order = ["key:z", "pad:right_trigger", "key:a", "pad:left_trigger"]
    assert step(world, *order).pressed_controls == order


def test_the_players_controls_win_over_the_games_until_they_are_reset(world):
    world.input.rebind("jump", "key:k")
    world.input.bind("jump", "key:j")
    assert step(world, "key:k").held("jump")
    world.input.players = 2
    assert world.input.bindings()["jump"] == ("key:j",)
    world.input.players = 1
    world.input.reset_bindings()
    assert world.input.bindings()["jump"] == ("key:j",)


def test_the_wheel_can_be_taken_without_the_buttons(world):
    world.input.scroll(0.5)
    step(world, "mouse:left").take("mouse:wheel_up", "mouse:wheel_down")
    assert (world.input.wheel, world.input.held("mouse:left")) == (0, True)

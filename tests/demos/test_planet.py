import random

import pytest
from pytest import approx

from ecs_engine import Assets
from ecs_engine.assets import FOLDER
from ecs_engine.components import Parent, Polar, Text, Walker
from ecs_engine.demos import planet
from ecs_engine.demos.planet.bot import bot as play
from ecs_engine.demos.planet.bot import click
from ecs_engine.demos.planet.game import SUPPLIES, Cast, Supply
from ecs_engine.demos.planet.gardener import Gardener
from ecs_engine.demos.screens import GameOver
from ecs_engine.events import GestureFinished, PlaySound
from ecs_engine.systems import standard_systems, world_position, world_to_screen
from ecs_engine.testing import Sandbox
from tests.demos.playthrough import play_through


def game():
    world = Sandbox(standard_systems(), assets=Assets(FOLDER))
    planet.build(world)
    world.step()
    return world


@pytest.fixture
def world():
    with game() as world:
        yield world


def gardener_has(world, kind):
    return world.get(world.resource(Cast).gardener, kind)


def supply(world, name):
    return next(entity for entity, (found,) in world.query(Supply) if found.name == name)


def fetch(world, name):
    click(world, supply(world, name))
    world.run_until(GestureFinished)


def test_one_click_fetches_the_crystal_from_the_far_side(world):
    crystal = supply(world, "crystal")
    assert world_position(world, crystal)[1] < -70
    assert world_to_screen(world, world_position(world, crystal))[1] > 0
    fetch(world, "crystal")
    gardener = gardener_has(world, Gardener)
    assert gardener.carrying == crystal
    assert world.get(crystal, Parent).entity == gardener.arm
    assert gardener_has(world, Polar).angle == approx(SUPPLIES["crystal"] - 6, abs=1)
    assert world_position(world, crystal) == approx((-10, 130), abs=8)
    assert world.get(world.resource(Cast).hint, Text).text == "Carry the crystal to the rocket"
    sounds = set(world.recorded(PlaySound))
    assert sounds == {PlaySound("sounds/pickup.wav"), PlaySound("sounds/footstep.wav", volume=0.4)}


@pytest.mark.parametrize("control", ["mouse:right", "key:down", "pad:b"])
def test_thing_is_put_down_ahead_and_can_be_taken_again(world, control):
    apple = supply(world, "apple")
    fetch(world, "apple")
    world.input.set_axis("move_x", 1)
    world.run(seconds=1)
    world.input.tap(control)
    world.input.set_axis("move_x", 0)
    world.run_until(GestureFinished)
    assert gardener_has(world, Gardener).carrying == 0
    assert world.get(apple, Polar).angle == approx(gardener_has(world, Polar).angle - 6, abs=1)
    fetch(world, "apple")
    assert gardener_has(world, Gardener).carrying == apple


def test_taking_a_second_thing_leaves_the_first_in_its_place(world):
    fetch(world, "apple")
    fetch(world, "crystal")
    assert gardener_has(world, Gardener).carrying == supply(world, "crystal")
    assert world.get(supply(world, "apple"), Polar).angle == approx(SUPPLIES["crystal"], abs=1)


@pytest.mark.parametrize(
    ("left", "use", "jump"), [("key:left", "key:e", "key:space"), ("pad:left", "pad:x", "pad:a")]
)
def test_keys_and_pad_take_a_thing_in_mid_stride_and_jump(world, left, use, jump):
    world.input.press(left)
    world.run_until(lambda: gardener_has(world, Polar).angle > SUPPLIES["apple"] - 12)
    world.input.tap(use)
    world.run_until(GestureFinished)
    assert gardener_has(world, Gardener).carrying == supply(world, "apple")
    world.input.tap(jump)
    world.run(5)
    assert not gardener_has(world, Walker).grounded


def test_rocket_waits_for_a_gardener_with_empty_hands(world):
    click(world, world.resource(Cast).rocket, 15)
    world.run(seconds=5)
    assert [event.gesture for event in world.recorded(GestureFinished)] == ["wave"]
    assert not world.recorded(GameOver)


def test_mashing_buttons_never_loses_a_supply(world):
    chance, cast = random.Random(1), world.resource(Cast)
    fetch(world, "apple")
    for _ in range(100):
        if chance.random() < 0.4:
            click(world, chance.choice([cast.rocket, *world.entities(Supply).tolist()]), 3)
        world.input.tap(chance.choice(["use", "use", "put down", "jump", "left", "right"]))
        world.run(chance.choice([1, 1, 20]))
        lying, held = world.entities(Supply, Polar), bool(gardener_has(world, Gardener).carrying)
        assert len(lying) + held + len(cast.packed) == len(SUPPLIES)


def test_game_saved_in_mid_gesture_goes_on_alike(world, tmp_path):
    click(world, supply(world, "apple"))
    world.run_until(lambda: gardener_has(world, Gardener).carrying)
    world.save(tmp_path / "save")
    with game() as loaded:
        loaded.load(tmp_path / "save")
        for each in (world, loaded):
            click(each, each.resource(Cast).rocket, 15)
            each.run(seconds=4)
        assert loaded.resource(Cast).packed == ["apple"]
        assert loaded.state_hash() == world.state_hash()


def test_play_through_ends_in_lift_off_and_replays_identically(tmp_path):
    assert "Lift-off!" in play_through(planet, play, tmp_path, limit=3600)

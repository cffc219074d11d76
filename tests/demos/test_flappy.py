import pytest

from ecs_engine import Assets
from ecs_engine.assets import FOLDER
from ecs_engine.components import Animator, Body, Text, Transform, Velocity
from ecs_engine.demos import flappy
from ecs_engine.demos.flappy import Bird, Cast, Gate
from ecs_engine.demos.screens import Best, GameOver
from ecs_engine.events import PlaySound
from ecs_engine.systems import standard_systems
from ecs_engine.testing import Sandbox
from tests.demos.playthrough import play_through


def fly(world, until=1000):
    flappy.bot(world, until)


def game(best=0):
    world = Sandbox(standard_systems(), assets=Assets(FOLDER))
    world.add_resource(Best(best))
    flappy.build(world)
    return world


def bird_has(world, kind):
    return world.get(world.resource(Cast).bird, kind)


def test_bird_hovers_until_the_first_flap():
    with game() as world:
        world.run(seconds=5)
        assert 145 <= bird_has(world, Transform).y <= 155
        assert not len(world.entities(Gate))


@pytest.mark.parametrize("control", ["key:space", "mouse:left", "pad:a"])
def test_every_device_flaps(control):
    with game() as world:
        world.input.tap(control)
        world.run(2)
        assert bird_has(world, Velocity).y > 200
        assert world.recorded(PlaySound) == [PlaySound("sounds/flap.wav")]


def test_bot_scores_through_the_narrowest_gaps_and_old_pipes_go():
    with game() as world:
        while bird_has(world, Bird).score < 30:
            fly(world)
            world.run(1)
            assert not bird_has(world, Bird).crashed
        assert world.get(world.resource(Cast).score, Text).text == "30"
        assert len(world.entities(Gate)) <= 6


def test_falling_to_the_ground_loses_once():
    with game(best=4) as world:
        world.input.tap("flap")
        world.run_until(GameOver)
        world.input.tap("flap")
        world.run(seconds=2)
        assert world.recorded(GameOver) == [GameOver("Game over", "Score 0    Best 4")]
        assert (bird_has(world, Animator).clip, bird_has(world, Body).grounded) == ("hurt", True)


def test_pipes_cannot_be_flown_over():
    with game() as world:
        for _ in range(400):
            world.input.tap("flap")
            world.run(1)
        assert (bird_has(world, Bird).crashed, bird_has(world, Bird).score) == (True, 0)


def test_play_through_replays_identically(tmp_path):
    ending = play_through(flappy, lambda world: fly(world, until=3), tmp_path, limit=1200)
    assert {"New best!", "Score 3    Best 3"} <= set(ending)

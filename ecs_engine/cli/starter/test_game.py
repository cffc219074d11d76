from game import ART, Score, build, play

from ecs_engine import Assets
from ecs_engine.components import Body, Transform
from ecs_engine.systems import standard_systems


def test_running_right_collects_a_coin(ecs_sandbox):
    world = ecs_sandbox(standard_systems(), assets=Assets(ART))
    build(world)
    world.run(seconds=1, holding="right")
    assert world.resource(Score).points == 1


def test_the_hero_jumps_and_lands(ecs_sandbox):
    world = ecs_sandbox(standard_systems(), assets=Assets(ART))
    hero = build(world)
    world.run(seconds=0.2)
    floor = world.get(hero, Transform).y
    world.run(seconds=0.2, holding="jump")
    assert world.get(hero, Transform).y > floor + 30
    world.run_until(lambda: world.get(hero, Body).grounded)


def test_r_restarts():
    world = play()
    world.input.tap("key:r")
    world.step()
    assert world.scenes.requests[0].scene is play

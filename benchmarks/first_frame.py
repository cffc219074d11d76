"""A small game that shows one frame. It imports only what such a game would, since imports are timed."""

from pathlib import Path

from benchmarks.trial import Trial
from ecs_engine import App, Assets, World
from ecs_engine.components import AABB, Body, Gravity, Sprite, Transform, Velocity
from ecs_engine.systems import standard_systems


def show(picture: str, physics: bool) -> Trial:
    """The outcome is the hero's height, which shows that it fell."""
    world = World(standard_systems(), Assets(Path(picture).parent))
    place = Transform(100, 100)
    hero = world.spawn(place, Velocity(y=-60), Sprite(Path(picture).name))
    if physics:
        world.spawn(Transform(100, 0), AABB(400, 16))
        for part in (Gravity(), AABB(16, 16), Body()):
            world.add(hero, part)
    App(world).run(["--frames", "1", "--renderer", "gl"])
    return Trial(lambda: None, lambda: place.y)

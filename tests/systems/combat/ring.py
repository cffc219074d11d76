from ecs_engine.components import Animator, Capsule, Health, HitSphere, Parent, Sprite, Transform
from ecs_engine.events import Hit


def boxer(world, *extras, playing="punch", **settings):
    """A fighter at the origin, and its fist: 10 damage, 40 in front, on frame 2 of "punch"."""
    fighter = world.spawn(
        Transform(), Capsule(5, 10), Health(100), Sprite("boxer"), Animator(playing), *extras
    )
    settings = {"marker": "fist", "clip": "punch", "frames": [2]} | settings
    return fighter, world.spawn(Parent(fighter), HitSphere(3, 10, **settings))


def dummy(world, x, *extras, y=0):
    return world.spawn(Transform(x, y), Capsule(5, 10), Health(100), *extras)


def health(world, *entities):
    return [world.get(entity, Health).current for entity in entities]


def struck(world):
    return [hit.target for hit in world.recorded(Hit)]

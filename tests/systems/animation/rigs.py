"""A small rig whose numbers can be checked by eye."""

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.rig import RigPart
from ecs_engine.systems.animation.gesture import GestureSystem
from ecs_engine.systems.animation.rig.system import RigSystem
from ecs_engine.systems.animation.walk_cycle import WalkCycleSystem

REST = {
    "left_leg": (1, 10),
    "right_leg": (-1, 10),
    "left_arm": (2, 20),
    "right_arm": (-2, 20),
    "head": (3, 25),
}


def rig_systems():
    return [GestureSystem(), WalkCycleSystem(), RigSystem()]


def add_parts(world, rig):
    return {name: world.spawn(Parent(rig), RigPart(name, *rest)) for name, rest in REST.items()}


def offset(world, part):
    """How far a part is from its rest: x, y and rotation."""
    transform, rest = world.get(part, Transform), world.get(part, RigPart)
    return transform.x - rest.x, transform.y - rest.y, transform.rotation - rest.rotation


def walk(world, rig, pixels, steps=1):
    for _ in range(steps):
        world.get(rig, Transform).x += pixels / steps
        world.step()

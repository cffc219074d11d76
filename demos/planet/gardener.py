"""The gardener: six sprites, a walk and three gestures. There are no frames of animation but a blink."""

from math import pi, sin

from ecs_engine import World, component
from ecs_engine.components import Animator, Parent, Polar, Pose, RigPart, Sprite, WalkCycle, Walker
from ecs_engine.systems import define_gesture, ground_distance

SKY, PLANTS, GROUND, THINGS, BODY, CARRIED, NEAR_ARM, EFFECTS = range(8)
SPEED = 64
SHADE = (190, 175, 205)


@component
class Gardener:
    """Each field is an entity, or 0 for none."""

    arm: int
    carrying: int = 0
    reaching_for: int = 0


def spawn_gardener(world: World, planet: int, angle: float) -> int:
    """The rig's origin is between the feet. Each part's sheet puts its pivot at the joint."""
    gardener = world.spawn(
        Parent(planet),
        Polar(angle, ground_distance(world, planet, angle)),
        Walker(SPEED, jump_height=22),
        WalkCycle(stride=7, lift=3, arm_swing=45, bob=1, leg_length=12),
    )

    def part(parent: int, name: str, x: float, y: float, art: str, *, layer: int = BODY) -> int:
        sprite = Sprite(f"planet/{art}.sheet.toml", layer=layer)
        if name.startswith("left"):
            sprite.tint, sprite.layer = SHADE, THINGS
        return world.spawn(Parent(parent), RigPart(name, x, y), sprite)

    part(gardener, "left_leg", 1, 11, "leg")
    part(gardener, "right_leg", -2, 11, "leg")
    torso = part(gardener, "torso", 0, 11, "torso")
    part(torso, "left_arm", 2, 7, "arm")
    world.add(part(torso, "head", 0, 9, "head"), Animator("blink"))
    world.add(gardener, Gardener(arm=part(torso, "right_arm", -1, 7, "arm", layer=NEAR_ARM)))

    define_gesture(world, "stoop", stoop, 0.6, cues={"touch": 0.5})
    define_gesture(world, "stow", stow, 0.7, cues={"let go": 0.5})
    define_gesture(world, "wave", wave, 1.4)
    return gardener


# A gesture says where some parts are as t runs from 0 to 1. The walk keeps the others.


def stoop(t: float) -> dict[str, Pose]:
    bend = sin(pi * t)
    return {
        "torso": Pose(y=-2 * bend, rotation=-55 * bend),
        "head": Pose(rotation=25 * bend),
        "right_arm": Pose(rotation=80),
        "left_leg": Pose(y=-2 * bend, rotation=30 * bend),
        "right_leg": Pose(y=-2 * bend, rotation=-30 * bend),
    }


def stow(t: float) -> dict[str, Pose]:
    stretch = sin(pi * t)
    return {
        "torso": Pose(y=stretch),
        "head": Pose(rotation=18 * stretch),
        "right_arm": Pose(x=3 * stretch, rotation=70 + 65 * stretch),
    }


def wave(t: float) -> dict[str, Pose]:
    return {"right_arm": Pose(x=3, y=1, rotation=125 + 25 * sin(8 * pi * t)), "head": Pose(rotation=10)}

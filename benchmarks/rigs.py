"""Six-part rigs that walk: the engine against a plain Python loop.

Each step, both sides move every rig, advance its walk, turn it, pose its parts, and give each part its
place and axes in the world.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from benchmarks.race import Race
from benchmarks.trial import DT, Numbers, Scene, Trial
from benchmarks.workers import Side
from ecs_engine import World
from ecs_engine.components import Parent, RigPart, Transform, Velocity, WalkCycle
from ecs_engine.systems import WorldTransforms, standard_systems, world_transforms

STRIDE, LIFT, ARM_SWING, BLEND = 6.0, 3.0, 30.0, 0.15
PARTS = (
    ("left_arm", 1.0, 19.0),
    ("left_leg", 1.0, 12.0),
    ("torso", 0.0, 12.0),
    ("head", 0.0, 21.0),
    ("right_leg", -1.0, 12.0),
    ("right_arm", -1.0, 19.0),
)


def describe(count: int) -> Scene:
    """Rigs as x, y and velocity."""
    return {"starts": np.random.default_rng(0).uniform((0, 0, -90), (1000, 1000, 90), (count, 3)).tolist()}


def check(scene: Scene, steps: int, poses: Numbers) -> None:
    """WorldTransforms are x, y, xx, xy, yx and yy. The first rigs' are worked out again by the plain loop."""
    expected = plain_python(scene["starts"][:100]).run(steps)
    assert len(poses) == len(scene["starts"]) * len(PARTS)
    np.testing.assert_allclose(poses[: len(expected)], expected, rtol=0, atol=1e-8)


def engine(starts: Numbers) -> Trial:
    """A step leaves the parts' poses local, so this also asks for them as the renderer does."""
    world = World(standard_systems())
    for x, y, speed in starts:
        rig = world.spawn(Transform(x, y), Velocity(speed), WalkCycle(STRIDE, LIFT, ARM_SWING, blend=BLEND))
        for name, right, up in PARTS:
            world.spawn(Parent(rig), RigPart(name, right, up))
    world.step(0)

    def place_parts() -> WorldTransforms:
        return world_transforms(world, world.select(RigPart))

    def step() -> None:
        world.step(DT)
        place_parts()

    return Trial(
        step, lambda: np.delete(place_parts(), WorldTransforms._fields.index("z"), axis=0).T.tolist()
    )


@dataclass(slots=True)
class PlainRig:
    x: float
    y: float
    speed: float
    rotation: float = 0
    facing: float = 1
    phase: float = 0
    weight: float = 0
    parts: list[tuple[str, float, float]] = field(default_factory=lambda: list(PARTS))


def plain_python(starts: Numbers) -> Trial:
    rigs = [PlainRig(x, y, speed) for x, y, speed in starts]
    poses: list[tuple[float, ...]] = []

    def step() -> None:
        poses.clear()
        for rig in rigs:
            moved = rig.speed * DT
            rig.x += moved
            if moved:
                rig.facing = math.copysign(1, moved)
            rig.phase = (rig.phase + abs(moved) / (4 * STRIDE)) % 1
            rig.weight = min(max(rig.weight + (DT if moved else -DT) / BLEND, 0), 1)
            swing = rig.weight * STRIDE * math.sin(math.tau * rig.phase)
            lift = rig.weight * LIFT * math.cos(math.tau * rig.phase)
            arm = rig.weight * ARM_SWING * (4 * abs((rig.phase - 0.25) % 1 - 0.5) - 1)
            offsets = {
                "left_leg": (swing, max(lift, 0), 0),
                "right_leg": (-swing, max(-lift, 0), 0),
                "left_arm": (0, 0, -arm),
                "right_arm": (0, 0, arm),
            }
            cos, sin = math.cos(math.radians(rig.rotation)), math.sin(math.radians(rig.rotation))
            xx, xy, yx, yy = cos * rig.facing, -sin, sin * rig.facing, cos
            for name, rest_x, rest_y in rig.parts:
                dx, dy, rotation = offsets.get(name, (0, 0, 0))
                x, y = rest_x + dx, rest_y + dy
                cos, sin = math.cos(math.radians(rotation)), math.sin(math.radians(rotation))
                poses.append(
                    (
                        rig.x + xx * x + xy * y,
                        rig.y + yx * x + yy * y,
                        xx * cos + xy * sin,
                        xy * cos - xx * sin,
                        yx * cos + yy * sin,
                        yy * cos - yx * sin,
                    )
                )

    return Trial(step, lambda: poses)


RIGS = Race(
    name="rigs",
    title="{} walking rigs of six parts",
    size=2000,
    describe=describe,
    engine=engine,
    peer_name="plain Python",
    peer=Side(plain_python),
    check=check,
    must=10,
    samples=500,
)

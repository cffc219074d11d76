"""Six-part rigs that walk: the engine against a plain Python loop.

Each step, both sides move every rig, advance its walk, turn it, pose its parts, and give each part its
place and axes in the world.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.components.rig import RigPart, WalkCycle
from ecs_engine.core.world import World, store_of
from ecs_engine.systems.motion import MotionSystem
from ecs_engine.systems.rig import RigSystem
from ecs_engine.systems.shared.poses import world_poses
from ecs_engine.systems.walk_cycle import WalkCycleSystem

RIGS = 2000
DT = 1 / 60
STRIDE, LIFT, ARM_SWING, BLEND = 6.0, 3.0, 30.0, 0.15
PARTS = (
    ("left_arm", 1.0, 19.0),
    ("left_leg", 1.0, 12.0),
    ("torso", 0.0, 12.0),
    ("head", 0.0, 21.0),
    ("right_leg", -1.0, 12.0),
    ("right_arm", -1.0, 19.0),
)

Step = Callable[[], ArrayLike]
"""Runs one step, and returns the parts' world poses: x, y, xx, xy, yx and yy."""


def starts(count: int) -> list[tuple[float, float, float]]:
    """Each rig's x, y and velocity."""
    low, high = (0, 0, -90), (1000, 1000, 90)
    return [(x, y, speed) for x, y, speed in np.random.default_rng(0).uniform(low, high, (count, 3)).tolist()]


def engine(count: int = RIGS) -> Step:
    world = World([MotionSystem(), WalkCycleSystem(), RigSystem()])
    for x, y, speed in starts(count):
        rig = world.spawn(Transform(x, y), Velocity(speed), WalkCycle(STRIDE, LIFT, ARM_SWING, blend=BLEND))
        for name, right, up in PARTS:
            world.spawn(Parent(rig), RigPart(name, right, up))
    world.step(0)

    def step() -> ArrayLike:
        world.step(DT)
        poses = world_poses(world, store_of(world).select(RigPart).index)
        return poses.x, poses.y, poses.xx, poses.xy, poses.yx, poses.yy

    return step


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


def plain_python(count: int = RIGS) -> Step:
    rigs = [PlainRig(*start) for start in starts(count)]

    def step() -> ArrayLike:
        poses = []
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
        return poses

    return step


def check(count: int = 50, steps: int = 40) -> None:
    """Raise unless both sides compute the same poses in every step."""
    ours, plain = engine(count), plain_python(count)
    for _ in range(steps):
        np.testing.assert_allclose(np.transpose(ours()), np.asarray(plain()), rtol=0, atol=1e-8)

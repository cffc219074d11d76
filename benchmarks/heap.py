"""Discs that have come to rest in a heap: the engine against pymunk and Box2D."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.crowd import RADIUS, WALL
from benchmarks.race import Race
from benchmarks.trial import Numbers, Scene, Trial
from benchmarks.workers import Side
from benchmarks.worlds import motions
from ecs_engine import World
from ecs_engine.components import AABB, Body, Gravity, Sphere, Transform, Velocity
from ecs_engine.systems import standard_systems

ACROSS = 100
PITCH = 9
"""Pixels between the discs as they start."""


def describe(count: int, settling: int = 600) -> Scene:
    """Discs and walls as in the crowd. Every other row is shifted, so that the discs fall into the gaps."""
    across = min(ACROSS, count // 4)
    row, column = np.divmod(np.arange(count), across)
    x = (column + 0.5 + row % 2 / 2) * PITCH + np.random.default_rng(0).uniform(-0.4, 0.4, count)
    discs = np.column_stack([x, (row + 0.5) * PITCH, np.zeros((count, 2)), np.full(count, RADIUS)])
    width, height = (across + 0.5) * PITCH, 2 * (int(row[-1]) + 1) * PITCH
    walls = [[x, height / 2, WALL, height] for x in (-WALL / 2, width + WALL / 2)]
    walls.append([width / 2, -WALL / 2, width + 2 * WALL, WALL])
    return {"discs": discs.tolist(), "walls": walls, "gravity": -980, "settling": settling}


def check(scene: Scene, steps: int, outcome: Numbers) -> None:
    x, y, *velocity = np.array(outcome).T
    width = scene["walls"][1][0] - WALL / 2
    assert ((x > 0) & (x < width) & (y > 0)).all(), "a disc left the box"
    assert np.hypot(*velocity).mean() < 5, "the heap has not settled"
    cover = len(x) * np.pi * RADIUS**2 / (width * 2 * y.mean())
    assert 0.7 < cover < 1, f"the discs cover {cover:.0%} of the heap"


def check_asleep(scene: Scene, steps: int, outcome: Numbers) -> None:
    check(scene, steps, outcome)
    assert not np.array(outcome)[:, 2:].any(), "the heap is not asleep"


def engine(discs: Numbers, walls: Numbers, gravity: float, settling: int) -> Trial:
    world = World(standard_systems())
    for x, y, width, height in walls:
        world.spawn(Transform(x, y), AABB(width, height))
    for x, y, vx, vy, radius in discs:
        world.spawn(Transform(x, y), Velocity(vx, vy), Gravity(y=gravity), Sphere(radius), Body())
    return Trial(world.step, lambda: motions(world)).after(settling)


HEAP = Race(
    name="heap",
    title=f"A settled heap of {{}} discs, {ACROSS} wide",
    size=2000,
    describe=describe,
    engine=engine,
    peer_name="pymunk",
    peer=Side("benchmarks.peers.in_pymunk:heap", "pymunk"),
    check=check,
    must=1.5,
    goal=3,
)
HEAP_BOX2D = replace(
    HEAP,
    name="heap-box2d",
    peer_name="Box2D 3, kept awake",
    peer=Side("benchmarks.peers.in_box2d:heap", "pyb2d3"),
    must=None,
    goal=None,
    samples=300,
)
_RESTED = replace(HEAP_BOX2D, describe=partial(describe, settling=900))
"""Box2D takes about 700 steps to put the heap to sleep."""
HEAP_ASLEEP = replace(
    _RESTED,
    name="heap-asleep",
    peer_name="Box2D 3, asleep",
    peer=Side("benchmarks.peers.in_box2d:sleeping_heap", "pyb2d3"),
    peer_work=replace(_RESTED, check=check_asleep),
)

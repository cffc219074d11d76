"""Discs that bounce off each other in a box: the engine against pymunk and Box2D."""

import math
from dataclasses import replace

import numpy as np

from benchmarks.race import Race
from benchmarks.trial import Numbers, Scene, Trial
from benchmarks.workers import Side
from benchmarks.worlds import motions
from ecs_engine import World
from ecs_engine.components import AABB, Body, Response, Sphere, Transform, Velocity
from ecs_engine.systems import standard_systems

RADIUS = 4
COVER = 0.2
WALL = 100
"""Pixels thick."""


def describe(count: int) -> Scene:
    """Discs as x, y, velocity and radius, apart from each other. Walls as centre, width and height."""
    random = np.random.default_rng(0)
    side, across = math.sqrt(count * math.pi * RADIUS**2 / COVER), math.ceil(math.sqrt(count))
    pitch = side / across
    cells = np.column_stack(np.divmod(random.permutation(across**2)[:count], across))
    places = cells * pitch + random.uniform(RADIUS, pitch - RADIUS, (count, 2))
    discs = np.column_stack([places, random.uniform(-100, 100, (count, 2)), np.full(count, RADIUS)])
    edges, middle, length = (-WALL / 2, side + WALL / 2), side / 2, side + 2 * WALL
    walls = [[x, middle, WALL, length] for x in edges] + [[middle, y, length, WALL] for y in edges]
    return {"discs": discs.tolist(), "walls": walls}


def check(scene: Scene, steps: int, outcome: Numbers) -> None:
    start, end = np.array(scene["discs"]), np.array(outcome)
    side = scene["walls"][1][0] - WALL / 2
    assert ((end[:, :2] > 0) & (end[:, :2] < side)).all(), "a disc left the box"
    deflected = ~np.isclose(np.hypot(*end[:, 2:].T), np.hypot(*start[:, 2:4].T))
    assert deflected.mean() > 0.5, "most discs have hit no other"
    energy = np.square(end[:, 2:]).sum() / np.square(start[:, 2:4]).sum()
    assert 0.8 < energy < 1.2, f"the discs have {energy:.0%} of their energy"


def build(discs: Numbers, walls: Numbers) -> World:
    world = World(standard_systems())
    for x, y, width, height in walls:
        world.spawn(Transform(x, y), AABB(width, height))
    for x, y, vx, vy, radius in discs:
        world.spawn(Transform(x, y), Velocity(vx, vy), Sphere(radius), Body(Response.BOUNCE))
    return world


def engine(discs: Numbers, walls: Numbers) -> Trial:
    world = build(discs, walls)
    return Trial(world.step, lambda: motions(world))


CROWD = Race(
    name="crowd",
    title="{} bouncing discs of radius 4, covering a fifth of a box",
    size=10_000,
    describe=describe,
    engine=engine,
    peer_name="pymunk",
    peer=Side("benchmarks.peers.in_pymunk:crowd", "pymunk"),
    check=check,
    must=2.5,
    goal=5,
)
CROWD_BOX2D = replace(
    CROWD,
    name="crowd-box2d",
    peer_name="Box2D 3",
    peer=Side("benchmarks.peers.in_box2d:crowd", "pyb2d3"),
    must=None,
    goal=None,
    # Its discs lose energy, and would fail the check after many more steps.
    samples=120,
)

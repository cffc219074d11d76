"""Boxes that walk along floors of tiles under gravity: the engine against Arcade's platformer engine."""

from dataclasses import replace

import numpy as np

from benchmarks.race import Race
from benchmarks.trial import DT, Numbers, Scene, Trial
from benchmarks.workers import Side
from benchmarks.worlds import motions
from ecs_engine import World
from ecs_engine.components import AABB, Body, Gravity, Transform, Velocity
from ecs_engine.systems import standard_systems

TILE, FLOORS, TILES_A_FLOOR, STOREY = 16, 50, 200, 96
WIDTH, HEIGHT = 12, 24


def describe(count: int) -> Scene:
    """Tiles as x and y. Walkers as x, y and velocity, a little above a floor and facing its far end."""
    random, length = np.random.default_rng(0), TILE * TILES_A_FLOOR
    tiles = [[column * TILE, floor * STOREY] for floor in range(FLOORS) for column in range(TILES_A_FLOOR)]
    x = random.uniform(TILE, length - 2 * TILE, count)
    y = random.integers(FLOORS, size=count) * STOREY + (TILE + HEIGHT) / 2 + random.uniform(1, 10, count)
    speed = random.uniform(30, 60, count) * np.sign(length / 2 - x)
    walkers = np.column_stack([x, y, speed]).tolist()
    return {"tiles": tiles, "tile": TILE, "walkers": walkers, "size": (WIDTH, HEIGHT), "gravity": 980}


def check(scene: Scene, steps: int, outcome: Numbers) -> None:
    (x, y, speed), end = np.transpose(scene["walkers"]), np.array(outcome)
    np.testing.assert_allclose(end[:, 0], x + speed * steps * DT, atol=0.01)
    np.testing.assert_allclose(end[:, 1], y // STOREY * STOREY + (TILE + HEIGHT) / 2, atol=0.5)


def engine(tiles: Numbers, tile: int, walkers: Numbers, size: tuple[int, int], gravity: float) -> Trial:
    """The walkers pass through each other, as Arcade's do."""
    world = World(standard_systems())
    for x, y in tiles:
        world.spawn(Transform(x, y), AABB(tile, tile))
    for x, y, speed in walkers:
        world.spawn(
            Transform(x, y), Velocity(speed), Gravity(y=-gravity), AABB(*size, layer=2, mask=1), Body()
        )
    return Trial(world.step, lambda: motions(world))


WALKERS = Race(
    name="walkers",
    title="{} walkers under gravity on 10,000 static boxes",
    size=1000,
    describe=describe,
    engine=engine,
    peer_name="Arcade",
    peer=Side("benchmarks.peers.in_arcade:walkers", "arcade"),
    check=check,
    must=150,
    goal=200,
    samples=200,
)
FEW_WALKERS = replace(
    WALKERS, name="few-walkers", title="The same with {} walkers", size=20, must=15, goal=25, samples=1000
)

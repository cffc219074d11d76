"""Paths across an office, and a brawl in it: the engine against Arcade's grid A* and its plain walkers."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from benchmarks.race import Race
from benchmarks.trial import DT, Numbers, Scene, Trial
from benchmarks.walkers import WALKERS
from benchmarks.workers import Side
from benchmarks.worlds import motions
from ecs_engine import Assets, NavMesh, System, World, assets
from ecs_engine.components import (
    Animator,
    Body,
    Capsule,
    Gravity,
    Health,
    HitSphere,
    HitStop,
    Invulnerability,
    Knockback,
    NavBody,
    PathFollower,
    Sprite,
    Team,
    Transform,
    Velocity,
)
from ecs_engine.events import AnimationFinished
from ecs_engine.systems import standard_systems

CELL, RADIUS = 32, 7
HEALTH = 10_000
"""Enough that nobody dies, and the fight stays the same size."""

# Arcade's search gives up after 500 cells, so the office has fewer.
OFFICE = """
...........#............
.##..##....#..###..###..
.##..##....#............
..............###..###..
.##..##.................
.##..##....#............
...........#..###..###..
...........#............
####..######............
...........#####..######
..#...#.........#.......
..#...#...##....#..##...
..#...#...##.......##...
..........##............
..#...#.........#.......
..#...#.........#..###..
.......#####....#.......
.###............#..#....
.....#.....##......#....
.....#..................
"""
PLAN = [[tile == "." for tile in row] for row in OFFICE.split()]


def _free_cells() -> Numbers:
    rows, columns = np.flipud(PLAN).nonzero()
    centres: Numbers = ((np.column_stack([columns, rows]) + 0.5) * CELL).tolist()
    return centres


def _on_floor(points: Sequence[Sequence[float]]) -> bool:
    return all(x >= 0 and y >= 0 and PLAN[-1 - int(y // CELL)][int(x // CELL)] for x, y, *_ in points)


def describe_trips(count: int) -> Scene:
    """Trips between two free cells, as x and y of each."""
    random, cells = np.random.default_rng(0), _free_cells()
    trips = [random.choice(cells, 2, replace=False).ravel().tolist() for _ in range(count)]
    return {"plan": PLAN, "cell": CELL, "radius": RADIUS, "trips": trips}


def check_paths(scene: Scene, steps: int, paths: list[Numbers]) -> None:
    for path, trip in zip(paths, scene["trips"], strict=True):
        assert path, f"no way was found for {trip}"
        np.testing.assert_allclose([*path[0][:2], *path[-1][:2]], trip)
        # An even count keeps clear of the middle of a diagonal, where a grid path touches a desk's corner.
        assert all(_on_floor(np.linspace(a, b, 20).tolist()) for a, b in pairwise(path)), (
            "a path crosses a desk"
        )


def paths(plan: list[list[bool]], cell: int, radius: int, trips: Numbers) -> Trial:
    mesh, found = NavMesh.from_grid(plan, cell), list[object]()

    def step() -> None:
        found[:] = [mesh.path((x, y), (to_x, to_y), radius) for x, y, to_x, to_y in trips]

    return Trial(step, lambda: found)


def describe_fighters(count: int) -> Scene:
    """Where the fighters start. Each has a cell to itself, and is matched with its neighbour in the list."""
    return {"places": np.random.default_rng(0).choice(_free_cells(), count, replace=False).tolist()}


def check_fight(scene: Scene, steps: int, outcome: tuple[Numbers, list[float]]) -> None:
    places, health = outcome
    assert _on_floor(places), "a fighter left the floor"
    moved = [math.dist(start, end[:2]) > 1 for start, end in zip(scene["places"], places, strict=True)]
    assert np.mean(moved) > 0.9, "the fighters did not walk"
    assert steps * DT < 5 or np.less(health, HEALTH).mean() > 0.5, "most fighters were never hit"


class Brawling(System):
    """Whoever has finished a punch faces its rival and throws another, at whoever is in the way."""

    def process(self, dt: float) -> None:
        for event in self.world.events(AnimationFinished):
            world, fighter = self.world, event.entity
            rival = world.get(fighter, PathFollower).goal
            assert isinstance(rival, int)
            world.get(fighter, Sprite).flip_x = (
                world.get(rival, Transform).x < world.get(fighter, Transform).x
            )
            world.get(fighter, Animator).restart()


def fighters(places: Numbers) -> Trial:
    world = World([*standard_systems(), Brawling()], Assets(assets.FOLDER), dimensions=3)
    world.add_resource(NavMesh.from_grid(PLAN, CELL))
    crowd = [
        world.spawn(
            *(Transform(x, y), Velocity(), Gravity(y=0, z=-980), Capsule(RADIUS, 20, offset=(0, 0, 17))),
            *(
                Body(),
                NavBody(),
                Sprite("brawler/hero.sheet.toml"),
                Animator("punch", world.random.uniform(0.4, 0.8)),
            ),
            *(Team(f"team {index % 2}"), Health(HEALTH), Knockback(), HitStop(), Invulnerability(0.3)),
            HitSphere(5, marker="fist", clip="punch", frames=(1, 2), knockback=90),
        )
        for index, (x, y) in enumerate(places)
    ]
    for index, fighter in enumerate(crowd):
        world.add(fighter, PathFollower(60, crowd[index ^ 1], stop_distance=24))
    return Trial(world.step, lambda: (motions(world), [world.get(each, Health).current for each in crowd]))


PATHS = Race(
    name="paths",
    title="{} paths across an office of 24x20 cells",
    size=100,
    describe=describe_trips,
    engine=paths,
    peer_name="Arcade",
    peer=Side("benchmarks.peers.in_arcade:paths", "arcade"),
    check=check_paths,
    must=20,
    samples=200,
)
FIGHTERS = Race(
    name="fighters",
    title="{} fighters that find paths and fight, against as many plain walkers",
    size=200,
    describe=describe_fighters,
    engine=fighters,
    peer_name="Arcade",
    peer=WALKERS.peer,
    peer_work=WALKERS,
    check=check_fight,
    must=5,
    samples=500,
)

"""Whether the cost of physics follows what changed. Each figure is a ratio of two times taken in turns."""

import itertools
import math
from collections.abc import Callable
from statistics import median
from time import perf_counter

import numpy as np

from benchmarks import crowd
from benchmarks.report import figure, marked
from benchmarks.trial import Trial
from benchmarks.workers import scaled
from ecs_engine import World
from ecs_engine.components import AABB, Body, Polygon, Response, Sphere, Transform, Velocity
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.systems import ray_cast, standard_systems

SHAPES, PITCH = 50_000, 32
"""The rays' world is a square of boxes, this many pixels apart, with one on the origin."""

TURN = 10
"""How many samples one side takes before the other has its turn."""


def ratio(costly: Trial, plain: Trial, samples: int) -> float:
    """The median time of one trial over that of another. Each one's outcome must be true."""
    seconds: tuple[list[float], list[float]] = [], []
    for _ in range(max(samples // TURN, 1)):
        for trial, times in zip((costly, plain), seconds, strict=True):
            trial.run(1)
            for _ in range(TURN):
                trial.before()
                start = perf_counter()
                trial.step()
                times.append(perf_counter() - start)
            assert trial.outcome()
    return median(seconds[0]) / median(seconds[1])


def churn(count: int, samples: int) -> float:
    """The oldest disc is replaced by a new one in its place. That is timed along with the step."""
    world = crowd.build(**crowd.describe(count))
    discs = iter(itertools.count(int(world.entities(Body)[0])))

    def replace_and_step() -> None:
        at = world.get(oldest := next(discs), Transform)
        x, y = at.x, at.y
        world.despawn(oldest)
        world.spawn(Transform(x, y), Velocity(60, 30), Sphere(crowd.RADIUS), Body(Response.BOUNCE))
        world.step()

    def all_there() -> bool:
        return len(world.entities(Body)) == count

    return ratio(Trial(replace_and_step, all_there), Trial(world.step, all_there), samples)


def boxes(*parts: object) -> World:
    world = World(standard_systems())
    rows, columns = np.divmod(np.arange(SHAPES), math.isqrt(SHAPES))
    world.spawn_many(SHAPES, Transform(columns * PITCH, rows * PITCH), AABB(16, 16), *parts)  # type: ignore[arg-type]
    world.step()
    return world


def ray(world: World, length: float = 20, before: Callable[[], object] = lambda: None) -> Trial:
    """A diagonal ray that strikes the first entity, a box on the origin, within 20 pixels."""

    def strike() -> bool:
        hit = ray_cast(world, (-20, -18), (length - 20, length - 18))
        return hit is not None and hit.entity == 1

    return Trial(strike, strike, before)


def ray_after_spawn(samples: int) -> float:
    world = boxes()
    return ratio(ray(world, before=lambda: world.spawn(Transform(500, 500), AABB(4, 4))), ray(world), samples)


def ray_in_block(samples: int) -> float:
    world, other = boxes(), boxes()
    with world.columns(Transform, AABB) as (at, _):
        at.x += 1
        at.y += 1
        return ratio(ray(world), ray(other), samples)


def ray_among_bodies(samples: int) -> float:
    return ratio(ray(boxes(Velocity(1), Body())), ray(boxes()), samples)


def long_ray(samples: int) -> float:
    world = boxes()
    return ratio(ray(world, PITCH * math.sqrt(SHAPES)), ray(world), samples)


def edited_polygon(count: int) -> Trial:
    world, heights = World(standard_systems()), itertools.count(100)
    first, *_ = (
        world.spawn(Transform(n * PITCH), Polygon([(-8, -8), (8, -8), (-8, 8 + n / count)]))
        for n in range(count)
    )

    def edit() -> None:
        world.get(first, Polygon).points = [(-8, -8), (8, -8), (-8, next(heights) / 10)]

    return ray(world, before=edit)


def edited_chunk(count: int) -> Trial:
    world = World(standard_systems())
    owner, level = world.spawn(), world.resource(LevelShapes)
    corners = PITCH * np.column_stack(np.divmod(np.arange(64), 8)) - 8
    chunk = np.hstack([corners, corners + 16])
    for number in range(count):
        level.replace(owner, number, [Pieces(boxes=chunk + 8 * PITCH * np.tile(divmod(number, 64), 2))])
    return ray(world, before=lambda: level.replace(owner, 0, [Pieces(boxes=chunk)]))


COSTS: list[tuple[str, str, Callable[[int], float], int, float]] = [
    (
        "body-churn",
        "A step in which one of 1,000 bodies is replaced, against a steady step",
        lambda samples: churn(1000, samples),
        1000,
        1.4,
    ),
    ("big-body-churn", "The same with 100,000 bodies", lambda samples: churn(100_000, samples), 100, 1.4),
    (
        "ray-after-spawn",
        "A ray after a spawn among 50,000 shapes, against a plain ray",
        ray_after_spawn,
        1000,
        4,
    ),
    ("ray-in-block", "A ray inside a `columns` block that wrote their x and y", ray_in_block, 1000, 4),
    ("ray-among-bodies", "A second ray among 50,000 moving bodies", ray_among_bodies, 1000, 4),
    ("long-ray", "A diagonal ray across them all that hits at once, against a short one", long_ray, 1000, 10),
    (
        "polygon-edit",
        "A ray after editing one of 4,000 different polygons, against one of 4",
        lambda samples: ratio(edited_polygon(4000), edited_polygon(4), samples),
        1000,
        1.5,
    ),
    (
        "chunk-edit",
        "A ray after replacing one of a level's 4,000 chunks, against one of 4",
        lambda samples: ratio(edited_chunk(4000), edited_chunk(4), samples),
        1000,
        1.5,
    ),
]
"""Name, workload, what measures it, samples, and the most that the ratio may be."""


def rows(effort: float) -> list[tuple[str, str, str, str]]:
    found = []
    for name, workload, measure, samples, most in COSTS:
        times = measure(scaled(samples, effort))
        found.append((f"`{name}`", workload, marked(f"{figure(times)}x", holds=times <= most), f"{most:g}x"))
    return found

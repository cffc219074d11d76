"""What ten times the entities cost in time and memory, in awkward layouts too."""

import gc
import math
import tracemalloc
from collections.abc import Callable
from statistics import median

import numpy as np

from benchmarks import crowd, horde, sprites
from benchmarks.report import Row, Study, figure, marked
from benchmarks.trial import Scene, Trial
from benchmarks.workers import Side, alternate, outcome_of, scaled

SIZES = 5_000, 50_000
MOST_TIME, MOST_MEMORY = 15, 11
"""How many times over the larger size may cost."""

MOST_BYTES_A_SPRITE = 1000


def mixed_sizes(count: int) -> Scene:
    """Radii from 1 to 32, with as much area in each octave of size. Some start overlapping."""
    scene = crowd.describe(count)
    radii = np.random.default_rng(1).uniform(32**-2, 1, count) ** -0.5
    return scene | {"discs": np.column_stack([np.array(scene["discs"])[:, :4], radii]).tolist()}


def one_huge_shape(count: int) -> Scene:
    """The floor of the box is a million pixels square."""
    scene, side = crowd.describe(count), 1e6
    return scene | {"walls": [*(wall for wall in scene["walls"] if wall[1] > 0), [0, -side / 2, side, side]]}


def far_apart(count: int) -> Scene:
    across = math.isqrt(count)
    discs = [
        [n % across * 1e6, n // across * 1e6, *disc[2:]]
        for n, disc in enumerate(crowd.describe(count)["discs"])
    ]
    return {"discs": discs, "walls": []}


def one_spot(count: int) -> Scene:
    return {"discs": [[0, 0, 0, 0, crowd.RADIUS]] * count, "walls": []}


def packed_horde(count: int) -> Scene:
    """It has already closed in, which a large one would not do while it is timed."""
    scene = horde.describe(count)
    return scene | {"chasers": (np.array(scene["chasers"]) / 2).tolist()}


def horde_on_one_spot(count: int) -> Scene:
    """Without shots, each of which would touch the whole horde."""
    return horde.describe(count) | {"chasers": [[0, 0]] * count, "shots": 0}


LAYOUTS: dict[str, tuple[Callable[..., Trial], Callable[[int], Scene]]] = {
    "Moving, animated sprites": (sprites.stepped, sprites.describe),
    "Bouncing discs": (crowd.engine, crowd.describe),
    "Radii from 1 to 32": (crowd.engine, mixed_sizes),
    "On one shape a million pixels wide": (crowd.engine, one_huge_shape),
    "A million pixels apart": (crowd.engine, far_apart),
    "Chasers that keep apart, and shots": (horde.chasing, packed_horde),
    "Chasers from one spot": (horde.chasing, horde_on_one_spot),
}


def weighed(maker: Callable[..., Trial], describe: Callable[[int], Scene], count: int) -> Trial:
    """Its outcome is the most bytes in use while a world is built and stepped, arrays included."""

    def peak() -> int:
        maker(**describe(100)).run(3)
        scene = describe(count)
        gc.collect()
        tracemalloc.start()
        try:
            trial = maker(**scene)
            for _ in range(10):
                trial.step()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    return Trial(lambda: None, peak)


def _bytes(maker: Callable[..., Trial], describe: Callable[[int], Scene], count: int) -> int:
    return int(outcome_of(Side(weighed), {"maker": maker, "describe": describe, "count": count}))


def _growth(costs: list[float], most: float) -> Row:
    small, large = costs
    return f"{figure(small)} to {figure(large)}", marked(
        f"{figure(large / small)}x", holds=large <= most * small
    )


def scale_rows(effort: float) -> list[Row]:
    rows = []
    for title, (maker, describe) in LAYOUTS.items():
        results = alternate([(Side(maker), describe(size)) for size in SIZES], scaled(100, effort))
        assert all(np.isfinite(result.outcome).all() for result in results)
        times = [median(result.seconds) * 1000 for result in results]
        megabytes = [_bytes(maker, describe, size) / 1e6 for size in SIZES]
        rows.append((title, *_growth(times, MOST_TIME), *_growth(megabytes, MOST_MEMORY)))
    return rows


def memory_rows(effort: float) -> list[Row]:
    each = _bytes(sprites.stepped, sprites.describe, 100_000) / 100_000
    rows: list[Row] = [
        (
            "100,000 moving, animated sprites",
            marked(figure(each), holds=each < MOST_BYTES_A_SPRITE),
            "under 1,000",
        )
    ]
    for count in (1_000, 10_000):
        rows.append(
            (
                f"{count:,} bodies on one spot",
                figure(_bytes(crowd.engine, one_spot, count) / count),
                "bounded",
            )
        )
    return rows


SCALE = Study(
    "scale",
    (
        "From 5,000 to 50,000",
        "Step, ms",
        f"Growth, at most {MOST_TIME}x",
        "Memory, MB",
        f"Growth, at most {MOST_MEMORY}x",
    ),
    scale_rows,
)
MEMORY = Study("memory", ("Scene", "Peak bytes an entity", "Must"), memory_rows)

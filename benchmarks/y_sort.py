"""What YSort adds to preparing a frame of moving sprites."""

from statistics import median
from typing import Any

import numpy as np

from benchmarks import sprites
from benchmarks.frames import prepared_frames
from benchmarks.report import Row, Study, figure, marked, milliseconds
from benchmarks.trial import Trial
from benchmarks.workers import Side, alternate, scaled, steps_taken
from ecs_engine.components import Sprite, YSort

COUNT, MOST = 20_000, 2


def prepared(y_sorted: bool, **scene: Any) -> Trial:
    world = sprites.build(**scene)
    for entity, _ in list(world.query(Sprite)) if y_sorted else ():
        world.add(entity, YSort())
    return prepared_frames(world)


def rows(effort: float) -> list[Row]:
    scene, samples = sprites.describe(COUNT), scaled(300, effort)
    plain, by_y = alternate([(Side(prepared), scene | {"y_sorted": each}) for each in (False, True)], samples)
    steps = steps_taken(samples)
    highest_first = np.argsort(-sprites.expected(scene, steps)[:, 1])
    sprites.check_picture(scene, steps, plain.outcome)
    sprites.check_picture(
        scene | {"sprites": np.take(scene["sprites"], highest_first, 0)}, steps, by_y.outcome
    )
    ratio = median(by_y.seconds) / median(plain.seconds)
    cost = marked(f"{figure(ratio)}x", holds=ratio <= MOST)
    return [(f"{COUNT:,}", milliseconds(plain.seconds), milliseconds(by_y.seconds), cost)]


Y_SORT = Study(
    "y-sort", ("Moving, animated sprites", "Unsorted, ms", "With YSort, ms", f"At most {MOST}x"), rows
)

"""For components with a `duration` and a `remaining` time."""

import numpy as np

from ecs_engine.core.checks import require
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.fields import Array
from ecs_engine.core.storage import Storage


def count_down(table: Storage, dt: float) -> None:
    left = table["remaining"][table.rows] - dt
    table["remaining"][table.rows] = np.where(left > TIME_TOLERANCE, left, 0.0)


def restart(table: Storage, entities: Array) -> None:
    """Those that have the component run for its duration, unless they already have longer to go."""
    rows = table.find(entities)
    rows = rows[rows >= 0]
    durations = table["duration"][rows]
    require(table, "duration", rows, durations >= 0, "it must be 0 or more")
    table["remaining"][rows] = np.maximum(table["remaining"][rows], durations)

"""Timing for the components that have a `duration` and a `remaining` time."""

from typing import Any

import numpy as np

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.tables import Array, Table


def count_down(table: Table[Any], dt: float) -> None:
    rows = table.rows[table["remaining"][table.rows] != 0]
    if len(rows):
        left = table["remaining"][rows] - dt
        table.write(rows)["remaining"][rows] = np.where(left > TIME_TOLERANCE, left, 0.0)


def restart(table: Table[Any], entities: Array) -> None:
    """Start the countdown of each entity that has the component, unless it has longer to go already."""
    rows = table.find(entities)
    rows = rows[rows >= 0]
    durations = table["duration"][rows]
    table.require("duration", rows, durations >= 0, "it must be 0 or more")
    table.write(rows)["remaining"][rows] = np.maximum(table["remaining"][rows], durations)

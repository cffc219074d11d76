"""Timing for the components that have a `duration` and a `remaining` time."""

from typing import Any

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.tables import Array, Table


def count_down(table: Table[Any], dt: float) -> None:
    rows = table.rows
    if (rows := rows[table["remaining"][rows] != 0]).size:
        _count_down(rows, table.write(rows)["remaining"], float(dt))


def restart(table: Table[Any], entities: Array) -> None:
    """Start the countdown of each entity that has the component, unless it has longer to go already."""
    rows = table.find(entities)
    columns = table.write(rows := rows[rows >= 0])
    if not _restart(rows, columns["remaining"], columns["duration"]):
        table.require("duration", rows, columns["duration"][rows] >= 0, "it must be 0 or more")


@kernel
def _count_down(rows: Ints, remaining: Floats, dt: float) -> None:
    for row in rows:
        remaining[row] = remaining[row] - dt if remaining[row] - dt > TIME_TOLERANCE else 0.0


@kernel
def _restart(rows: Ints, remaining: Floats, duration: Floats) -> bool:
    """Raise each remaining time to its duration. Returns False at a duration that is negative or NaN."""
    for row in rows:
        if not duration[row] >= 0:
            return False
        remaining[row] = max(remaining[row], duration[row])
    return True

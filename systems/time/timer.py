"""Counts timers up, and fires those that are due."""

import numpy as np

from ecs_engine.components.timer import Timer
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.animation import TimerFired

SHORTEST_REPEAT = 1e-6
"""Seconds. Every firing is an event, and a shorter interval would fill memory with them."""

MAX_FIRINGS = 10_000_000
"""Of one timer in one step, for the same reason."""


class TimerSystem(System):
    """Reads and writes Timer. Emits TimerFired."""

    phase = Phase.TIMER

    @idle_without(Timer)
    def process(self, dt: float) -> None:
        world = self.world
        timers = world.table(Timer)
        index = world.select(Timer).index
        interval, repeat, active = timers["interval"][index], timers["repeat"][index], timers["active"][index]
        rule = f"it must be {SHORTEST_REPEAT:f} seconds or more (or 0, for a timer that does not repeat)"
        timers.require("interval", index, interval >= repeat * SHORTEST_REPEAT, rule)
        timers.require_finite(index, "elapsed")

        columns = timers.write(index)
        elapsed = columns["elapsed"][index] = (timers["elapsed"][index] + dt) * active
        due = np.flatnonzero(active & (elapsed + TIME_TOLERANCE >= interval))
        if not len(due):
            return
        rows, elapsed, interval, repeat = timers.rows[due], elapsed[due], interval[due], repeat[due]
        rule = f"it would fire more than {MAX_FIRINGS:,} times in this step"
        timers.require("interval", rows, ~repeat | (elapsed <= interval * MAX_FIRINGS), rule)
        firings = np.ones(len(due), np.int64)
        firings[repeat] = (elapsed[repeat] + TIME_TOLERANCE) // interval[repeat]
        columns["elapsed"][rows] = (elapsed - firings * interval) * repeat
        columns["active"][rows] = repeat
        world.emit_many(TimerFired, entity=world.row_entities[rows].repeat(firings))

"""The last few seconds of a scene, as snapshots and input."""

from collections import deque
from time import perf_counter
from typing import TYPE_CHECKING

from ecs_engine.core.world import World
from ecs_engine.input.feed import Feed, Reading

if TYPE_CHECKING:
    from ecs_engine.core.state.snapshot import Snapshot

SPAN = 5.0
"""Seconds of game time that can be rewound."""

CLOSED_GAP = 0.25
"""The shortest time between snapshots while the inspector is closed, in seconds."""

CLOSED_SHARE, OPEN_SHARE = 0.005, 0.1
"""The most of the game's time that goes on snapshots, with the inspector closed and open."""

MAX_CLOSED_ENTITIES = 2000
"""A larger world is snapshotted only while the inspector is open, as one snapshot could drop a frame."""


class History:
    def __init__(self) -> None:
        self.problem = ""
        """Why this scene cannot be rewound, if it cannot."""
        self._snapshots: deque[tuple[float, Snapshot]] = deque()
        self._costs: deque[float] = deque(maxlen=3)
        self.repeating = False
        """Whether steps that were rewound take the input that they had."""
        self._inputs: deque[tuple[int, float, Reading]] = deque()
        """Each step's number, the time at its end, and its input."""

    def script_input(self, world: World, feed: Feed) -> None:
        """Before a step: give it the input that it had, if it is being repeated."""
        feed.scripted = self._input_of(world.steps + 1) if self.repeating else None
        self.repeating = feed.scripted is not None

    def record_input(self, world: World, feed: Feed) -> None:
        """After a step, even one that raised."""
        inputs, feed.scripted = self._inputs, None
        if not self.repeating:
            while inputs and inputs[-1][0] >= world.steps:
                inputs.pop()
            inputs.append((world.steps, world.time, feed.reading))
            while inputs[0][1] < world.time - SPAN:
                inputs.popleft()

    def repeat_inputs(self, world: World, feed: Feed) -> None:
        self.repeating = self._input_of(world.steps + 1) is not None
        if self.repeating:
            # So that what was held before the first of those steps does not count as pressed in it.
            feed.scripted = self._input_of(world.steps)
            feed.advance()
            feed.scripted = None

    def seconds(self, world: World) -> float:
        return max(world.time - self._snapshots[0][0], 0.0) if self._snapshots else 0.0

    def remember(self, world: World, *, watched: bool) -> None:
        if self.problem:
            return
        # A game that loads a save goes back in time by itself.
        while self._snapshots and self._snapshots[-1][0] > world.time:
            self._snapshots.pop()
        while self._snapshots and self._snapshots[0][0] < world.time - SPAN:
            self._snapshots.popleft()
        if self._is_due(world, watched):
            start = perf_counter()
            try:
                self._snapshots.append((world.time, world.snapshot()))
            except Exception as error:  # Copying a game's own objects may raise anything.
                self.problem = str(error)
            self._costs.append(perf_counter() - start)

    def rewind(self, world: World) -> None:
        """Go back to the latest snapshot from before now."""
        while len(self._snapshots) > 1 and self._snapshots[-1][0] >= world.time:
            self._snapshots.pop()
        if self._snapshots:
            world.restore(self._snapshots[-1][1])
            world.scenes.requests.clear()

    def _input_of(self, step: int) -> Reading | None:
        return next((reading for number, _, reading in self._inputs if number == step), None)

    def _is_due(self, world: World, watched: bool) -> bool:
        if not watched and len(world) > MAX_CLOSED_ENTITIES:
            return False
        # The least of a few, since the first pays for imports and any may be interrupted.
        cost = min(self._costs) if len(self._costs) > 1 else 0.0
        gap = cost / OPEN_SHARE if watched else max(cost / CLOSED_SHARE, CLOSED_GAP)
        return not self._snapshots or world.time - self._snapshots[-1][0] >= gap

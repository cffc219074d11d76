"""The last few seconds of a scene, as snapshots."""

from collections import deque
from time import perf_counter
from typing import TYPE_CHECKING

from ecs_engine.core.world import World

if TYPE_CHECKING:
    from ecs_engine.core.state.snapshot import Snapshot

SPAN = 5.0
"""Seconds of game time that can be rewound."""

UNWATCHED_GAP = 0.25
"""The fewest seconds between snapshots while the inspector is closed. While it is open, there is no least."""

UNWATCHED_SHARE, WATCHED_SHARE = 0.005, 0.1
"""The most of the game's time that goes on snapshots, with the inspector closed and open."""

UNWATCHED_ENTITIES = 2000
"""With more, one snapshot could drop a frame, so none is taken unless the inspector is open."""


class History:
    def __init__(self) -> None:
        self.problem = ""
        """Why this scene cannot be rewound, if it cannot."""
        self._snapshots: deque[tuple[float, Snapshot]] = deque()
        self._costs: deque[float] = deque(maxlen=3)

    def seconds(self, world: World) -> float:
        return max(world.time - self._snapshots[0][0], 0.0) if self._snapshots else 0.0

    def remember(self, world: World, *, watched: bool) -> None:
        if self.problem:
            return
        self._drop_later_than(world.time)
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

    def _is_due(self, world: World, watched: bool) -> bool:
        if not watched and len(world) > UNWATCHED_ENTITIES:
            return False
        # The least of a few, since the first pays for imports and any may be interrupted.
        cost = min(self._costs) if len(self._costs) > 1 else 0.0
        gap = cost / WATCHED_SHARE if watched else max(cost / UNWATCHED_SHARE, UNWATCHED_GAP)
        return not self._snapshots or world.time - self._snapshots[-1][0] >= gap

    def _drop_later_than(self, time: float) -> None:
        """A game that loads a save goes back in time by itself."""
        while self._snapshots and self._snapshots[-1][0] > time:
            self._snapshots.pop()

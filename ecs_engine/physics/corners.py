"""One array for the corners of every polygon."""

from collections import defaultdict
from collections.abc import Hashable

from ecs_engine.geometry.outlines import Outline
from ecs_engine.geometry.shape import Corner
from ecs_engine.tables import grown


class CornerPool:
    """Gives each outline a run of `corners`, which is used again once its holder releases it."""

    def __init__(self) -> None:
        self.corners = Corner.zeros(64)
        self.end = 0
        """Where the corners that nothing has used yet begin."""
        self._held: defaultdict[Hashable, list[tuple[int, int]]] = defaultdict(list)
        self._free: defaultdict[int, list[int]] = defaultdict(list)
        """Where the free runs of each length begin."""

    def add(self, holder: Hashable, outline: Outline) -> tuple[int, int]:
        """Store an outline, and return its first corner and how many it has. The array may move."""
        count = len(outline.corners)
        if self._free[count]:
            first = self._free[count].pop()
        else:
            first = self.end
            self.extend_to(first + count)
        self.corners[first : first + count] = list(outline.corners)
        self._held[holder].append((first, count))
        return first, count

    def extend_to(self, end: int) -> None:
        """Hand the caller the corners from `self.end` up to a new end. The array may move."""
        self.end = end
        if end > len(self.corners):
            self.corners = grown(self.corners, 2 * end)

    def release(self, holder: Hashable) -> None:
        for first, count in self._held.pop(holder, ()):
            self._free[count].append(first)

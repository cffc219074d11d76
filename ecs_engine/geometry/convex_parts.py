"""Cuts any outline into convex polygons."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

Point = tuple[float, float]

SAME_PLACE = 1e-7
"""Pixels. Far below anything drawn by hand, and far above the rounding of a crossing point."""

FINEST = 1e-3
"""Pixels. Shorter sides and thinner parts are dropped: nobody can see them, and they have no sure normal."""


class _Edge(NamedTuple):
    """A side that is not vertical, from its left end to its right."""

    start: Point
    end: Point

    @property
    def slope(self) -> float:
        return (self.end[1] - self.start[1]) / (self.end[0] - self.start[0])

    def height(self, x: float) -> float:
        return self.end[1] if x == self.end[0] else self.start[1] + (x - self.start[0]) * self.slope


class _Part:
    """A convex polygon that grows to the right."""

    def __init__(self, x: float, floor: _Edge, roof: _Edge) -> None:
        self.floor, self.roof = floor, roof
        self.lower, self.upper = [(x, floor.height(x))], [(x, roof.height(x))]

    def continues_as(self, x: float, floor: _Edge, roof: _Edge) -> bool:
        gap = abs(floor.height(x) - self.lower[-1][1]) + abs(roof.height(x) - self.upper[-1][1])
        return gap < SAME_PLACE and floor.slope >= self.floor.slope and roof.slope <= self.roof.slope

    def extend(self, x: float, floor: _Edge, roof: _Edge) -> None:
        self.lower.append((x, floor.height(x)))
        self.upper.append((x, roof.height(x)))
        self.floor, self.roof = floor, roof

    def outline(self) -> list[Point]:
        """The corners that stand clear of the line between their neighbours. A sliver has fewer than 3."""
        ring = self.lower + self.upper[::-1]
        index = kept = 0
        while len(ring) >= 3 and kept < len(ring):
            index %= len(ring)
            (ax, ay), (bx, by), (cx, cy) = ring[index - 1], ring[index], ring[(index + 1) % len(ring)]
            if (bx - ax) * (cy - ay) - (by - ay) * (cx - ax) > FINEST * math.hypot(cx - ax, cy - ay):
                index, kept = index + 1, kept + 1
            else:
                del ring[index]
                kept = 0
        return ring


def convex_parts(outline: Sequence[Point]) -> list[list[Point]]:
    """Counter-clockwise convex polygons that cover the inside of an outline, without overlapping.

    The outline may wind either way, repeat points and cross itself, in which case the even-odd rule says
    what is inside, as it does in Tiled. Cuts are vertical, so a floor is never cut into wedges.
    """
    parts: list[_Part] = []
    growing: list[_Part] = []
    for left, right, edges in _strips(outline):
        before, growing = growing, []
        for floor, roof in zip(edges[::2], edges[1::2], strict=True):
            if max(roof.height(x) - floor.height(x) for x in (left, right)) < SAME_PLACE:
                continue
            part = next((part for part in before if part.continues_as(left, floor, roof)), None)
            if part is None:
                parts.append(part := _Part(left, floor, roof))
            part.extend(right, floor, roof)
            growing.append(part)
    return [points for part in parts if len(points := part.outline()) >= 3]


def _strips(outline: Sequence[Point]) -> Iterator[tuple[float, float, list[_Edge]]]:
    """Vertical strips within which no sides end or cross, with those sides from the bottom up."""
    sides = pairwise([*outline, *outline[:1]])
    waiting = sorted((_Edge(min(a, b), max(a, b)) for a, b in sides if a[0] != b[0]), reverse=True)
    edges: list[_Edge] = []
    for left, right in pairwise(sorted({x for x, _ in outline})):
        edges = [edge for edge in edges if edge.end[0] > left]
        while waiting and waiting[-1].start[0] <= left:
            edges.append(waiting.pop())
        for start, end in pairwise(sorted({left, right, *_crossings(edges, left, right)})):
            yield start, end, [e for _, e in sorted((e.height(start) + e.height(end), e) for e in edges)]


def _crossings(edges: list[_Edge], left: float, right: float) -> Iterator[float]:
    heights = sorted((edge.height(left), edge.height(right)) for edge in edges)
    if all(a[1] <= b[1] + SAME_PLACE for a, b in pairwise(heights)):
        return
    for index, (low_start, low_end) in enumerate(heights):
        for start, end in heights[index + 1 :]:
            if low_end > end + SAME_PLACE:
                yield left + (right - left) * (start - low_start) / (start - low_start + low_end - end)

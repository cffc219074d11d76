"""Cuts any outline into convex polygons."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

Point = tuple[float, float]

SAME_PLACE = 1e-7
"""Pixels. Far below anything drawn by hand, and far above the rounding of a crossing point."""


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
        for chain, old, new in ((self.lower, self.floor, floor), (self.upper, self.roof, roof)):
            if len(chain) > 1 and old.slope == new.slope:
                chain.pop()
            chain.append((x, new.height(x)))
        self.floor, self.roof = floor, roof

    def outline(self) -> list[Point]:
        ring = self.lower + self.upper[::-1]
        return [a for a, b in pairwise(ring + ring[:1]) if abs(a[0] - b[0]) + abs(a[1] - b[1]) > SAME_PLACE]


def convex_parts(outline: Sequence[Point]) -> list[list[Point]]:
    """Counter-clockwise convex polygons that cover exactly the inside of an outline, without overlapping.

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

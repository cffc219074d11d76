"""The ground of every planet, as tables that turn angles into heights and into distances along it."""

import math
from functools import lru_cache
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from ecs_engine.components.placement import Parent
from ecs_engine.components.planet import Planet, Polar
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.spatial.placing import wrapped
from ecs_engine.tables import Array, Rows, Watch

MIN_SEGMENTS = 720
"""Ground is measured in pieces of half a degree or less, over which its radius is as good as constant."""


class Outline(NamedTuple):
    """Ground at equal steps of angle. The last point repeats the first, one lap on."""

    radius: Array
    along: Array


class Grounds:
    """Every planet's outline, end to end. `planets` arguments are rows of the Planet table."""

    def __init__(self) -> None:
        self._watch: Watch | None = None

    def refresh(self, world: World) -> None:
        watch, self._watch = self._watch or world.watch(Planet), None
        if len(watch.poll()) and len(world.table(Planet)):
            self._build(world)
        self._watch = watch

    def lap(self, planets: Rows) -> Array:
        """Pixels of ground all the way round."""
        return self._lap[planets]

    def radius(self, planets: Rows, angle: Array) -> Array:
        return self._at(self._outline.radius, planets, angle)

    def along(self, planets: Rows, angle: Array) -> Array:
        """Pixels of ground counter-clockwise from angle 0."""
        return self._at(self._outline.along, planets, angle)

    def angle(self, planets: Rows, along: Array) -> Array:
        """The inverse of `along`, for any number of laps either way."""
        along = wrapped(along, self._lap[planets])
        first, segments = self._first[planets], self._segments[planets]
        found = np.searchsorted(self._end_to_end, self._end_to_end[first] + along, side="right") - 1
        point = np.clip(found, first, first + segments - 1)
        start, end = self._outline.along[point], self._outline.along[point + 1]
        return wrapped((point - first + (along - start) / (end - start)) * 360 / segments, 360.0)

    def _at(self, values: Array, planets: Rows, angle: Array) -> Array:
        segments = self._segments[planets]
        place = angle % 360 * segments / 360
        segment = np.minimum(place.astype(np.intp), segments - 1)
        point = self._first[planets] + segment
        between: Array = values[point] + (values[point + 1] - values[point]) * (place - segment)
        return between

    def _build(self, world: World) -> None:
        table = world.table(Planet)
        rows, size = table.rows, len(table["radius"])
        outlines = [_outline_of(world.row_entities[row], table.component(row)) for row in rows]
        points = np.array([len(outline.along) for outline in outlines])
        self._first: Rows = np.zeros(size, np.intp)
        self._segments: Rows = np.zeros(size, np.intp)
        self._lap: Array = np.zeros(size)
        self._first[rows], self._segments[rows] = np.cumsum(points) - points, points - 1
        self._lap[rows] = laps = np.array([outline.along[-1] for outline in outlines])
        self._outline = Outline(*map(np.concatenate, zip(*outlines, strict=True)))
        self._end_to_end: Array = self._outline.along + np.repeat(np.cumsum(laps + 1) - laps, points)


def grounds_of(world: World) -> Grounds:
    grounds = world.resource(Grounds)
    grounds.refresh(world)
    return grounds


def planets_under(world: World, rows: Rows) -> Rows:
    """The row of the planet that each row stands on, by its Parent and Polar, or -1. Rows may be -1."""
    parents = world.table(Parent)
    planets = np.full(len(rows), -1, np.intp)
    standing = parents.has(rows) & world.table(Polar).has(rows)
    planets[standing] = world.table(Planet).find(parents["entity"][rows[standing]])
    return planets


def required_planets(world: World, rows: Rows) -> Rows:
    """Like `planets_under`, for walkers, which cannot do without."""
    planets = planets_under(world, rows)
    if (planets < 0).any():
        walker = int(world.row_entities[rows[np.argmin(planets)]])
        raise EntityError(
            f"entity {walker} is not on a planet: give it a Polar, and a Parent that has a Planet"
        )
    return planets


@overload
def ground_distance(world: World, planet: int, angle: float) -> float: ...
@overload
def ground_distance(world: World, planet: int, angle: NDArray[np.float64]) -> NDArray[np.float64]: ...
def ground_distance(world: World, planet: int, angle: float | Array) -> float | Array:
    """How far a planet's ground is from its centre at an angle, or at each of an array of them."""
    radius = _outline_of(planet, world.get(planet, Planet)).radius
    if not np.isfinite(angle).all():
        raise ValueError(f"an angle must be a finite number of degrees, not {angle!r}")
    distance: Array = np.interp(np.mod(angle, 360), np.linspace(0, 360, len(radius)), radius)
    return distance if np.ndim(angle) else float(distance)


def _outline_of(entity: int, planet: Planet) -> Outline:
    try:
        return _measured(planet.radius, tuple(planet.heights))
    except (TypeError, ValueError) as error:
        raise EntityError(f"entity {entity} has a Planet whose ground cannot be used: {error}") from None


@lru_cache(maxsize=256)
def _measured(radius: float, heights: tuple[float, ...]) -> Outline:
    given = radius + np.array(heights or (0,), np.float64)
    if not (np.isfinite(given) & (given > 0)).all():
        worst = given[np.argmin(np.isfinite(given) & (given > 0))]
        raise ValueError(f"radius plus height must be finite and above 0 everywhere, but is {worst}")
    pieces = math.ceil(MIN_SEGMENTS / len(given))
    segments = len(given) * pieces
    radii = np.interp(np.arange(segments + 1) / pieces, np.arange(len(given) + 1), [*given, given[0]])
    lengths = np.hypot((radii[1:] + radii[:-1]) * np.pi / segments, np.diff(radii))
    return Outline(radii, np.concatenate([[0], np.cumsum(lengths)]))

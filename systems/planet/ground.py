"""The ground of every planet, as tables that turn angles into heights and into distances along it."""

import math
from functools import lru_cache
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from ecs_engine.components.planet import Planet, Polar
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.placing import wrapped
from ecs_engine.tables import Array, Rows, grown

MIN_SEGMENTS = 720
"""Ground is measured in pieces of half a degree or less, over which its radius is as good as constant."""


class Profile(NamedTuple):
    """Ground at equal steps of angle. The last point repeats the first, one lap on."""

    radius: Array
    along: Array


class Grounds:
    """Every planet's profile, end to end. `planets` arguments are rows of the Planet table.

    A changed planet's profile goes at the end. When there is no room left, all are laid out afresh.
    """

    def __init__(self, world: World) -> None:
        self._world, self._watch = world, world.watch(Planet)
        self._first: Rows = np.zeros(0, np.intp)
        self._segments: Rows = np.zeros(0, np.intp)
        self._radius: Array = np.zeros(0)
        # Each point's key is (its profile's first index) + (its distance along)j. numpy sorts in that order.
        self._keys: Array = np.zeros(0, np.complex128)
        self._used = 0

    def refresh(self) -> None:
        changed = self._watch.poll()
        if changed.size:
            try:
                self._measure(changed[self._world.table(Planet).has(changed)])
            except EntityError:
                self._watch.reset()
                raise

    def lap(self, planets: Rows) -> Array:
        """Pixels of ground all the way round."""
        laps: Array = self._keys.imag[self._first[planets] + self._segments[planets]]
        return laps

    def radius(self, planets: Rows, angle: Array) -> Array:
        return self._at(self._radius, planets, angle)

    def along(self, planets: Rows, angle: Array) -> Array:
        """Pixels of ground counter-clockwise from angle 0."""
        return self._at(self._keys.imag, planets, angle)

    def angle(self, planets: Rows, along: Array) -> Array:
        """The inverse of `along`, for any number of laps either way."""
        along = wrapped(along, self.lap(planets))
        first, segments = self._first[planets], self._segments[planets]
        found = np.searchsorted(self._keys[: self._used], first + along * 1j, side="right") - 1
        point = np.clip(found, first, first + segments - 1)
        start, end = self._keys.imag[point], self._keys.imag[point + 1]
        return wrapped((point - first + (along - start) / (end - start)) * 360 / segments, 360.0)

    def _at(self, values: Array, planets: Rows, angle: Array) -> Array:
        segments = self._segments[planets]
        place = angle % 360 * segments / 360
        segment = np.minimum(place.astype(np.intp), segments - 1)
        point = self._first[planets] + segment
        between: Array = values[point] + (values[point + 1] - values[point]) * (place - segment)
        return between

    def _measure(self, rows: Rows) -> None:
        table, profiles = self._world.table(Planet), self._profiles(rows)
        if self._used + _points(profiles) > len(self._keys):
            rows, profiles = table.rows, self._profiles(table.rows)
            room = 2 * _points(profiles)
            self._radius, self._keys, self._used = np.zeros(room), np.zeros(room, np.complex128), 0
        if len(self._first) < (size := len(table["radius"])):
            self._first, self._segments = grown(self._first, size), grown(self._segments, size)
        for row, (radius, along) in zip(rows, profiles, strict=True):
            first, self._used = self._used, self._used + len(along)
            self._first[row], self._segments[row] = first, len(along) - 1
            self._radius[first : self._used], self._keys[first : self._used] = radius, first + along * 1j

    def _profiles(self, rows: Rows) -> list[Profile]:
        table = self._world.table(Planet)
        return [_profile_of(self._world.row_entities[row], table.component(row)) for row in rows]


def _points(profiles: list[Profile]) -> int:
    return sum(len(profile.along) for profile in profiles)


def grounds_of(world: World) -> Grounds:
    grounds = world.try_resource(Grounds) or world.add_resource(Grounds(world))
    grounds.refresh()
    return grounds


def planets_under(world: World, rows: Rows) -> Rows:
    """The row of the planet that each row stands on, by its Parent and Polar, or -1. Rows may be -1."""
    parents = hierarchy_of(world).links.parent[rows]
    return np.where(world.table(Polar).has(rows) & world.table(Planet).has(parents), parents, -1)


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
    radius = _profile_of(planet, world.get(planet, Planet)).radius
    if not np.isfinite(angle).all():
        raise ValueError(f"an angle must be a finite number of degrees, not {angle!r}")
    distance: Array = np.interp(np.mod(angle, 360), np.linspace(0, 360, len(radius)), radius)
    return distance if np.ndim(angle) else float(distance)


def _profile_of(entity: int, planet: Planet) -> Profile:
    try:
        return _measured(planet.radius, tuple(planet.heights))
    except (TypeError, ValueError) as error:
        raise EntityError(f"entity {entity} has a Planet whose ground cannot be used: {error}") from None


@lru_cache(maxsize=256)
def _measured(radius: float, heights: tuple[float, ...]) -> Profile:
    given = radius + np.array(heights or (0,), np.float64)
    if not (np.isfinite(given) & (given > 0)).all():
        worst = given[np.argmin(np.isfinite(given) & (given > 0))]
        raise ValueError(f"radius plus height must be finite and above 0 everywhere, but is {worst}")
    pieces = math.ceil(MIN_SEGMENTS / len(given))
    segments = len(given) * pieces
    radii = np.interp(np.arange(segments + 1) / pieces, np.arange(len(given) + 1), [*given, given[0]])
    lengths = np.hypot((radii[1:] + radii[:-1]) * np.pi / segments, np.diff(radii))
    return Profile(radii, np.concatenate([[0], np.cumsum(lengths)]))

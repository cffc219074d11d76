"""Questions about the shapes of a world, true at any time and with no system running."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_engine.components.shapes import ALL_LAYERS, SHAPES, Polygon, Shape
from ecs_engine.core.world import World
from ecs_engine.geometry.outlines import outline_of
from ecs_engine.geometry.shape import Shape as ShapeRecord
from ecs_engine.geometry.tolerances import FAR, FLAT
from ecs_engine.geometry.vectors import ZERO, Vector
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.probing import CAST, OVERLAP, RAY, Casts, Filter, cast_many, find_overlaps
from ecs_engine.physics.proxies import SIZE_FIELDS, halves_of
from ecs_engine.tables import NO_ROWS, Array, entity_of

Point = Sequence[float]
Ignored = int | Iterable[int]


@dataclass(frozen=True)
class CastHit:
    """`point` is where a ray struck, or where the Transform of a cast shape would stop.

    It lies `distance` pixels from the start, which is `fraction` of the way to the end.
    """

    entity: int
    point: tuple[float, ...]
    normal: tuple[float, ...]
    distance: float
    fraction: float


class CastHits(NamedTuple):
    """The fields of `CastHit` as arrays, with a row for each cast.

    A cast that struck nothing has entity 0, its end as its point, a zero normal and a fraction of 1.
    """

    entity: NDArray[np.int64]
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
    distance: NDArray[np.float64]
    fraction: NDArray[np.float64]


@dataclass(frozen=True)
class Overlap:
    """Moving the queried shape by `depth` along `normal` would free it from `entity`."""

    entity: int
    normal: tuple[float, ...]
    depth: float


def ray_cast(
    world: World,
    start: Point,
    end: Point,
    *,
    mask: int = ALL_LAYERS,
    ignore: Ignored = (),
    sensors: bool = False,
) -> CastHit | None:
    """The first shape on a line whose layer is in `mask`. A shape that it starts inside does not count.

    One-way shapes stop it only from above, and sensors and ladders only if `sensors` is true.
    """
    start, end = _point(world, "start", start), _point(world, "end", end)
    return _first(ray_cast_many(world, start, end, mask=mask, ignore=ignore, sensors=sensors))


def shape_cast(
    world: World, shape: Shape, start: Point, end: Point, *, ignore: Ignored = (), sensors: bool = False
) -> CastHit | None:
    """How far a shape could move. As with a Body, what it slides along or backs out of does not stop it.

    An entity's own shape never meets itself, and if it is oriented it is turned as the entity is.
    """
    start, end = _point(world, "start", start), _point(world, "end", end)
    return _first(shape_cast_many(world, shape, start, end, ignore=ignore, sensors=sensors))


def ray_cast_many(
    world: World,
    starts: ArrayLike,
    ends: ArrayLike,
    *,
    mask: int = ALL_LAYERS,
    ignore: Ignored = (),
    sensors: bool = False,
    casters: ArrayLike | None = None,
) -> CastHits:
    """`ray_cast` for arrays with a point in each row. One start or one end may stand for all.

    `casters` names an entity for each ray, which that ray passes through.
    """
    probe = ShapeRecord.zeros(1)
    probe["half_z"], probe["mask"] = FLAT if world.dimensions == 2 else 0.0, mask
    return _cast(world, probe, ZERO, starts, ends, _filter(RAY, ignore, sensors), casters)


def shape_cast_many(
    world: World,
    shape: Shape,
    starts: ArrayLike,
    ends: ArrayLike,
    *,
    ignore: Ignored = (),
    sensors: bool = False,
    casters: ArrayLike | None = None,
) -> CastHits:
    """`shape_cast` of one shape along many lines, which are given as to `ray_cast_many`."""
    return _cast(world, *_probe(world, shape), starts, ends, _filter(CAST, ignore, sensors), casters)


def overlapping(
    world: World, shape: Shape, position: Point, *, ignore: Ignored = (), sensors: bool = False
) -> list[Overlap]:
    """What a shape at a position would overlap, in spawn order. To touch is not to overlap."""
    place, (probe, offset) = _point(world, "position", position), _probe(world, shape)
    probe["x"], probe["y"], probe["z"] = (a + b for a, b in zip(place, offset, strict=True))
    colliders, rules = collision_world_of(world).at_rest(), _filter(OVERLAP, ignore, sensors)
    found = np.empty((16, 5))
    while (count := find_overlaps(colliders, probe[0], rules, found)) > len(found):
        found = np.empty((count, 5))
    # An entity that owns a level may be listed for several pieces, of which the deepest sorts last.
    deepest = {int(entity): rest for entity, *rest in sorted((found[:count] + 0.0).tolist())}
    axes = world.dimensions
    return [Overlap(entity, tuple(normal[:axes]), depth) for entity, (depth, *normal) in deepest.items()]


def _cast(
    world: World,
    probe: Array,
    offset: Vector,
    starts: ArrayLike,
    ends: ArrayLike,
    rules: Filter,
    casters: ArrayLike | None,
) -> CastHits:
    axes, starts, ends = world.dimensions, _points(world, "starts", starts), _points(world, "ends", ends)
    count = len(ends) if len(starts) == 1 else len(starts)
    if len(ends) not in (1, count):
        raise ValueError(f"there are {len(starts)} starts but {len(ends)} ends: give as many, or just one")
    own = NO_ROWS if casters is None else np.ascontiguousarray(casters, np.int64)
    if casters is not None and own.shape != (count,):
        raise ValueError(
            f"casters must have an entity for each of {count} casts, but its shape is {own.shape}"
        )
    entity, fraction = np.empty(count, np.int64), np.empty(count)
    point, normal = np.empty((count, axes)), np.empty((count, axes))
    casts = Casts(starts, ends, own, entity, point, normal, fraction)
    if not cast_many(collision_world_of(world).at_rest(), probe[0], offset, rules, casts, axes):
        for name, points in (("starts", starts), ("ends", ends)):
            for row in np.flatnonzero(~(abs(points) < FAR).all(axis=1)):
                _point(world, f"{name}[{row}]", points[row].tolist())
    moves = ends - starts
    return CastHits(entity, point, normal, fraction * np.sqrt(np.vecdot(moves, moves)), fraction)


def _first(hits: CastHits) -> CastHit | None:
    if not hits.entity[0]:
        return None
    point, normal = tuple(hits.point[0].tolist()), tuple(hits.normal[0].tolist())
    return CastHit(hits.entity.item(), point, normal, hits.distance.item(), hits.fraction.item())


def _filter(mode: int, ignore: Ignored, sensors: bool) -> Filter:
    ignored = np.array([ignore] if isinstance(ignore, int | np.integer) else list(ignore), np.int64)
    return Filter(mode, bool(sensors), ignored, 0)


def _probe(world: World, shape: Shape) -> tuple[Array, Vector]:
    """A shape as an array of one record, and the offset of its centre."""
    if not isinstance(shape, SHAPES):
        raise TypeError(f"expected an AABB, Sphere, Capsule or Polygon, but got {shape!r}")
    if shape.oriented:
        if world.dimensions == 3:
            raise ValueError(f"cannot query with {shape!r}: shapes can be oriented only in 2D")
        if (owner := entity_of(shape)) and world.try_get(owner, type(shape)) is shape:
            space, rows = collision_world_of(world), world.rows_of([owner])
            return space.describe().shapes[rows], _point(world, "offset", space.offsets[rows[0]].tolist())
    probe, offset, flat = ShapeRecord.zeros(1), [*shape.offset, 0.0][:3], world.dimensions == 2
    if isinstance(shape, Polygon):
        if not flat:
            raise ValueError("a Polygon is 2D: in 3D use an AABB, Sphere or Capsule")
        try:
            outline = outline_of(shape.points)
        except ValueError as error:
            raise ValueError(f"cannot query with Polygon.points = {shape.points!r}: {error}") from None
        offset[:2] = offset[0] + outline.center[0], offset[1] + outline.center[1]
        halves = *outline.halves, FLAT
        probe["first_corner"], probe["corner_count"] = collision_world_of(world).lend_corners(outline)
    else:
        form, names = SIZE_FIELDS[type(shape)]
        first, second, third = (float(getattr(shape, name)) for name in names)
        if not all(0 <= size < FAR for size in (first, second, third)):
            raise ValueError(f"cannot query with {shape!r}: a size must be a finite number, zero or more")
        halves, probe["radius"] = halves_of(form, (first, second, third), flat)
    probe["half_x"], probe["half_y"], probe["half_z"] = halves
    probe["entity"], probe["layer"], probe["mask"] = entity_of(shape) or 0, shape.layer, shape.mask
    return probe, _point(world, "offset", offset)


def _points(world: World, name: str, points: ArrayLike) -> Array:
    array = np.array(points, float, ndmin=2, order="C")
    if array.size and (array.ndim != 2 or array.shape[1] not in (world.dimensions, 3)):
        raise ValueError(f"{name} must be rows of {world.dimensions} numbers, but its shape is {array.shape}")
    return np.ascontiguousarray(array[:, : world.dimensions]).reshape(-1, world.dimensions)


def _point(world: World, name: str, point: Point) -> Vector:
    if len(point) not in (world.dimensions, 3) or not all(abs(value) < FAR for value in point):
        raise ValueError(f"{name} must be {world.dimensions} finite numbers, not {point!r}")
    return float(point[0]), float(point[1]), float(point[2]) if world.dimensions == 3 else 0.0

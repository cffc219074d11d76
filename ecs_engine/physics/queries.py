"""Questions about the shapes of a world, true at any time and with no system running."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ecs_engine.components.shapes import ALL_LAYERS, SHAPES, Polygon, Shape, Sphere
from ecs_engine.core.component import owner_of
from ecs_engine.core.fields import Array
from ecs_engine.core.store import NO_ENTITY
from ecs_engine.core.world import World
from ecs_engine.geometry.outlines import outline_of
from ecs_engine.geometry.shape import Shape as ShapeRecord
from ecs_engine.geometry.tolerances import FAR, FLAT
from ecs_engine.physics.catalog import SIZE_FIELDS, halves_of
from ecs_engine.physics.collision_world import CollisionWorld, collision_world_of
from ecs_engine.physics.placing import AT_REST
from ecs_engine.physics.probing import CAST, OVERLAP, RAY, probe
from ecs_engine.physics.records import NO_ROW, STATIC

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
    return _cast(world, Sphere(0, layer=ALL_LAYERS, mask=mask), start, end, RAY, ignore, sensors)


def shape_cast(
    world: World, shape: Shape, start: Point, end: Point, *, ignore: Ignored = (), sensors: bool = False
) -> CastHit | None:
    """How far a shape could move. As with a Body, what it slides along or backs out of does not stop it.

    An entity's own shape never meets itself.
    """
    return _cast(world, shape, start, end, CAST, ignore, sensors)


def overlapping(
    world: World, shape: Shape, position: Point, *, ignore: Ignored = (), sensors: bool = False
) -> list[Overlap]:
    """What a shape at a position would overlap, in spawn order. To touch is not to overlap."""
    place = _point(world, "position", position)
    deepest: dict[int, Overlap] = {}
    for _, depth, *normal, entity in sorted(_ask(world, shape, place, (0, 0, 0), OVERLAP, ignore, sensors)):
        deepest[int(entity)] = Overlap(int(entity), _trimmed(world, normal), depth)
    return [deepest[entity] for entity in sorted(deepest)]


def _cast(
    world: World, shape: Shape, start: Point, end: Point, mode: int, ignore: Ignored, sensors: bool
) -> CastHit | None:
    origin = _point(world, "start", start)
    move = [b - a for a, b in zip(origin, _point(world, "end", end), strict=True)]
    hits = _ask(world, shape, origin, move, mode, ignore, sensors)
    if not hits:
        return None
    time, _, *normal, entity = min(hits, key=lambda hit: (hit[0] + hit[1], hit[-1], hit))
    point = [a + b * time for a, b in zip(origin, move, strict=True)]
    distance = time * float(np.linalg.norm(move))
    return CastHit(int(entity), _trimmed(world, point), _trimmed(world, normal), distance, time)


def _ask(
    world: World, shape: Shape, place: Point, move: Point, mode: int, ignore: Ignored, sensors: bool
) -> list[list[float]]:
    space = collision_world_of(world)
    occupied = space.update()
    record = _record(world, space, shape, place, move)
    if not occupied:
        return []
    space.place_movers(AT_REST)
    skipped = np.array([ignore] if isinstance(ignore, int | np.integer) else list(ignore), np.int64)
    return probe(space, record, mode, skipped, sensors)[:, 1:].tolist()  # type: ignore[no-any-return]


def _record(world: World, space: CollisionWorld, shape: Shape, place: Point, move: Point) -> Array:
    """The shape as one SHAPE record, whose entity is the one that owns it, if any."""
    if not isinstance(shape, SHAPES):
        raise TypeError(f"expected an AABB, Sphere, Capsule or Polygon, but got {shape!r}")
    offset, corners = [*shape.offset, 0.0][:3], (0, 0)
    flat = world.dimensions == 2
    if isinstance(shape, Polygon):
        if not flat:
            raise ValueError("a Polygon is 2D: in 3D use an AABB, Sphere or Capsule")
        try:
            outline = outline_of(shape.points)
        except ValueError as error:
            raise ValueError(f"cannot query with Polygon.points = {shape.points!r}: {error}") from None
        offset[:2] = offset[0] + outline.center[0], offset[1] + outline.center[1]
        half, radius, corners = (
            (*outline.halves, FLAT),
            0.0,
            (space.place_outline(outline), len(outline.corners)),
        )
    else:
        form, names = SIZE_FIELDS[type(shape)]
        first, second, third = (float(getattr(shape, name)) for name in names)
        if not all(0 <= size < FAR for size in (first, second, third)):
            raise ValueError(f"cannot query with {shape!r}: a size must be a finite number, zero or more")
        half, radius = halves_of(form, (first, second, third), flat)
    center = [a + b for a, b in zip(place, _point(world, "offset", offset), strict=True)]
    owner = _owner(shape)
    fields = *center, *half, radius, *move, owner, shape.layer, shape.mask, *corners, NO_ROW, STATIC
    return np.array([(*fields, *[False] * 6)], ShapeRecord.dtype)


def _owner(shape: Shape) -> int:
    return owner_of(shape) or NO_ENTITY


def _point(world: World, name: str, point: Point) -> tuple[float, float, float]:
    if len(point) not in (world.dimensions, 3) or not all(abs(value) < FAR for value in point):
        raise ValueError(f"{name} must be {world.dimensions} finite numbers, not {point!r}")
    return float(point[0]), float(point[1]), float(point[2]) if world.dimensions == 3 else 0.0


def _trimmed(world: World, vector: Point) -> tuple[float, ...]:
    return tuple(value + 0.0 for value in vector[: world.dimensions])

"""Reads the shapes of entities into Shape records, one changed row at a time, and checks them."""

from typing import Any, NamedTuple

import numpy as np

from ecs_engine.components.animation import Attached
from ecs_engine.components.body import Body
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.components.shapes import AABB, SHAPES, Capsule, Polygon, Sphere
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.outlines import outline_of
from ecs_engine.geometry.shape import Shapes
from ecs_engine.geometry.spatial_hash import remove_proxy
from ecs_engine.geometry.tolerances import FAR, FLAT
from ecs_engine.geometry.vectors import Vector, part
from ecs_engine.physics.corners import CornerPool
from ecs_engine.physics.records import ABSENT, MOVING, NO_ROW, STATIC, Colliders
from ecs_engine.tables import Array, Rows, Table, grown

BOX, BALL, PILL = range(3)

SIZE_FIELDS: dict[type, tuple[int, tuple[str, str, str]]] = {
    AABB: (BOX, ("width", "height", "depth")),
    Sphere: (BALL, ("radius", "radius", "radius")),
    Capsule: (PILL, ("radius", "length", "length")),
}
"""The form of each kind of shape, and the three fields that `halves_of` takes."""

COMPANIONS = Transform, Body, Velocity, Parent, Attached
"""The components whose coming and going changes what a shape is to physics."""

STATICS, MOVERS, FOLLOWERS, STATIC_SENSORS, MOVING_SENSORS, ORIENTED = range(6)
"""The sets in `RowSets`. A shape is in one of the first two, and followers are movers too."""

_POLYGON = SHAPES.index(Polygon)


class RowSets(NamedTuple):
    """Sets of rows, which a row joins or leaves in constant time. The first axis is the set."""

    rows: Ints
    """The members, in no fixed order."""
    counts: Ints
    places: Int32s
    """By row: how many members it takes to reach this one, or 0 if it is none."""


class _Presence(NamedTuple):
    """For each changed row, whether it has each of SHAPES and COMPANIONS."""

    box: Bools
    ball: Bools
    pill: Bools
    polygon: Bools
    transform: Bools
    body: Bools
    velocity: Bools
    parent: Bools
    attached: Bools


class _Settings(NamedTuple):
    offset: Floats
    sensor: Bools
    one_way: Bools
    ladder: Bools
    layer: Ints
    mask: Ints
    oriented: Bools


class Proxies:
    """What the collision world keeps by row, beside the Shape records."""

    def __init__(self, world: World, pool: CornerPool) -> None:
        self._world, self._pool = world, pool
        self._tables: list[Table[Any]] = [world.table(kind) for kind in (*SHAPES, *COMPANIONS)]
        self._bodies, self._polygons = world.table(Body), world.table(Polygon)
        self.offsets = np.zeros((0, 3))
        """From each entity's position to the centre of its shape's bounds."""
        self.sets = RowSets(np.zeros((6, 0), np.int64), np.zeros(6, np.int64), np.zeros((6, 0), np.int32))
        self._holds_outline = np.zeros(0, bool)

    def members(self, which: int) -> Rows:
        return self.sets.rows[which, : self.sets.counts[which]]

    def rows_needed(self) -> int:
        return max(len(self._bodies["mass"]), *[len(table["layer"]) for table in self._tables[: len(SHAPES)]])

    def reserve(self, rows: int) -> None:
        more, (members, counts, places) = ((0, 0), (0, rows - len(self.offsets))), self.sets
        self.offsets, self._holds_outline = grown(self.offsets, rows), grown(self._holds_outline, rows)
        self.sets = RowSets(np.pad(members, more), counts, np.pad(places, more))

    def read(self, colliders: Colliders, rows: Rows) -> None:
        """Copy all but the places of some rows' shapes, and take their proxies out until they are placed."""
        presence = _Presence._make([table.has(rows) for table in self._tables])
        entities, shapes = self._world.row_entities, colliders.shapes
        bad, kinds = _assign_roles(colliders, self.sets, rows, entities, presence)
        if bad != NO_ROW:
            raise self._bad_company(bad)
        if kinds >> _POLYGON & 1:
            for row in rows[self._holds_outline[rows]].tolist():
                self._pool.release(row)
            shapes["corner_count"][rows], self._holds_outline[rows] = 0, presence.polygon
        for number, table in enumerate(self._tables[: len(SHAPES)]):
            if kinds >> number & 1 and len(own := rows[presence[number]]):
                self._read_kind(table, shapes, own)

    def _read_kind(self, table: Table[Any], shapes: Array, rows: Rows) -> None:
        settings, flat = table.read_as(_Settings), self._world.dimensions == 2
        names: tuple[str, ...]
        if not flat:
            table.require("oriented", rows, ~settings.oriented[rows], "shapes can be oriented only in 2D")
        if table is self._polygons:
            bounds = np.array([self._read_polygon(shapes, row) for row in rows.tolist()])
            form, names, sizes, centers = BOX, (), 2 * bounds[:, :3], bounds[:, 3:].copy()
        else:
            form, names = SIZE_FIELDS[table.kind]
            sizes, centers = np.empty((len(rows), 3)), self.offsets[:0]
            _gather(sizes, rows, table[names[0]], table[names[1]], table[names[2]])
        if not _copy_shapes(shapes, self.sets, self.offsets, rows, settings, sizes, centers, form, flat):
            for name, size in zip(names, sizes.T, strict=False):
                table.require(
                    name, rows, (size >= 0) & (size < FAR), "a size must be a finite number, zero or more"
                )
            table.require("offset", rows, abs(settings.offset[rows]).max(axis=1) < FAR, "it must be finite")
            raise EntityError(
                f"a {table.kind.__name__} reaches further than {FAR:g} pixels from its Transform"
            )

    def _read_polygon(self, shapes: Array, row: int) -> tuple[float, ...]:
        """Store a polygon's corners, and return the half extents and the centre of its bounds."""
        entity, points = self._world.row_entities[row], self._polygons.component(row).points
        if self._world.dimensions == 3:
            raise EntityError(
                f"entity {entity} has a Polygon, which is 2D: in 3D use an AABB, Sphere or Capsule"
            )
        try:
            outline = outline_of(points)
        except ValueError as error:
            raise EntityError(f"entity {entity} has Polygon.points = {points!r}, but {error}") from None
        shapes["first_corner"][row], shapes["corner_count"][row] = self._pool.add(row, outline)
        return *outline.halves, 0.0, *outline.center, 0.0

    def _bad_company(self, row: int) -> EntityError:
        entity = int(self._world.row_entities[row])
        names = " and ".join(kind.__name__ for kind in SHAPES if self._world.try_get(entity, kind))
        if not names:
            return EntityError(
                f"entity {entity} has a Body but no shape: add an AABB, Sphere, Capsule or Polygon"
            )
        if " and " in names:
            return EntityError(
                f"entity {entity} has {names}, but can have one shape: put the other on a child"
            )
        return EntityError(f"entity {entity} has {names} but no Transform: add one")


@inline
def halves_of(form: int, sizes: Vector, flat: bool) -> tuple[Vector, float]:
    """The half extents of a shape's bounds, and its radius."""
    if form == BOX:
        return (sizes[0] / 2, sizes[1] / 2, FLAT if flat else sizes[2] / 2), 0.0
    radius = sizes[0]
    tall = radius + sizes[1] / 2 if form == PILL else radius
    return ((radius, tall, FLAT) if flat else (radius, radius, tall)), radius


@inline
def _set_member(sets: RowSets, which: int, row: int, member: bool) -> None:
    place, count = sets.places[which, row], sets.counts[which]
    if member and not place:
        sets.rows[which, count] = row
        sets.counts[which] = sets.places[which, row] = count + 1
    elif place and not member:
        last = sets.rows[which, count - 1]
        sets.rows[which, place - 1], sets.places[which, last] = last, place
        sets.counts[which], sets.places[which, row] = count - 1, 0


@kernel
def _assign_roles(
    colliders: Colliders, sets: RowSets, rows: Ints, entities: Ints, has: _Presence
) -> tuple[int, int]:
    """Returns a row whose components do not go together, or NO_ROW, and a bit for each of SHAPES to read."""
    kinds = 0
    for place in range(len(rows)):
        row = rows[place]
        own = int(has.box[place]) | int(has.ball[place]) << 1 | int(has.pill[place]) << 2
        own |= int(has.polygon[place]) << _POLYGON
        if own & (own - 1) or (not has.transform[place] if own else has.body[place]):
            return row, kinds
        shape = colliders.shapes[row]
        if not own and shape.role == ABSENT:
            continue
        kinds |= own | int(shape.corner_count > 0) << _POLYGON
        remove_proxy(colliders.broadphase, row)
        shape.entity, shape.has_body, shape.carrier = entities[row], has.body[place], NO_ROW
        shape.follows = has.parent[place] or has.attached[place]
        moves = shape.has_body or shape.follows or has.velocity[place]
        shape.role = ABSENT if not own else MOVING if moves else STATIC
        _set_member(sets, STATICS, row, shape.role == STATIC)
        _set_member(sets, MOVERS, row, shape.role == MOVING)
        _set_member(sets, FOLLOWERS, row, shape.role == MOVING and shape.follows)
        _set_member(sets, STATIC_SENSORS, row, False)
        _set_member(sets, MOVING_SENSORS, row, False)
        _set_member(sets, ORIENTED, row, False)
    return NO_ROW, kinds


@kernel
def _gather(sizes: Floats, rows: Ints, first: Floats, second: Floats, third: Floats) -> None:
    for place in range(len(rows)):
        row = rows[place]
        sizes[place, 0], sizes[place, 1], sizes[place, 2] = first[row], second[row], third[row]


@kernel
def _copy_shapes(
    shapes: Shapes,
    sets: RowSets,
    offsets: Floats,
    rows: Ints,
    settings: _Settings,
    sizes: Floats,
    centers: Floats,
    form: int,
    flat: bool,
) -> bool:
    """Copy each shape's size and settings. Only polygons have `centers`. Returns whether all are valid."""
    for place in range(len(rows)):
        row = rows[place]
        shape, size = shapes[row], (sizes[place, 0], sizes[place, 1], sizes[place, 2])
        for axis in range(3):
            offset = settings.offset[row, axis]
            if len(centers):
                offset += centers[place, axis]
            if not (0 <= part(size, axis) < FAR and abs(offset) < FAR):
                return False
            offsets[row, axis] = 0.0 if flat and axis == 2 else offset
        half, radius = halves_of(form, size, flat)
        shape.half_x, shape.half_y, shape.half_z = half
        shape.radius, shape.ball, shape.sensor = radius, form == BALL, settings.sensor[row]
        shape.one_way, shape.ladder = settings.one_way[row], settings.ladder[row]
        shape.layer, shape.mask = settings.layer[row], settings.mask[row]
        _set_member(sets, STATIC_SENSORS if shape.role == STATIC else MOVING_SENSORS, row, shape.sensor)
        _set_member(sets, ORIENTED, row, settings.oriented[row])
    return True

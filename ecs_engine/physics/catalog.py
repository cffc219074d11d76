"""Reads shape components into SHAPE records, and checks them."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.components.animation import Attached
from ecs_engine.components.body import Body
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.components.shapes import AABB, SHAPES, Capsule, Polygon, Sphere
from ecs_engine.core.checks import require
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.kernels import Bools, Floats, Ints, inline, kernel
from ecs_engine.core.storage import Storage
from ecs_engine.core.store import Store
from ecs_engine.geometry.outlines import Outline, outline_of
from ecs_engine.geometry.shape import Corner, Shapes
from ecs_engine.geometry.tolerances import FAR, FLAT
from ecs_engine.geometry.vectors import Vector, part
from ecs_engine.physics.records import MOVING, NO_ROW, STATIC

BOX, BALL, PILL = range(3)

SIZE_FIELDS: dict[type, tuple[int, tuple[str, str, str]]] = {
    AABB: (BOX, ("width", "height", "depth")),
    Sphere: (BALL, ("radius", "radius", "radius")),
    Capsule: (PILL, ("radius", "length", "length")),
}
"""The form of each kind of shape, and the three fields that `halves_of` takes."""

WATCHED = (*SHAPES, Transform, Body, Velocity, Parent, Attached)
"""The components whose coming and going changes what a shape is to physics."""


class CornerPool:
    """The corners of every polygon. Equal outlines share theirs."""

    def __init__(self) -> None:
        self.corners = Corner.zeros(64)
        self.count = 0
        self._firsts: dict[object, int] = {}

    def place(self, outline: Outline) -> int:
        if outline.corners not in self._firsts:
            end = self.count + len(outline.corners)
            if end > len(self.corners):
                self.corners = np.concatenate([self.corners, Corner.zeros(end)]).view(Corner.dtype)
            self.corners[self.count : end] = list(outline.corners)
            self._firsts[outline.corners], self.count = self.count, end
        return self._firsts[outline.corners]


class ShapeColumns(NamedTuple):
    first_size: Floats
    second_size: Floats
    third_size: Floats
    offset: Floats
    sensor: Bools
    one_way: Bools
    ladder: Bools
    layer: Ints
    mask: Ints


class Proxies(NamedTuple):
    """Rows with a shape, each list in spawn order."""

    statics: Rows
    movers: Rows
    bodies: Rows
    children: Rows
    followers: Rows
    """Those with a Parent, and those that are Attached."""


class Catalog:
    def __init__(self, store: Store, dimensions: int) -> None:
        self._store, self._dimensions = store, dimensions
        self._outlines_of: tuple[int, int] | None = None
        self._polygons = np.zeros((0, 6))
        self._pool: CornerPool | None = None
        self.sensors = 0

    def proxies(self) -> Proxies:
        store = self._store
        lists = [table.rows for table in map(store.table, SHAPES) if len(table)]
        rows = np.concatenate([np.zeros(0, np.intp), *lists])
        if len(lists) > 1:
            rows = rows[np.argsort(store.entities[rows], kind="stable")]
        self._check_company(rows)
        body, child = self._has(Body, rows), self._has(Parent, rows)
        follows = child | self._has(Attached, rows)
        moves = body | follows | self._has(Velocity, rows)
        return Proxies(rows[~moves], rows[moves], rows[body], rows[child], rows[follows])

    def describe(
        self, shapes: Array, offsets: Array, seen: Array, proxies: Proxies, pool: CornerPool
    ) -> None:
        """Write all but their places. A static whose bounds are not as they were has its `seen` spoiled."""
        store = self._store
        _cast_roles(shapes, seen, proxies.statics, proxies.movers, proxies.bodies)
        self.sensors = 0
        for table in filter(len, map(store.table, SHAPES)):
            if table.kind is Polygon:
                form, sizes = BOX, self._read_polygons(table, shapes, pool)
            else:
                form, names = SIZE_FIELDS[table.kind]
                sizes = [*(table[name] for name in names), table["offset"]]
            columns = ShapeColumns(*sizes, *(table[name] for name in ShapeColumns._fields[4:]))
            flat, outlined = self._dimensions == 2, table.kind is Polygon
            sensors = _describe(
                shapes, offsets, seen, table.rows, store.entities, columns, form, flat, outlined
            )
            if sensors < 0:
                _refuse_sizes(table)
            self.sensors += sensors

    def _has(self, kind: type, rows: Rows) -> Array:
        table = self._store.table(kind)
        return table.has(rows) if len(table) else np.zeros(len(rows), bool)

    def _check_company(self, rows: Rows) -> None:
        store = self._store
        for row in rows[1:][rows[1:] == rows[:-1]][:1]:
            names = " and ".join(self._shape_names(row))
            raise EntityError(
                f"entity {store.entities[row]} has {names}, but can have one shape: put the other on a child"
            )
        for row in rows[~self._has(Transform, rows)][:1]:
            raise EntityError(
                f"entity {store.entities[row]} has {self._shape_names(row)[0]} but no Transform: add one"
            )
        if len(store.table(Body)):
            for row in store.select(Body, without=SHAPES).rows[:1]:
                raise EntityError(
                    f"entity {store.entities[row]} has a Body but no shape: "
                    "add an AABB, Sphere, Capsule or Polygon"
                )

    def _shape_names(self, row: int) -> list[str]:
        return [kind.__name__ for kind in SHAPES if self._has(kind, np.array([row]))[0]]

    def _read_polygons(self, table: Storage, shapes: Array, pool: CornerPool) -> list[Array]:
        """Sizes and offsets, as those of the polygons' bounding boxes."""
        rows = table.rows
        if self._outlines_of != (table.version, table.edits) or pool is not self._pool:
            outlines = [self._outline(table, row) for row in rows.tolist()]
            self._polygons = np.array(
                [(*o.halves, *o.center, pool.place(o), len(o.corners)) for o in outlines]
            )
            self._outlines_of, self._pool = (table.version, table.edits), pool
        sizes, offset = np.zeros((3, len(table["offset"]))), table["offset"].copy()
        sizes[:2, rows] = 2 * self._polygons[:, :2].T
        offset[rows, :2] += self._polygons[:, 2:4]
        shapes["first_corner"][rows], shapes["corner_count"][rows] = self._polygons[:, 4:].T
        return [*sizes, offset]

    def _outline(self, table: Storage, row: int) -> Outline:
        entity, points = table.entity_at(row), table.objects["points"][row]
        if self._dimensions == 3:
            raise EntityError(
                f"entity {entity} has a Polygon, which is 2D: in 3D use an AABB, Sphere or Capsule"
            )
        try:
            return outline_of(points)
        except ValueError as error:
            raise EntityError(f"entity {entity} has Polygon.points = {points!r}, but {error}") from None


def _refuse_sizes(table: Storage) -> None:
    rows = table.rows
    for name in SIZE_FIELDS[table.kind][1] if table.kind in SIZE_FIELDS else ():
        sizes = table[name][rows]
        require(
            table, name, rows, (sizes >= 0) & (sizes < FAR), "a size must be a finite number, zero or more"
        )
    require(table, "offset", rows, abs(table["offset"][rows]).max(axis=1) < FAR, "it must be finite")
    raise EntityError(f"a {table.kind.__name__} reaches further than {FAR:g} pixels from its Transform")


@inline
def halves_of(form: int, sizes: Vector, flat: bool) -> tuple[Vector, float]:
    """The half extents of a shape's bounds, and its radius."""
    if form == BOX:
        return (sizes[0] / 2, sizes[1] / 2, FLAT if flat else sizes[2] / 2), 0.0
    radius = sizes[0]
    tall = radius + sizes[1] / 2 if form == PILL else radius
    return ((radius, tall, FLAT) if flat else (radius, radius, tall)), radius


@kernel
def _cast_roles(shapes: Shapes, seen: Floats, statics: Ints, movers: Ints, bodies: Ints) -> None:
    for row in statics:
        shape = shapes[row]
        if shape.role != STATIC:
            shape.role, shape.has_body, shape.carrier = STATIC, False, NO_ROW
            seen[0, row] = math.nan
    for row in movers:
        shape = shapes[row]
        shape.role, shape.has_body, shape.carrier = MOVING, False, NO_ROW
    for row in bodies:
        shapes[row].has_body = True


@kernel
def _describe(
    shapes: Shapes,
    offsets: Floats,
    seen: Floats,
    rows: Ints,
    entities: Ints,
    columns: ShapeColumns,
    form: int,
    flat: bool,
    outlined: bool,
) -> int:
    """Returns how many are sensors, or -1 at a bad size or offset."""
    sensors = 0
    for row in rows:
        shape = shapes[row]
        sizes = columns.first_size[row], columns.second_size[row], columns.third_size[row]
        half, radius = halves_of(form, sizes, flat)
        same = half[0] == shape.half_x and half[1] == shape.half_y
        for axis in range(3):
            offset = columns.offset[row, axis]
            if not (0 <= part(sizes, axis) < FAR and abs(offset) < FAR):
                return -1
            same = same and offset == offsets[row, axis]
            offsets[row, axis] = 0.0 if flat and axis == 2 else offset
        if not same:
            seen[0, row] = math.nan
        shape.half_x, shape.half_y, shape.half_z = half
        shape.radius, shape.ball, shape.entity = radius, form == BALL, entities[row]
        shape.sensor, shape.one_way, shape.ladder = (
            columns.sensor[row],
            columns.one_way[row],
            columns.ladder[row],
        )
        shape.layer, shape.mask = columns.layer[row], columns.mask[row]
        if not outlined:
            shape.corner_count = 0
        sensors += int(shape.sensor)
    return sensors

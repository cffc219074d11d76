"""The collision world: every shape, and an index to find them by. No result depends on its history.

A system that tests shapes in a kernel of its own needs three things:

- `collision_world_of(world).after_motion()` returns `Colliders` with every shape where this step's motion
  began, and in `move_x`, `move_y` and `move_z` how far it has gone since: it is now at their sum.
  `at_rest()` has every shape where it is now, with no move. Either is good until the next call of one.
- `finding.find_shapes(colliders, EVERY_SHAPE, (left, bottom, right, top))` fills `colliders.found` with the
  indices of the shapes that may touch a rectangle on their way, in no fixed order, and returns how many.
- `colliders.shapes[index]` is a `geometry.shape.Shape`. An entity's is at its row, if it has a shape. The
  pieces of a level come after all rows, and name their owner as `entity`. A polygon's corners are
  `colliders.corners[first_corner:][:corner_count]`, from its centre.

`describe()` returns `Colliders` in which only sizes and settings are current, which costs nothing for shapes
that merely moved. `offsets[row]` is then how far the centre of a shape lies from its entity's position.
"""

from enum import IntEnum

import numpy as np

from ecs_engine.components.body import Body
from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import SHAPES
from ecs_engine.core.checks import require_finite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows, grown
from ecs_engine.core.world import World, store_of
from ecs_engine.geometry.grid import Item, empty_grid
from ecs_engine.geometry.outlines import Outline
from ecs_engine.geometry.shape import Shape
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.physics import placing
from ecs_engine.physics.catalog import WATCHED, Catalog, CornerPool, Proxies
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.physics.pieces import LevelPieces, as_bytes
from ecs_engine.physics.placing import AFTER_SOLVING, AT_REST, Places
from ecs_engine.physics.records import ABSENT, DYNAMIC, MOVING, STATIC, Colliders
from ecs_engine.physics.travel import Travel

RECENT_SHARE = 8
RECENT_SPARE = 64
"""Changed statics are filed apart from the rest until they are 1 in RECENT_SHARE, and this many more."""

SPARE_CORNERS = 4096
"""How many corners of polygons that are gone may pile up, beyond as many as are in use."""

_NO_ROWS: Rows = np.zeros(0, np.intp)


class Tier(IntEnum):
    """The groups in the grid, bottom up. Filing one again files those above, so the steadiest lead."""

    LEVEL = 0
    RECENT_LEVEL = 1
    STATICS = 2
    RECENT_STATICS = 3
    MOVING = 4
    DYNAMIC = 5


class CollisionWorld:
    """Get it with `collision_world_of`. Call `update` before each look at `colliders`."""

    def __init__(self, world: World) -> None:
        self._world, self._store = world, store_of(world)
        self._level, self._travel = world.resource(LevelShapes), world.resource(Travel)
        self._tables = [self._store.table(kind) for kind in WATCHED]
        self._shape_tables = self._tables[: len(SHAPES)]
        self._transforms, self._bodies = self._store.table(Transform), self._store.table(Body)
        self._catalog = Catalog(self._store, world.dimensions)
        self.cell_size = 0.0
        self.static_filings = 0
        """How many times statics were filed."""
        self._forget()

    def _forget(self) -> None:
        self.proxies = Proxies(*[_NO_ROWS] * len(Proxies._fields))
        self.levels = [0] * (len(Tier) + 1)
        """The first grid level of each Tier, and then the end of the last."""
        self.row_count = 0
        self.offsets, self._seen = np.zeros((0, 3)), np.zeros((3, 0))
        self.trips = self._travel.trips(self._world)
        self._is_static = np.zeros(0, bool)
        self._static_span = 0, 0
        self._pool = CornerPool()
        self._corners_in_use = 0
        self._pieces = LevelPieces(self._level)
        self._version = self._shapes_version = -1
        self._all_dynamic = False
        self._allocate(Shape.zeros(0))

    def _allocate(self, shapes: Array) -> None:
        size = len(shapes)
        # A static that changed keeps its old entry, marked as void, beside the new one.
        entries = size + self.row_count
        grid = empty_grid(entries, len(Tier))
        self.colliders: Colliders = Colliders(
            shapes, self._pool.corners, grid, np.zeros(entries + 1, np.intp)
        )
        self._items = Item.zeros(size)
        self._stale_from: int = Tier.LEVEL

    def describe(self) -> Colliders:
        self._update_lists()
        return self.colliders

    def at_rest(self) -> Colliders:
        return self._placed(AT_REST)

    def after_motion(self) -> Colliders:
        return self._placed(AFTER_SOLVING)

    def _placed(self, moment: int) -> Colliders:
        self.update()
        self.place_movers(moment)
        self.insert_movers()
        self.colliders.grid.levels["count"][self.levels[-1] :] = 0
        return self.colliders

    def has_sensors(self) -> bool:
        self._update_lists()
        return bool(self._catalog.sensors or self._pieces.sensing)

    def update(self) -> bool:
        """Take in every change but where the movers are. Returns whether there are any shapes."""
        self._update_lists()
        if len(self.proxies.statics):
            self._follow_statics()
        if self._stale_from < Tier.MOVING:
            self._file_statics()
        return bool(len(self.proxies.statics) or len(self.proxies.movers) or self._pieces.chunks)

    def place_movers(self, moment: int) -> None:
        proxies, shapes = self.proxies, self.colliders.shapes
        self.trips = self._travel.trips(self._world)
        self._all_dynamic = self._place(proxies.movers, moment) == len(proxies.movers) and not len(
            proxies.followers
        )
        if len(proxies.children):
            placing.place_children(self._world, shapes, proxies.children, self.offsets, self.trips, moment)
        if len(proxies.followers):
            placing.find_carriers(self._store, shapes, self.row_count, proxies.followers)

    def insert_movers(self) -> None:
        self._file(Tier.MOVING, _NO_ROWS if self._all_dynamic else self.proxies.movers, MOVING)
        self._file(Tier.DYNAMIC, self.proxies.movers, DYNAMIC)

    def places(self) -> Places:
        columns = self._transforms.columns
        return Places(columns["x"], columns["y"], columns["z"], self.offsets, self._world.dimensions == 2)

    def place_outline(self, outline: Outline) -> int:
        """Where in `colliders.corners` a polygon's corners begin."""
        first = self._pool.place(outline)
        self.colliders = self.colliders._replace(corners=self._pool.corners)
        return first

    def _update_lists(self) -> None:
        for refresh in self._level.refreshers:
            refresh()
        store = store_of(self._world)
        if self._pool.count > 2 * self._corners_in_use + SPARE_CORNERS:
            self._forget()
        edits = sum([table.edits for table in self._shape_tables])
        version = edits + sum([table.version for table in self._tables])
        relisted = version != self._version or bool(store.open_blocks)
        if relisted or self._pieces.has_news():
            fresh = self._version < 0
            self._take_in_chunks()
            if relisted:
                self._relist(bool(store.open_blocks))
            self._version = version
            if fresh:
                self._corners_in_use = self._pool.count

    def _reserve(self, rows: int, pieces: int) -> None:
        old, old_rows = self.colliders.shapes, self.row_count
        room = len(old) - old_rows
        if rows <= old_rows and pieces <= room:
            return
        rows = old_rows if rows <= old_rows else max(rows, 2 * old_rows, RECENT_SPARE)
        shapes = Shape.zeros(rows + (room if pieces <= room else pieces + pieces // 4))
        as_bytes(shapes)[:old_rows] = as_bytes(old)[:old_rows]
        as_bytes(shapes)[rows:][: self._pieces.count] = as_bytes(old)[old_rows:][: self._pieces.count]
        self.offsets, self._is_static = grown(self.offsets, rows), grown(self._is_static, rows)
        self._seen = np.ascontiguousarray(grown(self._seen.T, rows).T)
        self.row_count = rows
        self._allocate(shapes)

    def _relist(self, thorough: bool) -> None:
        old, proxies = self.proxies, self._catalog.proxies()
        version = sum(table.edits + table.version for table in self._shape_tables)
        if version == self._shapes_version and not thorough and all(map(np.array_equal, old, proxies)):
            return
        rows = np.concatenate([proxies.statics, proxies.movers])
        self._reserve(int(rows.max(initial=-1)) + 1, self._pieces.count)
        shapes = self.colliders.shapes
        if not np.array_equal(old.statics, proxies.statics):
            self._is_static[old.statics], self._is_static[proxies.statics] = False, True
            gone = old.statics[~self._is_static[old.statics]]
            shapes["role"][gone], shapes["settled"][gone] = ABSENT, False
            statics = proxies.statics
            self._static_span = (int(statics.min()), int(statics.max()) + 1) if len(statics) else (0, 0)
            self._stale_from = min(self._stale_from, Tier.RECENT_STATICS)
        shapes["role"][old.movers] = ABSENT
        self.proxies, self._version, self._shapes_version = proxies, -1, -1
        if len(rows):
            self._catalog.describe(shapes, self.offsets, self._seen, proxies, self._pool)
        else:
            self._catalog.sensors = 0
        self._shapes_version = version
        self.colliders = self.colliders._replace(corners=self._pool.corners)

    def _follow_statics(self) -> None:
        places = self.places()
        if not placing.any_moved(places, self._seen, self._is_static, *self._static_span):
            return
        span = slice(*self._static_span)
        moved = np.zeros(span.stop - span.start, bool)
        for axis in range(self._world.dimensions):
            moved |= (places.x, places.y, places.z)[axis][span] != self._seen[axis, span]
        rows = np.flatnonzero(moved & self._is_static[span]) + span.start
        self._place(rows, AT_REST)
        self._seen[:, rows] = places.x[rows], places.y[rows], places.z[rows]
        self.colliders.shapes["settled"][rows] = False
        self._stale_from = min(self._stale_from, Tier.RECENT_STATICS)

    def _place(self, rows: Rows, moment: int) -> int:
        """Returns how many are dynamic."""
        if not len(rows):
            return 0
        shapes, kinematic = self.colliders.shapes, self._bodies["kinematic"]
        outcome = placing.place_shapes(shapes, rows, self.places(), kinematic, self.trips, moment)
        if outcome < 0:
            require_finite(self._transforms, np.array([~outcome]), "x", "y", "z")
            raise EntityError(
                f"entity {self._store.entities[~outcome]} is more than {FAR:g} pixels from the origin, where "
                "shapes cannot collide: check its Transform and Velocity"
            )
        return outcome

    def _take_in_chunks(self) -> None:
        if not self._pieces.has_news():
            return
        self._reserve(self.row_count, self._pieces.room_needed())
        self._stale_from = min(self._stale_from, Tier.RECENT_LEVEL)
        self._pieces.take_in(self.colliders.shapes[self.row_count :], self._pool)
        self.colliders = self.colliders._replace(corners=self._pool.corners)

    def _file_statics(self) -> None:
        self.static_filings += 1
        statics, settled = self.proxies.statics, self.colliders.shapes["settled"]
        pieces = self._pieces
        if _too_many(pieces.count - pieces.settled + pieces.dead, pieces.settled):
            self._stale_from = Tier.LEVEL
        if self._stale_from == Tier.LEVEL:
            pieces.settle(self.colliders.shapes[self.row_count :])
            self._file(Tier.LEVEL, self.row_count + np.arange(pieces.count), STATIC)
        if self._stale_from <= Tier.RECENT_LEVEL:
            self._file(Tier.RECENT_LEVEL, self.row_count + np.arange(pieces.settled, pieces.count), STATIC)
        recent = statics[~settled[statics]]
        if self._stale_from <= Tier.STATICS or _too_many(len(recent), len(statics)):
            settled[statics], recent = True, _NO_ROWS
            self._file(Tier.STATICS, statics, STATIC)
        self._file(Tier.RECENT_STATICS, recent, STATIC)
        self.colliders.grid.levels["settled"][: self.levels[Tier.RECENT_STATICS]] = True
        self._stale_from = Tier.MOVING

    def _file(self, tier: Tier, indices: Rows, role: int) -> None:
        end = self.levels[tier]
        if len(indices):
            shapes, _, grid, _ = self.colliders
            end = placing.insert_shapes(
                grid, end, self._items, shapes, indices, role, self.trips, self.cell_size
            )
        self.levels[tier + 1] = end


def _too_many(recent: int, settled: int) -> bool:
    return recent > RECENT_SPARE + settled // RECENT_SHARE


def collision_world_of(world: World) -> CollisionWorld:
    try:
        return world.resource(CollisionWorld)
    except KeyError:
        return world.add_resource(CollisionWorld(world))

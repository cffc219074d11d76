"""The collision world: every shape, and a broadphase to find them by. No result depends on its history.

A shape that comes, goes, moves or is edited updates its own record and proxy, when someone next asks. A
system that tests shapes in a kernel of its own needs three things:

- `collision_world_of(world).after_motion()` returns `Colliders` with every shape where this step's motion
  began, and in `move_x`, `move_y` and `move_z` how far it has gone since: it is now at their sum.
  `at_rest()` has every shape where it is now, with no move. Either is good until the next call of one.
- `finding.find_shapes(colliders, EVERY_SHAPE, (left, bottom, right, top))` fills `colliders.found` with the
  indices of the shapes that may touch a rectangle on their way, in no fixed order, and returns how many.
- `colliders.shapes[index]` is a `geometry.shape.Shape`. An entity's is at its row, if it has a shape. The
  pieces of a level come after all rows, and name their owner as `entity`. A polygon's corners are
  `colliders.corners[first_corner:][:corner_count]`, from its centre. An oriented shape is already turned.
"""

import numpy as np

from ecs_engine.components.animation import Attached
from ecs_engine.components.body import Body
from ecs_engine.components.placement import Parent, Transform, Velocity
from ecs_engine.components.shapes import SHAPES
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World
from ecs_engine.geometry.outlines import Outline
from ecs_engine.geometry.shape import Shape
from ecs_engine.geometry.spatial_hash import empty_hash
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.physics.corners import CornerPool
from ecs_engine.physics.followers import Followers
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.physics.oriented import OrientedShapes
from ecs_engine.physics.pieces import LevelPieces, as_bytes
from ecs_engine.physics.placing import (
    AFTER_SOLVING,
    AT_REST,
    BEFORE_SOLVING,
    Placement,
    place_shapes,
    update_proxies,
)
from ecs_engine.physics.proxies import COMPANIONS, FOLLOWERS, MOVERS, ORIENTED, STATICS, Proxies
from ecs_engine.physics.records import ABSENT, DYNAMIC, MOVING, NO_ROW, STATIC, Colliders
from ecs_engine.physics.sweeps import no_sweeps, sweeps_of
from ecs_engine.spatial.poses import VectorColumns
from ecs_engine.tables import Array, Rows


class CollisionWorld:
    """Get it with `collision_world_of`. Shapes can be searched up to the `last_role` that was asked for."""

    def __init__(self, world: World) -> None:
        self._world, self._level, self._pool = world, world.resource(LevelShapes), CornerPool()
        self._transforms, self._bodies = world.table(Transform), world.table(Body)
        self._edits = world.watch(*SHAPES, presence=COMPANIONS)
        self._moves = world.watch(*SHAPES, Transform, Body, Parent, Attached, presence=Velocity)
        self.proxies, self.pieces = Proxies(world, self._pool), LevelPieces(self._level, self._pool)
        self._followers = Followers(world, self.proxies)
        self._oriented = OrientedShapes(world, self.proxies, self._pool)
        self.colliders = Colliders(Shape.zeros(0), self._pool.corners, empty_hash(0), np.zeros(1, np.int64))
        self.sweeps = no_sweeps(0)
        """Those by which the shapes were last placed."""
        self.row_count = 0
        """Where the pieces of levels begin in `colliders.shapes`."""
        self.revision = 0
        """Goes up whenever an entity's shape is placed."""
        self._placed_for: tuple[int, ...] = ()
        self._last_role = ABSENT

    @property
    def offsets(self) -> Array:
        """By row: from an entity's position to the centre of its shape's bounds."""
        return self.proxies.offsets

    def describe(self) -> Colliders:
        """Update only sizes and settings, which costs nothing for shapes that merely moved."""
        for refresh in self._level.refreshers:
            refresh()
        try:
            self._read()
        except BaseException:
            self._start_again()
            raise
        return self.colliders

    def at_rest(self, last_role: int = DYNAMIC) -> Colliders:
        return self._update(AT_REST, last_role)

    def before_solving(self) -> Colliders:
        """As `after_motion`, but a Transform that was written since it moved keeps its motion."""
        return self._update(BEFORE_SOLVING, MOVING if len(self._bodies) else STATIC)

    def after_motion(self, last_role: int = DYNAMIC) -> Colliders:
        return self._update(AFTER_SOLVING, last_role)

    def lend_corners(self, outline: Outline) -> tuple[int, int]:
        """Keep a query's polygon in `colliders.corners` until the next. Returns its first and its count."""
        self._pool.release("query")
        run = self._pool.add("query", outline)
        self.colliders = self.colliders._replace(corners=self._pool.corners)
        return run

    def _update(self, moment: int, last_role: int) -> Colliders:
        world, counts = self._world, self.proxies.sets.counts
        for refresh in self._level.refreshers:
            refresh()
        try:
            # A world without shapes need not ask what moved. In any other, every edit is among the moves.
            if not (counts[STATICS] or counts[MOVERS]):
                self._read()
                if not (counts[STATICS] or counts[MOVERS]):
                    return self.colliders
            changed = self._moves.poll()
            if changed.size or self._level.changed:
                self._read()
            purpose: tuple[int, ...] = (moment,)
            if moment != AT_REST:
                purpose, self.sweeps = (moment, world.steps, world.restores), sweeps_of(world)
            if every_mover := purpose != self._placed_for or last_role > self._last_role:
                self._placed_for, self._last_role = purpose, last_role
            if every_mover or changed.size:
                self._place(changed, every_mover, moment)
        except BaseException:
            self._start_again()
            raise
        return self.colliders

    def _read(self) -> None:
        """Bring the records up to date with the shapes and chunks that came, went, turned or were edited."""
        rows = self._edits.poll()
        if rows.size and rows[-1] >= self.row_count:
            self._reserve(self.proxies.rows_needed(), 0)
            rows = rows[: rows.searchsorted(self.row_count)]
        if rows.size:
            self.revision += 1
            self.proxies.read(self.colliders, rows)
        if self.proxies.sets.counts[ORIENTED]:
            self._oriented.update(self.colliders.shapes, rows)
        if self._level.changed:
            self._reserve(self.row_count, self.pieces.records_needed())
            self.pieces.read(self.colliders, self.row_count)
        if self.colliders.corners is not self._pool.corners:
            self.colliders = self.colliders._replace(corners=self._pool.corners)

    def _place(self, changed: Rows, every_mover: bool, moment: int) -> None:
        world, proxies, transforms = self._world, self.proxies, self._transforms
        self.revision += 1
        positions, kinematic, flat = (
            transforms.read_as(VectorColumns),
            self._bodies["kinematic"],
            world.dimensions == 2,
        )
        how = Placement(positions, proxies.offsets, kinematic, self.sweeps, flat, moment, self._last_role)
        if (row := place_shapes(self.colliders, proxies.sets, changed, every_mover, how)) != NO_ROW:
            transforms.require_finite(np.array([row]), "x", "y", "z")
            raise EntityError(
                f"entity {world.row_entities[row]} is more than {FAR:g} pixels from the origin, where "
                "shapes cannot collide: check its Transform and Velocity"
            )
        if proxies.sets.counts[FOLLOWERS]:
            self._followers.place(self.colliders, None if every_mover else changed, how)

    def _start_again(self) -> None:
        """After an error half-way through an update, have the next one read and place every row."""
        self._edits.reset()
        self._moves.reset()

    def _reserve(self, rows: int, pieces: int) -> None:
        """Make room for so many rows and pieces. Growing at least doubles one of them, so it is rare."""
        old, old_rows = as_bytes(self.colliders.shapes), self.row_count
        old_pieces = len(old) - old_rows
        if rows <= old_rows and pieces <= old_pieces:
            return
        rows = old_rows if rows <= old_rows else max(rows, 2 * old_rows)
        size = rows + (old_pieces if pieces <= old_pieces else 2 * pieces)
        shapes, inserted = Shape.zeros(size), np.flatnonzero(self.colliders.broadphase.proxies["strip"])
        as_bytes(shapes)[:old_rows], as_bytes(shapes)[rows:][:old_pieces] = old[:old_rows], old[old_rows:]
        self.proxies.reserve(rows)
        self.colliders = Colliders(shapes, self._pool.corners, empty_hash(size), np.zeros(size + 1, np.int64))
        self.row_count, self._placed_for = rows, ()
        update_proxies(self.colliders, np.where(inserted < old_rows, inserted, inserted + rows - old_rows))


def collision_world_of(world: World) -> CollisionWorld:
    return world.try_resource(CollisionWorld) or world.add_resource(CollisionWorld(world))

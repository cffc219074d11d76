"""The world's navigation mesh, and the discs that stand for entities on it."""

from contextlib import suppress

import numpy as np

from ecs_engine.animation.clips import assets_version
from ecs_engine.components.navigation import NavBody
from ecs_engine.core.checks import require
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World, store_of
from ecs_engine.geometry.navmesh.mesh import NavMesh, origin_of
from ecs_engine.geometry.navmesh.sliding import MIN_RADIUS
from ecs_engine.geometry.navmesh.tolerances import MAX_COORDINATE
from ecs_engine.physics.shape_sizes import WorldPoints, shape_sizes, shapes_version


class _MeshReloads:
    """The version of the assets at which the world's mesh was last looked up."""

    assets_version = 0


def find_mesh(world: World) -> NavMesh | None:
    mesh: NavMesh | None = world._resources.get(NavMesh)
    return mesh


def required_mesh(world: World, row: int, kind: type) -> NavMesh:
    """The mesh, swapped for a new one if its file was reloaded. The error blames the `kind` in `row`."""
    mesh = find_mesh(world)
    if mesh is None:
        raise EntityError(
            f"entity {store_of(world).entities[row]} has a {kind.__name__}, but the world has no NavMesh: "
            "give it one with add_resource"
        )
    reloads, version = world.resource(_MeshReloads), assets_version(world)
    if reloads.assets_version != version and (origin := origin_of(mesh)):
        # A mesh from a save, or from other assets, need not have a file here.
        with suppress(AssetError):
            mesh = world.add_resource(world.assets.navmesh(origin.name, up=origin.up, scale=origin.scale))
    reloads.assets_version = version
    return mesh


class Footprints:
    """The disc on which each of some entities stands."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._bodies = store_of(world).table(NavBody)
        self._built_for: tuple[object, ...] = ()

    def fit(self, rows: Rows) -> None:
        """Describe these rows from now on. It costs little unless they or their parts changed."""
        built_for = rows.tobytes(), self._bodies.version, shapes_version(store_of(self._world))
        if built_for == self._built_for:
            return
        sizes = shape_sizes(self._world, rows)
        self.rows, self.has_body, self._built_for = rows, self._bodies.has(rows), built_for
        self.points = WorldPoints(self._world, rows)
        self.feet = sizes.offsets
        """From the Transform to the middle of the disc."""
        self.feet[:, 2] -= sizes.halves[:, 2] + sizes.radii
        self._body_rows = rows[self.has_body]
        self._of_shapes = np.fmin(np.fmax(sizes.halves[:, :2].max(axis=1) + sizes.radii, 0), MAX_COORDINATE)
        self._given: bytes | None = None

    def radii(self) -> Array:
        """The same array for as long as it is true."""
        given = self._bodies["radius"][self._body_rows]
        if given.tobytes() != self._given:
            valid = (given >= 0) & (given <= MAX_COORDINATE)
            require(
                self._bodies, "radius", self._body_rows, valid, f"it must be from 0 to {MAX_COORDINATE:,.0f}"
            )
            radii = self._of_shapes.copy()
            radii[self.has_body] = np.where(given > 0, given, radii[self.has_body])
            self._radii: Array = np.maximum(radii, MIN_RADIUS)
            self._given = given.tobytes()
        return self._radii

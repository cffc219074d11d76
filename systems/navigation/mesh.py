"""The world's navigation mesh, kept up to date with its file or its map."""

from contextlib import suppress

from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.world import World
from ecs_engine.geometry.navmesh.mesh import NavMesh, origin_of
from ecs_engine.systems.navigation.map_mesh import follow_map


class _MeshReloads:
    """The version of the assets at which the world's mesh was last looked up."""

    assets_version = 0


def required_mesh(world: World, row: int, kind: type) -> NavMesh:
    """The mesh, swapped for a new one if its source has changed. The error blames the `kind` in `row`."""
    follow_map(world)
    mesh = world.try_resource(NavMesh)
    if mesh is None:
        raise EntityError(
            f"entity {world.row_entities[row]} has a {kind.__name__}, but the world has no NavMesh: "
            "give it one with add_resource"
        )
    reloads, version = world.resource(_MeshReloads), world.assets.version if world.has_assets else 0
    if reloads.assets_version != version and (origin := origin_of(mesh)):
        # A mesh from a save, or from other assets, need not have a file here.
        with suppress(AssetError):
            mesh = world.add_resource(world.assets.navmesh(origin.name, up=origin.up, scale=origin.scale))
    reloads.assets_version = version
    return mesh

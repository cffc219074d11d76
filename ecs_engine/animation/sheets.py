"""Finding the sheet that an entity names."""

from ecs_engine.core.errors import AssetError
from ecs_engine.core.world import World
from ecs_engine.loaders.sheet import Sheet
from ecs_engine.tables import name_of


def sheet_of(world: World, name_code: int, entity: int) -> Sheet:
    """Load a sheet for an entity, which any error names."""
    name = name_of(name_code) or ""
    try:
        return world.assets.sheet(name)
    except AssetError as error:
        raise AssetError(f"entity {entity} shows {name!r}: {error}") from error

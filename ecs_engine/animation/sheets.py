"""Finding the sheet that an entity names."""

from ecs_engine.core.errors import AssetError
from ecs_engine.core.names import text_of
from ecs_engine.core.world import World
from ecs_engine.loaders.sheet import Sheet


def sheet_of(world: World, name_code: int, entity: int) -> Sheet:
    """Load a sheet for an entity, which any error names."""
    try:
        return world.assets.sheet(text_of(name_code))
    except AssetError as error:
        raise AssetError(f"entity {entity} shows {text_of(name_code)!r}: {error}") from error

"""The error for a component that lacks the others that it works with."""

from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World


def require_components(world: World, kind: type, *needed: type) -> None:
    """Raise an EntityError unless every entity with `kind` has all that is `needed`."""
    for other in needed:
        lacking = world.select(kind, without=(other,)).rows
        if lacking.size:
            entity = world.row_entities[lacking[0]]
            raise EntityError(f"entity {entity} has a {kind.__name__} but no {other.__name__}: add one")

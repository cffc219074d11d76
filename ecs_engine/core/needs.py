"""The error for a component that lacks the others that it works with."""

from ecs_engine.core.errors import EntityError
from ecs_engine.core.store import Store


def require_components(store: Store, kind: type, *needed: type) -> None:
    """Raise unless every entity with `kind` has all that is `needed`."""
    if len(store.select(kind, *needed)) == len(store.table(kind)):
        return
    for other in needed:
        for row in store.select(kind, without=(other,)).rows[:1]:
            raise EntityError(
                f"entity {store.entities[row]} has a {kind.__name__} but no {other.__name__}: add one"
            )

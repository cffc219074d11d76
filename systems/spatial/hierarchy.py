"""The check of every Parent."""

from ecs_engine.components.placement import Parent
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.spatial.hierarchy import hierarchy_of


class HierarchySystem(System):
    """Reads Parent, and raises on a cycle or a missing parent during the step that made it."""

    phase = Phase.LATE

    @idle_without(Parent)
    def process(self, dt: float) -> None:
        hierarchy_of(self.world).check()

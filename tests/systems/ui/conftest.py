import pytest

from ecs_engine.components import Parent
from ecs_engine.systems import WidgetSystem
from ecs_engine.testing import Sandbox


class Ui(Sandbox):
    def nest(self, container, *children, under=None):
        """Spawn a container and its children. Returns all their entities, the container's first."""
        parent = self.spawn(container, *[Parent(under)] if under else [])
        return [parent, *(self.spawn(Parent(parent), child) for child in children)]

    def values(self, kind):
        return [event.value for event in self.recorded(kind)]

    def names(self, kind):
        return [event.name for event in self.recorded(kind)]


@pytest.fixture
def ui():
    with Ui([WidgetSystem()]) as world:
        yield world

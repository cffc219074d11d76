"""The system that works widgets."""

from typing import TYPE_CHECKING

from ecs_engine.components.focus import Interaction
from ecs_engine.components.widgets import WIDGETS
from ecs_engine.core.system import Phase, System

if TYPE_CHECKING:
    from ecs_engine.systems.ui.operator import Operator


class WidgetSystem(System):
    """Reads Input, writes widgets and the Focus, and emits their events. It takes the input that it uses.

    It runs before the other INPUT systems, except those with a higher priority.
    """

    phase = Phase.INPUT
    priority = 100

    def setup(self) -> None:
        self._arrivals = self.world.watch(presence=WIDGETS)
        self._operator: Operator | None = None

    def process(self, dt: float) -> None:
        if self._operator is None:
            if not self._arrivals.poll().size and self.world.try_resource(Interaction) is None:
                return
            self._arrivals.reset()  # In case a bad widget raises an error.
            from ecs_engine.systems.ui.operator import Operator

            self._operator = Operator(self.world)
        self._operator.step(dt)

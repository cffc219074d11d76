"""Systems and the phases that order them."""

from enum import IntEnum
from typing import TYPE_CHECKING

import esper

if TYPE_CHECKING:
    from ecs_engine.core.world import World


class Phase(IntEnum):
    """When in a step a system runs. Within a phase, systems run in the order in which they were added."""

    INPUT = 0
    TIMER = 1
    UPDATE = 2
    ANIMATION = 3
    MARKERS = 4
    MOTION = 5
    BROADPHASE = 6
    RESOLVE = 7
    LATE = 8
    RENDER = 9
    """Runs in `World.render`, not in `World.step`."""


class _NoWorldYet:
    def __get__(self, system: object, kind: type) -> object:
        if system is None:
            return self
        raise AttributeError(
            f"this {kind.__name__} has no world yet: give it to World([...]) or world.add_system, "
            "and use the world in setup() or process(), not in __init__"
        )


class System(esper.Processor):
    """Behaviour. Subclass it and write `process`."""

    phase: Phase = Phase.UPDATE
    if TYPE_CHECKING:
        world: "World"
    else:
        world = _NoWorldYet()

    def process(self, dt: float) -> None:
        """Advance by `dt` seconds."""
        raise NotImplementedError(f"{type(self).__name__} needs a process(self, dt) method")

    def setup(self) -> None:
        """Called once, when the system joins `self.world`."""

    def before_step(self) -> None:
        """Called at the start of every step, before any system's `process`."""

    def close(self) -> None:
        """Called when the system is removed or its world closed."""

"""Systems and the phases that order them."""

from collections.abc import Callable
from enum import IntEnum
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

import esper

from ecs_engine.core.errors import check_class

if TYPE_CHECKING:
    from ecs_engine.core.world import World

Method = TypeVar("Method", bound=Callable[..., None])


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


def idle_without(kind: type, /, *others: type) -> Callable[[Method], Method]:
    """Decorate a system's `process` or `before_step`, which then runs only while some entity has a component
    of one of these types. An override in a subclass runs always, unless it is decorated too.
    """
    kinds = kind, *others
    for each in kinds:
        check_class(each)

    def decorate(method: Method) -> Method:
        @wraps(method)
        def guarded(system: System, *args: Any, **kwargs: Any) -> None:
            for each in kinds:
                if system.world._store.count(each):
                    return method(system, *args, **kwargs)

        # The schedule reads this, and so spares an idle system even the call.
        vars(guarded)["idle_without"] = kinds
        return cast(Method, guarded)

    return decorate

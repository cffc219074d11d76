"""The order in which a world's systems, and any raw esper processors, run."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from math import inf

import esper

from ecs_engine.core.esper_context import EsperContext
from ecs_engine.core.events import BEFORE_SYSTEMS
from ecs_engine.core.system import Phase, System


@dataclass
class Turn:
    processor: esper.Processor
    run: Callable[[float], object]
    began: int = 0
    """When the last run that finished began, by the clock of changes."""


class Hook(esper.Processor):
    """Lets a raw `esper.process(dt)` open and close a step as `World.step` does."""

    def __init__(self, action: Callable[[float], None], priority: float) -> None:
        self._action = action
        self.priority = priority  # type: ignore[assignment]

    def process(self, dt: float = 0.0, *_: object, **__: object) -> None:
        self._action(dt)


class Schedule:
    """esper's own list of processors is the record, so raw `add_processor` and `remove_processor` count."""

    def __init__(
        self, context: EsperContext, begin: Callable[[float], None], end: Callable[[float], None]
    ) -> None:
        self._context = context
        context.processors += [Hook(begin, inf), Hook(end, -inf)]
        self._seen: list[esper.Processor] = []
        self.stepping: list[Turn] = []
        self.rendering: list[Turn] = []
        self.preparing: list[System] = []
        self.running: list[Turn] = []
        """What `stepping` was when the latest step began."""

    @property
    def processors(self) -> list[esper.Processor]:
        return [processor for processor in self._context.processors if not isinstance(processor, Hook)]

    def add(self, processor: esper.Processor) -> None:
        if isinstance(processor, System) and not isinstance(processor.phase, Phase):
            raise TypeError(
                f"{type(processor).__name__}.phase is {processor.phase!r}, "
                "but must be a Phase, such as Phase.LATE"
            )
        first, *middle, last = self._context.processors
        self._context.processors[:] = [first, *sorted([*middle, processor], key=_place), last]
        self._context.processor_by_type[type(processor)] = processor

    def remove(self, processor: esper.Processor) -> None:
        self._context.processors.remove(processor)
        for turns in (self.running, self.rendering):
            turns[:] = [replace(turn, run=_skip) if turn.processor is processor else turn for turn in turns]
        if self._context.processor_by_type.get(type(processor)) is processor:
            del self._context.processor_by_type[type(processor)]

    def begin_step(self) -> list[int]:
        """If the order has changed, return the new number of each of the last step's turns.

        That of a system that has left is the number of the one that ran before it.
        """
        before, self.running = self.running, self.stepping
        if before is self.running:
            return []
        places = {id(turn.processor): place for place, turn in enumerate(self.running)}
        return list(accumulate((places.get(id(turn.processor), BEFORE_SYSTEMS) for turn in before), max))

    def refresh(self) -> list[esper.Processor]:
        """Bring the turns up to date, and return the processors that are new."""
        if self._seen == self._context.processors:
            return []
        ordered = sorted(self.processors, key=_place)
        new = [processor for processor in ordered if processor not in self._seen]
        self._seen = list(self._context.processors)
        known = {id(turn.processor): turn for turn in self.stepping + self.rendering if turn.run is not _skip}
        turns = [known.get(id(processor)) or _turn(processor) for processor in ordered]
        self.stepping = [turn for turn in turns if _phase(turn.processor) != Phase.RENDER]
        self.rendering = [turn for turn in turns if _phase(turn.processor) == Phase.RENDER]
        self.preparing = [
            system
            for system in ordered
            if isinstance(system, System) and type(system).before_step is not System.before_step
        ]
        return new


def _phase(processor: esper.Processor) -> Phase:
    phase = getattr(processor, "phase", None)
    return phase if isinstance(phase, Phase) else Phase.UPDATE


def _place(processor: esper.Processor) -> tuple[Phase, int]:
    return _phase(processor), -processor.priority


def _skip(dt: float) -> None:
    """The turn of a system that was removed earlier in the same step."""


def _turn(processor: esper.Processor) -> Turn:
    parameters = inspect.signature(processor.process).parameters.values()
    takes_dt = any(parameter.kind < parameter.KEYWORD_ONLY for parameter in parameters)
    return Turn(processor, (lambda dt: processor.process(dt)) if takes_dt else lambda _: processor.process())

"""Runs a world's systems, and any raw esper processors, in order."""

import inspect
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import esper

from ecs_engine.core.events import renumbered
from ecs_engine.core.storage import Storage
from ecs_engine.core.store import Store
from ecs_engine.core.system import Phase, System

Arguments = tuple[tuple[Any, ...], dict[str, Any]]
"""What `esper.process` was called with."""


@dataclass(eq=False)
class Turn:
    processor: esper.Processor
    phase: Phase
    takes_dt: bool
    tables: tuple[Storage, ...]
    """It is idle while all of these are empty, if there are any."""
    began: int = 0
    """When its last finished run began, by the clock of changes."""


class Schedule:
    """esper's own list of processors is the record, so raw `add_processor` and `remove_processor` count."""

    def __init__(self, store: Store) -> None:
        self._store, self._listed = store, store.context.processors
        self.stepping: list[Turn] = []
        self.rendering: list[Turn] = []
        self.preparing: list[tuple[System, tuple[Storage, ...]]] = []
        """The systems that have a `before_step`, each with the tables that it is idle without."""
        self.running: list[Turn] = []
        """What `stepping` was when the latest step began."""
        self.needs: list[tuple[Storage, ...]] = []
        """The `tables` of each turn in `running`."""
        self.changes_since: int | None = None
        """While a system runs: when it last began to."""
        self.timings: dict[esper.Processor, float] | None = None
        """Seconds that each system last took, while someone is watching."""

    @property
    def processors(self) -> list[esper.Processor]:
        return sorted(self._listed.copy(), key=_place)

    def add(self, processor: esper.Processor) -> None:
        if isinstance(processor, System) and not isinstance(processor.phase, Phase):
            raise TypeError(
                f"{type(processor).__name__}.phase is {processor.phase!r}, "
                "but must be a Phase, such as Phase.LATE"
            )
        self._listed.append(processor)
        self._store.context.processor_by_type[type(processor)] = processor

    def remove(self, processor: esper.Processor) -> None:
        self._listed.remove(processor)
        by_type = self._store.context.processor_by_type
        if by_type.get(type(processor)) is processor:
            del by_type[type(processor)]

    def refresh(self) -> list[esper.Processor]:
        """Bring the turns up to date, and return the processors that are new."""
        if not self._listed.is_edited:
            return []
        known = {id(turn.processor): turn for turn in self.stepping + self.rendering}
        for processor in self._listed.take_removed():
            known.pop(id(processor), None)
        ordered = self.processors
        turns = [known.get(id(processor)) or self._turn(processor) for processor in ordered]
        self.stepping = [turn for turn in turns if turn.phase != Phase.RENDER]
        self.rendering = [turn for turn in turns if turn.phase == Phase.RENDER]
        self.preparing = [
            (system, self._tables_of(system.before_step))
            for system in ordered
            if isinstance(system, System) and type(system).before_step is not System.before_step
        ]
        return [processor for processor in ordered if id(processor) not in known]

    def begin_step(self) -> list[int]:
        """If the order has changed, return the new number of each of the last step's turns."""
        self._listed.removals = 0
        before, self.running = self.running, self.stepping
        if before is self.running:
            return []
        self.needs = [turn.tables for turn in self.running]
        return renumbered(*([id(turn.processor) for turn in turns] for turns in (before, self.running)))

    def names(self) -> list[str]:
        """The class of each system, in the order that the turns of the world's events refer to."""
        return [type(turn.processor).__name__ for turn in self.running or self.stepping]

    def prepare(self) -> None:
        for system, tables in self.preparing:
            if not tables or any(tables):
                system.before_step()

    def run(self, turn: Turn, dt: float, raw: Arguments | None) -> None:
        """Run one system, unless it is idle or was removed earlier in the same step."""
        store, processor, timings = self._store, turn.processor, self.timings
        if self._listed.removals and processor not in self._listed:
            return
        if turn.tables and not any(turn.tables):
            if timings is not None:
                timings[processor] = 0.0
            return
        outer, began = self.changes_since, store.clock.advance()
        start = 0.0 if timings is None else perf_counter()
        self.changes_since = turn.began
        try:
            if raw:
                processor.process(*raw[0], **raw[1])
            elif turn.takes_dt:
                processor.process(dt)
            else:
                processor.process()
        finally:
            self.changes_since = outer
        turn.began = began
        if timings is not None:
            timings[processor] = perf_counter() - start
        if store.context.changed_behind_back():
            store.rescan()

    def _turn(self, processor: esper.Processor) -> Turn:
        parameters = inspect.signature(processor.process).parameters.values()
        takes_dt = any(each.kind < each.KEYWORD_ONLY for each in parameters)
        return Turn(processor, _phase(processor), takes_dt, self._tables_of(processor.process))

    def _tables_of(self, method: object) -> tuple[Storage, ...]:
        return tuple(map(self._store.table, getattr(method, "idle_without", ())))


def _phase(processor: esper.Processor) -> Phase:
    phase = getattr(processor, "phase", None)
    return phase if isinstance(phase, Phase) else Phase.UPDATE


def _place(processor: esper.Processor) -> tuple[Phase, int]:
    return _phase(processor), -getattr(processor, "priority", 0)

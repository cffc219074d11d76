"""One esper world. This is the only module that touches esper's state, private names included.

A context is listed in esper only while it is current, so that a `World` nobody refers to is collected.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Protocol
from weakref import WeakValueDictionary

import esper

_serial = count(1)
_PREFIX = "ecs_engine-"
_COUNTER, _DIRTY = 0, 8
"""Places in the tuple that esper keeps for each world."""


class _Sentinel:
    """No entity has one. Its cached query vanishes when raw esper calls change anything."""


class _Ids:
    """Stands in for esper's `itertools.count`, whose next value can be neither read nor set."""

    def __init__(self) -> None:
        self.next = 1

    def __next__(self) -> int:
        self.next += 1
        return self.next - 1


class _Members:
    """Stands in for the set of entities that esper keeps for a component type.

    Those sets would take a fifth of an entity's memory, and their order depends on their history.
    """

    def __init__(self, context: "EsperContext", kind: type) -> None:
        self._context, self._kind = context, kind

    def __iter__(self) -> Iterator[int]:
        context, kind = self._context, self._kind
        if context.changed_behind_back():
            return iter([entity for entity in context.entities if kind in context.entities[entity]])
        return iter(context.index.having(kind))

    def __len__(self) -> int:
        """esper only picks the type to loop over by this, and forgets a type at 0."""
        return 1 + self._context.index.count(self._kind)

    def add(self, entity: int) -> None:
        """`EsperContext.entities` is the record."""

    discard = add


class _MembersByType(dict[type, _Members]):
    """Has every type."""

    def __init__(self, context: "EsperContext") -> None:
        self._context = context

    def __contains__(self, kind: object) -> bool:
        return True

    def __missing__(self, kind: type) -> _Members:
        return self.setdefault(kind, _Members(self._context, kind))

    def get(self, kind: type) -> _Members:  # type: ignore[override]
        return self[kind]


class WholeStep(esper.Processor):
    """The one processor that `esper.process` meets. It runs the world's own step, and times each system."""

    def __init__(self) -> None:
        self.run: Callable[..., dict[esper.Processor, float]] = lambda *_: {}
        self.seconds: dict[esper.Processor, float] = {}

    def process(self, *args: Any, **kwargs: Any) -> None:
        self.seconds = self.run((args, kwargs))


class _Processors(list[esper.Processor]):
    """Stands in for esper's list of processors. It notes edits, and a loop over it meets a `WholeStep`."""

    def __init__(self, step: WholeStep) -> None:
        self._step = step
        self.is_edited = False
        self.removals = 0
        self._removed: list[esper.Processor] = []

    def __iter__(self) -> Iterator[esper.Processor]:
        yield self._step

    def append(self, processor: esper.Processor) -> None:
        super().append(processor)
        self.is_edited = True

    def remove(self, processor: esper.Processor) -> None:
        super().remove(processor)
        self._removed.append(processor)
        self.is_edited, self.removals = True, self.removals + 1

    def take_removed(self) -> list[esper.Processor]:
        removed, self._removed, self.is_edited = self._removed, [], False
        return removed


class _Times(dict[str, int]):
    """Stands in for `esper.process_times`, and lists each system in place of the `WholeStep`."""

    def __init__(self, step: WholeStep) -> None:
        self._step = step

    def __setitem__(self, name: str, milliseconds: int) -> None:
        self.update({type(system).__name__: int(1000 * took) for system, took in self._step.seconds.items()})


class Index(Protocol):
    """Who has a type of component, as of the last change that was seen."""

    def having(self, kind: type) -> list[int]: ...

    def count(self, kind: type) -> int: ...

    def record_of(self, entity: int) -> dict[type, Any]: ...

    def make_records(self) -> None: ...


class _Records(dict[int, dict[type, Any]]):
    """Stands in for esper's components by entity. Those from `spawn_many` are listed when first asked for."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def __missing__(self, entity: int) -> dict[type, Any]:
        return self._index.record_of(entity)

    def __contains__(self, entity: Any) -> bool:
        return self.get(entity) is not None

    def __iter__(self) -> Iterator[int]:
        self._index.make_records()
        return iter(sorted(self.keys()))

    def get(self, entity: int, default: Any = None) -> Any:
        try:
            return self[entity]
        except KeyError:
            return default

    def clear(self) -> None:
        self._index.make_records()
        super().clear()


class _Worlds(dict[str, Any]):
    """Stands in for esper's table of worlds, and lists a context again when esper is given its name."""

    def __contains__(self, name: object) -> bool:
        if not super().__contains__(name) and (context := _contexts.get(str(name))):
            self[context.name] = context.record()
        return super().__contains__(name)

    def __delitem__(self, name: str) -> None:
        if not name.startswith(_PREFIX) or super().__contains__(name):
            super().__delitem__(name)


_contexts: "WeakValueDictionary[str, EsperContext]" = WeakValueDictionary()
esper._context_map = _Worlds(esper._context_map)


class EsperContext:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.name = f"{_PREFIX}{next(_serial)}"
        self.ids = _Ids()
        self.entities = _Records(index)
        self._members = _MembersByType(self)
        self.doomed: set[int] = set()
        """Entities given to `esper.delete_entity`, which defers."""
        self.in_step = False
        """While it is set, the doomed stay, as they do during `esper.process`."""
        self.step = WholeStep()
        self.processors = _Processors(self.step)
        self.processor_by_type: dict[type, esper.Processor] = {}
        self._single_cache: dict[Any, Any] = {}
        self._multi_cache: dict[Any, Any] = {}
        self._times_and_handlers: tuple[dict[str, int], dict[str, Any]] = (_Times(self.step), {})
        self.mark_seen()
        _contexts[self.name] = self

    def record(self) -> tuple[object, ...]:
        """What esper keeps for a world."""
        return (
            *(self.ids, self._members, self.entities, self.doomed, self._single_cache, self._multi_cache),
            *(self.processors, self.processor_by_type, False, *self._times_and_handlers),
        )

    def changed_behind_back(self) -> bool:
        if _Sentinel not in self._single_cache or (self.doomed and not self.in_step):
            return True
        if esper._entities is self.entities:
            return esper._cache_dirty
        record = esper._context_map.get(self.name)
        return record is not None and bool(record[_DIRTY])

    def begin_change(self) -> bool:
        """`changed_behind_back` and otherwise `mark_seen`, in the one call that a spawn can afford."""
        single = self._single_cache
        quiet = esper._entities is self.entities and not (esper._cache_dirty or self.doomed)
        if quiet and _Sentinel in single and len(single) == 1 and not self._multi_cache:
            return False
        if self.changed_behind_back():
            return True
        self.mark_seen()
        return False

    def mark_seen(self) -> None:
        """Drop esper's cached queries, and watch for the next raw change."""
        self._single_cache.clear()
        self._multi_cache.clear()
        self._single_cache[_Sentinel] = ()

    def take_raw_changes(self) -> bool:
        """Carry out deferred deletes and reset the watch. Returns whether `clear_database` restarted ids."""
        with self.made_current():
            self.forget_the_dead()
            if not self.in_step:
                esper.clear_dead_entities()
            esper._cache_dirty = False
            counter: Any = esper._entity_count
            restarted = counter is not self.ids
            if restarted:
                self.ids.next = next(counter)
                esper._entity_count = self.ids  # type: ignore[assignment]
        self.mark_seen()
        return restarted

    def forget_the_dead(self) -> None:
        """esper would fail to delete an entity that has been despawned since."""
        if self.doomed:
            self.doomed -= {entity for entity in self.doomed if entity not in self.entities}

    def activate(self) -> None:
        if esper._entities is not self.entities:
            _switch(self.name)

    def deactivate(self) -> None:
        if esper._entities is self.entities:
            _switch("default")

    def made_current(self) -> "_Visit":
        return _Visit(self)


def _switch(name: str) -> None:
    leaving = _contexts.get(esper.current_world)
    esper.switch_world(name)
    if leaving and leaving.name != name:
        record = esper._context_map[leaving.name]
        if record[_DIRTY]:
            leaving._single_cache.clear()
            leaving._multi_cache.clear()
        counter: object = record[_COUNTER]
        if counter is leaving.ids:
            del esper._context_map[leaving.name]


_ways_back: list[Callable[[], None]] = []
"""For each `_Visit` in progress, the function that ends it."""


class _Visit:
    """Makes a context current for a `with` block, then goes back."""

    def __init__(self, context: EsperContext) -> None:
        self._context = context

    def __enter__(self) -> None:
        go_back = self._context.activate
        if esper._entities is not self._context.entities:
            go_back = bookmark()
            self._context.activate()
        _ways_back.append(go_back)

    def __exit__(self, *_: object) -> None:
        _ways_back.pop()()


def bookmark() -> Callable[[], None]:
    """Return a function that makes esper's current world of this moment current again."""
    name = esper.current_world
    if current := _contexts.get(name):
        return current.activate
    return lambda: None if esper.current_world == name else _switch(name)


def some_world_is_running() -> bool:
    return bool(_ways_back)

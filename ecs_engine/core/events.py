"""The event log. Events stay in arrays until someone asks for objects."""

from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from dataclasses import MISSING, dataclass, field, fields, is_dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ecs_engine.core.coded import coded, codes_of
from ecs_engine.core.errors import did_you_mean
from ecs_engine.core.fields import ENTITY, SOURCE, Array, Field, fields_of, per_class, read_only
from ecs_engine.core.handlers import Handlers

BEFORE_SYSTEMS = -1
"""The turn of events emitted between steps."""

LAST_TURN = 2**31

MAX_CHAIN = 10_000
"""How many times in a row handlers may answer events with more events, before that counts as endless."""


@dataclass
class Batch:
    """Events of one type from one call. They never change once emitted."""

    kind: type
    turn: int
    """The place in the step of the system that emitted them."""
    arrays: dict[str, Array] | None = None
    """For `emit_many`: a column per field, names and enums as codes."""
    made: list[Any] | None = field(default=None, repr=False)

    def objects(self) -> list[Any]:
        if self.made is None:
            assert self.arrays is not None
            values = [_decoded(field, self.arrays[field.name]) for field in fields_of(self.kind)]
            self.made = list(map(self.kind, *values))
        return self.made

    def columns(self) -> dict[str, Array]:
        if self.arrays is not None:
            return self.arrays
        return {field.name: _encoded(field, self.objects()) for field in fields_of(self.kind)}

    def entity_fields(self) -> list[str]:
        """The fields by which a bulk event is withheld once an entity that it names is gone."""
        if self.arrays is None:
            return []
        return [field.name for field in fields_of(self.kind) if field.stored is ENTITY]

    def sources(self) -> list[int]:
        """The `Source` of each bulk event, if they have one."""
        if self.arrays and (name := _source_field(self.kind)):
            return list(self.arrays[name].tolist())
        return []

    def without(self, indices: list[int]) -> "Batch":
        arrays = {name: np.delete(column, indices, axis=0) for name, column in self.columns().items()}
        return Batch(self.kind, self.turn, arrays)


class Missed(NamedTuple):
    """Events of a step that was cut short, for the systems from turn `first` to turn `last` of the next."""

    batch: Batch
    first: int
    last: int


def renumbered(before: Iterable[Hashable], after: Iterable[Hashable]) -> list[int]:
    """For each system in `before`, its turn in `after`. One that has left gets that of the one before it."""
    turns = {system: turn for turn, system in enumerate(after)}
    return list(accumulate((turns.get(system, BEFORE_SYSTEMS) for system in before), max))


def _decoded(field: Field, column: Array) -> list[Any]:
    values: list[Any] = column.tolist()
    if field.stored and field.stored.decode:
        return list(map(field.stored.decode, values))
    return list(map(tuple, values)) if column.ndim > 1 else values


def _encoded(field: Field, events: list[Any]) -> Array:
    values = [getattr(event, field.name) for event in events]
    if field.stored and field.stored.encode:
        values = list(map(field.stored.encode, values))
    return np.array(values, field.stored.dtype if field.stored else None)


class EventColumns:
    """Events of one type as read-only arrays: an attribute for each field, and an element for each event."""

    def __init__(self, kind: type, arrays: dict[str, Array] | None) -> None:
        self._kind, self._arrays = kind, arrays

    def __len__(self) -> int:
        return len(next(iter(self._arrays.values()))) if self._arrays else 0

    def __getattr__(self, name: str) -> Array:
        known = _fields_by_name(self._kind)
        if name not in known:
            raise AttributeError(f"{self._kind.__name__} has no field {name!r}.{did_you_mean(name, known)}")
        array = self._arrays[name] if self._arrays else _encoded(known[name], [])
        array = vars(self)[name] = coded(read_only(np.ascontiguousarray(array)), known[name].stored)
        return array


@per_class
def _fields_by_name(kind: type) -> dict[str, Field]:
    if not (isinstance(kind, type) and is_dataclass(kind) and fields(kind)):
        raise TypeError(f"events as arrays need a dataclass with fields, but got {kind!r}")
    return {field.name: field for field in fields_of(kind)}


@per_class
def _source_field(kind: type) -> str | None:
    return next((field.name for field in fields_of(kind) if field.stored is SOURCE), None)


@per_class
def _element_types(kind: type) -> dict[str, np.dtype[Any] | None]:
    fields = _fields_by_name(kind).items()
    return {name: np.dtype(field.stored.dtype).base if field.stored else None for name, field in fields}


def as_columns(kind: type, values: dict[str, Any]) -> dict[str, Array]:
    """Copies of the values for each field, all of one length. A single value stands for every event."""
    known = _element_types(kind)
    if values.keys() != known.keys():
        values = {each.name: each.default for each in fields(kind) if each.default is not MISSING} | values
        if wrong := values.keys() ^ known.keys():
            raise TypeError(
                f"{kind.__name__} has the fields {', '.join(known)}: check {', '.join(sorted(wrong))}"
            )
    arrays, single, lengths = {}, [], set()
    for name, element in known.items():
        value = values[name]
        if type(value) is np.ndarray and value.ndim and value.dtype.kind in "bif":
            arrays[name] = value.astype(value.dtype if element is None else element, "C")
            lengths.add(len(value))
            continue
        if isinstance(value, np.ndarray | list) and np.ndim(value):
            lengths.add(len(value))
        else:
            value = [value]
            single.append(name)
        arrays[name] = np.array(codes_of(_fields_by_name(kind)[name].stored, value), element, order="C")
    if len(lengths) != 1:
        raise ValueError(f"the arrays for {kind.__name__} must have one length, but have {sorted(lengths)}")
    for name in single:
        arrays[name] = arrays[name].repeat(max(lengths), axis=0)
    return arrays


class EventLog:
    def __init__(self, alive: Container[int]) -> None:
        self.handlers = Handlers()
        self.turn = BEFORE_SYSTEMS
        self.in_step = False
        self.last: list[Batch] = []
        """The events of the last whole step."""
        self.current: list[Batch] = []
        """The events of this step or, between steps, those waiting for the next."""
        self.missed: list[Missed] = []
        self.has_news = False
        """Whether any event has yet to be offered to the handlers."""
        self._alive = alive
        self._undelivered: deque[Iterator[tuple[Callable[..., object], object]]] = deque()

    def emit(self, event: object) -> None:
        self._add(Batch(type(event), self.turn, made=[event]))

    def emit_many(self, kind: type, arrays: dict[str, Array]) -> None:
        if len(next(iter(arrays.values()))):
            self._add(Batch(kind, self.turn, arrays))

    def pending(self) -> tuple[list[Batch], list[Batch], list[Missed]]:
        """`last`, `current` and `missed`, as they would be if the step ended now."""
        if not self.in_step:
            return self.last.copy(), self.current.copy(), self.missed.copy()
        first = self.turn + 1
        unseen = [*self.missed, *(Missed(batch, 0, batch.turn) for batch in self.last)]
        unseen += [Missed(batch, 0, LAST_TURN) for batch in self.current]
        missed = [each._replace(first=max(each.first, first)) for each in unseen if each.last >= first]
        return self.current.copy(), [], missed

    def restore(self, last: list[Batch], waiting: list[Batch], missed: list[Missed]) -> None:
        self.last, self.current, self.missed = last.copy(), [], missed.copy()
        self._undelivered.clear()
        for batch in waiting:
            self._add(batch)

    def begin_step(self, new_turns: list[int]) -> None:
        """`new_turns` renumbers the last step's, so that each system still sees each event once."""
        self.in_step = True
        if new_turns:
            self.last = [
                replace(batch, turn=new_turns[batch.turn]) if 0 <= batch.turn < len(new_turns) else batch
                for batch in self.last
            ]

    def end_step(self, finished: bool) -> None:
        self.last, self.current, self.missed = (self.current, [], []) if finished else self.pending()
        self.in_step, self.turn = False, BEFORE_SYSTEMS

    def deliver(self) -> None:
        """Call handlers for each new event, and for those that they emit.

        If one raises, the next delivery goes on from the call after it.
        """
        queue = self._undelivered
        for _ in range(MAX_CHAIN):
            if not queue:
                self.has_news = False
                return
            for _ in range(len(queue)):
                for handler, event in queue[0]:
                    handler(event)
                queue.popleft()
        queue.clear()
        raise RuntimeError(f"handlers keep answering {self.current[-1].kind.__name__} with more events")

    def _add(self, batch: Batch) -> None:
        self.current.append(batch)
        self._undelivered.append(self._calls(batch))
        self.has_news = True

    def _calls(self, batch: Batch) -> Iterator[tuple[Callable[..., object], object]]:
        sources = batch.sources()
        if batch.kind not in self.handlers and (
            not sources or all(map(self._alive.__contains__, filter(None, sources)))
        ):
            return
        names, dropped = batch.entity_fields(), []
        for index, event in enumerate(batch.objects()):
            if sources and sources[index] and sources[index] not in self._alive:
                dropped.append(index)
            elif self._names_the_living(event, names):
                for handler in self.handlers.of(batch.kind):
                    yield handler, event
        if dropped:
            self.current = [batch.without(dropped) if each is batch else each for each in self.current]

    def read(self, kind: type) -> list[Any]:
        events: list[Any] = []
        for batch in self._visible(kind):
            names = batch.entity_fields() if self.in_step else []
            events += (
                [e for e in batch.objects() if self._names_the_living(e, names)] if names else batch.objects()
            )
        return events

    def read_columns(self, kind: type) -> dict[str, Array] | None:
        """Like `read`, as arrays, or None if there are none. They may name entities that are gone."""
        parts = [batch.columns() for batch in self._visible(kind)]
        if len(parts) < 2:
            return parts[0] if parts else None
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _visible(self, kind: type) -> list[Batch]:
        """Between steps, the last step's. In a system, all since it last ran, so it sees each event once."""
        if not self.in_step:
            return [batch for batch in self.last if batch.kind is kind]
        earlier = [
            batch for batch, first, last in self.missed if batch.kind is kind and first <= self.turn <= last
        ]
        earlier += [batch for batch in self.last if batch.kind is kind and batch.turn >= self.turn]
        return earlier + [batch for batch in self.current if batch.kind is kind and batch.turn < self.turn]

    def _names_the_living(self, event: object, fields: list[str]) -> bool:
        return all(getattr(event, name) in self._alive for name in fields)

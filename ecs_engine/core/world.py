"""The world: entities, systems, events and resources."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar, overload

import esper
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_engine._native import first_busy, rows_changed, rows_of
from ecs_engine.core.changes import Watch
from ecs_engine.core.columns import ColumnBlock, Columns
from ecs_engine.core.errors import AssetError, MissingError, check_class
from ecs_engine.core.esper_context import some_world_is_running
from ecs_engine.core.events import EventColumns, as_columns
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.registry import registration_of
from ecs_engine.core.scenes import Scenes
from ecs_engine.core.schedule import Arguments, Schedule
from ecs_engine.core.selection import Selection
from ecs_engine.core.state.contents import Contents
from ecs_engine.core.state.snapshot import Snapshot, restore_snapshot, take_snapshot
from ecs_engine.core.system import Phase, System
from ecs_engine.core.table import Table
from ecs_engine.input.state import Input

if TYPE_CHECKING:
    from ecs_engine.loaders.assets import Assets

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
Without = type | Iterable[type]


class World(Contents):
    """An esper world whose numeric component fields live in columns.

    `dimensions` is 2 (+x right, +y up) or 3 (+x forward, +y left, +z up). `seed` seeds `random`. A new
    world becomes esper's current one, unless it is made during another world's step.
    """

    def __init__(
        self,
        systems: Iterable[esper.Processor] = (),
        assets: "Assets | None" = None,
        dimensions: int = 2,
        *,
        seed: int = 0,
    ) -> None:
        if dimensions not in (2, 3):
            raise ValueError(f"dimensions must be 2 or 3, not {dimensions!r}")
        if not isinstance(systems, Iterable):
            raise TypeError(
                f"expected a list of systems, as in World(standard_systems()), but got {systems!r}"
            )
        if isinstance(assets, str | os.PathLike):
            raise TypeError(f"expected Assets, but got a path: write assets=Assets({os.fspath(assets)!r})")
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise ValueError(f"seed must be a whole number, zero or more, not {seed!r}")
        super().__init__(int(dimensions), int(seed))
        self.alpha = 1.0
        """While rendering: how far to draw between the last two steps, from 0 to 1."""
        self._assets = assets
        self._tables: dict[type, Table[Any]] = {}
        self._schedule = Schedule(self._store)
        self._store.context.step.run = self._raw_step
        self._rendered_at = 0.0
        self._deferred: list[Callable[[], object]] = []
        self._after_resolve: list[Callable[[], None]] = []
        self.input = self.add_resource(Input())
        self.scenes = self.add_resource(Scenes())
        if not some_world_is_running():
            self.activate()
        for system in systems:
            self.add_system(system)

    @property
    def assets(self) -> "Assets":
        if self._assets is None:
            raise AssetError(
                "this world has no assets to load from: make it with World(assets=Assets(folder))"
            )
        return self._assets

    @property
    def has_assets(self) -> bool:
        return self._assets is not None

    # Entities

    def __len__(self) -> int:
        self._store.sync()
        return len(self._store.row_of)

    def __bool__(self) -> bool:
        return True

    def spawn(self, *components: object) -> int:
        """Make an entity. A `@component` that already belongs to an entity is copied, never shared."""
        return self._store.spawn(components)

    def spawn_many(self, count: int, *components: object) -> list[int]:
        """Make `count` entities with copies of `components`. A numeric field may hold `count` values."""
        if not isinstance(count, int | np.integer):
            raise TypeError(f"expected a count first, as in spawn_many(100, Transform()), but got {count!r}")
        if count < 0:
            raise ValueError(f"cannot spawn {count} entities")
        return self._store.spawn_many(int(count), components)

    @property
    def next_entity(self) -> int:
        """The id that the next spawn gets. Ids only rise, so it tells what has been spawned since."""
        return self._synced_store().context.ids.next

    def despawn(self, entity: int) -> None:
        """Remove an entity and its children at once. Harmless if it is already gone."""
        self._store.despawn(entity)

    def despawn_many(self, entities: ArrayLike) -> None:
        """Remove several entities and their children. Handlers run once all of them are gone."""
        self._store.despawn_many(np.asarray(entities, np.int64).ravel().tolist())

    def alive(self, entity: int) -> bool:
        self._store.sync()
        return entity in self._store.row_of

    def get(self, entity: int, kind: type[A]) -> A:
        components = self._store.components(entity)
        try:
            found: A = components[kind]
        except (KeyError, TypeError):
            check_class(kind)
            owned = ", ".join(other.__name__ for other in components) or "no components"
            raise MissingError(f"entity {entity} has no {kind.__name__}; it has {owned}") from None
        return found

    def try_get(self, entity: int, kind: type[A]) -> A | None:
        """Like `get`, with None if the entity is gone or lacks the component."""
        self._store.sync()
        store = self._store
        return store.context.entities[entity].get(kind) if entity in store.row_of else None

    def components(self, entity: int) -> tuple[object, ...]:
        """All that an entity has, in no fixed order."""
        return tuple(self._store.components(entity).values())

    def add(self, entity: int, component: object) -> None:
        """Give an entity a component, in place of any that it has of the same type."""
        self._store.add(entity, component)

    def remove(self, entity: int, kind: type[A]) -> A:
        """Take a component off an entity and return it."""
        removed = self.get(entity, kind)
        self._store.remove(entity, kind)
        return removed

    # Queries

    @overload
    def query(self, a: type[A], /, *, without: Without = ()) -> Iterator[tuple[int, tuple[A]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], /, *, without: Without = ()
    ) -> Iterator[tuple[int, tuple[A, B]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, without: Without = ()
    ) -> Iterator[tuple[int, tuple[A, B, C]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, without: Without = ()
    ) -> Iterator[tuple[int, tuple[A, B, C, D]]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], d: type[D], e: type[E], /, *, without: Without = ()
    ) -> Iterator[tuple[int, tuple[A, B, C, D, E]]]: ...
    @overload
    def query(self, *kinds: type, without: Without = ()) -> Iterator[tuple[int, tuple[object, ...]]]: ...
    def query(self, *kinds: type, without: Without = ()) -> Iterator[tuple[int, tuple[object, ...]]]:
        """Yield `(entity, components)` in spawn order.

        The loop skips entities that stop matching while it runs, and does not visit new ones.
        """
        return self._store.query(kinds, _as_tuple(without))

    def columns(
        self, *kinds: type, without: Without = (), read: Without = ()
    ) -> AbstractContextManager[tuple[Columns, ...]]:
        """Lend the numeric fields of the matching entities as arrays, in spawn order, for a `with` block.

        The arrays of the types in `read` refuse writes, and do not count as changed.
        """
        store, read = self._store, _as_tuple(read)
        for kind in read:
            if kind not in kinds:
                raise ValueError(f"read= names {kind!r}, which is not among the types that were asked for")
        return ColumnBlock(partial(store.lend, kinds, _as_tuple(without), read), store.take_back)

    def entities(self, *kinds: type, without: Without = ()) -> NDArray[np.int64]:
        """The matching entities, in the order of `query` and `columns`."""
        rows = self._store.matching(kinds, _as_tuple(without)).rows
        return self._store.entities[rows]

    def changed(self, kind: type) -> NDArray[np.int64]:
        """Inside a system: the entities whose `kind` was added or written since that system last began.

        It may also list those that a writable `columns` block lent. Writes to a class that is not a
        `@component` cannot be seen, so unless it is frozen or has no fields, all that have one are listed.
        """
        if self._schedule.changes_since is None:
            raise RuntimeError("changed() is for use inside a system's process: elsewhere, use watch()")
        store = self._store
        store.catch_up()
        storage = store.table(kind)
        rows = rows_changed((storage.writes,), self._schedule.changes_since if storage.sees_writes else 0)
        return np.sort(store.entities[rows[storage.has(rows)]])

    # Rows

    def table(self, kind: type[A]) -> Table[A]:
        """All the components of a type, as whole columns that are indexed by row."""
        self._store.catch_up()
        if kind not in self._tables:
            self._tables[kind] = Table(self._store.table(kind), self._store.row_of)
        return self._tables[kind]

    def select(self, *kinds: type, without: Without = ()) -> Selection:
        """The rows of the matching entities. It is the same object for as long as they stay the same."""
        return self._store.matching(kinds, without if type(without) is tuple else _as_tuple(without))

    def watch(self, *kinds: type, presence: Without = ()) -> Watch:
        """Follow every change to `kinds`, and only the coming and going of the types in `presence`."""
        store = self._store
        writes = [store.table(kind).writes for kind in kinds]
        comings = [store.table(kind).presence for kind in _as_tuple(presence)]
        return Watch(store.clock, (*writes, *comings), store.catch_up)

    @property
    def row_entities(self) -> Array:
        """The entity in each row, or 0. It is read-only, and as long as there are rows."""
        return self._store.row_entities

    def rows_of(self, entities: ArrayLike) -> Rows:
        """The row of each entity, or -1 where it is gone."""
        self._store.sync()
        return rows_of(self._store.row_of, entities)

    @property
    def restores(self) -> int:
        """How often the world was restored or loaded. Each time counts as a write to every component."""
        return self._store.restores

    # Events

    def emit(self, event: object) -> None:
        """Publish any object. Handlers get it after the running system, or at the start of the next step."""
        if isinstance(event, type):
            raise TypeError(f"expected an event, but got its class: write emit({event.__name__}(...))")
        self._log.emit(event)

    def emit_many(self, kind: type, /, **fields: object) -> None:
        """Publish events of a dataclass, with an array, or one value for all, for each of its fields."""
        self._log.emit_many(kind, as_columns(kind, fields))

    def event_columns(self, kind: type) -> EventColumns:
        """Like `events`, as arrays. These may name entities that are gone."""
        return EventColumns(kind, self._log.read_columns(kind))

    def events(self, kind: type[A]) -> list[A]:
        """The last step's events of a type. Inside a system: those since that system last ran."""
        check_class(kind)
        self._store.sync()
        return self._log.read(kind)

    def on(self, kind: type[A], handler: Callable[[A], object]) -> Callable[[], None]:
        """Call `handler` with each event of a type. Returns a function that unsubscribes."""
        unsubscribe = self._log.handlers.subscribe(kind, handler)
        registration_of(kind)
        return unsubscribe

    def on_add(self, kind: type[A], handler: Callable[[int, A], object]) -> Callable[[], None]:
        """Call `handler(entity, component)` as soon as an entity has gained such a component."""
        self._store.sync()
        return self._store.added.subscribe(kind, handler)

    def on_remove(self, kind: type[A], handler: Callable[[int, A], object]) -> Callable[[], None]:
        """Call `handler(entity, component)` as soon as one is removed, replaced or despawned."""
        self._store.sync()
        return self._store.removed.subscribe(kind, handler)

    # Systems

    def add_system(self, system: esper.Processor) -> None:
        """Add a `System`, or a plain `esper.Processor`, which runs in the UPDATE phase."""
        if isinstance(system, type) or not callable(getattr(system, "process", None)):
            raise TypeError(f"expected an instance of a System or an esper.Processor, but got {system!r}")
        if system in self._schedule.processors or (isinstance(system, System) and hasattr(system, "world")):
            raise ValueError(f"this {type(system).__name__} already belongs to a world: make a new one")
        self._schedule.add(system)
        self._adopt_systems()

    def system(self, kind: type[A]) -> A:
        for system in self._schedule.processors:
            if isinstance(system, kind):
                return system
        raise MissingError(f"the world has no {kind.__name__}: add one with add_system")

    def remove_system(self, kind: type[esper.Processor]) -> None:
        self._dismiss(self.system(kind))

    def step(self, dt: float = 1 / 60) -> None:
        """Run every phase but RENDER once, for `dt` seconds."""
        if not 0 <= dt < math.inf:
            raise ValueError(f"dt must be a finite number of seconds, zero or more, not {dt!r}")
        with self._store.context.made_current():
            self._run_step(float(dt), None)

    def defer(self, action: Callable[[], object]) -> None:
        """Call `action` once, when the running step ends, or at once if none is running."""
        if self._log.in_step:
            self._deferred.append(action)
        else:
            action()

    def render(self, alpha: float = 1.0) -> None:
        """Run the RENDER phase, drawing `alpha` of the way from the previous step to the last."""
        if not 0 <= alpha <= 1:
            raise ValueError(f"alpha is a fraction of a step, from 0 to 1, not {alpha!r}")
        self.alpha = alpha
        elapsed, self._rendered_at = max(self.time - self._rendered_at, 0.0), self.time
        with self._store.context.made_current():
            self._run_render(elapsed, None)

    def activate(self) -> None:
        """Make this esper's current world, for raw esper calls. It always is during its own step."""
        self._store.context.activate()

    def close(self) -> None:
        """Close and remove every system, which frees what they hold, such as GL objects."""
        for system in reversed(self._schedule.processors):
            self._dismiss(system)
        self._schedule.refresh()
        self._store.context.deactivate()

    # State

    def snapshot(self) -> Snapshot:
        """Copy everything that affects the future."""
        if not self._motion_is_unresolved():
            return take_snapshot(self)
        snapshot = take_snapshot(self)
        self._after_resolve.append(lambda: vars(snapshot).update(vars(take_snapshot(self))))
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot. Called during a step, this takes effect when the step ends."""
        restore_snapshot(self, snapshot)

    def state_hash(self) -> str:
        """A digest of the state, equal across processes on one platform."""
        from ecs_engine.core.state.digest import state_hash

        return state_hash(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the state to a file. If that fails, an earlier file at `path` stays whole."""
        self._save(path, None)

    def _save(self, path: str | os.PathLike[str], slot: dict[str, object] | None) -> None:
        from ecs_engine.core.state.saves import save_world

        write = partial(save_world, self, path, self._schedule.names(), slot)
        if self._motion_is_unresolved():
            self._after_resolve.append(write)
        else:
            write()

    def load(self, path: str | os.PathLike[str]) -> None:
        """Restore the state in a file. If that fails, the world stays as it was."""
        from ecs_engine.core.state.saves import load_world

        load_world(self, path, self._schedule.names())

    def _adopt_systems(self) -> None:
        for system in self._schedule.refresh():
            if isinstance(system, System):
                system.world = self
                with self._store.context.made_current():
                    system.setup()

    def _dismiss(self, system: esper.Processor) -> None:
        self._schedule.remove(system)
        if isinstance(system, System):
            system.close()

    def _run_step(self, dt: float, raw: Arguments | None) -> None:
        """A step that raises still ends. The systems that it did not reach see its events in the next."""
        log, schedule, context = self._log, self._schedule, self._store.context
        if log.in_step:
            raise RuntimeError("step() was called during a step of the same world")
        self.input._begin_step()
        self._adopt_systems()
        self._store.sync()
        log.begin_step(schedule.begin_step())
        context.in_step, finished = True, False
        try:
            schedule.prepare()
            if log.has_news:
                log.deliver()
            self._store.sync()
            self._take_turns(dt, raw)
            finished = True
        finally:
            context.in_step = False
            context.forget_the_dead()
            log.end_step(finished)
            self.time += dt
            self.steps += 1
            _call_all(self._after_resolve, self._deferred, self._after_step)

    def _take_turns(self, dt: float, raw: Arguments | None) -> None:
        log, schedule = self._log, self._schedule
        turns, number = schedule.running, 0
        while True:
            # Most systems are idle. They are passed in one go, unless each is timed or a save is waiting.
            if schedule.timings is None and not self._after_resolve:
                number = first_busy(schedule.needs, number)
            if number == len(turns):
                return
            if self._after_resolve and turns[number].phase > Phase.RESOLVE:
                _call_all(self._after_resolve)
            log.turn = number
            schedule.run(turns[number], dt, raw)
            if log.has_news:
                log.deliver()
                self._store.sync()
            number += 1

    def _run_render(self, elapsed: float, raw: Arguments | None) -> None:
        self._adopt_systems()
        self._store.sync()
        for turn in self._schedule.rendering:
            self._schedule.run(turn, elapsed, raw)

    def _raw_step(self, raw: Arguments) -> dict[esper.Processor, float]:
        """`esper.process` runs every phase, and its first argument counts as `dt` if it is a number."""
        first = raw[0][0] if raw[0] else raw[1].get("dt")
        dt = float(first) if isinstance(first, Real) else 0.0
        watched = self._schedule.timings
        timings = self._schedule.timings = {} if watched is None else watched
        try:
            self._run_step(dt, raw)
            if self._schedule.rendering:
                self._run_render(dt, raw)
        finally:
            self._schedule.timings = watched
        return timings

    def _motion_is_unresolved(self) -> bool:
        """Whether bodies may have moved in this step without having been stopped yet."""
        log, running = self._log, self._schedule.running
        return log.in_step and log.turn >= 0 and Phase.MOTION <= running[log.turn].phase < Phase.RESOLVE


def _call_all(*queues: list[Any]) -> None:
    for actions in queues:
        while actions:
            actions.pop(0)()


def _as_tuple(without: Without) -> tuple[type, ...]:
    return (without,) if isinstance(without, type) else tuple(without)

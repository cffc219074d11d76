"""Which entity has which row and which components, kept in step with esper."""

import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain
from typing import Any

import numpy as np

from ecs_engine._native import Clock
from ecs_engine.core.columns import ColumnBlock
from ecs_engine.core.errors import EntityError, MissingError, check_class
from ecs_engine.core.esper_context import EsperContext
from ecs_engine.core.fields import OWNER, Array
from ecs_engine.core.handlers import Handlers
from ecs_engine.core.registry import registration_of
from ecs_engine.core.selection import Matches, Selection
from ecs_engine.core.table import GROWTH, Table, grown

NO_ENTITY = 0
"""esper's ids start at 1."""


class Store:
    """Rows are reused, lowest first. No result may depend on a row's number, only on spawn order."""

    def __init__(self) -> None:
        self.context = EsperContext(self)
        self.clock = Clock()
        self.entities: Array = np.zeros(0, np.int64)
        """The entity in each row, or NO_ENTITY."""
        self.row_of: dict[int, int] = {}
        self.tables: dict[type, Table] = {}
        self.version = 0
        """Rises when any entity or component comes or goes."""
        self.restores = 0
        """Rises when the world is restored or loaded, which voids whatever a system derived from it."""
        self.added = Handlers()
        self.removed = Handlers()
        self.open_blocks: list[ColumnBlock] = []
        self._owned: list[tuple[Table, str]] = []
        self._free_rows: list[int] = []
        self._used_rows = 0
        self._selections: dict[object, tuple[int, Selection]] = {}
        self._queried: list[Selection] = []
        self._loops: list[weakref.ref[Matches]] = []

    def table(self, kind: type) -> Table:
        try:
            return self.tables[kind]
        except (KeyError, TypeError):
            pass
        check_class(kind)
        table = self.tables[kind] = Table(kind, self)
        self._owned += [(table, field.name) for field in table.fields if field.stored is OWNER]
        registration_of(kind)
        return table

    def select(self, *kinds: type, without: tuple[type, ...] = ()) -> Selection:
        """The entities with all of `kinds`. The same object until one of those tables changes."""
        self.sync()
        try:
            cached = self._selections.get((kinds, without))
        except TypeError:
            cached = None  # Something is not a class, and `table` will say what.
        if cached:
            version, selection = cached
            if version == sum([table.version for table in selection.tables + selection.excluded]):
                return selection
        if not kinds:
            raise TypeError("name at least one component class")
        tables, excluded = tuple(map(self.table, kinds)), tuple(map(self.table, without))
        selection = Selection(tables, excluded)
        self._selections[kinds, without] = sum(table.version for table in tables + excluded), selection
        return selection

    def query(self, kinds: tuple[type, ...], without: tuple[type, ...]) -> Iterator[Any]:
        selection = self.select(*kinds, without=without)
        if selection.matches is None:
            selection.matches = Matches(selection, self.entities)
            self._queried.append(selection)
            self._loops.append(weakref.ref(selection.matches))
        return selection.matches.live()

    def components(self, entity: int) -> dict[type, Any]:
        self.sync()
        try:
            return self.context.entities[entity]
        except (KeyError, TypeError):
            if not isinstance(entity, int | np.integer):
                raise TypeError(f"expected an entity, which is an int, but got {entity!r}") from None
            raise MissingError(f"entity {entity} is not alive") from None

    def spawn(self, instances: Iterable[Any]) -> int:
        self.sync()
        context = self.context
        entity, row = context.ids.next, self._take_row()
        ready: dict[type, Any] = {}
        try:
            for instance in instances:
                kind = type(instance)
                if kind in ready or kind not in self.tables:
                    _check_new(entity, instance, ready)
                ready[kind] = (self.tables.get(kind) or self.table(kind)).prepare(row, instance, entity)
        except BaseException:
            heappush(self._free_rows, row)
            raise
        context.ids.next += 1
        context.entities[entity] = ready
        self.entities[row] = entity
        self.row_of[entity] = row
        for kind, instance in ready.items():
            self.tables[kind].attach(row, instance)
        self._changed()
        if self.added:
            self._notify(self.added, entity, dict(ready))
        return entity

    def spawn_many(self, count: int, prototypes: tuple[Any, ...]) -> list[int]:
        self.sync()
        context = self.context
        by_kind: dict[type, Any] = {}
        for prototype in prototypes:
            _check_new(context.ids.next, prototype, by_kind)
            by_kind[type(prototype)] = prototype
        self._reserve(self._used_rows + count - len(self._free_rows))
        rows = [self._take_row() for _ in range(count)]
        try:
            for kind, prototype in by_kind.items():
                self.table(kind).prepare_many(np.array(rows, np.intp), prototype)
        except BaseException:
            for row in rows:
                heappush(self._free_rows, row)
            raise
        entities = list(range(context.ids.next, context.ids.next + count))
        context.ids.next += count
        self.entities[rows] = entities
        self.row_of.update(zip(entities, rows, strict=True))
        records: list[dict[type, Any]] = [{} for _ in entities]
        context.entities.update(zip(entities, records, strict=True))
        for kind, prototype in by_kind.items():
            self.tables[kind].attach_copies(rows, records, prototype)
        self._changed()
        if any(kind in self.added for kind in by_kind):
            for entity, record in zip(entities, records, strict=True):
                self._notify(self.added, entity, dict(record))
        return entities

    def despawn(self, entity: int) -> None:
        self.sync()
        if entity not in self.row_of:
            return
        self._after_despawn({entity: self._delete(entity)})

    def add(self, entity: int, instance: Any) -> None:
        components, kind = self.components(entity), type(instance)
        _check_new(entity, instance, {})
        old = components.get(kind)
        if old is instance:
            return
        row, table = self.row_of[entity], self.table(kind)
        if old is not None:
            table.detach(row)
        try:
            instance = table.prepare(row, instance, entity)
        except BaseException:
            if old is not None:
                table.attach(row, table.prepare(row, old, entity))
            raise
        table.attach(row, instance)
        components[kind] = instance
        self._changed(entity)
        if old is not None:
            self.removed.call(kind, entity, old)
        if components.get(kind) is instance and entity in self.row_of:
            self.added.call(kind, entity, instance)

    def remove(self, entity: int, kind: type) -> Any:
        instance = self.take_quietly(entity, kind)
        self._changed(entity)
        self.removed.call(kind, entity, instance)
        return instance

    def having(self, kind: type) -> list[int]:
        return self.entities[self.tables[kind].rows].tolist() if kind in self.tables else []

    def count(self, kind: type) -> int:
        return self.tables[kind].count if kind in self.tables else 0

    def living(self) -> Array:
        """Every entity, in spawn order."""
        return np.sort(self.entities[self.entities != NO_ENTITY])

    def set_living(self, entities: Array) -> None:
        """Make exactly these entities alive, telling no one. The others must have no components left."""
        living = self.living()
        for entity in np.setdiff1d(living, entities, assume_unique=True).tolist():
            self._delete(entity)
        for entity in np.setdiff1d(entities, living, assume_unique=True).tolist():
            row = self.row_of[entity] = self._take_row()
            self.entities[row], self.context.entities[entity] = entity, {}

    def put_quietly(self, entity: int, instance: Any) -> None:
        """Like `add` for a type that the entity lacks, until `announce_changes`, and with no handlers."""
        row, table = self.row_of[entity], self.table(type(instance))
        instance = table.prepare(row, instance, entity)
        table.attach(row, instance)
        self.context.entities[entity][table.kind] = instance

    def take_quietly(self, entity: int, kind: type) -> Any:
        del self.context.entities[entity][kind]
        return self.tables[kind].detach(self.row_of[entity])

    def announce_changes(self, entities: Iterable[int]) -> None:
        for entity in entities:
            self._changed(entity)
        self._changed()

    def sync(self) -> None:
        """Catch up with raw esper calls, if there were any."""
        if self.context.changed_behind_back():
            self.rescan()

    def rescan(self) -> None:
        """Make rows and tables match what esper holds."""
        restarted = self.context.take_raw_changes()
        records = self.context.entities
        gone = list(self.row_of) if restarted else sorted(self.row_of.keys() - records.keys())
        left = self._detach_strays({} if restarted else records)
        for entity in gone:
            self._release_row(self.row_of.pop(entity))
        joined, error = self._attach_newcomers()
        self.announce_changes({*left, *joined})
        self._after_despawn({entity: left.pop(entity, {}) for entity in gone}, cascade=not restarted)
        for handlers, changes in ((self.removed, left), (self.added, joined)):
            for entity in sorted(changes):
                self._notify(handlers, entity, changes[entity])
        if error:
            raise error

    def before_growth(self) -> None:
        for block in self.open_blocks:
            block.stop_viewing()

    def _detach_strays(self, records: dict[int, dict[type, Any]]) -> dict[int, dict[type, Any]]:
        left: dict[int, dict[type, Any]] = {}
        nothing: dict[type, Any] = {}
        for kind, table in self.tables.items():
            instances = table.instances
            for row, entity in zip(table.rows.tolist(), self.entities[table.rows].tolist(), strict=True):
                if records.get(entity, nothing).get(kind) is not instances[row]:
                    left.setdefault(entity, {})[kind] = table.detach(row)
        return left

    def _attach_newcomers(self) -> tuple[dict[int, dict[type, Any]], EntityError | None]:
        """A component that cannot be stored is taken off its entity, and the first such error returned."""
        context, failure = self.context, None
        joined: dict[int, dict[type, Any]] = {}
        for entity in sorted(context.entities.keys() - self.row_of.keys()):
            row = self.row_of[entity] = self._take_row()
            self.entities[row] = entity
        for kind, count in Counter(chain.from_iterable(context.entities.values())).items():
            table = self.table(kind)
            if count == len(table):
                continue
            members = {entity for entity, record in context.entities.items() if kind in record}
            for entity in members.difference(self.having(kind)):
                row, record = self.row_of[entity], context.entities[entity]
                try:
                    if table.columnar and type(record[kind]) is not kind:
                        raise EntityError(
                            f"entity {entity}: {kind.__name__} has columns, so it cannot be an alias"
                        )
                    record[kind] = table.prepare(row, record[kind], entity)
                except EntityError as error:
                    failure = failure or error
                    del record[kind]
                else:
                    table.attach(row, record[kind])
                    joined[entity] = joined.get(entity, {}) | {kind: record[kind]}
        return joined, failure

    def _delete(self, entity: int) -> dict[type, Any]:
        context, row = self.context, self.row_of.pop(entity)
        components = context.entities.pop(entity)
        for kind in components:
            self.tables[kind].detach(row)
        self._release_row(row)
        self._changed(entity)
        return components

    def _after_despawn(self, gone: dict[int, dict[type, Any]], *, cascade: bool = True) -> None:
        """Despawn whatever these entities owned, and only then call handlers, which see no orphan."""
        generation = list(gone) if cascade and self._owned else []
        while generation:
            generation = self._owned_by(generation)
            gone |= {entity: self._delete(entity) for entity in generation}
        if self.removed:
            for entity, components in gone.items():
                self._notify(self.removed, entity, components)

    def _owned_by(self, owners: list[int]) -> list[int]:
        owned: set[int] = set()
        for table, field in self._owned:
            if table.count:
                named = table[field] == owners[0] if len(owners) == 1 else np.isin(table[field], owners)
                owned.update(
                    table.entity_at(row)
                    for row in named.nonzero()[0].tolist()
                    if table.instances[row] is not None
                )
        return sorted(owned)

    def _notify(self, handlers: Handlers, entity: int, components: dict[type, Any]) -> None:
        # In the handlers' order, since that of an entity's components does not survive a restore.
        for kind in [kind for kind in handlers if kind in components]:
            if handlers is self.removed or entity in self.row_of:
                handlers.call(kind, entity, components[kind])

    def _changed(self, entity: int = NO_ENTITY) -> None:
        self.version += 1
        self.context.mark_seen()
        if self._queried:
            # From here on only a running loop keeps its matches alive.
            for selection in self._queried:
                selection.matches = None
            self._queried.clear()
        if self._loops:
            running = [matches for loop in self._loops if (matches := loop()) is not None]
            self._loops = [weakref.ref(matches) for matches in running]
            for matches in running:
                matches.revise(entity, self.context.entities.get(entity, {}))

    def _take_row(self) -> int:
        # An open `columns` block still writes to the rows it was given, so none may change hands.
        if self._free_rows and not self.open_blocks:
            return heappop(self._free_rows)
        self._used_rows += 1
        if self._used_rows > len(self.entities):
            self._reserve(self._used_rows)
        return self._used_rows - 1

    def _release_row(self, row: int) -> None:
        self.entities[row] = NO_ENTITY
        heappush(self._free_rows, row)

    def _reserve(self, length: int) -> None:
        if length > len(self.entities):
            self.entities = grown(self.entities, max(length, int(len(self.entities) * GROWTH) + 16))


def _check_new(entity: int, instance: object, earlier: dict[type, Any]) -> None:
    if isinstance(instance, type):
        raise EntityError(
            f"entity {entity} was given the class {instance.__name__}: write {instance.__name__}()"
        )
    if instance is None or type(instance) in (list, tuple):
        hint = "" if instance is None else ": unpack it with *"
        raise EntityError(f"entity {entity} was given {instance!r}, which is not a component{hint}")
    if type(instance) in earlier:
        raise EntityError(
            f"entity {entity} was given two of {type(instance).__name__}, but can hold one of each type"
        )

"""Which entity has which row and which components, kept in step with esper."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ecs_engine._native import Clock, Entities, Loop
from ecs_engine.core.columns import Loan
from ecs_engine.core.errors import EntityError, MissingError, check_class
from ecs_engine.core.esper_context import EsperContext
from ecs_engine.core.fields import OWNER, Array
from ecs_engine.core.handlers import Handlers
from ecs_engine.core.owners import OwnerIndex
from ecs_engine.core.raw_changes import attach_newcomers, detach_strays
from ecs_engine.core.registry import registration_of
from ecs_engine.core.selection import Query, Selection
from ecs_engine.core.storage import Storage

NO_ENTITY = 0
"""esper's ids start at 1."""


class Store(Entities):
    """Rows are reused, lowest first. No result may depend on a row's number, only on spawn order."""

    def __init__(self) -> None:
        self.context = EsperContext(self)
        self.clock = Clock()
        super().__init__(self.context.entities)
        self.restores = 0
        """Rises when the world is restored or loaded, which voids whatever a system derived from it."""
        self.added = Handlers()
        self.removed = Handlers()
        self._owner_indices: list[OwnerIndex] = []
        self._queries: dict[object, Query] = {}

    def table(self, kind: type) -> Storage:
        try:
            return self.tables[kind]
        except (KeyError, TypeError):
            pass
        check_class(kind)
        for other in self.tables:
            _check_not_an_extension(kind, other)
            _check_not_an_extension(other, kind)
        table = self.tables[kind] = Storage(kind, self)
        if any(field.stored is OWNER for field in table.fields):
            self.index_owners()
        registration_of(kind)
        return table

    def index_owners(self) -> None:
        self._owner_indices = [
            OwnerIndex(table, field.name)
            for table in self.tables.values()
            for field in table.fields
            if field.stored is OWNER
        ]

    def select(self, kind: type) -> Selection:
        return self.matching((kind,), ())

    def matching(self, kinds: tuple[type, ...], without: tuple[type, ...]) -> Selection:
        """The entities with all of `kinds`. The same object for as long as it holds."""
        if self.context.changed_behind_back():
            self.rescan()
        try:
            query = self._queries[kinds, without]
        except (KeyError, TypeError):
            if not kinds:
                raise TypeError("name at least one component class") from None
            query = Query(tuple(map(self.table, kinds)), tuple(map(self.table, without)))
            self._queries[kinds, without] = query
        return query.current(self.entities)

    def query(self, kinds: tuple[type, ...], without: tuple[type, ...]) -> Iterator[Any]:
        matches = self.matching(kinds, without)._matches
        return Loop(matches, kinds, without, self.context.entities, self.clock)

    def lend(self, kinds: tuple[type, ...], without: tuple[type, ...], read: tuple[type, ...]) -> list[Loan]:
        self.publish_loans()
        selection = self.matching(kinds, without)
        loans = [Loan(self.tables[kind], selection, kind not in read) for kind in kinds]
        self.open_blocks.append(loans)
        return loans

    def take_back(self, loans: list[Loan]) -> None:
        self.open_blocks.remove(loans)
        for loan in loans:
            loan.give_back()

    def publish_loans(self) -> None:
        for loans in self.open_blocks:
            for loan in loans:
                loan.compare_from_now_on()

    def catch_up(self) -> None:
        """Bring the tables and the record of changes up to date with raw esper calls and open blocks."""
        if self.context.changed_behind_back():
            self.rescan()
        if self.open_blocks:
            self.publish_loans()

    def components(self, entity: int) -> dict[type, Any]:
        self.sync()
        try:
            return self.context.entities[entity]
        except (KeyError, TypeError):
            if not isinstance(entity, int | np.integer):
                raise TypeError(f"expected an entity, which is an int, but got {entity!r}") from None
            raise MissingError(f"entity {entity} is not alive") from None

    def table_for(self, entity: int, instance: object, earlier: dict[type, Any]) -> Storage:
        _check_new(entity, instance, earlier)
        return self.table(type(instance))

    def spawn(self, instances: tuple[Any, ...]) -> int:
        context = self.context
        while context.begin_change():
            self.rescan()
        entity = context.ids.next
        ready = self.create(entity, instances)
        context.ids.next = entity + 1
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
        entities = list(range(context.ids.next, context.ids.next + count))
        rows = self.give_rows(entities)
        try:
            for kind, prototype in by_kind.items():
                self.table(kind).prepare_many(rows, prototype)
        except BaseException:
            for entity in entities:
                self.free_row(entity)
            raise
        context.ids.next += count
        self.defer_records(rows, tuple(self.tables[kind] for kind in by_kind))
        for kind, prototype in by_kind.items():
            self.tables[kind].attach_copies(rows, prototype)
        self.announce_changes()
        if any(kind in self.added for kind in by_kind):
            for entity, record in [(entity, context.entities[entity]) for entity in entities]:
                self._notify(self.added, entity, dict(record))
        return entities

    def despawn(self, entity: int) -> None:
        while self.context.begin_change():
            self.rescan()
        if entity in self.row_of:
            components = self.delete(entity, self.removed)
            if self.removed or self._owner_indices:
                self._after_despawn({entity: components})

    def despawn_many(self, entities: list[int]) -> None:
        self.sync()
        gone = self.delete_many(entities, self.removed)
        if gone:
            self.announce_changes()
            self._after_despawn(gone)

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
            instance = table.prepare(row, instance)
        except BaseException:
            if old is not None:
                table.attach(row, table.prepare(row, old))
            raise
        table.attach(row, instance)
        components[kind] = instance
        self.announce_changes()
        if old is not None:
            self.removed.call(kind, entity, old)
        if components.get(kind) is instance and entity in self.row_of:
            self.added.call(kind, entity, instance)

    def remove(self, entity: int, kind: type) -> Any:
        instance = self.take_quietly(entity, kind)
        self.announce_changes()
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
            self.delete(entity, ())
        for entity in np.setdiff1d(entities, living, assume_unique=True).tolist():
            self.create(entity, ())

    def put_quietly(self, entity: int, instance: Any) -> None:
        """Like `add` for a type that the entity lacks, until `announce_changes`, and with no handlers."""
        row, table = self.row_of[entity], self.table(type(instance))
        instance = table.prepare(row, instance)
        table.attach(row, instance)
        self.context.entities[entity][table.kind] = instance

    def take_quietly(self, entity: int, kind: type) -> Any:
        del self.context.entities[entity][kind]
        return self.tables[kind].detach(self.row_of[entity])

    def announce_changes(self) -> None:
        self.version += 1
        self.context.mark_seen()

    def sync(self) -> None:
        """Catch up with raw esper calls, if there were any."""
        if self.context.changed_behind_back():
            self.rescan()

    def rescan(self) -> None:
        """Make rows and tables match what esper holds."""
        self.make_records()
        restarted = self.context.take_raw_changes()
        records = self.context.entities
        gone = list(self.row_of) if restarted else sorted(self.row_of.keys() - records.keys())
        left = detach_strays(self, {} if restarted else records)
        for entity in gone:
            self.free_row(entity)
        joined, error = attach_newcomers(self)
        self.announce_changes()
        self._after_despawn({entity: left.pop(entity, {}) for entity in gone}, cascade=not restarted)
        for handlers, changes in ((self.removed, left), (self.added, joined)):
            for entity in sorted(changes):
                self._notify(handlers, entity, changes[entity])
        if error:
            raise error

    def _after_despawn(self, gone: dict[int, dict[type, Any] | None], *, cascade: bool = True) -> None:
        """Despawn whatever these entities owned, and only then call handlers, which see no orphan."""
        generation = list(gone) if cascade else []
        while generation:
            owners, generation = generation, []
            for index in self._owner_indices:
                if index.storage.count:
                    generation += index.owned_by(owners)
            for entity in sorted(set(generation)) if generation else ():
                gone[entity] = self.delete(entity, self.removed)
        if self.removed:
            for entity, components in gone.items():
                if components:
                    self._notify(self.removed, entity, components)

    def _notify(self, handlers: Handlers, entity: int, components: dict[type, Any]) -> None:
        # In the handlers' order, since that of an entity's components does not survive a restore.
        for kind in [kind for kind in handlers if kind in components]:
            if handlers is self.removed or entity in self.row_of:
                handlers.call(kind, entity, components[kind])


def _check_not_an_extension(kind: type, base: type) -> None:
    """A world that uses a built-in component refuses its subclasses, which no system would see."""
    if base in kind.__mro__ and _is_built_in(base) and not _is_built_in(kind):
        raise EntityError(
            f"{kind.__name__} extends {base.__name__}, but systems find components by their exact class: "
            f"give the entity a plain {base.__name__}, and put the rest in a component of its own"
        )


def _is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("ecs_engine.components.")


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

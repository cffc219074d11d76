"""Makes the tables match esper's records, after raw esper calls have changed those."""

from collections import Counter
from itertools import chain
from typing import TYPE_CHECKING, Any

from ecs_engine.core.errors import EntityError

if TYPE_CHECKING:
    from ecs_engine.core.store import Store


def detach_strays(store: "Store", records: dict[int, dict[type, Any]]) -> dict[int, dict[type, Any]]:
    """Take out, and return by entity, each component that the records no longer hold."""
    left: dict[int, dict[type, Any]] = {}
    nothing: dict[type, Any] = {}
    for kind, table in store.tables.items():
        for row, entity in zip(table.rows.tolist(), store.entities[table.rows].tolist(), strict=True):
            if records.get(entity, nothing).get(kind) is not table.instance_at(row):
                left.setdefault(entity, {})[kind] = table.detach(row)
    return left


def attach_newcomers(store: "Store") -> tuple[dict[int, dict[type, Any]], EntityError | None]:
    """A component that cannot be stored is taken off its entity, and the first such error returned."""
    context, failure = store.context, None
    joined: dict[int, dict[type, Any]] = {}
    for entity in sorted(context.entities.keys() - store.row_of.keys()):
        store.give_row(entity)
    for kind, count in Counter(chain.from_iterable(context.entities.values())).items():
        table = store.table(kind)
        if count == len(table):
            continue
        members = {entity for entity, record in context.entities.items() if kind in record}
        for entity in members.difference(store.having(kind)):
            row, record = store.row_of[entity], context.entities[entity]
            try:
                if table.columnar and type(record[kind]) is not kind:
                    raise EntityError(
                        f"entity {entity}: {kind.__name__} has columns, so it cannot be an alias"
                    )
                record[kind] = table.prepare(row, record[kind])
            except EntityError as error:
                failure = failure or error
                del record[kind]
            else:
                table.attach(row, record[kind])
                joined[entity] = joined.get(entity, {}) | {kind: record[kind]}
    return joined, failure

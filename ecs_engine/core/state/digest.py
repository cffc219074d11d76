"""A hash of the state, which two processes can compare.

Defaults add nothing to it, so that a field or a resource that is added to a game, and left alone, does not
spoil its recorded replays. Version 1, which replays of that version hold, leaves out only the numeric fields
of a `@component`, whole resources, and fields that came later and have `after_hash_1` in their metadata.
"""

import dataclasses
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from ecs_engine.core.fields import NAME, NAMES, Array, fields_of, per_class
from ecs_engine.core.names import name_hashes
from ecs_engine.core.selection import Selection
from ecs_engine.core.state.contents import Contents
from ecs_engine.core.state.encoding import Encoder
from ecs_engine.core.state.objects import has_only_a_dict, is_machinery, is_shared
from ecs_engine.core.state.snapshot import default_of, state_resources
from ecs_engine.core.storage import Storage

VERSION = 2

_SCALARS = {bool, int, float, str, type(None)}


class _Describer(Encoder):
    """Takes any value, and tells what it can about it."""

    def __init__(self, version: int) -> None:
        super().__init__()
        self.version = version

    def defaults(self, kind: type) -> dict[str, Any]:
        """The described value of each field that is left out when it has that value."""
        return _described_defaults(kind) if self.version > 1 else {}

    def fields(self, value: Any) -> dict[str, Any]:
        defaults, later = self.defaults(type(value)), _later_fields(type(value)) if self.version == 1 else ()
        described = ((name, held) for name, held in super().fields(value).items() if name not in later)
        return {name: held for name, held in described if name not in defaults or held != defaults[name]}

    def name(self, kind: type) -> list[Any]:
        return [kind.__name__]

    def unsupported(self, value: Any, reason: str) -> Any:
        if "itself" in reason or is_machinery(type(value)):
            return getattr(value, "__name__", type(value).__name__)
        return ["object", self.name(type(value)), self.fields(value)]


def state_hash(world: Contents, version: int = VERSION) -> str:
    store, describe = world._synced_store(), _Describer(version)
    parts = [_digest([world.dimensions, world.time, store.context.ids.next, store.living().data])]
    parts.append(_digest(describe(world.random.bit_generator.state)))
    parts += sorted(
        _digest([kind.__name__, *_table_parts(table, store.select(kind), store.entities, describe)])
        for kind, table in store.tables.items()
        if table.count
    )
    resources = [
        (describe(value), _described_default(kind, version)) for kind, value in state_resources(world).items()
    ]
    parts += sorted(_digest(described) for described, default in resources if described != default)
    return _digest(parts).hex()[:32]


def _digest(plain: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(plain)).digest()


def _table_parts(
    table: Storage, selection: Selection, entities: Array, describe: _Describer
) -> Iterator[Any]:
    yield entities[selection.rows].data
    if not table.columnar:
        instances = table.instances_at(selection.rows)
        yield _flat_records(table.kind, instances, describe) or list(map(describe, instances))
        return
    defaults = _stored_defaults(table.kind)
    for field in sorted(table.fields, key=lambda field: field.name):
        if describe.version == 1 and field.name in _later_fields(table.kind):
            continue
        if not field.stored:
            values = list(map(table.objects[field.name].__getitem__, selection.rows.tolist()))
            described, usual = list(map(describe, values)), describe.defaults(table.kind)
            if field.name not in usual or described.count(usual[field.name]) < len(described):
                yield field.name, described
            continue
        column = table[field.name][selection.index]
        if field.name not in defaults or np.count_nonzero(column != defaults[field.name]):
            yield field.name, (name_hashes()[column] if field.stored in (NAME, NAMES) else column).tobytes()


def _flat_records(kind: type, instances: list[Any], describe: _Describer) -> bytes | None:
    """A quick way for the usual dataclass, which holds only numbers and text."""
    if not has_only_a_dict(kind) or is_shared(kind) or issubclass(kind, tuple):
        return None
    records: list[Any] = list(map(vars, instances))
    for name, default in describe.defaults(kind).items():
        if all(describe(record.get(name)) == default for record in records):
            records = [{key: record[key] for key in record if key != name} for record in records]
    with suppress(OverflowError, TypeError):
        held = set(map(type, chain.from_iterable(record.values() for record in records)))
        if all(issubclass(other, np.generic) for other in held - _SCALARS):
            return msgspec.msgpack.Encoder(enc_hook=np.generic.item, order="sorted").encode(records)
    return None


@per_class
def _stored_defaults(kind: type) -> dict[str, Any]:
    defaults = {field.name: field.default for field in dataclasses.fields(kind)}
    return {
        field.name: (field.stored.encode or np.asarray)(defaults[field.name])
        for field in fields_of(kind)
        if field.stored and defaults[field.name] is not dataclasses.MISSING
    }


@per_class
def _described_default(kind: type, version: int) -> Any:
    return _Describer(version)(default_of(kind))


@per_class
def _later_fields(kind: type) -> tuple[str, ...]:
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return tuple(field.name for field in fields if field.metadata.get("after_hash_1"))


@per_class
def _described_defaults(kind: type) -> dict[str, Any]:
    """Only the plain containers' factories are called, since a game's own might count or draw lots."""
    describe, defaults = _Describer(VERSION), {}
    for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        if field.default is not dataclasses.MISSING:
            defaults[field.name] = describe(field.default)
        elif (factory := field.default_factory) in (list, dict, set, tuple):
            defaults[field.name] = describe(factory())
    return defaults

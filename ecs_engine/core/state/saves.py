"""A world's state in a file. docs/state.md describes the format."""

import dataclasses
import os
from contextlib import suppress
from math import isfinite
from typing import Any

import msgspec
import numpy as np

from ecs_engine.core.container import read_document, write_document
from ecs_engine.core.errors import SaveError
from ecs_engine.core.events import Batch, Missed, renumbered
from ecs_engine.core.fields import Field
from ecs_engine.core.state.contents import Contents
from ecs_engine.core.state.encoding import Decoder, Encoder, encode_array
from ecs_engine.core.state.snapshot import restore_snapshot, state_resources, take_snapshot
from ecs_engine.core.storage import Storage

VERSION = 1

LATER_SYSTEMS = {"DialogueSystem", "SequenceSystem", "SoundSystem", "WidgetSystem"}
"""The standard systems that are newer than every save that does not list its systems."""


class _Components(msgspec.Struct):
    type: tuple[str, int]
    entities: list[int]
    fields: dict[str, Any] | None = None
    """For a `@component`: an array or a list for each field."""
    instances: list[Any] | None = None


class _Events(msgspec.Struct):
    turn: int
    bulk: bool
    events: list[Any]


class _Save(msgspec.Struct):
    dimensions: int
    time: float
    steps: int
    next_id: int
    entities: list[int]
    components: list[_Components]
    resources: list[Any]
    random: Any
    last_events: list[_Events]
    waiting_events: list[_Events]
    missed_events: list[tuple[_Events, int, int]] = []
    systems: list[str] | None = None
    slot: dict[str, Any] | None = None


def save_world(
    world: Contents, path: str | os.PathLike[str], systems: list[str], slot: dict[str, Any] | None
) -> None:
    """`systems` names the class of the system that has each turn of a step. `slot` describes a save slot."""
    store, log, encode = world._synced_store(), world._log, Encoder()
    last, waiting, missed = log.pending()
    try:
        save = _Save(
            world.dimensions,
            world.time,
            world.steps,
            store.context.ids.next,
            store.living().tolist(),
            [_encode_table(table, encode) for table in store.tables.values() if table.count],
            [
                _encode(encode, value, f"the resource {kind.__name__}")
                for kind, value in state_resources(world).items()
            ],
            encode(world.random.bit_generator.state),
            _encode_events(last, encode),
            _encode_events(waiting, encode),
            [(group, a, b) for batch, a, b in missed for group in _encode_events([batch], encode)],
            systems,
            slot,
        )
    except TypeError as error:
        raise SaveError(f"{os.fspath(path)} was not written: {error}") from None
    write_document(path, "save", VERSION, save)


def load_world(world: Contents, path: str | os.PathLike[str], systems: list[str]) -> None:
    _, payload = read_document(path, "save", VERSION)
    try:
        save = msgspec.convert(payload, _Save)
        _renumber_turns(save, systems)
        snapshot = take_snapshot(_stage(save, world))
    except Exception as error:  # A game's migration may raise anything.
        raise SaveError(f"{os.fspath(path)} cannot be loaded: {error}") from error
    restore_snapshot(world, snapshot)


def _renumber_turns(save: _Save, systems: list[str]) -> None:
    """Make each system see each saved event once, though systems were added or removed since the save."""
    before = [name for name in systems if name not in LATER_SYSTEMS] if save.systems is None else save.systems
    turns = dict(enumerate(renumbered(_told_apart(before), _told_apart(systems))))
    for group in save.last_events:
        group.turn = turns.get(group.turn, group.turn)
    save.missed_events = [
        (group, turns.get(first - 1, first - 1) + 1, turns.get(last, last))
        for group, first, last in save.missed_events
    ]


def _told_apart(names: list[str]) -> list[tuple[str, int]]:
    return [(name, names[:place].count(name)) for place, name in enumerate(names)]


def _encode(encode: Encoder, value: object, where: str) -> Any:
    try:
        return encode(value)
    except TypeError as error:
        raise TypeError(f"in {where}, {error}") from None


def _encode_table(table: Storage, encode: Encoder) -> _Components:
    name, version = encode.name(table.kind)
    rows = table.rows.tolist()
    made = _Components((name, version), [table.entity_at(row) for row in rows])
    places = [f"the {table.kind.__name__} of entity {entity}" for entity in made.entities]

    def column(field: Field) -> Any:
        if field.stored and not field.stored.decode:
            return encode_array(table[field.name][table.rows])
        values = [getattr(table.instance_at(row), field.name) for row in rows]
        return ["list", *(_encode(encode, *each) for each in zip(values, places, strict=True))]

    if table.columnar:
        made.fields = {field.name: column(field) for field in table.fields}
    else:
        made.instances = [
            _encode(encode, table.instance_at(row), at) for row, at in zip(rows, places, strict=True)
        ]
    return made


def _encode_events(batches: list[Batch], encode: Encoder) -> list[_Events]:
    """An event lasts for one step, so one that is not plain data is left out, and stops no save."""
    encoded = []
    for batch in batches:
        with suppress(TypeError):
            encoded.append(_Events(batch.turn, batch.arrays is not None, list(map(encode, batch.objects()))))
    return encoded


def _stage(save: _Save, target: Contents) -> Contents:
    """Build the saved state in a world of its own, so that a failure leaves the real one as it was."""
    if save.dimensions != target.dimensions:
        raise ValueError(f"it is of a {save.dimensions}D world, but this one is {target.dimensions}D")
    living = np.array(save.entities, np.int64)
    if (np.diff([0, *save.entities, save.next_id]) <= 0).any() or not isfinite(save.time):
        raise ValueError("its list of entities or its clock is damaged")
    decode = Decoder([*target._synced_store().tables, *state_resources(target)])
    world = Contents(save.dimensions, seed=0)
    store, log = world._synced_store(), world._log
    store.set_living(living)
    for components in save.components:
        for entity, instance in zip(components.entities, _decode_table(components, decode), strict=True):
            store.add(entity, instance)
    for resource in map(decode, save.resources):
        if dataclasses.is_dataclass(resource):
            world.add_resource(resource)
    world.random.bit_generator.state = decode(save.random)
    world.time, world.steps, store.context.ids.next = save.time, save.steps, save.next_id
    missed = [
        Missed(batch, *turns)
        for group, *turns in save.missed_events
        for batch in _decode_events([group], decode)
    ]
    log.restore(_decode_events(save.last_events, decode), _decode_events(save.waiting_events, decode), missed)
    return world


def _decode_table(components: _Components, decode: Decoder) -> list[Any]:
    if components.fields is None:
        return list(map(decode, components.instances or ()))
    columns = {name: decode(column) for name, column in components.fields.items()}
    columns = {
        name: column if isinstance(column, list) else column.tolist() for name, column in columns.items()
    }
    return [
        decode.build(list(components.type), {name: column[index] for name, column in columns.items()})
        for index in range(len(components.entities))
    ]


def _decode_events(saved: list[_Events], decode: Decoder) -> list[Batch]:
    batches = []
    for group in saved:
        with suppress(LookupError):
            events = list(map(decode, group.events))
            batch = Batch(type(events[0]), group.turn, made=events)
            batch.arrays = batch.columns() if group.bulk else None
            batches.append(batch)
    return batches

"""Copies of a world's state, kept in memory."""

import dataclasses
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from ecs_engine.core.events import Batch, Missed
from ecs_engine.core.fields import Array
from ecs_engine.core.selection import Selection
from ecs_engine.core.state.contents import Contents
from ecs_engine.core.state.layout import Layout, Layouts
from ecs_engine.core.state.objects import (
    Copier,
    attributes,
    has_only_a_dict,
    is_shared,
    refill,
    set_attributes,
)
from ecs_engine.core.storage import Storage


@dataclass(frozen=True, eq=False)
class _Values:
    """One type's values, in spawn order."""

    columns: dict[str, Array]
    objects: dict[str, list[Any]]
    attributes: list[dict[str, Any]]
    """Of each instance, for a class without columns."""
    flat: bool = False
    """Nothing in `attributes` can change, so it need not be looked at again."""
    tuples: tuple[tuple[Any, ...], ...] = ()
    """Copies of named tuples that hold something that can change."""


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A world's state at one moment. Pass it to `World.restore`, as often as you like."""

    time: float
    steps: int
    _dimensions: int
    _next_id: int
    _layout: Layout
    _values: dict[type, _Values]
    _resources: dict[type, tuple[Any, dict[str, Any]]]
    _seed: int
    _random: Mapping[str, Any] | None
    """None while it is still as seeded."""
    _events: tuple[list[Batch], list[Batch], list[Missed]]

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._layout.entities)} entities after {self.steps} steps>"


def state_resources(world: Contents) -> dict[type, Any]:
    return {kind: value for kind, value in world._resources.items() if dataclasses.is_dataclass(kind)}


def default_of(kind: type) -> Any:
    """What `World.resource` would make, or None. Having that is the same state as having nothing."""
    try:
        return kind()
    except TypeError:
        return None


def _generator(world: Contents) -> "np.random.Generator | None":
    """`world.random` if it has been used, found without the cost of importing numpy.random."""
    return world._resources.get(np.random.Generator) if "numpy.random" in sys.modules else None


def take_snapshot(world: Contents) -> Snapshot:
    store, log = world._synced_store(), world._log
    layout = world.resource(Layouts).current(store)
    copier = _copier(world, layout)
    random = _generator(world)
    return Snapshot(
        world.time,
        world.steps,
        world.dimensions,
        store.context.ids.next,
        layout,
        {
            kind: _read(store.tables[kind], store.select(kind), members.instances, copier)
            for kind, members in layout.members.items()
        },
        {
            kind: (value, {} if is_shared(kind) else copier.values(attributes(value)))
            for kind, value in state_resources(world).items()
        },
        world._seed,
        random.bit_generator.state if random else None,
        log.pending(),
    )


def restore_snapshot(world: Contents, snapshot: Snapshot) -> None:
    if not isinstance(snapshot, Snapshot):
        raise TypeError(f"expected what World.snapshot() returned, but got {snapshot!r}")
    if snapshot._dimensions != world.dimensions:
        raise ValueError(
            f"the snapshot is of a {snapshot._dimensions}D world, but this one is {world.dimensions}D"
        )
    if world._log.in_step:
        world._after_step.append(lambda: restore_snapshot(world, snapshot))
        return
    store, log, layouts = world._synced_store(), world._log, world.resource(Layouts)
    if store.open_blocks:
        raise RuntimeError("a world cannot be restored inside a `with world.columns(...)` block")
    layouts.impose(store, snapshot._layout)
    copier = _copier(world, snapshot._layout)
    for kind, members in layouts.current(store).members.items():
        _write(store.tables[kind], store.select(kind), members.instances, snapshot._values[kind], copier)
    _restore_resources(world, snapshot, copier)
    world._seed = snapshot._seed
    if snapshot._random:
        world.random.bit_generator.state = snapshot._random
    elif _generator(world):
        world.random.bit_generator.state = np.random.default_rng(world._seed).bit_generator.state
    store.context.ids.next = snapshot._next_id
    store.restores += 1
    world.time, world.steps = snapshot.time, snapshot.steps
    log.restore(*snapshot._events)


def _copier(world: Contents, layout: Layout) -> Copier:
    return Copier(lambda: layout.instance_ids | set(map(id, world._resources.values())))


def _read(table: Storage, selection: Selection, instances: list[Any], copier: Copier) -> _Values:
    if table.columnar:
        index = selection.index
        columns = {
            name: column[index].copy() if isinstance(index, slice) else column.take(index, axis=0)
            for name, column in table.columns.items()
        }
        objects = {
            name: copier.each(
                values[index] if isinstance(index, slice) else [values[row] for row in index.tolist()]
            )
            for name, values in table.objects.items()
        }
        return _Values(columns, objects, [])
    if is_shared(table.kind):
        return _Values({}, {}, [])
    if issubclass(table.kind, tuple):
        fixed = all(map(is_shared, set(map(type, chain.from_iterable(instances)))))
        return _Values({}, {}, [], tuples=() if fixed else tuple(map(copier, instances)))
    read: Any = vars
    held: list[dict[str, Any]] = list(
        map(dict.copy, map(read, instances)) if has_only_a_dict(table.kind) else map(attributes, instances)
    )
    flat = all(map(is_shared, set(map(type, chain.from_iterable(map(dict.values, held))))))
    return _Values({}, {}, held if flat else list(map(copier.values, held)), flat)


def _write(
    table: Storage, selection: Selection, instances: list[Any], values: _Values, copier: Copier
) -> None:
    index = selection.index
    for name, column in values.columns.items():
        table.columns[name][index] = column
    table.writes.mark_rows(selection.rows)
    for name, objects in values.objects.items():
        if isinstance(index, slice):
            table.objects[name][index] = copier.each(objects)
        else:
            for row, value in zip(index.tolist(), copier.each(objects), strict=True):
                table.objects[name][row] = value
    for instance, saved in zip(instances, values.tuples, strict=False):
        refill(instance, copier(saved))
    copies = map(dict.copy if values.flat else copier.values, values.attributes)
    if values.attributes and has_only_a_dict(table.kind):
        for instance, held in zip(instances, copies, strict=True):
            object.__setattr__(instance, "__dict__", held)
    elif values.attributes:
        for instance, held in zip(instances, copies, strict=True):
            set_attributes(instance, held)


def _restore_resources(world: Contents, snapshot: Snapshot, copier: Copier) -> None:
    """In place wherever possible, since systems may keep a resource that they once asked for."""
    for kind, present in state_resources(world).items():
        if kind not in snapshot._resources:
            if is_shared(kind) or (default := default_of(kind)) is None:
                del world._resources[kind]
            else:
                set_attributes(present, attributes(default))
    for kind, (original, held) in snapshot._resources.items():
        if is_shared(kind):
            world._resources[kind] = original
            continue
        if kind not in world._resources:
            world._resources[kind] = object.__new__(kind)
        set_attributes(world._resources[kind], copier.values(held))

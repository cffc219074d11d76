"""All that a snapshot, a hash or a save is made from."""

from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np

from ecs_engine.core.errors import MissingError
from ecs_engine.core.events import EventLog
from ecs_engine.core.registry import registration_of
from ecs_engine.core.store import Store

A = TypeVar("A")


class Contents:
    """A world's entities, events, resources and clock, without its systems. The base class of `World`."""

    def __init__(self, dimensions: int, seed: int) -> None:
        self.dimensions = dimensions
        self.time = 0.0
        """Seconds simulated so far."""
        self.steps = 0
        self._seed = seed
        self._store = Store()
        self._log = EventLog(self._store.row_of)
        self._resources: dict[type, Any] = {}
        self._after_step: list[Callable[[], None]] = []

    def resource(self, kind: type[A]) -> A:
        """The world's one object of a type, made with `kind()` if there is none yet."""
        if kind not in self._resources:
            try:
                self.add_resource(kind())
            except TypeError as error:
                raise MissingError(
                    f"the world has no {kind.__name__}: give it one with add_resource"
                ) from error
        found: A = self._resources[kind]
        return found

    def try_resource(self, kind: type[A]) -> A | None:
        """Like `resource`, with None if there is none yet."""
        return self._resources.get(kind)

    def add_resource(self, resource: A) -> A:
        """Keep an object under its type, in place of any other. Dataclasses count as game state."""
        if is_dataclass(resource):
            registration_of(type(resource))
        self._resources[type(resource)] = resource
        return resource

    @property
    def random(self) -> "np.random.Generator":
        """The world's seeded source of randomness. It is part of snapshots and saves."""
        if np.random.Generator not in self._resources:
            self.add_resource(np.random.default_rng(self._seed))
        return self.resource(np.random.Generator)

    def _synced_store(self) -> Store:
        self._store.sync()
        return self._store

"""Where things were a step ago, so that a frame between two steps can draw them in between."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.storage import Storage
from ecs_engine.core.store import NO_ENTITY, Store
from ecs_engine.core.world import World, log_of, store_of
from ecs_engine.spatial.poses import Poses, world_poses

_REMEMBERED = {
    Transform: ("x", "y", "z", "rotation", "scale_x", "scale_y"),
    Camera: ("zoom", "yaw", "pitch"),
}
_ANGLES = ("rotation", "yaw")
_MIRRORS = ("scale_x", "scale_y")


class _Past:
    """Some columns of one table, as they were when the last step began."""

    def __init__(self, table: Storage, fields: tuple[str, ...]) -> None:
        self.table = table
        self.columns: dict[str, Array] = {field: np.zeros(0) for field in fields}
        self._owners: Array = np.zeros(0, np.int64)
        self._version = -1

    def remember(self, store: Store) -> None:
        table = self.table
        if not len(table) and self._version == table.version:
            return
        for field, column in self.columns.items():
            if len(column) == len(table[field]):
                column[:] = table[field]
            else:
                self.columns[field] = table[field].copy()
        if self._version != table.version or len(self._owners) != len(table.instances):
            self._owners, self._version = (
                _by_row(store, table, store.entities, len(table.instances)),
                table.version,
            )

    def catch_up(self, store: Store, jumped: list[int]) -> None:
        """Give a past equal to the present to newcomers, and to rows that jumped."""
        table, length = self.table, len(self.table.instances)
        if len(self._owners) != length:
            self._owners = np.pad(self._owners, (0, length - len(self._owners)))
            self.columns = {field: np.resize(column, length) for field, column in self.columns.items()}
        rows = np.array([row for row in jumped if row < length], np.intp)
        if self._version != table.version:
            shared = min(length, len(store.entities))
            rows = np.concatenate([rows, np.flatnonzero(self._owners[:shared] != store.entities[:shared])])
        if len(rows):
            for field, column in self.columns.items():
                column[rows] = table[field][rows]


def _by_row(store: Store, table: Storage, values: Array, length: int) -> Array:
    """`values` where the table has a component, and NO_ENTITY elsewhere."""
    spread = np.full(length, NO_ENTITY, np.int64)
    index = store.select(table.kind).unordered
    spread[index] = values[index]
    return spread


class History:
    """A world resource that the RenderSystem keeps. Without one, everything is drawn where it is."""

    def __init__(self) -> None:
        self._pasts: dict[type, _Past] = {}
        self._parents: Array = np.zeros(0, np.int64)
        self._restores = -1
        self._teleported: set[int] = set()
        self._alpha: float | None = None

    def remember(self, store: Store) -> None:
        """Call as a step begins."""
        if self._restores != store.restores:
            self._pasts = {kind: _Past(store.table(kind), fields) for kind, fields in _REMEMBERED.items()}
            self._restores = store.restores
        for past in self._pasts.values():
            past.remember(store)
        self._parents = _parents_by_row(store)
        self._teleported.clear()

    def forget(self, entity: int) -> None:
        self._teleported.add(entity)

    @contextmanager
    def frame(self, store: Store, alpha: float) -> Iterator[None]:
        """Inside this block, `read` looks `alpha` of the way through the last step."""
        if self._restores == store.restores:
            self._catch_up(store)
            self._alpha = alpha
        try:
            yield
        finally:
            self._alpha = None

    def _catch_up(self, store: Store) -> None:
        jumped = [store.row_of[entity] for entity in self._teleported if entity in store.row_of]
        before, now = self._parents, _parents_by_row(store)
        if len(before) != len(now) or (len(now) and (before != now).any()):
            # A local position under one parent says nothing of where it is under another.
            length = max(len(before), len(now))
            before, now = (np.pad(parents, (0, length - len(parents))) for parents in (before, now))
            jumped += np.flatnonzero(before != now).tolist()
        for past in self._pasts.values():
            past.catch_up(store, jumped)

    def read(self, table: Storage, field: str, index: slice | Rows, alpha: float | None = None) -> Array:
        """A column as this frame shows it, or as it was `alpha` of the way through the step."""
        now: Array = table[field][index]
        alpha = self._alpha if alpha is None else alpha
        if self._alpha is None or alpha is None or alpha >= 1:
            return now
        before = self._pasts[table.kind].columns[field][index]
        if not np.count_nonzero(before != now):
            return now
        with np.errstate(invalid="ignore"):
            back: Array = before - now
            if field in _ANGLES:
                back -= 360 * np.rint(back / 360)
            elif field in _MIRRORS:
                # Turning round by changing a sign is instant, not a squeeze through zero.
                back[before * now < 0] = 0
            if not np.isfinite(back.sum()):
                back[~np.isfinite(back)] = 0
        back *= 1 - alpha
        back += now
        return back


def _parents_by_row(store: Store) -> Array:
    table = store.table(Parent)
    return _by_row(store, table, table["entity"], len(table["entity"])) if len(table) else table["entity"][:0]


def drawn_poses(world: World, rows: slice | Rows, *, snap: bool = False, alpha: float | None = None) -> Poses:
    """World poses as the frame being drawn shows them. `snap` rounds each local position to whole units."""
    history, table = world.resource(History), store_of(world).table(Transform)

    def read(field: str, index: slice | Rows) -> Array:
        values = history.read(table, field, index, alpha)
        return np.floor(values + 0.5) if snap and field in ("x", "y", "z") else values

    return world_poses(world, rows, read)


def drawn_position(world: World, entity: int) -> tuple[float, ...]:
    """Where this frame shows an entity, for a RENDER system that draws beside it. In a step: where it is."""
    world.get(entity, Transform)
    store = store_of(world)
    row = store.row_of[entity]
    with world.resource(History).frame(store, 1 if log_of(world).in_step else world.alpha):
        pose = drawn_poses(world, slice(row, row + 1))
    return tuple(float(column[0]) for column in pose[: world.dimensions])

"""Advances tweens."""

from collections.abc import Iterator

import numpy as np

from ecs_engine.components.tween import END_COLOR, END_UNSET, Tween
from ecs_engine.core.checks import require
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.storage import Storage
from ecs_engine.core.store import NO_ENTITY, Store
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.tween import TweenFinished
from ecs_engine.systems.animation.tween.easing import eased
from ecs_engine.systems.animation.tween.tracks import Track, find_tracks, refuse_missing_component


class TweenSystem(System):
    """Reads Tween, writes the fields that tweens name, and emits TweenFinished."""

    phase = Phase.ANIMATION

    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._tracked: tuple[int, Array, Array] | None = None

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        table = store.table(Tween)
        if not len(table):
            return
        tweens = store.select(Tween)
        rows, index = tweens.rows, tweens.index
        _check(table, index)
        holders, codes = store.entities[rows], table["field"][rows]
        targets = np.where(table["target"][index] == NO_ENTITY, holders, table["target"][index])
        tracks = self._find_tracks(store, codes, targets)
        orphaned = _orphans(store, rows, targets, tracks)

        table["_elapsed"][index] += dt
        played = table["_elapsed"][index] - table["delay"][index]
        fraction, finished = _timing(table, index, played)
        progress = eased(table["ease"][index], fraction)
        for track in tracks:
            _play(table, track, rows[track.places], played[track.places], progress[track.places])

        finished &= ~orphaned
        log_of(self.world).emit_many(
            TweenFinished, {"entity": targets[finished], "field": codes[finished], "tween": holders[finished]}
        )
        self._remove(store, holders[finished | orphaned].tolist())

    def _find_tracks(self, store: Store, codes: Array, targets: Array) -> list[Track]:
        version, known = store.version + store.restores, self._tracked
        if not (known and known[0] == version and (known[1] == codes).all() and (known[2] == targets).all()):
            self._tracks = find_tracks(store, codes, targets)
            self._tracked = version, codes, targets
        return self._tracks

    def _remove(self, store: Store, holders: list[int]) -> None:
        for entity in holders:
            if self.world.try_get(entity, Tween) is None:
                continue
            if len(store.components(entity)) == 1:
                self.world.despawn(entity)
            else:
                self.world.remove(entity, Tween)


def _check(table: Storage, index: slice | Rows) -> None:
    for field in ("duration", "delay", "times"):
        values = table[field][index]
        require(table, field, index, (values >= 0) & (values < np.inf), "it must be finite, and zero or more")


def _orphans(store: Store, rows: Rows, targets: Array, tracks: list[Track]) -> Array:
    """Which tweens have lost what they write. To lack it from the start is a mistake."""
    orphaned = np.ones(len(rows), bool)
    for track in tracks:
        orphaned[track.places] = False
    for place in np.flatnonzero(orphaned).tolist():
        row, target = int(rows[place]), int(targets[place])
        if store.table(Tween)["_elapsed"][row] == 0 and target in store.row_of:
            refuse_missing_component(store, row, target)
    return orphaned


def _timing(table: Storage, index: slice | Rows, played: Array) -> tuple[Array, Array]:
    """The fraction of the way from start to end, before easing, and whether each tween is over."""
    duration, times, yoyo = table["duration"][index], table["times"][index], table["yoyo"][index]
    legs = 1 + yoyo
    finished = (times > 0) & (played >= duration * legs * times - TIME_TOLERANCE)
    # A step that lands on the end of a leg shows that end, not the start of the next leg.
    safe_duration = np.maximum(duration, TIME_TOLERANCE)
    cycles = np.floor(np.maximum(played - TIME_TOLERANCE, 0) / (safe_duration * legs))
    position = (played / safe_duration - cycles * legs).clip(0, legs)
    fraction = np.where(position > 1, 2 - position, position)
    return np.where(finished | (duration == 0), ~yoyo, fraction), finished


def _play(table: Storage, track: Track, rows: Rows, played: Array, progress: Array) -> None:
    starts, ends = table["start"], table["to"]
    start_kinds = starts[:, 0][rows]
    noun = "colour" if track.end_kind == END_COLOR else "number"
    rule = f"{track.table.kind.__name__}.{track.field} is a {noun}"
    require(table, "to", rows, ends[:, 0][rows] == track.end_kind, rule)
    require(table, "start", rows, (start_kinds == track.end_kind) | (start_kinds == END_UNSET), rule)

    for turn in _turns(track, played):
        unset = turn[start_kinds[turn] == END_UNSET]
        if len(unset):
            starts[rows[unset], 0], starts[rows[unset], 1] = track.end_kind, track.read(unset)
        track.write(turn, starts[:, 1][rows[turn]], ends[:, 1][rows[turn]], progress[turn])


def _turns(track: Track, played: Array) -> Iterator[Rows]:
    """The tweens that have begun, in groups that share no target, in the order in which they began.

    Several of a chain may fall in one step, and each must start from where the one before it ended.
    """
    waiting = np.flatnonzero(played >= -TIME_TOLERANCE)
    if not track.contested:
        yield waiting
        return
    waiting = waiting[np.argsort(-played[waiting], kind="stable")]
    while len(waiting):
        _, first = np.unique(track.targets[waiting], return_index=True)
        yield waiting[first]
        waiting = np.delete(waiting, first)

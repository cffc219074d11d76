"""Advances tweens."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ecs_engine.components.tween import END_COLOR, END_UNSET, Tween
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.tween import TweenFinished
from ecs_engine.systems.animation.tween.easing import eased
from ecs_engine.systems.animation.tween.tracks import Track
from ecs_engine.tables import NO_ROWS, Array, Rows, Table, name_of


class TweenSystem(System):
    """Reads Tween, writes the fields that tweens name, and emits TweenFinished."""

    phase = Phase.ANIMATION

    def setup(self) -> None:
        self._tweens = self.world.table(Tween)
        self._target_rows = NO_ROWS
        self._tracks: dict[int, list[Track]] = {}
        """By the code of a name such as "Transform.x". Several classes may have one name."""

    @idle_without(Tween)
    def process(self, dt: float) -> None:
        world, table = self.world, self._tweens
        tweens = world.select(Tween)
        rows, index = tweens.rows, tweens.index
        for field in ("duration", "delay", "times"):
            values = table[field][index]
            table.require(
                field, index, (values >= 0) & (values < np.inf), "it must be finite, and zero or more"
            )
        holders, codes = world.row_entities[rows], table["field"][index]
        named = table["target"][index]
        targets = np.where(named, named, holders)
        target_rows = self._rows_of(targets) if named.any() else rows
        groups = list(self._group(rows, codes, target_rows))

        table.write(index)["_elapsed"][index] += dt
        played = table["_elapsed"][index] - table["delay"][index]
        fraction, finished = _timing(table, index, played)
        progress = eased(table["ease"][index], fraction)
        orphaned = np.ones(len(rows), bool)
        for track, places in groups:
            own = slice(None) if places.size == rows.size else places
            orphaned[own] = False
            _play(table, track, rows[own], target_rows[own], played[own], progress[own])

        if (done := finished & ~orphaned).any():
            world.emit_many(TweenFinished, entity=targets[done], field=codes[done], tween=holders[done])
        if (over := finished | orphaned).any():
            self._remove(holders[over].tolist())

    def _rows_of(self, targets: Array) -> Rows:
        """`World.rows_of`, which is slow for many, so the last step's rows are kept while they hold."""
        rows = self._target_rows
        if rows.size != targets.size or (self.world.row_entities[rows] != targets).any() or rows.min() < 0:
            rows = self._target_rows = self.world.rows_of(targets)
        return rows

    def _group(self, rows: Rows, codes: Array, target_rows: Rows) -> Iterator[tuple[Track, Rows]]:
        """Each track, with the places in `rows` of its tweens. One that has lost its target is in none."""
        in_use = codes[:1] if (codes == codes[0]).all() else np.flatnonzero(np.bincount(codes))
        for code in in_use.tolist():
            places = np.flatnonzero((codes == code) & (target_rows >= 0))
            tracks, tried = self._tracks.setdefault(code, []), 0
            while places.size:
                if tried == len(tracks) and not self._add_track(
                    code, rows[places[0]], target_rows[places[0]]
                ):
                    places = places[1:]
                    continue
                found = tracks[tried].table.has(target_rows[places])
                if found.all():
                    yield tracks[tried], places
                    break
                if found.any():
                    yield tracks[tried], places[found]
                places, tried = places[~found], tried + 1

    def _add_track(self, code: int, row: int, target_row: int) -> bool:
        """Add a track, or return False if the target lacks the class. For a new tween that is an error."""
        entities, name = self.world.row_entities, name_of(code) or ""
        target, (kind_name, _, field) = int(entities[target_row]), name.partition(".")
        components = self.world.components(target)
        owned = {type(each).__name__: type(each) for each in components}
        if kind_name in owned:
            self._tracks[code].append(Track(self.world.table(owned[kind_name]), field, target, target_row))
        elif self._tweens["_elapsed"][row] == 0:
            raise EntityError(
                f"entity {entities[row]} tweens {name!r}, but entity {target} has: {', '.join(owned)}. "
                f"Name a field like 'Transform.x'.{did_you_mean(kind_name, owned)}"
            )
        return kind_name in owned

    def _remove(self, holders: list[int]) -> None:
        """Take the Tween off each entity, and despawn those that hold nothing else.

        They go in turn, since replays depend on the order of handlers and on what each one sees.
        """
        world = self.world
        for entity in holders:
            if world.try_get(entity, Tween) is None:
                continue
            if len(world.components(entity)) == 1:
                world.despawn(entity)
            else:
                world.remove(entity, Tween)


def _timing(table: Table[Any], index: slice | Rows, played: Array) -> tuple[Array, Array]:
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


def _play(table: Table[Any], track: Track, rows: Rows, targets: Rows, played: Array, progress: Array) -> None:
    """Write one track's values. A tween without a start takes its target's value as it begins."""
    starts, ends = table["start"], table["to"]
    start_kinds = starts[:, 0][rows]
    noun = "colour" if track.end_kind == END_COLOR else "number"
    rule = f"{track.table.kind.__name__}.{track.field} is a {noun}"
    table.require("to", rows, ends[:, 0][rows] == track.end_kind, rule)
    table.require("start", rows, (start_kinds == track.end_kind) | (start_kinds == END_UNSET), rule)

    for turn in _turns(targets, played):
        if (unset := turn[start_kinds[turn] == END_UNSET]).size:
            column = table.write(rows[unset])["start"]
            column[rows[unset], 0], column[rows[unset], 1] = track.end_kind, track.read(targets[unset])
        track.write(targets[turn], starts[:, 1][rows[turn]], ends[:, 1][rows[turn]], progress[turn])


def _turns(targets: Rows, played: Array) -> Iterator[Rows]:
    """The tweens that have begun, in groups that share no target, in the order in which they began.

    Several of a chain may fall in one step, and each must start from where the one before it ended.
    """
    waiting = np.flatnonzero(played >= -TIME_TOLERANCE)
    if (targets[1:] > targets[:-1]).all() or np.diff(np.sort(targets)).all():
        yield waiting
        return
    waiting = waiting[np.argsort(-played[waiting], kind="stable")]
    while len(waiting):
        _, first = np.unique(targets[waiting], return_index=True)
        yield waiting[first]
        waiting = np.delete(waiting, first)

"""Fires triggers, and works out the markers that games read."""

from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from ecs_engine.animation.clips import Clips, clip_library, find_clip
from ecs_engine.animation.columns import AnimatorColumns
from ecs_engine.animation.markers import local_markers, place_points, shown_slots
from ecs_engine.components.animation import Animator, MarkerPlaces, Markers, Position
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.animation import MarkerTriggered
from ecs_engine.tables import NO_ROWS, Rows, code_of

MAX_CROSSINGS = 1_000_000
"""Frames that one playhead may pass in one step. Each trigger on them is an event, and memory is finite."""


class _Fired(NamedTuple):
    """For each trigger that fired: whose it is, its frame in the clip, and its numbers in the library."""

    row: Ints
    frame: Ints
    slot: Ints
    trigger: Ints


class _Search(NamedTuple):
    searched: int
    """How many rows were searched."""
    fired: int
    """How many triggers fired, including those for which there was no room."""


@kernel
def _find_triggers(rows: Ints, heads: AnimatorColumns, clips: Clips, out: _Fired) -> _Search:
    """List the triggers of the frames entered in this step. Stops at an unloaded clip or too long a jump."""
    fired = 0
    for place in range(len(rows)):
        row = rows[place]
        travel = heads.position[row] - heads.previous_position[row]
        if travel == 0:
            continue
        number = find_clip(clips, int(heads.sheet[row]), int(heads.playing[row]))
        if number < 0 or max(travel, -travel) > MAX_CROSSINGS:
            return _Search(place, fired)
        clip = clips.records[number]
        for passed in range(1, max(travel, -travel) + 1):
            frame = (heads.previous_position[row] + (passed if travel > 0 else -passed)) % clip.count
            slot = clips.slots[clip.first_slot + frame]
            for trigger in range(slot.first_trigger, slot.first_trigger + slot.triggers):
                if fired < len(out.row):
                    out.row[fired], out.frame[fired] = row, frame
                    out.slot[fired], out.trigger[fired] = clip.first_slot + frame, trigger
                fired += 1
    return _Search(len(rows), fired)


class MarkerSystem(System):
    """Reads Animator, Sprite and Transform. Emits MarkerTriggered, and fills in Markers when read."""

    phase = Phase.MARKERS

    def setup(self) -> None:
        self._animators = self.world.table(Animator)
        self._fired = _Fired(NO_ROWS, NO_ROWS, NO_ROWS, NO_ROWS)
        self.world.table(Markers).derive(self._places)

    def close(self) -> None:
        self.world.table(Markers).derive(None)

    @idle_without(Animator)
    def process(self, dt: float) -> None:
        world = self.world
        if not (library := clip_library(world)).clips.triggers.size:
            return
        rows, heads = world.select(Animator, Sprite).rows, self._animators.read_as(AnimatorColumns)
        while True:
            searched, count = _find_triggers(rows, heads, library.clips, self._fired)
            if searched < rows.size:
                self._load_or_refuse(heads, rows[searched : searched + 1])
            elif count > self._fired.row.size:
                self._fired = _Fired(*np.empty((4, 2 * count), np.int64))
            else:
                break
        if count:
            rows, frames, slots, triggers = (column[:count] for column in self._fired)
            markers = library.clips.triggers["marker"][triggers]
            local = local_markers(world, rows, markers, slots)
            world.emit_many(
                MarkerTriggered,
                entity=world.row_entities[rows],
                name=library.clips.triggers["name"][triggers],
                marker=markers,
                frame=frames,
                position=place_points(world, rows, local.x, local.y)[:, : world.dimensions],
            )

    def _load_or_refuse(self, heads: AnimatorColumns, row: Rows) -> None:
        if abs(heads.position[row] - heads.previous_position[row]) > MAX_CROSSINGS:
            raise EntityError(
                f"entity {self.world.row_entities[row[0]]} passes more than "
                f"{MAX_CROSSINGS:,} frames in one step: lower its Animator.speed"
            )
        clip_library(self.world).find_clips(self.world, row, heads.sheet[row], heads.playing[row])

    def _places(self, row: int) -> MarkerPlaces:
        world, sprites = self.world, self.world.table(Sprite)
        if not sprites.has(np.array([row])):
            return MarkerPlaces()
        slot = shown_slots(world, np.array([row]))[0]
        names = clip_library(world).marker_names[slot]
        rows, codes = np.full(len(names), row), np.array([code_of(name) for name in names], np.int32)
        local = local_markers(world, rows, codes, np.full(len(names), slot))
        left, right = (local.left, local.left + local.width)[:: -1 if sprites["flip_x"][row] else 1]
        bottom, top = (local.bottom, local.bottom + local.height)[:: -1 if sprites["flip_y"][row] else 1]
        xs, ys = np.array([local.x, left, right, right, left]), np.array([local.y, bottom, bottom, top, top])
        placed = place_points(world, rows.repeat(5), xs.T.ravel(), ys.T.ravel())[:, : world.dimensions]
        places: list[Position] = list(map(tuple, placed.tolist()))
        rects = {n: tuple(places[5 * i + 1 : 5 * i + 5]) for i, n in enumerate(names) if local.is_rect[i]}
        return MarkerPlaces(
            MappingProxyType(dict(zip(names, places[::5], strict=True))), MappingProxyType(rects)
        )

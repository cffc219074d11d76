"""Triggers, and the markers that games read."""

from types import MappingProxyType

import numpy as np

from ecs_engine.animation.clips import clip_library
from ecs_engine.animation.markers import local_markers, marker_points, place_points, shown_slots
from ecs_engine.components.animation import Animator, MarkerPlaces, Markers, Position
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import code_of
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.animation import MarkerTriggered

MAX_CROSSINGS = 1_000_000
"""Frames that one playhead may pass in one step. Each trigger on them is an event, and memory is finite."""


class MarkerSystem(System):
    """Reads Animator, Sprite and Transform. Emits MarkerTriggered, and fills in Markers when read."""

    phase = Phase.MARKERS

    def setup(self) -> None:
        store_of(self.world).table(Markers).derive = self._places

    def close(self) -> None:
        store_of(self.world).table(Markers).derive = None

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        animators = store.table(Animator)
        if not animators.count or not clip_library(self.world).triggers.count:
            return
        selection = store.select(Animator, Sprite)
        moved = animators["_position"][selection.index] != animators["_previous_position"][selection.index]
        if moved.any():
            self._fire(*self._crossings(selection.rows[moved]))

    def _crossings(self, rows: Rows) -> tuple[Rows, Array, Array]:
        """The row, clip frame and slot of every frame entered during this step, in order."""
        animators, library = store_of(self.world).table(Animator), clip_library(self.world)
        clips = library.find_clips(self.world, rows, animators["_sheet"][rows], animators["_playing"][rows])
        previous = animators["_previous_position"][rows]
        travel = animators["_position"][rows] - previous
        if abs(travel).max() > MAX_CROSSINGS:
            raise EntityError(
                f"entity {animators.entity_at(rows[abs(travel).argmax()])} passes more than "
                f"{MAX_CROSSINGS:,} frames in one step: lower its Animator.speed"
            )
        owner, ordinal = _expand(abs(travel))
        clips = clips[owner]
        frames = (previous[owner] + np.sign(travel[owner]) * (ordinal + 1)) % library.clips["count"][clips]
        return rows[owner], frames, library.clips["first_slot"][clips] + frames

    def _fire(self, rows: Rows, frames: Array, slots: Array) -> None:
        library = clip_library(self.world)
        owner, ordinal = _expand(library.slots["triggers"][slots])
        if not len(owner):
            return
        rows, slots = rows[owner], slots[owner]
        triggers = library.slots["first_trigger"][slots] + ordinal
        markers = library.triggers["marker"][triggers]
        _, points = marker_points(self.world, rows, markers, slots)
        columns = {
            "entity": store_of(self.world).entities[rows],
            "name": library.triggers["name"][triggers],
            "marker": markers,
            "frame": frames[owner],
            "position": points[:, : self.world.dimensions],
        }
        log_of(self.world).emit_many(MarkerTriggered, columns)

    def _places(self, row: int) -> MarkerPlaces:
        world, sprites = self.world, store_of(self.world).table(Sprite)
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


def _expand(counts: Array) -> tuple[Array, Array]:
    """For counts of 2, 0, 3: the owners 0, 0, 2, 2, 2 and the ordinals 0, 1, 0, 1, 2."""
    owner = np.arange(len(counts)).repeat(counts)
    return owner, np.arange(len(owner)) - (counts.cumsum() - counts)[owner]

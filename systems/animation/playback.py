"""Playheads."""

import numpy as np

from ecs_engine.animation.clips import clip_library, opening_frames
from ecs_engine.components.animation import NO_SEEK, Animator
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.checks import require
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import text_of
from ecs_engine.core.selection import Selection
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.animation import AnimationFinished

MAX_SPEED = 1e6
"""Times normal speed. Far beyond any use, and low enough that a count of frames never overflows."""


class AnimationSystem(System):
    """Reads and writes Animator, writes Sprite.frame. Emits AnimationFinished."""

    phase = Phase.ANIMATION

    def setup(self) -> None:
        store = store_of(self.world)
        self._animators, self._sprites = store.table(Animator), store.table(Sprite)
        self._fitted_to = (-1, -1)

    def process(self, dt: float) -> None:
        animators = self._animators
        self._members = animators.version + self._sprites.version
        self.world._after_step.insert(0, self._show_latecomers)
        if not animators.count:
            return
        self._library = clip_library(self.world)
        selection = store_of(self.world).select(Animator, Sprite)
        index = selection.unordered
        speed = animators["speed"][index]
        require(animators, "speed", index, abs(speed) <= MAX_SPEED, f"it must be within ±{MAX_SPEED:,.0f}")
        animators["_previous_position"][index] = animators["_position"][index]
        self._follow_changes(selection)

        rate = speed * dt
        if (paused := animators["paused"][index]).any():
            rate[paused] = 0
        if (ended := animators["_ended"][index]).any():
            ended = animators["_ended"][index] = ended * (ended * speed >= 0)
            rate[ended != 0] = 0
        elapsed = animators["_elapsed"][index] = animators["_elapsed"][index] + rate
        used_up = elapsed + TIME_TOLERANCE >= animators["_duration"][index]
        finished = [self._advance(_rows(index, (rate > 0) & used_up), 1)]
        if rate.min(initial=0) < 0:
            finished.append(self._advance(_rows(index, (rate < 0) & (elapsed <= TIME_TOLERANCE)), -1))
        self.world.table(Animator).write(index)
        rows = _rows(index, self._sprites["frame"][index] != animators["_sheet_frame"][index])
        self.world.table(Sprite).write(rows)["frame"][rows] = animators["_sheet_frame"][rows]
        self._report(np.concatenate(finished))

    def _show_latecomers(self) -> None:
        """What was spawned later in the step, such as a trigger's dust, is drawn before it first plays."""
        animators = self._animators
        if not animators.count or self._members == animators.version + self._sprites.version:
            return
        rows, frames = opening_frames(self.world)
        self.world.table(Sprite).write(rows)["frame"][rows] = frames

    def _follow_changes(self, selection: Selection) -> None:
        animators, index = self._animators, selection.unordered
        starting = (animators["clip"][index] != animators["_playing"][index]) | (
            animators["_seek"][index] != NO_SEEK
        )
        if starting.any():
            self._start(_rows(index, starting))
        fitted_to = self._library.assets_version, store_of(self.world).restores
        if fitted_to != self._fitted_to:
            self._refit(selection.rows)
            self._fitted_to = fitted_to
        elif (reskinned := self._sprites["sheet"][index] != animators["_sheet"][index]).any():
            self._refit(_rows(index, reskinned))

    def _start(self, rows: Rows) -> None:
        animators, names = self._animators, self._animators["clip"][rows]
        first_slot, count, length = self._clips(rows, names, "first_slot", "count", "length")
        seek, backwards = animators["_seek"][rows], animators["speed"][rows] < 0
        if (seek >= count).any():
            at = np.argmax(seek >= count)
            raise EntityError(
                f"entity {animators.entity_at(rows[at])} has Animator.frame = {seek[at]}, "
                f"but {text_of(names[at])!r} has frames 0 to {count[at] - 1}"
            )
        last = np.where(length > 0, length, count) - 1
        position = np.where(seek < 0, last * backwards, np.minimum(seek, last))
        self._show(rows, first_slot, count, position)
        animators["_previous_position"][rows] = position + np.where(backwards, 1, -1)
        animators["_elapsed"][rows] = animators["_duration"][rows] * backwards
        animators["_playing"][rows], animators["_sheet"][rows] = names, self._sprites["sheet"][rows]
        animators["_seek"][rows], animators["_ended"][rows] = NO_SEEK, 0
        animators["_plays"][rows] += 1

    def _refit(self, rows: Rows) -> None:
        """Carry playheads over to a clip whose frames may have changed, entering no frame anew."""
        animators = self._animators
        first_slot, count, length = self._clips(
            rows, animators["_playing"][rows], "first_slot", "count", "length"
        )
        old, frame = animators["_position"][rows], animators["_frame"][rows]
        fits = (old % count == frame) & ((length == 0) | ((old >= 0) & (old < length)))
        position = np.where(
            fits, old, np.minimum(frame, np.where(length > 0, np.minimum(count, length), count) - 1)
        )
        ended = animators["_ended"][rows] = animators["_ended"][rows] * (length > 0)
        position = np.where(ended > 0, length - 1, position)
        before, elapsed = animators["_duration"][rows], animators["_elapsed"][rows]
        duration = self._show(rows, first_slot, count, position)
        animators["_previous_position"][rows] += position - old
        # A restore comes here too, and must not even round a playhead whose frame is as it was.
        animators["_elapsed"][rows] = np.where(duration < before, np.minimum(elapsed, duration), elapsed)
        animators["_sheet"][rows] = self._sprites["sheet"][rows]

    def _advance(self, rows: Rows, direction: int) -> Rows:
        """Move on playheads that have used up their frame. Returns the rows that finished."""
        if not len(rows):
            return rows
        animators = self._animators
        first_slot, count, length, seconds = self._clips(
            rows, animators["_playing"][rows], "first_slot", "count", "length", "seconds"
        )
        elapsed = animators["_elapsed"][rows]
        spare = elapsed - animators["_duration"][rows] if direction > 0 else -elapsed
        position = animators["_position"][rows] + direction
        if (spare >= seconds).any():
            cycles = np.maximum(spare // seconds, 0)
            spare -= cycles * seconds
            position += cycles.astype(np.int64) * count * direction
        durations = self._library.slots["duration"]
        duration = durations[first_slot + position % count]
        while len(over := np.flatnonzero(spare + TIME_TOLERANCE >= duration)):
            spare[over] -= duration[over]
            position[over] += direction
            duration[over] = durations[first_slot[over] + position[over] % count[over]]

        ended = np.flatnonzero((length > 0) & ((position >= length) | (position < 0)))
        position[ended] = length[ended] - 1 if direction > 0 else 0
        duration = self._show(rows, first_slot, count, position)
        spare[ended] = duration[ended]
        animators["_elapsed"][rows] = spare if direction > 0 else duration - spare
        animators["_ended"][rows[ended]] = direction
        return rows[ended]

    def _clips(self, rows: Rows, names: Array, *fields: str) -> list[Array]:
        found = self._library.find_clips(self.world, rows, self._sprites["sheet"][rows], names)
        return [self._library.clips[field][found] for field in fields]

    def _show(self, rows: Rows, first_slot: Array, count: Array, position: Array) -> Array:
        """Put playheads at positions, and return the durations there."""
        animators, slots = self._animators, self._library.slots
        frame = position % count
        slot = first_slot + frame
        duration: Array = slots["duration"][slot]
        animators["_position"][rows], animators["_frame"][rows] = position, frame
        animators["_sheet_frame"][rows], animators["_duration"][rows] = slots["sheet_frame"][slot], duration
        return duration

    def _report(self, rows: Rows) -> None:
        if len(rows):
            entities = store_of(self.world).entities[rows]
            order = entities.argsort()
            columns = {"entity": entities[order], "clip": self._animators["_playing"][rows[order]]}
            log_of(self.world).emit_many(AnimationFinished, columns)


def _rows(index: slice | Rows, wanted: Array) -> Rows:
    return np.flatnonzero(wanted) + index.start if isinstance(index, slice) else index[wanted]

"""Plays each Animator's clip on its Sprite."""

import numpy as np

from ecs_engine.animation.clips import ClipLibrary, clip_library, opening_frames
from ecs_engine.animation.columns import AnimatorColumns, SpriteColumns
from ecs_engine.components.animation import Animator
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.system import Phase, System
from ecs_engine.events.animation import AnimationFinished
from ecs_engine.systems.animation.playheads import MAX_SPEED, Progress, RowLists, play
from ecs_engine.tables import NO_ROWS, Rows, name_of


class AnimationSystem(System):
    """Reads and writes Animator, writes Sprite.frame. Emits AnimationFinished."""

    phase = Phase.ANIMATION

    def setup(self) -> None:
        self._animators, self._sprites = self.world.table(Animator), self.world.table(Sprite)
        self._arrivals = self.world.watch(presence=(Animator, Sprite))
        self._fitted_to = (-1, -1)
        """The reload and the restore to whose clips every playhead has been fitted."""

    def process(self, dt: float) -> None:
        world = self.world
        world.defer(self._after_step)
        if not len(self._animators):
            return
        library, selection = clip_library(world), world.select(Animator, Sprite)
        rows, version = selection.rows, (library.assets_version, world.restores)
        # A Sprite is listed twice if its clip starts and moves on.
        size, room = rows.size, np.empty(5 * rows.size, np.int32)
        lists = RowLists(room[:size], room[size : 2 * size], room[2 * size : 4 * size], room[4 * size :])
        # Only the kernel knows which rows it writes, so they are declared afterwards.
        heads = self._animators.write_as(AnimatorColumns, NO_ROWS)
        sprites = self._sprites.write_as(SpriteColumns, NO_ROWS)
        work, refit = Progress.zeros(1), version != self._fitted_to
        try:
            while (stuck := play(rows, heads, sprites, library.clips, dt, refit, lists, work[0])) >= 0:
                self._load_or_refuse(library, np.array([stuck]))
            self._fitted_to = version
        finally:
            *_, written, shown, finished = work.item()
            every = written == rows.size
            self._animators.write(selection.unordered if every else lists.animators[:written].astype(np.intp))
            if shown:
                self._sprites.write(lists.sprites[:shown].astype(np.intp))
            if finished:
                ended = lists.finished[:finished]
                world.emit_many(
                    AnimationFinished, entity=world.row_entities[ended], clip=heads.playing[ended]
                )

    def _after_step(self) -> None:
        """Show what was spawned later in the step, such as a trigger's dust, on its clip's first frame."""
        if len(self._animators):
            rows, frames = opening_frames(self.world, self._arrivals.poll())
            if rows.size:
                self._sprites.write(rows)["frame"][rows] = frames

    def _load_or_refuse(self, library: ClipLibrary, row: Rows) -> None:
        """Load the clip of the one row at which playback stopped, or raise what is wrong with that row."""
        animators, rule = self._animators, f"it must be within ±{MAX_SPEED:,.0f}"
        animators.require("speed", row, abs(animators["speed"][row]) <= MAX_SPEED, rule)
        (clip,) = library.find_clips(self.world, row, self._sprites["sheet"][row], animators["clip"][row])
        seek, count = animators["_seek"][row[0]], library.clips.records["count"][clip]
        if seek >= count:
            raise EntityError(
                f"entity {self.world.row_entities[row[0]]} has Animator.frame = {seek}, "
                f"but {name_of(animators['clip'][row[0]])!r} has frames 0 to {count - 1}"
            )

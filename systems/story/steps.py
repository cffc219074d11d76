"""What each kind of step does."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from math import inf
from typing import Any

import numpy as np

from ecs_engine.components.animation import Animator
from ecs_engine.components.dialogue import Say
from ecs_engine.components.markup import filled
from ecs_engine.components.sequence import (
    Emit,
    PlayClip,
    Repeat,
    Sequence,
    Spawn,
    StepProgress,
    Together,
    Wait,
    WaitFor,
    WaitForNone,
)
from ecs_engine.components.sprite import Sprite
from ecs_engine.components.tween import Tween
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.component import clone
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import ENTITY, fields_of
from ecs_engine.core.registry import find
from ecs_engine.core.world import World
from ecs_engine.events.story import Said

SHORTEST_PASS = 0.001
"""Seconds. An endless Repeat whose steps take less runs once in each step of the world."""


class Runner:
    """Advances one sequence up to its clock.

    Each kind of step has a method, which returns when the step ended, or None while it goes on. The next
    step begins at that moment, even between two steps of the world, so that waits add up without drift.
    """

    def __init__(self, world: World, entity: int, sequence: Sequence, dt: float) -> None:
        self._world, self._entity, self._sequence = world, entity, sequence
        self._now, self._before, self._wake = sequence._clock, sequence._clock - dt, inf

    def run(self) -> bool:
        """Returns whether the sequence has ended."""
        sequence = self._sequence
        progress = sequence._progress = sequence._progress or StepProgress()
        ended = self._advance(sequence.steps, progress)
        sequence._wake = self._wake
        return ended is not None

    def _advance(self, step: Any, progress: StepProgress) -> float | None:
        if progress.ended is None:
            progress.ended = _METHODS[type(step)](self, step, progress)
        return progress.ended

    def _ends_if(self, done: object, progress: StepProgress) -> float | None:
        """For a step that must be looked at again and again. What it sees happened in the last step."""
        if done:
            return max(progress.began, self._before)
        self._wake = 0
        return None

    def _in_order(self, steps: tuple[object, ...], progress: StepProgress) -> float | None:
        progress.inner = progress.inner or [StepProgress(progress.began)]
        while progress.count < len(steps):
            if (ended := self._advance(steps[progress.count], progress.inner[0])) is None:
                return None
            progress.count, progress.inner = progress.count + 1, [StepProgress(ended)]
        return progress.inner[0].began

    def _together(self, step: Together, progress: StepProgress) -> float | None:
        progress.inner = progress.inner or [StepProgress(progress.began) for _ in step.steps]
        ends = [end for end in map(self._advance, step.steps, progress.inner) if end is not None]
        return max(ends, default=progress.began) if len(ends) == len(step.steps) else None

    def _repeat(self, step: Repeat, progress: StepProgress) -> float | None:
        progress.inner = progress.inner or [StepProgress(progress.began)]
        while not step.times or progress.count < step.times:
            if (ended := self._advance(step.steps, progress.inner[0])) is None:
                return None
            endless = not step.times and ended - progress.inner[0].began < SHORTEST_PASS
            progress.count, progress.inner = (
                progress.count + 1,
                [StepProgress(self._now if endless else ended)],
            )
            if endless:
                return self._ends_if(False, progress)
        return progress.inner[0].began

    def _wait(self, step: Wait, progress: StepProgress) -> float | None:
        end = progress.began + step.seconds
        if end <= self._now + TIME_TOLERANCE:
            return end
        self._wake = min(self._wake, end)
        return None

    def _wait_for(self, step: WaitFor, progress: StepProgress) -> float | None:
        # It ends at `now`, so the events that end one wait do not count for the next as well.
        if progress.began < self._now - TIME_TOLERANCE:
            progress.count += _count_events(self._world, self._class_named(step.kind), step.values)
        return self._now if progress.count >= step.count else self._ends_if(False, progress)

    def _wait_for_none(self, step: WaitForNone, progress: StepProgress) -> float | None:
        return self._ends_if(not self._world.table(self._class_named(step.kind)), progress)

    def _emit(self, step: Emit, progress: StepProgress) -> float:
        self._world.emit(clone(step.event))
        return progress.began

    def _spawn(self, step: Spawn, progress: StepProgress) -> float:
        if not step.target:
            self._world.spawn(*map(clone, step.components))
        for component in step.components:
            if step.target and self._world.alive(step.target):
                self._world.add(step.target, clone(component))
        return progress.began

    def _tween(self, step: Tween, progress: StepProgress) -> float | None:
        if progress.entity is None:
            tween = clone(step)
            tween.target = step.target or self._entity
            tween.delay += max(progress.began - self._before, 0)
            progress.entity = self._world.spawn(tween)
        return self._ends_if(not self._world.try_get(progress.entity, Tween), progress)

    def _play(self, step: PlayClip, progress: StepProgress) -> float | None:
        world, target = self._world, step.target or self._entity
        animator = world.try_get(target, Animator)
        if not progress.count and world.alive(target):
            sprite = world.try_get(target, Sprite)
            if not (animator and sprite):
                raise EntityError(
                    f"entity {self._entity} has a Sequence that plays {step.clip!r} on entity {target}, "
                    "which needs a Sprite and an Animator for that"
                )
            loops = not world.assets.sheet(sprite.sheet).clip(step.clip).length
            animator.clip, progress.count = step.clip, 1
            animator.restart()
            if loops:
                return progress.began
        return self._ends_if(not animator or animator.clip != step.clip or animator.finished, progress)

    def _say(self, step: Say, progress: StepProgress) -> float | None:
        world, values = self._world, self._sequence.values
        if progress.entity is None:
            say = clone(step)
            say.text, say.speaker = filled(step.text, values), filled(step.speaker, values)
            say.choices = tuple(filled(choice, values) for choice in step.choices)
            progress.entity = world.spawn(say)
        if not progress.inner:
            for said in world.events(Said):
                if said.entity == progress.entity:
                    progress.count = 0 if said.choice is None else said.choice + 1
                    values.update({step.name: said.answer} if step.name else {})
            if (ended := self._ends_if(not world.try_get(progress.entity, Say), progress)) is None:
                return None
            progress.inner = [StepProgress(ended)]
        branches = list(step.choices.values()) if isinstance(step.choices, Mapping) and progress.count else []
        return self._advance(branches[progress.count - 1] if branches else (), progress.inner[0])

    def _class_named(self, name: str) -> type:
        try:
            return find(name, ()).kind
        except LookupError as error:
            raise EntityError(f"entity {self._entity} has a Sequence that waits, but {error}") from None


_METHODS: dict[type, Any] = {
    tuple: Runner._in_order,
    list: Runner._in_order,
    Together: Runner._together,
    Repeat: Runner._repeat,
    Wait: Runner._wait,
    WaitFor: Runner._wait_for,
    WaitForNone: Runner._wait_for_none,
    Emit: Runner._emit,
    Spawn: Runner._spawn,
    Tween: Runner._tween,
    PlayClip: Runner._play,
    Say: Runner._say,
}


def _count_events(world: World, kind: type, values: tuple[tuple[str, object], ...]) -> int:
    if not (is_dataclass(kind) and any(field.stored is ENTITY for field in fields_of(kind))):
        events: list[object] = world.events(kind)
        return sum(all(getattr(event, name) == value for name, value in values) for event in events)
    # `events` would withhold a `Died` whose entity has been despawned since.
    columns = world.event_columns(kind)
    matching = np.ones(len(columns), bool)
    for name, value in values if len(columns) else ():
        matching &= np.reshape(getattr(columns, name) == value, (len(columns), -1)).all(axis=1)
    return int(matching.sum())


def stop(world: World, progress: StepProgress | None) -> None:
    """Despawn the tweens and dialogue that a step is waiting for."""
    if progress and progress.ended is None:
        if progress.entity and world.alive(progress.entity):
            world.despawn(progress.entity)
        for inner in progress.inner:
            stop(world, inner)


def finish(world: World, entity: int, component: object) -> None:
    """Take a component that has run its course off its entity, and despawn one that held nothing else."""
    if world.try_get(entity, type(component)) is component:
        if len(world.components(entity)) == 1:
            world.despawn(entity)
        else:
            world.remove(entity, type(component))

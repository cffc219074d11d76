"""Plays gestures, and fades out those that are cut short."""

import numpy as np

from ecs_engine.animation.gestures import Gestures
from ecs_engine.components.rig import FadingGesture, Gesture
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.rig import GestureCue, GestureFinished


class GestureSystem(System):
    """Advances each Gesture and removes it at its end. Lets one that is cut short fade out, as a
    FadingGesture. Emits GestureCue and GestureFinished.
    """

    phase = Phase.ANIMATION

    def setup(self) -> None:
        self._playing, self._fading = self.world.table(Gesture), self.world.table(FadingGesture)
        self._unsubscribe = self.world.on_remove(Gesture, self._cut_short)

    def close(self) -> None:
        self._unsubscribe()

    @idle_without(Gesture, FadingGesture)
    def process(self, dt: float) -> None:
        if len(self._fading):
            self._fade(dt)
        if len(self._playing):
            self._play(dt)

    def _play(self, dt: float) -> None:
        world, table = self.world, self._playing
        for field in ("speed", "time"):
            values, rule = table[field][table.rows], "it must be finite, and zero or more"
            table.require(field, table.rows, (values >= 0) & (values < np.inf), rule)
        finished: list[int] = []
        for gesture, rows in world.resource(Gestures).playing(table):
            entities, before = world.row_entities[rows], table["time"][rows]
            after = before + table["speed"][rows] * dt
            # A cue at the very start is still ahead in the first step, and behind in every later one.
            passed = np.where(table["_begun"][rows], before + TIME_TOLERANCE, before - TIME_TOLERANCE)
            for name, moment in gesture.cues:
                if (cued := entities[(passed < moment) & (moment <= after + TIME_TOLERANCE)]).size:
                    world.emit_many(GestureCue, entity=cued, gesture=gesture.name, name=name)
            ended = after + TIME_TOLERANCE >= gesture.duration
            columns = table.write(rows)
            columns["time"][rows], columns["_begun"][rows] = np.where(ended, gesture.duration, after), True
            if ended.any():
                world.emit_many(GestureFinished, entity=entities[ended], gesture=gesture.name)
                finished += entities[ended].tolist()
        for entity in finished:
            if world.try_get(entity, Gesture):
                world.remove(entity, Gesture)

    def _fade(self, dt: float) -> None:
        world, table = self.world, self._fading
        for gesture, rows in world.resource(Gestures).playing(table):
            table.write(rows)["weight"][rows] -= dt / gesture.fade if gesture.fade else 1
        for entity in world.row_entities[table.rows[table["weight"][table.rows] <= 0]].tolist():
            if world.try_get(entity, FadingGesture):
                world.remove(entity, FadingGesture)

    def _cut_short(self, entity: int, removed: Gesture) -> None:
        gesture = self.world.resource(Gestures).by_name.get(removed.name)
        if gesture is None or not gesture.fade or not self.world.alive(entity):
            return
        weight = float(gesture.weight(np.array([removed.time]))[0])
        earlier = self.world.try_get(entity, FadingGesture)
        if weight > (earlier.weight if earlier else 0):
            self.world.add(entity, FadingGesture(removed.name, removed.time, weight))

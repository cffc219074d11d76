"""Playing gestures."""

import numpy as np

from ecs_engine.animation.gestures import Gestures, SampledGesture
from ecs_engine.components.rig import FadingGesture, Gesture
from ecs_engine.core.checks import require
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import code_of
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.rig import GestureCue, GestureFinished


class GestureSystem(System):
    """Advances each Gesture and removes it at its end. Lets one that is cut short fade out, as a
    FadingGesture. Emits GestureCue and GestureFinished.
    """

    phase = Phase.ANIMATION

    def setup(self) -> None:
        self._unsubscribe = self.world.on_remove(Gesture, self._cut_short)

    def close(self) -> None:
        self._unsubscribe()

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        if len(store.table(FadingGesture)):
            self._fade(dt)
        if len(store.table(Gesture)):
            self._play(dt)

    def _play(self, dt: float) -> None:
        store = store_of(self.world)
        table = store.table(Gesture)
        for field in ("speed", "time"):
            values = table[field][table.rows]
            require(table, field, table.rows, (values >= 0) & (values < np.inf), "it must be 0 or more")
        done: list[int] = []
        for gesture, rows in self.world.resource(Gestures).playing(table):
            before = table["time"][rows]
            after = before + table["speed"][rows] * dt
            self._emit_cues(gesture, rows, before, after)
            ended = after + TIME_TOLERANCE >= gesture.duration
            table["time"][rows], table["_begun"][rows] = np.where(ended, gesture.duration, after), True
            entities = store.entities[rows[ended]]
            names = np.full(len(entities), code_of(gesture.name))
            log_of(self.world).emit_many(GestureFinished, {"entity": entities, "gesture": names})
            done += entities.tolist()
        for entity in done:
            if self.world.try_get(entity, Gesture):
                self.world.remove(entity, Gesture)

    def _emit_cues(self, gesture: SampledGesture, rows: Rows, before: Array, after: Array) -> None:
        store = store_of(self.world)
        # A cue at the very start is still ahead in the first step, and behind in every later one.
        passed = np.where(
            store.table(Gesture)["_begun"][rows], before + TIME_TOLERANCE, before - TIME_TOLERANCE
        )
        for name, moment in gesture.cues:
            entities = store.entities[rows[(passed < moment) & (moment <= after + TIME_TOLERANCE)]]
            names = {"gesture": gesture.name, "name": name}
            codes = {field: np.full(len(entities), code_of(text)) for field, text in names.items()}
            log_of(self.world).emit_many(GestureCue, {"entity": entities, **codes})

    def _fade(self, dt: float) -> None:
        store = store_of(self.world)
        table = store.table(FadingGesture)
        for gesture, rows in self.world.resource(Gestures).playing(table):
            table["weight"][rows] -= dt / gesture.fade if gesture.fade else 1
        for entity in store.entities[table.rows[table["weight"][table.rows] <= 0]].tolist():
            self.world.remove(entity, FadingGesture)

    def _cut_short(self, entity: int, removed: Gesture) -> None:
        gesture = self.world.resource(Gestures).by_name.get(removed.name)
        if gesture is None or not gesture.fade or not self.world.alive(entity):
            return
        weight = float(gesture.weight(np.array([removed.time]))[0])
        earlier = self.world.try_get(entity, FadingGesture)
        if weight > (earlier.weight if earlier else 0):
            self.world.add(entity, FadingGesture(removed.name, removed.time, weight))

"""Runs sequences."""

from ecs_engine.components.sequence import Sequence
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.story import SequenceFinished
from ecs_engine.systems.story.steps import Runner, finish, stop


class SequenceSystem(System):
    """Advances each Sequence, which may spawn, emit and start tweens, clips and dialogue. Emits
    SequenceFinished. Sequences that only wait for time to pass cost nothing but their clocks.
    """

    phase = Phase.TIMER

    def setup(self) -> None:
        self._sequences = self.world.table(Sequence)
        self._unsubscribe = self.world.on_remove(Sequence, lambda _, gone: stop(self.world, gone._progress))

    def close(self) -> None:
        self._unsubscribe()

    @idle_without(Sequence)
    def process(self, dt: float) -> None:
        world, table = self.world, self._sequences
        rows = table.rows
        table.write(rows)["_clock"][rows] += dt
        due = rows[table["_wake"][rows] <= table["_clock"][rows] + TIME_TOLERANCE]
        # Each follows a script of its own, so these cannot be run as arrays.
        for entity in world.row_entities[due].tolist():
            sequence = world.try_get(entity, Sequence)
            if sequence and Runner(world, entity, sequence, dt).run():
                world.emit(SequenceFinished(entity, dict(sequence.values)))
                finish(world, entity, sequence)

"""Keeps what was given to a world's `Drawing` for as long as it shows."""

from ecs_engine.core.world import World
from ecs_engine.graphics.drawing import Drawing, send_marks_to
from ecs_engine.graphics.marks import Mark
from ecs_engine.graphics.passes import DrawPass


class MarkLog:
    """A world resource. A step's marks stay until the next step, so they neither flicker nor pile up.

    It listens only while someone has it open, who must say when steps begin and frames end.
    """

    def __init__(self, world: World) -> None:
        self.of_step: list[tuple[DrawPass, Mark]] = []
        self.of_frame: list[tuple[DrawPass, Mark]] = []
        self._world = world
        self._readers = 0
        self._step = -1, -1
        """The world's count of steps and of restores, as the last step began."""

    def begin_step(self) -> None:
        self.of_step, self._step = [], (self._world.steps, self._world.restores)

    def end_frame(self) -> None:
        self.of_frame = []

    def close(self) -> None:
        self._readers -= 1
        if not self._readers:
            self.of_step, self.of_frame = [], []
            send_marks_to(self._world.resource(Drawing), None)

    def _receive(self, draw_pass: DrawPass, mark: Mark) -> None:
        in_step = self._step == (self._world.steps, self._world.restores)
        (self.of_step if in_step else self.of_frame).append((draw_pass, mark))


def open_mark_log(world: World) -> MarkLog:
    log = world.try_resource(MarkLog) or world.add_resource(MarkLog(world))
    log._readers += 1
    send_marks_to(world.resource(Drawing), log._receive)
    return log

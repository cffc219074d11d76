"""One picture of a world that has no renderer."""

from contextlib import ExitStack

from ecs_engine.core.world import World
from ecs_engine.graphics.mark_log import MarkLog
from ecs_engine.graphics.renderer import Backend, Renderer
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.spatial.screen import Screen
from ecs_engine.systems.render.system import RenderSystem


class _VisitingRenderSystem(RenderSystem):
    """A type of its own, so that removing it never removes the world's own RenderSystem."""

    priority = RenderSystem.priority + 1

    def process(self, dt: float) -> None:
        """Leave the frame's marks for that RenderSystem, which runs next. The Sandbox ends the frame."""
        log = self.world.resource(MarkLog)
        marks = log.of_frame
        super().process(dt)
        log.of_frame = marks


def draw_once(world: World, width: int, height: int, backend: Backend) -> Pixels:
    """Draw a frame, and leave the world's systems and the size of its screen as they were."""
    screen = world.resource(Screen)
    with Renderer.offscreen(width, height, backend) as renderer, ExitStack() as undo:
        undo.callback(vars(screen).update, width=screen.width, height=screen.height)
        world.add_system(_VisitingRenderSystem(renderer))
        undo.callback(world.remove_system, _VisitingRenderSystem)
        world.render()
        return renderer.pixels()

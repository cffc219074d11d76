"""The debug overlay of hit spheres."""

from ecs_engine.components.color import pack_color
from ecs_engine.components.combat import HitSphere
from ecs_engine.core.world import World
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass

LIVE_COLOR = pack_color((255, 40, 120))


class HitSphereDrawer:
    """Outlines the hit spheres that are live, along with the shapes that they can strike."""

    def __init__(self, world: World) -> None:
        self._spheres, self._dimensions = world.table(HitSphere), world.dimensions

    def draw(self, canvas: Canvas) -> None:
        spheres = self._spheres
        if not len(spheres) or not canvas.shows(DrawPass.SHAPES):
            return
        swings = spheres["_swing"][spheres.rows]
        if len(rows := spheres.rows[(swings != 0) & (swings != spheres["_spent_swing"][spheres.rows])]):
            centres = spheres["_center"][rows, : self._dimensions]
            canvas.circles(centres, spheres["radius"][rows], LIVE_COLOR, DrawPass.SHAPES)

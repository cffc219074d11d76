"""The system that draws a world."""

from collections.abc import Callable
from typing import Protocol

from ecs_engine.components.color import pack_color, unpack_color
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import Call
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.drawing import Drawing, send_strokes_to
from ecs_engine.graphics.renderer import Renderer, begin_world, draw_calls, free_unused
from ecs_engine.spatial.history import history_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.spatial.teleports import Teleports
from ecs_engine.spatial.views import view_of
from ecs_engine.systems.render.bars import BarDrawer
from ecs_engine.systems.render.hit_spheres import HitSphereDrawer
from ecs_engine.systems.render.navmesh import NavMeshDrawer
from ecs_engine.systems.render.overlays import OverlayDrawer
from ecs_engine.systems.render.particles import ParticleDrawer
from ecs_engine.systems.render.placement import Placement
from ecs_engine.systems.render.scenery import SceneryDrawer
from ecs_engine.systems.render.sprites import SpriteDrawer
from ecs_engine.systems.render.strokes import StrokeDrawer
from ecs_engine.systems.render.text import TextDrawer
from ecs_engine.systems.render.tiles import TileDrawer


class Drawer(Protocol):
    def draw(self, canvas: Canvas) -> None: ...


DRAWERS: tuple[Callable[[World], Drawer], ...] = (
    SceneryDrawer,
    TileDrawer,
    SpriteDrawer,
    ParticleDrawer,
    BarDrawer,
    TextDrawer,
    OverlayDrawer,
    NavMeshDrawer,
    HitSphereDrawer,
)
"""Within one layer of one pass, later drawers cover earlier ones."""


class RenderSystem(System):
    """Reads all that can be seen, through the Camera, and draws the passes that `Drawing.passes` holds.

    It sets the size of the `Screen`, and writes no state. It runs after the other RENDER systems, so that
    what they add to the `Drawing` shows in the same frame.
    """

    phase = Phase.RENDER
    priority = -1_000_000

    def __init__(self, renderer: Renderer) -> None:
        if not isinstance(renderer, Renderer):
            raise TypeError(
                f"expected a Renderer, such as Renderer.offscreen(480, 270), but got {renderer!r}"
            )
        self.renderer = renderer
        self._drawers: list[Drawer] = []

    def setup(self) -> None:
        world = self.world
        screen = world.resource(Screen)
        screen.width, screen.height = self.renderer.width, self.renderer.height
        self._history = history_of(world)
        self._placement = world.add_resource(Placement(world))
        self._strokes = StrokeDrawer(world)
        self._drawers = [*(make(world) for make in DRAWERS), self._strokes]
        world.resource(Teleports).listeners.append(self._history.forget)
        send_strokes_to(world.resource(Drawing), self._strokes.receive)

    def before_step(self) -> None:
        self._history.remember()
        self._strokes.begin_step()

    def process(self, dt: float) -> None:
        background = unpack_color(pack_color(self.world.resource(Screen).background))
        draw_calls(self.renderer, self._prepare(begin_world(self.renderer, background)))

    def close(self) -> None:
        if self._drawers:
            self.world.resource(Teleports).listeners.remove(self._history.forget)
            send_strokes_to(self.world.resource(Drawing), None)
            self._drawers.clear()
            free_unused(self.renderer)

    def _prepare(self, scale: tuple[float, float]) -> list[Call]:
        """All of a frame's work that comes before the renderer's."""
        world = self.world
        with self._history.frame(world.alpha):
            view, passes = view_of(world, shaken=True), world.resource(Drawing).passes
            canvas = Canvas(view, passes, scale=scale, has_depth=world.dimensions == 3)
            self._placement.update(view)
            for drawer in self._drawers:
                drawer.draw(canvas)
            return canvas.calls()

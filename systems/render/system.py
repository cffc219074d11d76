"""The system that draws a world."""

from itertools import product

from ecs_engine.components.camera import Camera
from ecs_engine.components.color import pack_color, unpack_color
from ecs_engine.components.shaders import PostEffect
from ecs_engine.core.system import Phase, System
from ecs_engine.graphics.batches import Texture
from ecs_engine.graphics.drawing import Drawing
from ecs_engine.graphics.mark_log import open_mark_log
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.renderer import Renderer, begin_world, draw_calls, free_unused
from ecs_engine.graphics.steps import Inset, Step
from ecs_engine.spatial.cameras import cameras_of
from ecs_engine.spatial.history import history_of
from ecs_engine.spatial.screen import Screen
from ecs_engine.spatial.teleports import Teleports
from ecs_engine.systems.render.shaders import post_effects
from ecs_engine.systems.render.views import Effects, Scale, ViewDrawer


class RenderSystem(System):
    """Reads all that can be seen, through each Camera, and draws the passes that `Drawing.passes` holds.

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
        self._screen: ViewDrawer | None = None
        self._views: dict[int, ViewDrawer] = {}
        """Those of cameras with a viewport or a picture."""

    def setup(self) -> None:
        world = self.world
        screen = world.resource(Screen)
        screen.width, screen.height = self.renderer.width, self.renderer.height
        self._history = history_of(world)
        self._marks = open_mark_log(world)
        self._screen, self._effects = ViewDrawer(world), world.table(PostEffect)
        world.resource(Teleports).listeners.append(self._history.forget)

    def before_step(self) -> None:
        self._history.remember()
        self._marks.begin_step()

    def process(self, dt: float) -> None:
        assert self._screen
        background = unpack_color(pack_color(self.world.resource(Screen).background))
        try:
            draw_calls(self.renderer, self._prepare(self._screen, begin_world(self.renderer, background)))
        finally:
            self._marks.end_frame()

    def close(self) -> None:
        if self._screen:
            self.world.resource(Teleports).listeners.remove(self._history.forget)
            self._marks.close()
            self._screen, self._views = None, {}
            free_unused(self.renderer)

    def _prepare(self, screen: ViewDrawer, scale: Scale) -> list[Step]:
        """All of a frame's work that comes before the renderer's."""
        world = self.world
        with self._history.frame(world.alpha):
            (main, others), passes = cameras_of(world), world.resource(Drawing).passes
            effects = post_effects(world) if self._effects else []
            insets = self._insets(others, passes, scale, effects) if others or self._views else []
            if insets and _cover(insets, self.renderer.width * scale[0], self.renderer.height * scale[1]):
                passes, effects = passes & DrawPass.HUD, [pair for pair in effects if pair[0].hud]
            return screen.screen(main, passes, scale, insets, effects)

    def _insets(self, cameras: list[int], passes: DrawPass, scale: Scale, effects: Effects) -> list[Inset]:
        """Pictures come first, so that every viewport shows them as they are in this frame."""
        world = self.world
        self._views = {entity: view for entity, view in self._views.items() if world.try_get(entity, Camera)}
        self._views |= {entity: ViewDrawer(world) for entity in cameras if entity not in self._views}
        insets = filter(
            None, [self._views[entity].inset(entity, passes, scale, effects) for entity in cameras]
        )
        return sorted(insets, key=lambda inset: not isinstance(inset.owner, Texture))


def _cover(insets: list[Inset], width: float, height: float) -> bool:
    """Whether opaque viewports hide the whole main view. Any gap has a corner at the edges of some."""
    boxes = [
        (*inset.place, inset.place[0] + inset.size[0], inset.place[1] + inset.size[1])
        for inset in insets
        if inset.background[3] == 255 and not isinstance(inset.owner, Texture)
    ]
    xs = [0, *(right for _, _, right, _ in boxes if 0 < right < round(width))]
    ys = [0, *(top for _, _, _, top in boxes if 0 < top < round(height))]
    return all(any(a <= x < c and b <= y < d for a, b, c, d in boxes) for x, y in product(xs, ys))

"""What the app lends to each scene: a screen, a renderer and a mixer."""

from pathlib import Path
from typing import TYPE_CHECKING

from ecs_engine.app.stack import Scene, SceneStack
from ecs_engine.audio.mixer import Mixer
from ecs_engine.audio.system import AudioSystem
from ecs_engine.core.system import System
from ecs_engine.core.world import World
from ecs_engine.graphics.drawing import Drawing
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.screen import Screen

if TYPE_CHECKING:
    from ecs_engine.graphics.renderer import Renderer

TOP_LAYER = 2**31 - 1


class Stage:
    def __init__(self, size: tuple[int, int], renderer: "Renderer | None", mixer: Mixer) -> None:
        self.size = size
        self.draw_calls = 0
        """How many draw calls the scenes took in the last frame, not counting the overlay."""
        self._renderer = renderer
        self._mixer = mixer

    def equip(self, scene: Scene) -> None:
        screen = scene.world.resource(Screen)
        screen.width, screen.height = self.size
        systems: list[System] = [AudioSystem(self._mixer)]
        if self._renderer:
            from ecs_engine.systems.render.system import RenderSystem

            systems.append(RenderSystem(self._renderer))
        for system in systems:
            if any(type(other) is type(system) for other in scene.world._schedule.processors):
                raise ValueError(f"the App gives each scene a {type(system).__name__}: leave yours out")
            scene.world.add_system(system)
            scene.added.append(type(system))

    def open_audio(self) -> None:
        self._mixer.open()

    def draw(self, stack: SceneStack, alpha: float = 1.0, overlay: World | None = None) -> None:
        """Draw every scene from the bottom up. Those under the top are frozen at their last step."""
        assert self._renderer is not None
        transition = stack.transition
        if cover := round(255 * transition.cover(alpha)):
            middle, color = (self.size[0] / 2, self.size[1] / 2), (*transition.color, cover)
            drawing = stack.top.resource(Drawing)
            drawing.box(middle, self.size, color, filled=True, draw_pass=DrawPass.HUD, layer=TOP_LAYER)
        with self._renderer.frame():
            for scene in stack.scenes:
                scene.world.render(alpha if scene.world is stack.top and not transition.leaving else 1.0)
            self.draw_calls = self._renderer.draw_calls
            if overlay:
                overlay.render()

    def screenshot(self, stack: SceneStack, path: Path, overlay: World | None = None) -> None:
        from PIL import Image

        assert self._renderer is not None
        self.draw(stack, overlay=overlay)
        try:
            Image.fromarray(self._renderer.pixels()[..., :3]).save(path, quality=85)
        except OSError as error:
            raise SystemExit(f"{path} could not be written: {error}") from error

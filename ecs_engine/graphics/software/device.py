"""Carries out a frame's steps in memory, and shows that in a window."""

import logging
from weakref import WeakKeyDictionary

import pygame

from ecs_engine.graphics.batches import Call, Texture
from ecs_engine.graphics.lighting import Lighting
from ecs_engine.graphics.software.lighting import apply_light
from ecs_engine.graphics.software.sampling import channels
from ecs_engine.graphics.software.stamps import Stamps
from ecs_engine.graphics.software.target import Target
from ecs_engine.graphics.steps import Inset, Step
from ecs_engine.graphics.viewport import Size, Viewport
from ecs_engine.tables import Array

_log = logging.getLogger("ecs_engine.graphics")


class SoftwareDevice:
    gl_objects = 0
    uploaded_bytes = 0

    def __init__(self, window: pygame.Window | None, size: Size) -> None:
        self.draw_calls = 0
        self._window = window
        self._stamps = Stamps()
        self._screen = Target(size, self._stamps)
        self._insets: WeakKeyDictionary[object, Target] = WeakKeyDictionary()
        self._warned = False

    @property
    def drawable_size(self) -> Size:
        return self._window.get_surface().get_size() if self._window else self._screen.size

    def clear(self, size: Size, color: tuple[int, ...]) -> None:
        """The picture always has the game's own size."""
        self.draw_calls = 0
        self._screen.clear((*color[:3], 255))

    def draw(self, steps: list[Step]) -> None:
        self._draw(steps, self._screen)

    def free_unused(self) -> None:
        self._stamps.clear()

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()

    def pixels(self) -> Array:
        pixels = channels(self._screen.colors).take([2, 1, 0, 3], axis=2)
        pixels[..., 3] = 255
        return pixels

    def present(self, viewport: Viewport) -> None:
        if self._window is not None:
            shown = pygame.transform.scale(self._screen.surface, (viewport.width, viewport.height))
            shown.set_alpha(None)
            surface = self._window.get_surface()
            if surface.get_size() != shown.get_size():
                surface.fill((0, 0, 0))
            surface.blit(shown, (viewport.left, viewport.top))
            self._window.flip()

    def _draw(self, steps: list[Step], target: Target) -> None:
        for step in steps:
            if isinstance(step, Inset):
                self._draw_inset(step)
        if any(isinstance(step, Call) and step.depth_tested for step in steps):
            target.clear_depth()
        for step in steps:
            if isinstance(step, Call):
                target.draw(step)
                if step.batch.materials is not None:
                    self._skip_shader()
            elif isinstance(step, Lighting):
                apply_light(step, target.colors)
            elif not isinstance(step, Inset):
                self._skip_shader()
            elif not isinstance(step.owner, Texture):
                place = step.place[0], target.size[1] - step.place[1] - step.size[1]
                target.surface.blit(self._insets[step.owner].surface, place, None, pygame.BLEND_PREMULTIPLIED)
        self.draw_calls += len(steps)

    def _draw_inset(self, inset: Inset) -> None:
        target = self._insets.get(inset.owner)
        if target is None or target.size != inset.size:
            target = self._insets[inset.owner] = Target(inset.size, self._stamps)
        target.clear(inset.background)
        self._draw(inset.steps, target)
        if isinstance(inset.owner, Texture):
            self._stamps.show(inset.owner, target.colors.copy())

    def _skip_shader(self) -> None:
        if not self._warned:
            self._warned = True
            _log.warning("The software renderer cannot run GLSL, so it skips materials and post effects")

"""Carries out a frame's steps in a framebuffer, and shows that in a window."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, cast
from weakref import WeakKeyDictionary, finalize

import pygame

from ecs_engine.graphics.batches import Call, Texture
from ecs_engine.graphics.gl.api import Objects, gl, limit
from ecs_engine.graphics.gl.atlas import Atlas
from ecs_engine.graphics.gl.context import Context
from ecs_engine.graphics.gl.framebuffer import Framebuffer
from ecs_engine.graphics.gl.game_shaders import GameShaders
from ecs_engine.graphics.gl.painter import Painter
from ecs_engine.graphics.gl.shaders import PICTURE_UNIT, RECORDS_UNIT, copying_program
from ecs_engine.graphics.lighting import Lighting
from ecs_engine.graphics.steps import Effect, Inset, Step
from ecs_engine.graphics.viewport import Size, Viewport
from ecs_engine.tables import Array

if TYPE_CHECKING:
    from ecs_engine.graphics.gl.lighting import LightPass


class Target(Framebuffer):
    """What one view is drawn into, and what its light and its effects need beside that."""

    def __init__(self, objects: Objects, size: Size) -> None:
        super().__init__(objects, size)
        self._objects = objects
        self.spares: list[Framebuffer] = []

    @cached_property
    def light(self) -> "LightPass":
        from ecs_engine.graphics.gl.lighting import LightPass

        return LightPass(self._objects)


class GLDevice:
    def __init__(self, window: pygame.Window, size: Size) -> None:
        self._window = window
        self._context = Context(window)
        if (limit(gl.GL_MAJOR_VERSION), limit(gl.GL_MINOR_VERSION)) < (3, 3):
            raise RuntimeError("the driver is older than OpenGL 3.3")
        self._objects = objects = Objects()
        self._vertex_array = objects.make(gl.glGenVertexArrays)
        self._atlas = Atlas(objects)
        self._shaders = GameShaders(objects, self._atlas)
        self._painter = Painter(objects, self._atlas, self._shaders)
        self._screen = Target(objects, size)
        self._insets: WeakKeyDictionary[object, Target] = WeakKeyDictionary()
        self._vacant: list[Target] = []
        self._copying = copying_program()
        objects.alive += 1

    @property
    def gl_objects(self) -> int:
        return self._objects.alive

    @property
    def draw_calls(self) -> int:
        return self._objects.draw_calls

    @property
    def uploaded_bytes(self) -> int:
        return self._objects.uploaded_bytes

    @property
    def drawable_size(self) -> Size:
        return self._context.drawable_size

    def clear(self, size: Size, color: tuple[int, ...]) -> None:
        self._context.make_current()
        self._objects.draw_calls = self._objects.uploaded_bytes = 0
        self._screen.clear(size, (*color[:3], 255))

    def draw(self, steps: list[Step]) -> None:
        self._context.make_current()
        self._draw(steps, self._screen)

    def free_unused(self) -> None:
        if self._context.alive:
            self._context.make_current()
            self._painter.free_unused()
            self._shaders.free_unused()
            self._atlas.shrink()
            for target in self._vacant:
                for framebuffer in (target, *target.spares):
                    framebuffer.resize((1, 1))

    def close(self) -> None:
        """Every GL object goes with the context."""
        self._context.close()

    def pixels(self) -> Array:
        self._context.make_current()
        return self._screen.pixels()

    def present(self, viewport: Viewport) -> None:
        self._context.make_current()
        gl.glBindVertexArray(self._vertex_array)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glClearColor(0, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glDisable(gl.GL_BLEND)
        bottom = self.drawable_size[1] - viewport.top - viewport.height
        self._copy(self._screen, viewport.left, bottom, viewport.width, viewport.height)
        self._window.flip()

    def _draw(self, steps: list[Step], target: Target) -> None:
        for step in steps:
            if type(step) is Inset:
                self._draw_inset(step)
        calls = [step for step in steps if type(step) is Call]
        buffers = self._painter.upload(calls)
        self._aim(target)
        self._painter.lay_depth(calls, buffers, target)
        for kind, run in groupby(steps, type):
            if kind is Call:
                self._painter.draw(cast("Iterable[Call]", run), buffers)
                continue
            for step in run:
                self._cover(step, target)
                self._aim(target)

    def _cover(self, step: Step, target: Target) -> None:
        """Carry out a step that goes over what is drawn so far."""
        if isinstance(step, Lighting):
            self._objects.draw_calls += target.light.apply(step, target)
        elif isinstance(step, Effect):
            self._shaders.apply(step, target, target.spares, opaque=target is self._screen)
        elif isinstance(step, Inset) and not isinstance(step.owner, Texture):
            gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
            self._copy(self._insets[step.owner], *step.place, *step.size)
            self._objects.draw_calls += 1

    def _draw_inset(self, inset: Inset) -> None:
        target = self._insets.get(inset.owner)
        if target is None:
            target = self._vacant.pop() if self._vacant else Target(self._objects, inset.size)
            self._insets[inset.owner] = target
            finalize(inset.owner, self._vacant.append, target)
        target.clear(inset.size, inset.background)
        self._draw(inset.steps, target)
        if isinstance(inset.owner, Texture):
            self._atlas.show(inset.owner, target)

    def _aim(self, target: Framebuffer) -> None:
        """Set the state that every step starts from."""
        target.bind()
        gl.glBindVertexArray(self._vertex_array)
        gl.glViewport(0, 0, *target.size)
        gl.glEnable(gl.GL_BLEND)
        gl.glActiveTexture(gl.GL_TEXTURE0 + RECORDS_UNIT)

    def _copy(self, source: Framebuffer, left: int, bottom: int, width: int, height: int) -> None:
        """Mesa takes 30 ms longer over a first blit than over a first draw."""
        source.bind_color(PICTURE_UNIT)
        gl.glViewport(left, bottom, width, height)
        gl.glUseProgram(self._copying)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

"""The framebuffer that a frame is drawn into, and from which it is copied to the window."""

import numpy as np

from ecs_engine.graphics.gl.api import Objects, gl, pointer
from ecs_engine.graphics.gl.shaders import PICTURE_UNIT, copying_program
from ecs_engine.graphics.viewport import Size
from ecs_engine.tables import Array


class Framebuffer:
    def __init__(self, objects: Objects, size: Size) -> None:
        self.size = size
        self._name = objects.make(gl.glGenFramebuffers)
        self._color, self._depth = objects.make(gl.glGenTextures), objects.make(gl.glGenRenderbuffers)
        self._has_depth = False
        self._copying = copying_program()
        objects.alive += 1
        self._allocate_color()
        self._check()

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._name)

    def resize(self, size: Size) -> None:
        if size != self.size:
            self.size = size
            self._allocate_color()
            if self._has_depth:
                self._allocate_depth()
            self._check()

    def require_depth(self) -> None:
        if not self._has_depth:
            self._has_depth = True
            self._allocate_depth()
            self._check()

    def pixels(self) -> Array:
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        self.bind()
        gl.glReadPixels(0, 0, *self.size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pointer(pixels))
        return pixels[::-1].copy()

    def show(self, left: int, bottom: int, width: int, height: int) -> None:
        """Draw it in the window, on black. Mesa takes 30 ms longer over a first blit than a first draw."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glClearColor(0, 0, 0, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glViewport(left, bottom, width, height)
        gl.glDisable(gl.GL_BLEND)
        gl.glUseProgram(self._copying)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

    def _allocate_color(self) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + PICTURE_UNIT)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._color)
        for parameter in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, parameter, gl.GL_NEAREST)
        for parameter in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, parameter, gl.GL_CLAMP_TO_EDGE)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *self.size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
        )
        self.bind()
        gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self._color, 0)

    def _allocate_depth(self) -> None:
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, self._depth)
        gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_DEPTH24_STENCIL8, *self.size)
        self.bind()
        gl.glFramebufferRenderbuffer(
            gl.GL_FRAMEBUFFER, gl.GL_DEPTH_STENCIL_ATTACHMENT, gl.GL_RENDERBUFFER, self._depth
        )

    def _check(self) -> None:
        if gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) != gl.GL_FRAMEBUFFER_COMPLETE:
            raise RuntimeError(f"the driver cannot draw a picture of {self.size[0]}x{self.size[1]}")

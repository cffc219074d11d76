"""A picture on the graphics card that can be drawn into, and read by shaders."""

import numpy as np

from ecs_engine.graphics.gl.api import Objects, gl, pointer
from ecs_engine.graphics.gl.shaders import PICTURE_UNIT
from ecs_engine.graphics.viewport import Size
from ecs_engine.tables import Array


class Framebuffer:
    def __init__(self, objects: Objects, size: Size) -> None:
        self.size = size
        self.name = objects.make(gl.glGenFramebuffers)
        self.color, self._depth = objects.make(gl.glGenTextures), objects.make(gl.glGenRenderbuffers)
        self._has_depth = False
        self._allocate_color()
        self._check()

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)

    def bind_color(self, unit: int) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self.color)

    def clear(self, size: Size, color: tuple[float, ...]) -> None:
        """Resize it, and fill it with premultiplied RGBA from 0 to 255."""
        if size != self.size:
            self.resize(size)
        self.bind()
        gl.glClearColor(color[0] / 255, color[1] / 255, color[2] / 255, color[3] / 255)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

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

    def swap_colors(self, other: "Framebuffer") -> None:
        """Exchange pictures with another of the same size, without copying them."""
        self.color, other.color = other.color, self.color
        other._attach_color()
        self._attach_color()

    def pixels(self) -> Array:
        pixels = np.empty((self.size[1], self.size[0], 4), np.uint8)
        self.bind()
        gl.glReadPixels(0, 0, *self.size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pointer(pixels))
        return pixels[::-1].copy()

    def _allocate_color(self) -> None:
        self.bind_color(PICTURE_UNIT)
        for parameter in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, parameter, gl.GL_NEAREST)
        for parameter in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, parameter, gl.GL_CLAMP_TO_EDGE)
        # Asked in this way, Mesa stores it as BGRA, in which llvmpipe can fill rectangles.
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, *self.size, 0, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, None)
        self._attach_color()

    def _attach_color(self) -> None:
        self.bind()
        gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self.color, 0)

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

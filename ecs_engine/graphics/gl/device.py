"""Draws calls into a framebuffer, and shows that in a window."""

from ctypes import c_float, c_void_p
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from ecs_engine.core.fields import Array
from ecs_engine.graphics.batches import DECAL_REACH, DEPTH_TOLERANCE, TIE_BREAK, Call, Mesh, Quads
from ecs_engine.graphics.gl.api import Objects, gl, limit, pointer
from ecs_engine.graphics.gl.atlas import Atlas
from ecs_engine.graphics.gl.buffers import Buffer
from ecs_engine.graphics.gl.context import Context
from ecs_engine.graphics.gl.picture import Picture
from ecs_engine.graphics.gl.shaders import MESH, MODES, PLAIN, RECORDS_UNIT, Program
from ecs_engine.graphics.viewport import Size, Viewport

DEPTH_REACH = 32768
"""World units before and behind the camera's centre that depth tells apart, in steps of 1/256."""

_TWO_TRIANGLES = np.array([0, 1, 2, 2, 1, 3], np.uint32)


class GLDevice:
    def __init__(self, window: pygame.Window, size: Size) -> None:
        self.draw_calls = 0
        self._window = window
        self._context = Context(window)
        if (limit(gl.GL_MAJOR_VERSION), limit(gl.GL_MINOR_VERSION)) < (3, 3):
            raise RuntimeError("the driver is older than OpenGL 3.3")
        self._objects = objects = Objects()
        self._programs: dict[str, Program] = {}
        self._program(PLAIN)
        self._atlas = Atlas(objects)
        self._buffers: list[Buffer] = []
        self._buffer_of: WeakKeyDictionary[Quads | Mesh, Buffer] = WeakKeyDictionary()
        self._vertex_array, self._indices = objects.make(gl.glGenVertexArrays), objects.make(gl.glGenBuffers)
        self._indexed_quads = 0
        self._picture = Picture(objects, size)

    @property
    def gl_objects(self) -> int:
        return self._objects.alive

    @property
    def uploaded_bytes(self) -> int:
        return self._objects.uploaded_bytes

    @property
    def drawable_size(self) -> Size:
        return self._context.drawable_size

    def clear(self, size: Size, color: tuple[int, ...]) -> None:
        self._context.make_current()
        self.draw_calls = self._objects.uploaded_bytes = 0
        self._picture.resize(size)
        self._picture.bind()
        gl.glClearColor(color[0] / 255, color[1] / 255, color[2] / 255, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    def draw(self, calls: list[Call]) -> None:
        self._context.make_current()
        self._picture.bind()
        gl.glBindVertexArray(self._vertex_array)
        self.upload(calls)
        gl.glViewport(0, 0, *self._picture.size)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        if deep := [call for call in calls if call.depth_tested]:
            self._lay_depth(deep)
        for call in calls:
            if deep:
                (gl.glEnable if call.depth_tested else gl.glDisable)(gl.GL_DEPTH_TEST)
            if call.decal:
                self._issue_decal(call)
            else:
                self._issue(call)
        gl.glDisable(gl.GL_DEPTH_TEST)

    def upload(self, calls: list[Call]) -> None:
        """Bring the card's copy of these calls' textures and batches up to date."""
        batches = dict.fromkeys(call.batch for call in calls)
        self._atlas.hold(dict.fromkeys(texture for batch in batches for texture in batch.textures))
        self._atlas.bind()
        gl.glActiveTexture(gl.GL_TEXTURE0 + RECORDS_UNIT)
        vacant = self._vacant_buffers()
        for batch in batches:
            if batch not in self._buffer_of:
                if not vacant:
                    vacant.append(Buffer(self._objects))
                    self._buffers.append(vacant[0])
                self._buffer_of[batch] = vacant.pop()
            self._buffer_of[batch].update(batch, self._atlas)
        self._index(max((call.stop for call in calls if isinstance(call.batch, Quads)), default=0))

    def free_unused(self) -> None:
        if self._context.alive:
            self._context.make_current()
            for buffer in self._vacant_buffers():
                buffer.delete()
                self._buffers.remove(buffer)
            self._atlas.shrink()

    def close(self) -> None:
        """Every GL object goes with the context."""
        self._context.close()

    def pixels(self) -> Array:
        self._context.make_current()
        return self._picture.pixels()

    def present(self, viewport: Viewport) -> None:
        self._context.make_current()
        gl.glBindVertexArray(self._vertex_array)
        bottom = self.drawable_size[1] - viewport.top - viewport.height
        self._picture.show(viewport.left, bottom, viewport.width, viewport.height)
        self._window.flip()

    def _vacant_buffers(self) -> list[Buffer]:
        held = set(self._buffer_of.values())
        vacant = [buffer for buffer in self._buffers if buffer not in held]
        for buffer in vacant:
            buffer.vacate()
        return vacant

    def _index(self, quads: int) -> None:
        if quads > self._indexed_quads:
            self._indexed_quads = max(quads + quads // 2, 256)
            indices = np.arange(self._indexed_quads, dtype=np.uint32)[:, None] * np.uint32(4) + _TWO_TRIANGLES
            gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._indices)
            gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, pointer(indices), gl.GL_STATIC_DRAW)

    def _program(self, variant: str) -> Program:
        if variant not in self._programs:
            self._programs[variant] = Program(variant)
            self._objects.alive += 1
        return self._programs[variant]

    def _lay_depth(self, calls: list[Call]) -> None:
        """Find the nearest solid surface first. All that is within tolerance of it then draws in order."""
        self._picture.require_depth()
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_DEPTH_CLAMP)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glDepthMask(True)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glColorMask(False, False, False, False)
        for call in calls:
            if isinstance(call.batch, Mesh) or self._buffer_of[call.batch].has_modes:
                self._issue(call, deeper=DEPTH_TOLERANCE, solids_only=True)
        gl.glColorMask(True, True, True, True)
        gl.glDepthMask(False)

    def _issue_decal(self, call: Call) -> None:
        """A depth test has one side, so the stencil first marks where a surface is not too far behind."""
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glStencilFunc(gl.GL_ALWAYS, 1, 1)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
        gl.glDepthFunc(gl.GL_GEQUAL)
        gl.glColorMask(False, False, False, False)
        self._issue(call, deeper=DECAL_REACH)
        gl.glColorMask(True, True, True, True)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glStencilFunc(gl.GL_EQUAL, 1, 1)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        self._issue(call, deeper=-DECAL_REACH)
        gl.glDisable(gl.GL_STENCIL_TEST)

    def _issue(self, call: Call, *, deeper: float = 0, solids_only: bool = False) -> None:
        buffer, is_mesh = self._buffer_of[call.batch], isinstance(call.batch, Mesh)
        program = self._program(MESH if is_mesh else MODES if buffer.has_modes else PLAIN)
        across, up = 2 / self._picture.size[0], 2 / self._picture.size[1]
        transform = call.matrix * ((across,), (up,), (1 / DEPTH_REACH if call.depth_tested else 0,))
        transform[:, 3] += -1, -1, deeper / DEPTH_REACH
        gl.glUseProgram(program.name)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, buffer.texture)
        gl.glUniform4i(program.starts, *buffer.starts)
        gl.glUniformMatrix4fv(program.transform, 1, True, (c_float * 16)(*transform.flat, 0, 0, 0, 1))
        gl.glUniform4f(program.batch_tint, *(channel / 255 for channel in call.tint.to_bytes(4, "little")))
        gl.glUniform2f(program.tie_break, TIE_BREAK * across, TIE_BREAK * up)
        gl.glUniform1i(program.solids_only, solids_only)
        count = call.stop - call.start
        if is_mesh:
            gl.glDrawArrays(gl.GL_TRIANGLES, call.start * 3, count * 3)
        else:
            first = c_void_p(call.start * _TWO_TRIANGLES.nbytes)
            gl.glDrawElements(gl.GL_TRIANGLES, count * len(_TWO_TRIANGLES), gl.GL_UNSIGNED_INT, first)
        self.draw_calls += 1

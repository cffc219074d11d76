"""Draws calls into a framebuffer, and shows that in a window."""

from ctypes import c_void_p, string_at
from weakref import WeakKeyDictionary, finalize

import numpy as np
import pygame

from ecs_engine.graphics.batches import DECAL_REACH, DEPTH_TOLERANCE, TIE_BREAK, Batch, Call
from ecs_engine.graphics.gl.api import Objects, gl, limit, pointer
from ecs_engine.graphics.gl.atlas import Atlas
from ecs_engine.graphics.gl.buffers import Buffer
from ecs_engine.graphics.gl.context import Context
from ecs_engine.graphics.gl.framebuffer import Framebuffer
from ecs_engine.graphics.gl.shaders import MESH, MODES, PLAIN, RECORDS_UNIT, STYLES, TRIANGLES, Program
from ecs_engine.graphics.viewport import Size, Viewport
from ecs_engine.tables import Array

DEPTH_REACH = 32768
"""World units before and behind the camera's centre that depth tells apart, in steps of 1/256."""

LLVMPIPE_PIECE = 4096
"""Quads between flushes on Mesa's driver for machines without a GPU. It paints nothing until a flush, and
until then holds every triangle in newly allocated memory. In pieces, it paints one as it sets up the next."""

_TWO_TRIANGLES = np.array([0, 1, 2, 2, 1, 3], np.uint32)


class GLDevice:
    def __init__(self, window: pygame.Window, size: Size) -> None:
        self.draw_calls = 0
        self._window = window
        self._context = Context(window)
        if (limit(gl.GL_MAJOR_VERSION), limit(gl.GL_MINOR_VERSION)) < (3, 3):
            raise RuntimeError("the driver is older than OpenGL 3.3")
        self._objects = objects = Objects()
        self._programs: dict[int, Program] = {}
        self._link(PLAIN)
        self._atlas = Atlas(objects)
        self._vacant: list[Buffer] = []
        self._buffer_of: WeakKeyDictionary[Batch, Buffer] = WeakKeyDictionary()
        self._vertex_array, self._indices = objects.make(gl.glGenVertexArrays), objects.make(gl.glGenBuffers)
        self._indexed_quads = 0
        self._piece = LLVMPIPE_PIECE if b"llvmpipe" in string_at(gl.glGetString(gl.GL_RENDERER)) else 1 << 32
        self._target = Framebuffer(objects, size)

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
        self._target.resize(size)
        self._target.bind()
        gl.glClearColor(color[0] / 255, color[1] / 255, color[2] / 255, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    def draw(self, calls: list[Call]) -> None:
        self._context.make_current()
        self._target.bind()
        gl.glBindVertexArray(self._vertex_array)
        buffers = self._upload(calls)
        gl.glViewport(0, 0, *self._target.size)
        gl.glEnable(gl.GL_BLEND)
        if deep := [call for call in calls if call.depth_tested]:
            self._lay_depth(deep, buffers)
        for call in calls:
            if deep:
                (gl.glEnable if call.depth_tested else gl.glDisable)(gl.GL_DEPTH_TEST)
            if call.decal:
                self._issue_decal(call, buffers[call.batch])
            else:
                self._issue(call, buffers[call.batch])
        gl.glDisable(gl.GL_DEPTH_TEST)

    def free_unused(self) -> None:
        if self._context.alive:
            self._context.make_current()
            while self._vacant:
                self._vacant.pop().delete()
            self._atlas.shrink()

    def close(self) -> None:
        """Every GL object goes with the context."""
        self._context.close()

    def pixels(self) -> Array:
        self._context.make_current()
        return self._target.pixels()

    def present(self, viewport: Viewport) -> None:
        self._context.make_current()
        gl.glBindVertexArray(self._vertex_array)
        bottom = self.drawable_size[1] - viewport.top - viewport.height
        self._target.show(viewport.left, bottom, viewport.width, viewport.height)
        self._window.flip()

    def _upload(self, calls: list[Call]) -> dict[Batch, Buffer]:
        """Bring the card's copy of these calls' textures and batches up to date."""
        buffers = {call.batch: self._buffer_of.get(call.batch) or self._assign(call.batch) for call in calls}
        self._atlas.hold([texture for batch in buffers for texture in batch.textures])
        gl.glActiveTexture(gl.GL_TEXTURE0 + RECORDS_UNIT)
        for batch, buffer in buffers.items():
            buffer.update(batch, self._atlas)
        return buffers

    def _assign(self, batch: Batch) -> Buffer:
        """Give a new batch the buffer of one that is gone, or else a new buffer."""
        buffer = self._vacant.pop() if self._vacant else Buffer(self._objects)
        buffer.forget_batch()
        self._buffer_of[batch] = buffer
        finalize(batch, self._vacant.append, buffer)
        return buffer

    def _index(self, quads: int) -> None:
        """Fill the index buffer for at least this many quads."""
        self._indexed_quads = max(quads + quads // 2, 256)
        indices = np.arange(self._indexed_quads, dtype=np.uint32)[:, None] * np.uint32(4) + _TWO_TRIANGLES
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._indices)
        gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, pointer(indices), gl.GL_STATIC_DRAW)

    def _link(self, variant: int) -> Program:
        self._programs[variant] = Program(variant)
        self._objects.alive += 1
        return self._programs[variant]

    def _lay_depth(self, calls: list[Call], buffers: dict[Batch, Buffer]) -> None:
        """Find the nearest solid surface first. All that is within tolerance of it then draws in order."""
        self._target.require_depth()
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_DEPTH_CLAMP)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glDepthMask(True)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glColorMask(False, False, False, False)
        for call in calls:
            if buffers[call.batch].variant & (MESH | MODES):
                self._issue(call, buffers[call.batch], deeper=DEPTH_TOLERANCE, solids_only=True)
        gl.glColorMask(True, True, True, True)
        gl.glDepthMask(False)

    def _issue_decal(self, call: Call, buffer: Buffer) -> None:
        """A depth test has one side, so the stencil first marks where a surface is not too far behind."""
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glStencilFunc(gl.GL_ALWAYS, 1, 1)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
        gl.glDepthFunc(gl.GL_GEQUAL)
        gl.glColorMask(False, False, False, False)
        self._issue(call, buffer, deeper=DECAL_REACH)
        gl.glColorMask(True, True, True, True)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glStencilFunc(gl.GL_EQUAL, 1, 1)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        self._issue(call, buffer, deeper=-DECAL_REACH)
        gl.glDisable(gl.GL_STENCIL_TEST)

    def _issue(self, call: Call, buffer: Buffer, *, deeper: float = 0, solids_only: bool = False) -> None:
        variant = buffer.variant
        program = self._programs[variant] if variant in self._programs else self._link(variant)
        x, y, z = 2 / self._target.size[0], 2 / self._target.size[1], call.depth_tested / DEPTH_REACH
        (a, b, c, d), (e, f, g, h), (i, j, k, m) = call.matrix
        gl.glUseProgram(program.name)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, buffer.texture)
        gl.glUniform4i(program.starts, *buffer.starts)
        gl.glUniform4f(program.to_x, a * x, b * x, c * x, d * x - 1)
        gl.glUniform4f(program.to_y, e * y, f * y, g * y, h * y - 1)
        gl.glUniform4f(program.to_depth, i * z, j * z, k * z, m * z + deeper / DEPTH_REACH)
        gl.glUniform1ui(program.batch_tint, call.tint)
        gl.glUniform2f(program.texel_size, *self._atlas.texel_size)
        gl.glUniform2f(program.tie_break, TIE_BREAK * x, TIE_BREAK * y)
        gl.glUniform1i(program.solids_only, solids_only)
        gl.glBlendFunc(
            gl.GL_ONE, gl.GL_ONE_MINUS_SRC1_COLOR if variant & STYLES else gl.GL_ONE_MINUS_SRC_ALPHA
        )
        if variant & (MESH | TRIANGLES):
            gl.glDrawArrays(gl.GL_TRIANGLES, call.start * 3, (call.stop - call.start) * 3)
        else:
            if call.stop > self._indexed_quads:
                self._index(call.stop)
            for start in range(call.start, call.stop, self._piece):
                if start > call.start:
                    gl.glFlush()
                count, first = min(call.stop - start, self._piece), c_void_p(start * _TWO_TRIANGLES.nbytes)
                gl.glDrawElements(gl.GL_TRIANGLES, count * _TWO_TRIANGLES.size, gl.GL_UNSIGNED_INT, first)
        self.draw_calls += 1

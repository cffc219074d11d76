"""Draws calls: keeps the card's copy of each batch, and picks the shader for it."""

from collections.abc import Iterable, Sequence
from ctypes import c_void_p, string_at
from weakref import WeakKeyDictionary, finalize

import numpy as np

from ecs_engine.graphics.batches import DECAL_REACH, DEPTH_TOLERANCE, TIE_BREAK, Batch, Call, Quads
from ecs_engine.graphics.gl.api import Objects, gl, pointer
from ecs_engine.graphics.gl.atlas import Atlas
from ecs_engine.graphics.gl.buffers import Buffer
from ecs_engine.graphics.gl.framebuffer import Framebuffer
from ecs_engine.graphics.gl.game_shaders import GameShaders
from ecs_engine.graphics.gl.shaders import (
    MESH,
    MODES,
    PLAIN,
    RECORDS_UNIT,
    STYLES,
    TRIANGLES,
    VALUES_UNIT,
    Program,
    batch_sources,
    link,
)
from ecs_engine.graphics.materials import Shading

DEPTH_REACH = 32768
"""World units before and behind the camera's centre that depth tells apart, in steps of 1/256."""

LLVMPIPE_PIECE = 4096
"""Quads between flushes on Mesa's driver for machines without a GPU. It paints nothing until a flush, and
until then holds every triangle in newly allocated memory. In pieces, it paints one as it sets up the next."""

LLVMPIPE_DRAW = 128
"""Quads in one draw there. It fills an upright quad as one rectangle, which is much quicker than two
triangles, but it cuts a draw of more than 170 between the triangles of a quad, and then finds none."""

_TWO_TRIANGLES = np.array([0, 1, 2, 2, 1, 3], np.uint32)


class Painter:
    """A target's calls go to `upload`, then to `lay_depth`, and then in their order to `draw`."""

    def __init__(self, objects: Objects, atlas: Atlas, shaders: GameShaders) -> None:
        self._objects, self._atlas, self._shaders = objects, atlas, shaders
        self._programs: dict[int, Program] = {}
        self._link(PLAIN)
        self._vacant: list[Buffer] = []
        self._buffer_of: WeakKeyDictionary[Batch, Buffer] = WeakKeyDictionary()
        self._indices, self._indexed_quads = objects.make(gl.glGenBuffers), 0
        self._on_llvmpipe = b"llvmpipe" in string_at(gl.glGetString(gl.GL_RENDERER))
        self._size, self._has_depth = (1, 1), False

    def upload(self, calls: list[Call]) -> dict[Batch, Buffer]:
        """Bring the card's copy of these calls' textures and batches up to date."""
        batches = {
            batch: None for call in calls for batch in (call.batch, call.batch.materials) if batch is not None
        }
        buffers = {batch: self._buffer_of.get(batch) or self._assign(batch) for batch in batches}
        self._atlas.hold([texture for batch in buffers for texture in batch.textures])
        gl.glActiveTexture(gl.GL_TEXTURE0 + RECORDS_UNIT)
        for batch, buffer in buffers.items():
            buffer.update(batch, self._atlas)
        return buffers

    def free_unused(self) -> None:
        while self._vacant:
            self._vacant.pop().delete()

    def lay_depth(self, calls: list[Call], buffers: dict[Batch, Buffer], target: Framebuffer) -> None:
        """Find the nearest solid surface first. All that is within tolerance of it then draws in order."""
        deep = [call for call in calls if call.depth_tested]
        self._size, self._has_depth = target.size, bool(deep)
        if not deep:
            return
        target.require_depth()
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_DEPTH_CLAMP)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glDepthMask(True)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glColorMask(False, False, False, False)
        for call in deep:
            if buffers[call.batch].variant & (MESH | MODES):
                self._issue(call, buffers, deeper=DEPTH_TOLERANCE, solids_only=True)
        gl.glColorMask(True, True, True, True)
        gl.glDepthMask(False)

    def draw(self, calls: Iterable[Call], buffers: dict[Batch, Buffer]) -> None:
        for call in calls:
            if self._has_depth:
                (gl.glEnable if call.depth_tested else gl.glDisable)(gl.GL_DEPTH_TEST)
            (self._issue_decal if call.decal else self._issue)(call, buffers)
        gl.glDisable(gl.GL_DEPTH_TEST)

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
        self._programs[variant] = Program(link(*batch_sources(variant)), variant)
        self._objects.alive += 1
        return self._programs[variant]

    def _issue_decal(self, call: Call, buffers: dict[Batch, Buffer]) -> None:
        """A depth test has one side, so the stencil first marks where a surface is not too far behind."""
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glStencilFunc(gl.GL_ALWAYS, 1, 1)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
        gl.glDepthFunc(gl.GL_GEQUAL)
        gl.glColorMask(False, False, False, False)
        self._issue(call, buffers, deeper=DECAL_REACH)
        gl.glColorMask(True, True, True, True)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glStencilFunc(gl.GL_EQUAL, 1, 1)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        self._issue(call, buffers, deeper=-DECAL_REACH)
        gl.glDisable(gl.GL_STENCIL_TEST)

    def _issue(
        self, call: Call, buffers: dict[Batch, Buffer], *, deeper: float = 0, solids_only: bool = False
    ) -> None:
        batch, buffer = call.batch, buffers[call.batch]
        ours = (
            self._programs[buffer.variant] if buffer.variant in self._programs else self._link(buffer.variant)
        )
        runs: Sequence[tuple[int, int, Shading | None]] = ((call.start, call.stop, None),)
        if batch.materials is not None:
            runs = batch.materials.runs(batch.sections[Quads.ORDER], call.start, call.stop)
            gl.glActiveTexture(gl.GL_TEXTURE0 + VALUES_UNIT)
            gl.glBindTexture(gl.GL_TEXTURE_BUFFER, buffers[batch.materials].texture)
            gl.glActiveTexture(gl.GL_TEXTURE0 + RECORDS_UNIT)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, buffer.texture)
        for start, stop, shading in runs:
            program = self._shaders.use_material(shading) if shading else ours
            self._use(program, call, buffer, deeper, solids_only)
            if program.variant & (MESH | TRIANGLES):
                gl.glDrawArrays(gl.GL_TRIANGLES, start * 3, (stop - start) * 3)
            else:
                self._draw_quads(start, stop)
            self._objects.draw_calls += 1

    def _use(self, program: Program, call: Call, buffer: Buffer, deeper: float, solids_only: bool) -> None:
        x, y, z = 2 / self._size[0], 2 / self._size[1], call.depth_tested / DEPTH_REACH
        (a, b, c, d), (e, f, g, h), (i, j, k, m) = call.matrix
        gl.glUseProgram(program.name)
        gl.glUniform4i(program.starts, *buffer.starts)
        gl.glUniform4f(program.to_x, a * x, b * x, c * x, d * x - 1)
        gl.glUniform4f(program.to_y, e * y, f * y, g * y, h * y - 1)
        gl.glUniform4f(program.to_depth, i * z, j * z, k * z, m * z + deeper / DEPTH_REACH)
        gl.glUniform1ui(program.batch_tint, call.tint)
        gl.glUniform2f(program.texel_size, *self._atlas.texel_size)
        gl.glUniform2f(program.tie_break, TIE_BREAK * x, TIE_BREAK * y)
        gl.glUniform1i(program.solids_only, solids_only)
        kept = gl.GL_ONE_MINUS_SRC1_COLOR if program.variant & STYLES else gl.GL_ONE_MINUS_SRC_ALPHA
        gl.glBlendFunc(gl.GL_ONE, kept)

    def _draw_quads(self, start: int, stop: int) -> None:
        if stop > self._indexed_quads:
            self._index(stop)
        most = LLVMPIPE_DRAW if self._on_llvmpipe else max(stop - start, 1)
        for first in range(start, stop, most):
            if first > start and (first - start) % LLVMPIPE_PIECE == 0:
                gl.glFlush()
            count, offset = min(most, stop - first) * _TWO_TRIANGLES.size, first * _TWO_TRIANGLES.nbytes
            gl.glDrawElements(gl.GL_TRIANGLES, count, gl.GL_UNSIGNED_INT, c_void_p(offset))

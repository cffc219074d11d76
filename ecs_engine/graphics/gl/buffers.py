"""A batch's copy on the graphics card, kept true by sending only what changed."""

from ctypes import c_void_p
from itertools import accumulate

import numpy as np

from ecs_engine.graphics.batches import BLEND_SHIFT, Batch, Mesh, Quads, Texture, Triangles
from ecs_engine.graphics.gl.api import Objects, gl
from ecs_engine.graphics.gl.atlas import Atlas
from ecs_engine.graphics.gl.shaders import MESH, MODES, PLAIN, STYLES, TRIANGLES
from ecs_engine.graphics.gl.uploads import MOST_UPLOADS, any_bits, take_runs
from ecs_engine.tables import Array

TEXEL = 16
"""Bytes that a shader fetches at a time: four 32-bit words."""

_NEEDS = {Quads.AXES: (3, 0xFF, MODES), Quads.PICTURE: (7, 0xFFFF >> BLEND_SHIFT << BLEND_SHIFT, STYLES)}
"""For a section of quads: a word of its records, some bits of that, and the variant that those bits need."""


class Buffer:
    """Holds a batch's sections, then a slot in the atlas for each of its textures."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._buffer = objects.make(gl.glGenBuffers)
        self.texture = objects.make(gl.glGenTextures)
        self.starts = (0, 0, 0, 0)
        """For the shader's uniform of that name."""
        self.variant = PLAIN
        """The simplest shader that draws all that the batch has held."""
        self._usage = gl.GL_STATIC_DRAW
        self._runs = np.zeros((4 * MOST_UPLOADS, 3), np.int64)
        self.forget_batch()

    def forget_batch(self) -> None:
        self._offsets: list[int] = []
        self._slots_for: tuple[int, list[Texture]] = (-1, [])

    def delete(self) -> None:
        self._objects.delete(gl.glDeleteTextures, self.texture)
        self._objects.delete(gl.glDeleteBuffers, self._buffer)

    def update(self, batch: Batch, atlas: Atlas) -> None:
        """Upload what changed. The records' texture unit must be active."""
        new_slots = self._slots_for != (atlas.version, [*batch.textures])
        if new_slots and (
            not self._offsets or len(batch.textures) * TEXEL > self._offsets[-1] - self._offsets[-2]
        ):
            self._allocate(batch)
        count = take_runs(batch.touched, self._length, self._runs)
        for section, start, stop in self._runs[:count].tolist() if count else ():
            address, stride = self._sources[section]
            self._send(
                self._offsets[section] + start * stride, (stop - start) * stride, address + start * stride
            )
            if section in self._needs:
                words, word, mask, variant = self._needs[section]
                if any_bits(words, word, mask, start, stop):
                    self.variant |= variant
                    del self._needs[section]
        if new_slots:
            self._slots_for = atlas.version, [*batch.textures]
            slots = [atlas.slots[texture] for texture in batch.textures]
            words = np.array([slot.words for slot in slots], np.uint32)
            self._send(self._offsets[-2], words.nbytes, words.ctypes.data)

    def _allocate(self, batch: Batch) -> None:
        batch.touched[:], self._length = True, len(batch)
        self.variant = MESH if type(batch) is Mesh else TRIANGLES if type(batch) is Triangles else PLAIN
        self._needs: dict[int, tuple[Array, int, int, int]] = {
            section: (batch.sections[section].view(np.uint32).reshape(-1, 8), *need)
            for section, need in (_NEEDS.items() if isinstance(batch, Quads) else ())
        }
        self._sources = [(section.ctypes.data, section.strides[0]) for section in batch.sections]
        sizes = [-(-section.nbytes // TEXEL) * TEXEL for section in batch.sections]
        self._offsets = [0, *accumulate([*sizes, 2 * len(batch.textures) * TEXEL])]
        first = [offset // TEXEL for offset in self._offsets]
        self.starts = first[-2], first[-3], first[1], first[2]
        gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_TEXTURE_BUFFER, self._offsets[-1], None, self._usage)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, self.texture)
        gl.glTexBuffer(gl.GL_TEXTURE_BUFFER, gl.GL_RGBA32UI, self._buffer)
        self._usage = gl.GL_STREAM_DRAW

    def _send(self, offset: int, size: int, address: int) -> None:
        gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, self._buffer)
        gl.glBufferSubData(gl.GL_TEXTURE_BUFFER, offset, size, c_void_p(address))
        self._objects.uploaded_bytes += size

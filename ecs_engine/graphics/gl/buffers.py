"""A batch's copy on the graphics card, kept true by sending only what changed."""

from itertools import accumulate

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.graphics.batches import Mesh, Quads, Texture
from ecs_engine.graphics.gl.api import Objects, gl, pointer
from ecs_engine.graphics.gl.atlas import Atlas

TEXEL = 16
"""Bytes that a shader fetches at a time: four 32-bit words."""

BLOCK = 64
"""Records. Changes are sent in whole blocks, since a call costs as much as copying thousands of bytes."""

MOST_UPLOADS = 16
"""Calls for one section in one frame. Beyond it, the nearest runs of changes are sent together."""


class Buffer:
    """Holds a batch's sections, then a slot in the atlas for each of its textures, then its draw order."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._buffer = objects.make(gl.glGenBuffers)
        self.texture = objects.make(gl.glGenTextures)
        self.starts = (0, 0, 0, 0)
        """For the shader's uniform of that name."""
        self.has_modes = False
        self._usage = gl.GL_STATIC_DRAW
        self.vacate()

    def vacate(self) -> None:
        """Forget the batch, to take another."""
        self._offsets: list[int] = []
        self._order: Array | None = None
        self._slots_for: tuple[int, list[Texture]] = (-1, [])

    def delete(self) -> None:
        self._objects.delete(gl.glDeleteTextures, self.texture)
        self._objects.delete(gl.glDeleteBuffers, self._buffer)

    def update(self, batch: Quads | Mesh, atlas: Atlas) -> None:
        """The records' texture unit must be active."""
        fresh = not self._offsets or len(batch.textures) * TEXEL > self._offsets[-2] - self._offsets[-3]
        if fresh:
            self._allocate(batch)
        for number, (section, touched) in enumerate(zip(batch.sections, batch.touched, strict=True)):
            if fresh or touched is not None:
                for start, stop in [(0, len(batch))] if fresh or touched is None else changed_runs(touched):
                    self._send(self._offsets[number] + start * section.strides[0], section[start:stop])
        if self._slots_for != (atlas.version, list(batch.textures)):
            self._slots_for = atlas.version, list(batch.textures)
            slots = [atlas.slots[texture] for texture in batch.textures]
            words = [(x | y << 16, width | height << 16, page, 0) for x, y, width, height, page in slots]
            self._send(self._offsets[-3], np.array(words, np.uint32))
        if isinstance(batch, Quads):
            if fresh or batch.touched[Quads.AXES] is not None:
                self.has_modes = bool(batch.mode.any())
            if fresh or batch.order is not self._order:
                self._order = order = batch.order
                self._send(
                    self._offsets[-2], np.arange(len(batch), dtype=np.uint32) if order is None else order
                )
        batch.touched = [None] * len(batch.sections)

    def _allocate(self, batch: Quads | Mesh) -> None:
        self.vacate()
        sizes = [section.nbytes for section in batch.sections]
        sizes += [2 * len(batch.textures) * TEXEL, (len(batch) // 4 + 1) * TEXEL]
        self._offsets = [0, *accumulate(sizes)]
        first = [offset // TEXEL for offset in self._offsets]
        self.starts = first[-3], first[-2], first[1], first[2]
        gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_TEXTURE_BUFFER, self._offsets[-1], None, self._usage)
        gl.glBindTexture(gl.GL_TEXTURE_BUFFER, self.texture)
        gl.glTexBuffer(gl.GL_TEXTURE_BUFFER, gl.GL_RGBA32UI, self._buffer)
        self._usage = gl.GL_STREAM_DRAW

    def _send(self, offset: int, data: Array) -> None:
        gl.glBindBuffer(gl.GL_TEXTURE_BUFFER, self._buffer)
        gl.glBufferSubData(gl.GL_TEXTURE_BUFFER, offset, data.nbytes, pointer(data))
        self._objects.uploaded_bytes += data.nbytes


def changed_runs(touched: Array) -> list[tuple[int, int]]:
    """A few (start, stop) that cover every True."""
    if len(touched) <= 4 * BLOCK:
        return [(0, len(touched))]
    padded = np.zeros((len(touched) // BLOCK + 1, BLOCK), np.bool_)
    padded.reshape(-1)[: len(touched)] = touched
    blocks = np.flatnonzero(padded.view(np.uint64).any(axis=1))
    if not len(blocks):
        return []
    gaps = blocks[1:] - blocks[:-1]
    breaks = np.flatnonzero(gaps > 1)
    if len(breaks) >= MOST_UPLOADS:
        breaks = np.sort(breaks[np.argsort(-gaps[breaks])[: MOST_UPLOADS - 1]])
    firsts, lasts = (
        [int(blocks[0]), *blocks[breaks + 1].tolist()],
        [*blocks[breaks].tolist(), int(blocks[-1])],
    )
    return [(a * BLOCK, min((b + 1) * BLOCK, len(touched))) for a, b in zip(firsts, lasts, strict=True)]

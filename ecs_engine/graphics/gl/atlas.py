"""Every texture in one array texture, so that no change of picture ever ends a draw call."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ecs_engine.core.errors import AssetError
from ecs_engine.graphics.batches import Texture, premultiplied
from ecs_engine.graphics.gl.api import Objects, gl, limit, pointer
from ecs_engine.graphics.gl.shaders import ATLAS_UNIT, UNFILTERED_ATLAS_UNIT

SMALLEST_PAGE = 512
USUAL_LARGEST_PAGE = 4096
"""Texels a side. Past this the atlas gains pages, since doubling again would take 256 MB at a stroke."""

SPARSE = 1 / 16
"""An atlas whose live pictures fill less of it than this is packed again, smaller."""


class Slot(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    page: int
    stamp: int = 0
    """Of the picture that lies there."""


class Shelves:
    """Hands out rectangles, row by row, from as many square pages as it takes."""

    def __init__(self, side: int) -> None:
        self.side = side
        self.pages = 1
        self._bottom = 0
        self._free: list[Slot] = []

    def take(self, width: int, height: int) -> Slot:
        fitting = [free for free in self._free if width <= free.width and height <= free.height]
        shelf = min(fitting, key=lambda free: free.height, default=None)
        room_below = self._bottom + height <= self.side
        if shelf is None or (shelf.height > 2 * height and room_below):
            if not room_below:
                self.pages, self._bottom = self.pages + 1, 0
            shelf = Slot(0, self._bottom, self.side, height, self.pages - 1)
            self._bottom += height
        else:
            self._free.remove(shelf)
        self._free.append(shelf._replace(left=shelf.left + width, width=shelf.width - width))
        return shelf._replace(width=width, height=height)


class Atlas:
    """Pictures need no borders here, because the shaders clamp to each quad's own texels."""

    def __init__(self, objects: Objects) -> None:
        self.version = 0
        """Rises when any picture moves."""
        self.slots: WeakKeyDictionary[Texture, Slot] = WeakKeyDictionary()
        self._stamps: set[int] = set()
        self._objects = objects
        self._largest = limit(gl.GL_MAX_TEXTURE_SIZE)
        self._name = objects.make(gl.glGenTextures)
        for unit, filtering in ((ATLAS_UNIT, gl.GL_LINEAR), (UNFILTERED_ATLAS_UNIT, gl.GL_NEAREST)):
            sampler = objects.make(gl.glGenSamplers)
            for parameter in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
                gl.glSamplerParameteri(sampler, parameter, filtering)
            gl.glBindSampler(unit, sampler)
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            gl.glBindTexture(gl.GL_TEXTURE_2D_ARRAY, self._name)
        self._pack([])

    def bind(self) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + ATLAS_UNIT)
        gl.glBindTexture(gl.GL_TEXTURE_2D_ARRAY, self._name)

    def hold(self, textures: Iterable[Texture]) -> None:
        """Upload those that are new or changed."""
        stale = {texture: None for texture in textures if texture.stamp not in self._stamps}
        for texture in stale:
            height, width, _ = texture.pixels.shape
            if max(width, height) > self._largest:
                raise AssetError(
                    f"a picture of {width}x{height} is too large for this graphics driver, which takes "
                    f"{self._largest} pixels a side. Cut it into several."
                )
            slot, pages = self.slots.get(texture), self._shelves.pages
            self._stamps.discard(slot.stamp if slot else 0)
            if slot is None or (slot.width, slot.height) != (width, height):
                self.version += slot is not None
                slot = self._shelves.take(width, height)
            if self._shelves.pages > pages or max(width, height) > self._shelves.side:
                self._pack(list(dict.fromkeys([*self.slots, *stale])))
                return
            self._upload(texture, slot)

    def shrink(self) -> None:
        """Give back the memory of pictures that are gone."""
        side, used = self._shelves.side, sum(slot.width * slot.height for slot in self.slots.values())
        if side > SMALLEST_PAGE and used < SPARSE * side * side * self._shelves.pages:
            self._pack(list(self.slots))

    def _pack(self, textures: list[Texture]) -> None:
        textures.sort(key=lambda texture: -len(texture.pixels))
        sizes = [texture.pixels.shape[1::-1] for texture in textures]
        # Twice the area in use leaves room, so that one more picture seldom means packing again.
        wanted = min((2 * sum(w * h for w, h in sizes)) ** 0.5, USUAL_LARGEST_PAGE, self._largest)
        side = SMALLEST_PAGE
        while side < max([wanted, *map(max, sizes)]):
            side *= 2
        self._shelves = Shelves(min(side, self._largest))
        slots = [self._shelves.take(*size) for size in sizes]
        self.bind()
        size = self._shelves.side, self._shelves.side, self._shelves.pages
        gl.glTexImage3D(
            gl.GL_TEXTURE_2D_ARRAY, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
        )
        self.texel_size = 1 / size[0], 1 / size[1]
        self.version += 1
        self._stamps.clear()
        for texture, slot in zip(textures, slots, strict=True):
            self._upload(texture, slot)

    def _upload(self, texture: Texture, slot: Slot) -> None:
        pixels = premultiplied(texture.pixels)
        self.bind()
        region = slot.left, slot.top, slot.page, slot.width, slot.height, 1
        gl.glTexSubImage3D(
            gl.GL_TEXTURE_2D_ARRAY, 0, *region, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pointer(pixels)
        )
        self._objects.uploaded_bytes += pixels.nbytes
        self.slots[texture] = slot._replace(stamp=texture.stamp)
        self._stamps.add(texture.stamp)

"""Every texture in one array texture, so that no change of picture ever ends a draw call."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from ecs_engine.core.errors import AssetError
from ecs_engine.graphics.batches import Texture, premultiplied
from ecs_engine.graphics.gl.api import Objects, gl, limit, pointer
from ecs_engine.graphics.gl.framebuffer import Framebuffer
from ecs_engine.graphics.gl.shaders import ATLAS_UNIT, UNFILTERED_ATLAS_UNIT
from ecs_engine.graphics.gl.shelves import SMALLEST_PAGE, Slot, pack

SPARSE = 1 / 16
"""An atlas whose live pictures fill less of it than this is packed again, smaller."""

_WHOLE = [(slice(0, None), slice(0, None))]


class Atlas:
    """Pictures need no borders here, because the shaders clamp to each quad's own texels."""

    def __init__(self, objects: Objects) -> None:
        self.version = 0
        """Rises when any picture moves."""
        self.slots: WeakKeyDictionary[Texture, Slot] = WeakKeyDictionary()
        self._stamps: set[int] = set()
        self._drawn: WeakKeyDictionary[Texture, tuple[int, Framebuffer]] = WeakKeyDictionary()
        """What a camera drew in place of a texture's pixels, and the stamp that those had."""
        self._objects, self._copies = objects, objects.make(gl.glGenFramebuffers)
        self._largest = limit(gl.GL_MAX_TEXTURE_SIZE)
        self._name = objects.make(gl.glGenTextures)
        for unit, filtering in ((ATLAS_UNIT, gl.GL_LINEAR), (UNFILTERED_ATLAS_UNIT, gl.GL_NEAREST)):
            objects.sampler(filtering, gl.GL_REPEAT, unit)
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
            width, height, transposed = self._shape(texture)
            slot, shelves, pages = self.slots.get(texture), self._shelves, self._shelves.pages
            self._stamps.discard(slot.stamp if slot else 0)
            if slot is None or (slot.width, slot.height, slot.transposed) != (width, height, transposed):
                self.version += slot is not None
                slot = shelves.take(width, height)._replace(transposed=transposed)
            if shelves.pages > pages or width > shelves.width:
                self._pack(list(dict.fromkeys([*self.slots, *stale])))
                return
            self._upload(texture, slot)

    def show(self, texture: Texture, framebuffer: Framebuffer) -> None:
        """Give a texture a framebuffer's picture, until its own pixels next change."""
        self._drawn[texture] = texture.stamp, framebuffer
        self._stamps.discard(texture.stamp)
        self.hold([texture])

    def drawn(self, texture: Texture) -> Framebuffer | None:
        stamp, framebuffer = self._drawn.get(texture, (0, None))
        return framebuffer if stamp == texture.stamp else None

    def shrink(self) -> None:
        """Give back the memory of pictures that are gone."""
        area = self._shelves.width * self._shelves.height * self._shelves.pages
        used = sum(slot.width * slot.height for slot in self.slots.values())
        if area > 2 * SMALLEST_PAGE**2 and used < SPARSE * area:
            self._pack(list(self.slots))

    def _shape(self, texture: Texture) -> tuple[int, int, bool]:
        """The size of a texture's slot, and whether it is transposed: a tall strip lies along a shelf."""
        height, width, _ = texture.pixels.shape
        if max(width, height) > self._largest:
            raise AssetError(
                f"a picture of {width}x{height} is too large for this graphics driver, which takes "
                f"{self._largest} pixels a side. Cut it into several."
            )
        tall = height > max(2 * width, SMALLEST_PAGE) and not self.drawn(texture)
        return (height, width, True) if tall else (width, height, False)

    def _pack(self, textures: list[Texture]) -> None:
        shapes = {texture: self._shape(texture) for texture in textures}
        textures.sort(key=lambda texture: -shapes[texture][1])
        self._shelves, slots = pack([shapes[texture][:2] for texture in textures], self._largest)
        self.bind()
        size = self._shelves.width, self._shelves.height, self._shelves.pages
        gl.glTexImage3D(
            gl.GL_TEXTURE_2D_ARRAY, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
        )
        self.texel_size = 1 / size[0], 1 / size[1]
        self.version += 1
        self._stamps.clear()
        for texture, slot in zip(textures, slots, strict=True):
            self._upload(texture, slot._replace(transposed=shapes[texture][2]))

    def _upload(self, texture: Texture, slot: Slot) -> None:
        if framebuffer := self.drawn(texture):
            self._copy(framebuffer, slot)
        else:
            self._send(texture, slot)
        self.slots[texture] = slot._replace(stamp=texture.stamp)
        self._stamps.add(texture.stamp)

    def _copy(self, source: Framebuffer, slot: Slot) -> None:
        """A framebuffer's first row is its lowest, so it is turned over."""
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source.name)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._copies)
        gl.glFramebufferTextureLayer(
            gl.GL_DRAW_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self._name, 0, slot.page
        )
        region = slot.left, slot.top + slot.height, slot.left + slot.width, slot.top
        gl.glBlitFramebuffer(0, 0, *source.size, *region, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def _send(self, texture: Texture, slot: Slot) -> None:
        """Send what differs from the picture that the slot holds."""
        self.bind()
        changes = None if self._drawn.pop(texture, None) else texture.changes_since(slot.stamp)
        for rows, columns in _WHOLE if changes is None else changes:
            part, left, top = texture.pixels[rows, columns], columns.start, rows.start
            if slot.transposed:
                part, left, top = part.swapaxes(0, 1), top, left
            pixels = premultiplied(part)
            region = slot.left + left, slot.top + top, slot.page, part.shape[1], part.shape[0], 1
            gl.glTexSubImage3D(
                gl.GL_TEXTURE_2D_ARRAY, 0, *region, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pointer(pixels)
            )
            self._objects.uploaded_bytes += pixels.nbytes

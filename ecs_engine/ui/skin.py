"""A world's Theme, with its pictures loaded and its sizes in screen pixels."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ecs_engine.components.text import Text
from ecs_engine.components.theme import Theme
from ecs_engine.components.widgets import Words
from ecs_engine.core.errors import AssetError
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import Texture
from ecs_engine.graphics.fonts.layout import TextBlock
from ecs_engine.loaders.sheet import Sheet
from ecs_engine.ui import art
from ecs_engine.ui.text import typeset


class Part(NamedTuple):
    """A picture, its size on the screen, and its borders in texels: left, top, right and bottom."""

    texture: Texture
    width: int
    height: int
    borders: tuple[int, int, int, int] | None


class Skin:
    """It is replaced when the theme changes or an asset is reloaded."""

    def __init__(self, world: World, theme: Theme) -> None:
        _check(theme)
        self._world, self.theme, self.scale = world, theme, theme.scale
        self.padding, self.gap = round(theme.padding * self.scale), round(theme.gap * self.scale)
        self.inset_x, self.inset_y = (round(inset * self.scale) for inset in theme.inset)
        self.measure = lru_cache(maxsize=256)(self._measure)
        try:
            self._own = _parts_of(world.assets.sheet(theme.sheet), self.scale) if theme.sheet else {}
            self.line = self.measure("").height
        except AssetError as error:
            raise AssetError(f"the Theme cannot be used: {error}") from error
        self.parts = {**_built_in(self.scale), **self._own}
        self.control_height = self.line + 2 * self.inset_y
        self.row_height = self.line + 2 * self.scale
        """Of a list's rows."""
        self.bar = round(theme.bar * self.scale)
        self._images: dict[tuple[str, int], Part] = {}

    def part(self, name: str, state: str = "") -> Part:
        """A picture, or its variant such as "_hover" if that comes from the same art."""
        parts = self._own if name in self._own else self.parts
        return parts.get(name + state) or parts[name]

    def image(self, sheet: str, frame: int) -> Part:
        if (sheet, frame) not in self._images:
            self._images[sheet, frame] = _part(self._world.assets.sheet(sheet), frame, self.scale)
        return self._images[sheet, frame]

    def text(self, words: Words, size: float = 0, **settings: Any) -> Text:
        theme = self.theme
        return Text(words, font=theme.font, size=size or theme.size * self.scale, **settings)

    def _measure(self, words: Words, size: float = 0, wrap: float = 0) -> TextBlock:
        return typeset(self._world, self.text(words, size, wrap=wrap))[1]


@cache
def _built_in(scale: int) -> Mapping[str, Part]:
    parts = {}
    for name, pixels in art.pictures().items():
        height, width, _ = pixels.shape
        borders = None if name.startswith(art.UNSTRETCHED) else (width // 2, height // 2) * 2
        parts[name] = Part(Texture(pixels), width * scale, height * scale, borders)
    return parts


def _parts_of(sheet: Sheet, scale: int) -> dict[str, Part]:
    named = {PurePosixPath(frame.name).stem: index for index, frame in enumerate(sheet.frames) if frame.name}
    named |= {name: clip.frames[0] for name, clip in sheet.clips.items()}
    return {name: _part(sheet, index, scale) for name, index in named.items()}


def _part(sheet: Sheet, index: int, scale: int) -> Part:
    texture, frame = Texture(sheet.image(index)), sheet.frames[index]
    return Part(texture, frame.size[0] * scale, frame.size[1] * scale, frame.borders)


def _check(theme: Theme) -> None:
    if not isinstance(theme.scale, int) or theme.scale < 1:
        raise ValueError(f"Theme.scale is {theme.scale!r}, but it must be a whole number, 1 or more")
    for field in ("size", "padding", "gap", "bar"):
        if not 0 <= getattr(theme, field) <= 512:
            raise ValueError(f"Theme.{field} is {getattr(theme, field)!r}, but it must be from 0 to 512")

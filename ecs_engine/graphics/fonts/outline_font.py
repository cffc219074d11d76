"""TrueType and OpenType fonts, drawn by pygame-ce."""

import io
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pygame
import pygame.font

from ecs_engine.core.errors import AssetError
from ecs_engine.graphics.fonts.clusters import is_right_to_left, joined_script
from ecs_engine.graphics.fonts.face import Glyph, hollow_box, trimmed
from ecs_engine.graphics.sdl import FontCoverage
from ecs_engine.loaders.files import Files

SIZE_PER_STROKE = 16
"""An outline of one pixel for each so many of size is about as heavy as the stems of a regular weight."""

_CACHED_MEASURES = 8192
_WHITE = (255, 255, 255)


@dataclass(frozen=True, eq=False)
class FontFile:
    name: str
    data: bytes


def read_font(path: Path, files: Files) -> FontFile:
    file = FontFile(files.label(path), files.read_bytes(path))
    OutlineFace(file, SIZE_PER_STROKE).width("x")
    return file


class OutlineFace:
    """A font file at one size, which pygame.font shapes and draws."""

    scale, smooth = 1, True

    def __init__(self, file: FontFile, size: int) -> None:
        self._file, self._size = file, size
        try:
            self._coverage = FontCoverage(file.data, size)
        except ValueError:
            raise AssetError(f"{file.name} is not a TrueType or OpenType font, or is cut short") from None
        self._open()
        self.line_height = max(self._font.get_linesize(), 1)
        self.baseline = self._font.get_ascent()
        self.stroke = max(round(size / SIZE_PER_STROKE), 1)
        self._measure = lru_cache(_CACHED_MEASURES)(self._measured)
        self._has = lru_cache(_CACHED_MEASURES)(self._covers)

    def glyph(self, cluster: str) -> Glyph:
        if not self._has(cluster):
            return self._box()
        if not self._measure(cluster):
            return trimmed(np.zeros((0, 0), np.uint8), 0, 0)
        font = self._shaping(cluster)
        try:
            surface = font.render(cluster, True, _WHITE)
        except pygame.error as error:
            raise AssetError(
                f"{self._file.name} cannot draw {cluster!r} at size {self._size}: {error}"
            ) from None
        mask = pygame.surfarray.array_alpha(surface).T
        # A glyph taller than the font's ascent pushes the baseline down its surface.
        tallest = max((metrics[3] for metrics in font.metrics(cluster) if metrics), default=0)
        return trimmed(mask, 0, min(font.get_ascent() - tallest, 0))

    def step(self, cluster: str, following: str) -> int:
        pair = cluster, following
        if all(self._has(part) and not joined_script(part[0]) for part in pair):
            # The non-joiner keeps a ligature from narrowing the pair, and leaves kerning alone.
            joiner = "\N{ZERO WIDTH NON-JOINER}" * (cluster == "f" and following in "fijlt")
            return self._measure(cluster + joiner + following) - self._measure(following)
        return self.width(cluster)

    def width(self, cluster: str) -> int:
        return self._measure(cluster) if self._has(cluster) else self._box().mask.shape[1] + 2 * self.stroke

    def _open(self) -> None:
        pygame.font.init()
        self._font = pygame.font.Font(io.BytesIO(self._file.data), self._size)

    def _shaping(self, text: str) -> pygame.font.Font:
        try:
            self._font.get_height()
        except pygame.error:
            # pygame.quit() closes every font, and a game may go on to open another window.
            self._open()
        self._font.set_script(joined_script(text[0]) or "Latn")
        self._font.set_direction(pygame.DIRECTION_RTL if is_right_to_left(text) else pygame.DIRECTION_LTR)
        return self._font

    def _measured(self, text: str) -> int:
        try:
            return self._shaping(text).size(text)[0]
        except pygame.error as error:
            raise AssetError(f"{self._file.name} cannot measure {text!r}: {error}") from None

    def _covers(self, cluster: str) -> bool:
        return all(part in self._coverage or unicodedata.category(part) == "Cf" for part in cluster)

    def _box(self) -> Glyph:
        return hollow_box(self._size, self.stroke, self.baseline)

"""A game's own shaders, as the renderers take them."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ecs_engine.graphics.batches import Batch
from ecs_engine.tables import Array


class Shader(NamedTuple):
    """One version of a file of GLSL."""

    path: Path
    name: str
    text: str


class Shading(NamedTuple):
    """A shader and what it is given in one frame. A uniform that names a picture holds its Texture."""

    shader: Shader
    uniforms: Mapping[str, object]
    time: float
    entity: int
    """Whom errors name."""


class Materials(Batch):
    """Which shader draws each quad of a batch, and the four values that the quad gives to it."""

    def __init__(self, length: int) -> None:
        self.values = np.zeros((length, 4), np.float32)
        self.which = np.zeros(length, np.int32)
        """An index of `shadings`, or -1 for a quad that shows nothing and so may be drawn with any."""
        self.shadings: list[Shading | None] = [None]
        super().__init__([], self.values)

    def of_copies(self, quad: int, count: int) -> "Materials":
        """Those of a batch that repeats one quad of this one's."""
        copies = Materials(count)
        copies.values[:], copies.which[:] = self.values[quad], self.which[quad]
        copies.shadings = self.shadings
        return copies

    def runs(self, order: Array, start: int, stop: int) -> list[tuple[int, int, Shading | None]]:
        """Cut a stretch of a draw order wherever the shader or its uniforms change."""
        which = self.which[order[start:stop]]
        places = np.flatnonzero(which >= 0)
        places = places[np.diff(which[places], prepend=-1) != 0]
        cuts = [*(places + start).tolist(), stop]
        return [(cuts[at], cuts[at + 1], self.shadings[own]) for at, own in enumerate(which[places].tolist())]

"""Collects what one world shows in one frame, and puts it in order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.core.fields import Array
from ecs_engine.graphics.batches import UNTINTED, Call, Mesh, Quads
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.strokes import circle_quads, line_quads
from ecs_engine.graphics.view import View

_WORLD = (DrawPass.TILES, DrawPass.ENTITIES)


class _Entry(NamedTuple):
    stage: int
    """Stages never mix: the world, each overlay, the HUD."""
    rank: tuple[int, int]
    layers: Array | tuple[int]
    starts: Array | tuple[int, int]
    call: Call


class Canvas:
    """What drawers draw on. `scale` is the target's pixels to a screen pixel, across and up."""

    def __init__(
        self, view: View, passes: DrawPass, *, scale: tuple[float, float] = (1, 1), has_depth: bool = False
    ) -> None:
        self.view = view
        self.scale = scale
        self._passes = passes
        self._has_depth = has_depth
        self._entries: list[_Entry] = []
        self._screen = np.array([[scale[0], 0, 0, 0], [0, scale[1], 0, 0], [0, 0, 0, 0]], np.float64)
        self._world = view.matrix * ((scale[0],), (scale[1],), (1,))

    def shows(self, draw_pass: DrawPass) -> bool:
        return draw_pass in self._passes

    def visible(self, parallax: tuple[float, float] = (1, 1)) -> tuple[float, float, float, float]:
        """The (left, bottom, right, top) of a 2D world that holds all that is on the screen."""
        (x, y), (xs, ys, _) = self.view.parallax_shift(*parallax), self.view.corners.T.tolist()
        return min(xs) - x, min(ys) - y, max(xs) - x, max(ys) - y

    def draw(
        self,
        batch: Quads | Mesh,
        draw_pass: DrawPass,
        *,
        layer: int = 0,
        offset: Sequence[float] = (0, 0),
        parallax: tuple[float, float] = (1, 1),
        tint: int = UNTINTED,
        screen: bool = False,
        decal: bool = False,
        part: tuple[int, int] | None = None,
    ) -> None:
        """Add a batch, or the `part` of its draw order from one place up to another.

        It is in screen pixels if `screen` is set or the pass is the HUD. Quads that were arranged in layers
        of their own ignore `layer`. In 3D a `decal` shows only where it lies on something solid.
        """
        order, own = (batch.order, batch.layers) if isinstance(batch, Quads) else (None, None)
        start, stop = part or (0, len(batch if order is None else order))
        if start >= stop or draw_pass not in self._passes:
            return
        screen = screen or draw_pass is DrawPass.HUD
        matrix = self._screen.copy() if screen else self._world_matrix(parallax)
        if any(offset):
            matrix[:, 3] += matrix[:, : len(offset)] @ offset
        in_world = draw_pass in _WORLD
        deep, tiles = self._has_depth and in_world and not screen, draw_pass is DrawPass.TILES and not screen
        call = Call(batch, start, stop, matrix, int(tint), deep, decal=deep and decal, seamless=tiles)
        stage, rank = 0 if in_world else draw_pass.value, (draw_pass.value, len(self._entries))
        layers, starts = own or ((int(layer),), (start, stop))
        self._entries.append(_Entry(stage, rank, layers, starts, call))

    def lines(
        self, starts: ArrayLike, ends: ArrayLike, color: ArrayLike, draw_pass: DrawPass, *, width: float = 1
    ) -> None:
        """Add lines between world points, `width` screen pixels wide."""
        if np.size(starts):
            view = self.view
            quads = line_quads(
                view.to_screen(starts), view.to_screen(ends), color, width, (view.width, view.height)
            )
            self.draw(quads, draw_pass, screen=True)

    def circles(
        self, centers: ArrayLike, radii: ArrayLike, color: ArrayLike, draw_pass: DrawPass, *, width: float = 1
    ) -> None:
        """Add circles that face the screen, around world points. A width of zero fills."""
        if np.size(centers):
            quads = circle_quads(
                self.view.to_screen(centers), np.multiply(radii, self.view.zoom), color, width
            )
            self.draw(quads, draw_pass, screen=True)

    def calls(self) -> list[Call]:
        """Everything, first to last. A batch is cut only where something else lies between its layers."""
        pieces = sorted(piece for entry in self._entries for piece in self._pieces(entry))
        calls: list[Call] = []
        last = -1
        for _, _, (_, number), start, stop in pieces:
            if number == last:
                calls[-1] = calls[-1]._replace(stop=stop)
            else:
                calls.append(self._entries[number].call._replace(start=start, stop=stop))
            last = number
        return calls

    def _world_matrix(self, parallax: tuple[float, float]) -> Array:
        matrix: Array = self._world.copy()
        if parallax != (1, 1):
            matrix[:, 3] += matrix[:, :2] @ self.view.parallax_shift(*parallax)
        if self.view.snap:
            matrix[:2, 3] = np.floor(matrix[:2, 3] + 0.5)
        return matrix

    def _pieces(self, entry: _Entry) -> Iterator[tuple[int, int, tuple[int, int], int, int]]:
        cuts = {0, len(entry.layers)}
        if len(entry.layers) > 1:
            others = [
                other.layers for other in self._entries if other.stage == entry.stage and other is not entry
            ]
            if others:
                between = np.concatenate(others)
                cuts.update(np.searchsorted(entry.layers, between, "left").tolist())
                cuts.update(np.searchsorted(entry.layers, between, "right").tolist())
        for first, last in pairwise(sorted(cuts)):
            start = max(int(entry.starts[first]), entry.call.start)
            stop = min(int(entry.starts[last]), entry.call.stop)
            if start < stop:
                yield entry.stage, int(entry.layers[first]), entry.rank, start, stop

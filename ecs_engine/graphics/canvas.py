"""Collects what one world shows in one frame, and puts it in order."""

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from math import floor

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.graphics.batches import DEPTH_BITS, FRONT, UNTINTED, Batch, Call, Row, Triangles
from ecs_engine.graphics.lighting import Lighting
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.steps import Effect, Inset, Step
from ecs_engine.graphics.strokes import circle_quads, line_quads
from ecs_engine.graphics.view import View
from ecs_engine.tables import Array

_TILES, _ENTITIES, _HUD = DrawPass.TILES, DrawPass.ENTITIES, DrawPass.HUD

_LIGHT, _EFFECTS, _INSETS, _LAST_EFFECTS = 0.25, 0.5, _HUD.value - 0.5, _HUD.value + 0.5

_ALWAYS_SHOWN = (-(1 << 32), -(1 << 31)), (1 << 30, 1 << 31)
"""Layers: those of backgrounds and scenery, and the one that a game's own drawing has unless it chooses."""

_Entry = tuple[float, int, tuple[int, int], Step, Array | None, int]
"""What sorts a step: its stage, its first layer and its rank. Then the step, its own layers, and their base.

Stages never mix: the world, its light, its effects, each overlay, other views, the HUD, the last effects.
"""


class Canvas:
    """What drawers draw on. `scale` is the target's pixels to a screen pixel, across and up.

    Of the world, it keeps only `layers`, which are as a Camera's.
    """

    def __init__(
        self,
        view: View,
        passes: DrawPass,
        *,
        scale: tuple[float, float] = (1, 1),
        has_depth: bool = False,
        layers: Iterable[int | tuple[int, int]] | None = None,
    ) -> None:
        self.view = view
        self.scale = scale
        self.is_screen = True
        """False for the view of a camera with a viewport or a picture."""
        self.has_background = False
        """Whether that camera has a background of its own, which a map's must not cover."""
        self._passes = passes.value
        self._has_depth, self._layers = has_depth, layers
        self._entries: list[_Entry] = []
        self._added = 0
        self._screen = (scale[0], 0.0, 0.0, 0.0), (0.0, scale[1], 0.0, 0.0), (0.0, 0.0, 0.0, 0.0)
        self._world: Sequence[Row] = (view.matrix * ((scale[0],), (scale[1],), (1,))).tolist()
        if view.snap:
            across, up, depth = self._world
            self._world = (*across[:3], floor(across[3] + 0.5)), (*up[:3], floor(up[3] + 0.5)), depth

    def shows(self, draw_pass: DrawPass) -> bool:
        """Whether a pass is shown, or any of several."""
        return draw_pass._value_ & self._passes != 0

    def visible(self) -> tuple[float, float, float, float]:
        """The (left, bottom, right, top) of a 2D world that holds all that is on the screen."""
        xs, ys, _ = self.view.corners.T.tolist()
        return min(xs), min(ys), max(xs), max(ys)

    def draw(
        self,
        batch: Batch,
        draw_pass: DrawPass,
        *,
        layer: int = 0,
        depth: int | None = None,
        offset: Sequence[float] = (0, 0),
        tint: int = UNTINTED,
        screen: bool = False,
        depth_tested: bool = True,
        decal: bool = False,
        part: tuple[int, int] | None = None,
    ) -> None:
        """Add a batch, or the `part` of its draw order from one place up to another.

        It is in screen pixels if `screen` is set or the pass is the HUD. Quads with layers of their own have
        `layer` and `depth` added to them; see DEPTH_BITS. In 3D, solid things hide what is `depth_tested`,
        and a `decal` shows only where it lies on one.
        """
        start, stop = part or (0, batch.sections[0].shape[0])
        bit = draw_pass._value_
        if start >= stop or not bit & self._passes:
            return
        screen, in_world = screen or draw_pass is _HUD, draw_pass is _TILES or draw_pass is _ENTITIES
        x, y, z = (*offset, 0)[:3]
        (a, b, c, d), (e, f, g, h), (i, j, k, m) = self._screen if screen else self._world
        matrix = (
            (a, b, c, d + (a * x + b * y + c * z)),
            (e, f, g, h + (e * x + f * y + g * z)),
            (i, j, k, m + (i * x + j * y + k * z)),
        )
        deep = self._has_depth and depth_tested and in_world and not screen and type(batch) is not Triangles
        call = Call(
            batch, start, stop, matrix, int(tint), deep, deep and decal, draw_pass is _TILES and not screen
        )
        depth = (0 if draw_pass is _TILES else FRONT) if depth is None else depth
        layer, own = (int(layer) << DEPTH_BITS) + depth, batch.layers
        first = layer if own is None else layer + int(own[start])
        self._added += 1
        heappush(self._entries, (0 if in_world else bit, first, (bit, self._added), call, own, layer))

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

    def light(self, lighting: Lighting, top_layer: int | None = None) -> None:
        """Light the whole world, or its layers up to one."""
        if top_layer is None:
            self._add(_LIGHT, lighting)
        else:
            heappush(self._entries, (0, int(top_layer) + 1 << DEPTH_BITS, (0, 0), lighting, None, 0))

    def add_effect(self, effect: Effect, *, over_hud: bool) -> None:
        self._add(_LAST_EFFECTS if over_hud else _EFFECTS, effect)

    def add_inset(self, inset: Inset) -> None:
        self._add(_INSETS, inset)

    def calls(self) -> list[Step]:
        """Take everything, first to last. A batch is cut only where another lies between its layers."""
        if self._layers is not None:
            self._keep_layers(self._layers)
        entries, calls = self._entries, []
        while entries:
            stage, _, rank, call, own, base = heappop(entries)
            if own is not None and entries and entries[0][0] == stage and type(call) is Call:
                _, next_layer, next_rank, *_ = entries[0]
                cut = int(own[: call.stop].searchsorted(next_layer - base + (rank < next_rank)))
                if cut < call.stop:
                    heappush(
                        entries, (stage, base + int(own[cut]), rank, call._replace(start=cut), own, base)
                    )
                    call = call._replace(stop=cut)
            calls.append(call)
        return calls

    def _add(self, stage: float, step: Step) -> None:
        self._added += 1
        heappush(self._entries, (stage, 0, (0, self._added), step, None, 0))

    def _keep_layers(self, layers: Iterable[int | tuple[int, int]]) -> None:
        below, above = _ALWAYS_SHOWN
        chosen = (run if isinstance(run, tuple) else (run, run) for run in layers)
        runs = [below, *((max(low, below[1] + 1), min(high, above[0] - 1)) for low, high in chosen), above]
        spans = [(low << DEPTH_BITS, high + 1 << DEPTH_BITS) for low, high in runs]
        kept: list[_Entry] = []
        for entry in self._entries:
            stage, first, rank, call, own, base = entry
            if stage or not isinstance(call, Call):
                kept.append(entry)
            elif own is None:
                kept += [entry] * any(low <= first < end for low, end in spans)
            else:
                cuts = own[call.start : call.stop].searchsorted(np.subtract(spans, base)) + call.start
                kept += [
                    (stage, base + int(own[start]), rank, call._replace(start=start, stop=stop), own, base)
                    for start, stop in cuts.tolist()
                    if start < stop
                ]
        heapify(kept)
        self._entries = kept

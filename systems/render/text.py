"""Draws Text: one batch for the world, and one for the HUD."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.menu import Menu
from ecs_engine.components.placement import Transform
from ecs_engine.components.text import Text
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.table import Table
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.batches import Mode, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.systems.render.glyph_runs import INK, PAGE, RECT, SOURCE, GlyphRuns
from ecs_engine.systems.render.tints import faded
from ecs_engine.systems.shared.history import drawn_poses
from ecs_engine.systems.shared.text import corner_offsets, pivot_fractions, plane_frames, screen_frames

REBASE_STEP = 4096
"""World units. Origins are given from the multiple of this nearest the camera, where float32 is precise."""


class _Labels(NamedTuple):
    """All that a batch is made from, with an element for each Text."""

    rows: Rows
    revisions: Array
    layers: Array
    modes: Array
    frames: Array
    """(n, 3, 2): the block's top left, and its right and up."""
    inks: Array
    """(n, 4)."""


class _LabelBatch:
    """Keeps its quads while their labels stay the same, and their pictures while only places change."""

    def __init__(self) -> None:
        self._labels: _Labels | None = None

    def quads(self, labels: _Labels, runs: GlyphRuns) -> Quads:
        same = [
            self._labels is not None and np.array_equal(labels[i], self._labels[i])
            for i in range(len(labels))
        ]
        self._labels = labels
        if not all(same[:4]):
            self._rebuild(labels, runs)
        if not all(same):
            quads, frames = self._quads, labels.frames.astype(np.float32).repeat(self._counts, axis=0)
            quads.origin[:, :2], quads.right[:, :2], quads.up[:, :2] = (
                frames[:, 0],
                frames[:, 1],
                frames[:, 2],
            )
            quads.tint[:] = labels.inks.take(self._ink_places)
            quads.touch(Quads.PLACE)
            quads.touch(Quads.AXES)
        return self._quads

    def _rebuild(self, labels: _Labels, runs: GlyphRuns) -> None:
        parts = runs.runs[labels.rows].tolist()
        run = np.concatenate(parts)
        self._counts = np.fromiter(map(len, parts), np.intp)
        owners = np.arange(len(parts)).repeat(self._counts)
        self._ink_places = owners * labels.inks.shape[1] + run[:, INK].astype(np.intp)
        self._quads = Quads(
            list(runs.atlas.pages),
            np.zeros((len(run), 2)),
            run[:, SOURCE],
            rect=run[:, RECT],
            texture=run[:, PAGE],
            mode=labels.modes[owners],
            layers=labels.layers[owners] if len(run) else None,
        )


class TextDrawer:
    """Reads Text, Menu, ScreenAnchor and Transform."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._runs = GlyphRuns(world)
        self._in_world, self._on_hud = _LabelBatch(), _LabelBatch()

    def draw(self, canvas: Canvas) -> None:
        world, view, store = self._world, canvas.view, store_of(self._world)
        table = store.table(Text)
        if not len(table):
            return
        rows = store.select(Text, Transform).rows
        rows = rows[table["visible"][rows]]
        fractions = pivot_fractions(world, table, rows)
        self._runs.update(table, rows, fractions[:, 0], max(canvas.scale))

        poses = drawn_poses(world, rows, snap=view.snap)
        anchored, frames = screen_frames(world, view, rows, poses)
        filtered = table["font"][rows] != 0
        # A filtered glyph between two pixels is a blur.
        frames[anchored & filtered, 0] = np.floor(frames[anchored & filtered, 0] + 0.5)
        base = np.zeros(2)
        if world.dimensions == 2:
            base = np.rint(np.divide(view.center[:2], REBASE_STEP)) * REBASE_STEP
            frames[~anchored] = plane_frames(poses)[~anchored]
            frames[~anchored, 0] -= base
        frames[:, 0] += np.einsum(
            "na,nab->nb", corner_offsets(self._runs.sizes[rows], fractions), frames[:, 1:]
        )

        modes = filtered * Mode.SMOOTH.value
        labels = _Labels(
            rows, self._runs.revisions[rows], table["layer"][rows], modes, frames, self._inks(table, rows)
        )
        if not anchored.all() and canvas.shows(DrawPass.ENTITIES):
            quads = self._in_world.quads(_Labels(*(part[~anchored] for part in labels)), self._runs)
            canvas.draw(quads, DrawPass.ENTITIES, offset=base.tolist(), screen=world.dimensions == 3)
        if anchored.any() and canvas.shows(DrawPass.HUD):
            canvas.draw(
                self._on_hud.quads(_Labels(*(part[anchored] for part in labels)), self._runs), DrawPass.HUD
            )

    def _inks(self, table: Table, rows: Rows) -> Array:
        menus, fill = store_of(self._world).table(Menu), table["color"][rows]
        selected = menus["color"].take(rows, mode="clip") if len(menus) else fill
        colors = np.column_stack([fill, selected, table["outline"][rows], table["shadow"][rows]])
        return faded(colors, table["alpha"][rows, None])

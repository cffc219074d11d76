"""Draws Text: one batch for the world, and one for the HUD."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.menu import Menu
from ecs_engine.components.placement import Transform
from ecs_engine.components.text import Text
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.names import NO_NAME
from ecs_engine.core.storage import Storage
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.batches import Mode, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.anchors import anchor_points
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.spatial.poses import Poses
from ecs_engine.systems.render.glyph_runs import INK, PAGE, RECT, SOURCE, GlyphRuns, fonts_version
from ecs_engine.systems.render.sprites import REGION
from ecs_engine.systems.render.tints import faded
from ecs_engine.ui.text import corner_offsets, pivot_fractions, plane_frames, screen_frames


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
        self.quads: Quads | None = None
        self._contents: list[bytes] = []
        self._looks: list[bytes] = []

    def update(self, labels: _Labels, chosen: Array, runs: GlyphRuns) -> None:
        if not chosen.any():
            self.quads = None
            return
        labels = labels if chosen.all() else _Labels(*(part[chosen] for part in labels))
        *contents, frames, inks = (part.tobytes() for part in labels)
        if self.quads is None or contents != self._contents:
            self.quads, self._contents, self._looks = self._pictures(labels, runs), contents, []
        if [frames, inks] != self._looks:
            self._place(self.quads, labels)
            self._looks = [frames, inks]

    def _place(self, quads: Quads, labels: _Labels) -> None:
        frames = labels.frames.astype(np.float32).repeat(self._counts, axis=0)
        for axis, vectors in enumerate((quads.origin, quads.right, quads.up)):
            vectors[:, :2] = frames[:, axis]
        quads.tint[:] = labels.inks.take(self._ink_places)
        quads.touch(Quads.PLACE)
        quads.touch(Quads.AXES)

    def _pictures(self, labels: _Labels, runs: GlyphRuns) -> Quads:
        parts = runs.runs[labels.rows].tolist()
        run = np.concatenate(parts)
        self._counts = np.fromiter(map(len, parts), np.intp)
        owners = np.arange(len(parts)).repeat(self._counts)
        self._ink_places = owners * labels.inks.shape[1] + run[:, INK].astype(np.intp)
        return Quads(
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
        self._inputs: list[object] = []

    def draw(self, canvas: Canvas) -> None:
        world, view, store = self._world, canvas.view, store_of(self._world)
        table = store.table(Text)
        if not len(table):
            return
        rows = store.select(Text, Transform).rows
        rows = rows[table["visible"][rows]]
        poses, flat = drawn_poses(world, rows, snap=view.snap), world.dimensions == 2
        base = [round(along / REGION) * REGION for along in view.center[:2]] if flat else [0, 0]
        inputs = [
            base if flat else view,
            view.width,
            view.height,
            canvas.scale,
            *self._read(table, rows, poses),
        ]
        if inputs != self._inputs:
            self._update(canvas, table, rows, poses, base)
            self._inputs = inputs
        if self._in_world.quads is not None:
            canvas.draw(self._in_world.quads, DrawPass.ENTITIES, offset=base, screen=not flat)
        if self._on_hud.quads is not None:
            canvas.draw(self._on_hud.quads, DrawPass.HUD)

    def _read(self, table: Storage, rows: Rows, poses: Poses) -> list[object]:
        """All in the world that decides how these rows look, in a form that is quick to compare."""
        world, menus = self._world, store_of(self._world).table(Menu)
        arrays = [rows, *poses, anchor_points(world, rows), menus.rows]
        arrays += [column[rows] for column in table.columns.values()]
        arrays += [menus[field][menus.rows] for field in ("selected", "color")]
        texts = list(map(table.objects["text"].__getitem__, rows.tolist()))
        return [texts, fonts_version(world, table, rows), *(array.tobytes() for array in arrays)]

    def _update(self, canvas: Canvas, table: Storage, rows: Rows, poses: Poses, base: list[int]) -> None:
        world, runs = self._world, self._runs
        fractions = pivot_fractions(world, table, rows)
        runs.update(table, rows, fractions[:, 0], max(canvas.scale))
        anchored, frames = screen_frames(world, canvas.view, rows, poses)
        if world.dimensions == 2 and not anchored.all():
            frames[~anchored] = plane_frames(poses)[~anchored]
            frames[~anchored, 0] -= base
        filtered = table["font"][rows] != NO_NAME
        if filtered.any():
            # A filtered glyph between two pixels is a blur.
            frames[anchored & filtered, 0] = np.floor(frames[anchored & filtered, 0] + 0.5)
        corners = corner_offsets(runs.sizes[rows], fractions)
        frames[:, 0] += corners[:, :1] * frames[:, 1] + corners[:, 1:] * frames[:, 2]
        modes, inks = filtered * Mode.SMOOTH.value, self._inks(table, rows)
        labels = _Labels(rows, runs.revisions[rows], table["layer"][rows], modes, frames, inks)
        self._in_world.update(labels, ~anchored, runs)
        self._on_hud.update(labels, anchored, runs)

    def _inks(self, table: Storage, rows: Rows) -> Array:
        menus, fill = store_of(self._world).table(Menu), table["color"][rows]
        selected = menus["color"].take(rows, mode="clip") if len(menus) else fill
        colors = np.column_stack([fill, selected, table["outline"][rows], table["shadow"][rows]])
        return faded(colors, table["alpha"][rows, None])

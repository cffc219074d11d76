"""Draws Text. A text is laid out again only when its words or its layout change."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.components.menu import Menu
from ecs_engine.components.text import Text
from ecs_engine.core.kernels import Bools, Floats, Int8s, Int32s, Ints, UInt32s, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.vectors import Vector, scale
from ecs_engine.graphics.batches import Mode
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.fonts.atlas import Atlas
from ecs_engine.graphics.order import BLANK, show
from ecs_engine.graphics.pool import Pool, resize_chain, set_axes, set_origin, set_picture, set_tint
from ecs_engine.spatial.history import Moment, drawn_pose
from ecs_engine.systems.render.glyph_runs import (
    OUTLINE,
    OWN_COLOR,
    SELECTED,
    SHADOW,
    GlyphRun,
    glyph_run,
    own_color,
)
from ecs_engine.systems.render.placement import PART_BITS, Layout, is_finite, layer_of, origin_of
from ecs_engine.systems.render.pooled import PooledDrawer
from ecs_engine.tables import Rows, grown
from ecs_engine.ui.text import pivot_of, typeset

MIN_PAGE_LIMIT = 16
"""Pages. Past this and twice what was last in use, glyphs that nothing shows any more are swept out."""

KEY_LENGTH = 10


class TextColumns(NamedTuple):
    font: Int32s
    size: Floats
    color: UInt32s
    alpha: Floats
    pivot: Int8s
    align: Int8s
    wrap: Floats
    line_spacing: Floats
    shadow: UInt32s
    outline: UInt32s
    layer: Int32s
    visible: Bools
    shown: Int32s


class MenuColumns(NamedTuple):
    selected: Int32s
    color: UInt32s


class TextDrawer(PooledDrawer):
    """Reads Text and Menu."""

    def __init__(self, world: World) -> None:
        super().__init__(world, Text, Menu)
        self.faces_camera = world.dimensions == 3
        self._menus = world.table(Menu)
        self._atlas, self._page_limit = Atlas(), 0
        self._fonts_version = self._density = 0
        self._contents: dict[int, tuple[object, ...]] = {}
        """What each row's quads were laid out from."""
        self._sizes = np.zeros((0, 3))
        """By row: width, height, and 1 if its font is filtered."""

    def outdated(self, canvas: Canvas) -> bool:
        pages = len(self._atlas.pages)
        self._page_limit = self._page_limit or max(MIN_PAGE_LIMIT, 2 * pages)
        setting = self.world.assets.version if self.world.has_assets else 0, math.ceil(max(canvas.scale))
        if setting == (self._fonts_version, self._density) and pages <= self._page_limit:
            return False
        self._fonts_version, self._density = setting
        self._atlas, self._page_limit, self._contents = Atlas(), 0, {}
        self.batch.quads.textures = self._atlas.pages
        return True

    def edit(self, rows: Rows, layout: Layout) -> Rows:
        if self._sizes.shape[0] < layout.entities.size:
            self._sizes = grown(self._sizes, layout.entities.size)
        texts, menus = self.table.read_as(TextColumns), self._menus.read_as(MenuColumns)
        is_menu, keys = self._menus.has(rows), np.empty((rows.size, KEY_LENGTH))
        _layout_keys(self.batch.pool, layout, texts, menus, is_menu, rows, keys)
        made: dict[object, tuple[GlyphRun, tuple[int, int, bool]]] = {}
        # Strings are Python objects, so only Python can compare them.
        for row, key, visible, has_quads in zip(
            rows.tolist(), keys.tolist(), texts.visible[rows], self.batch.pool.first[rows], strict=True
        ):
            text = self.table.component(row)
            content = repr(text.text), *key
            if visible and not (has_quads and self._contents.get(row) == content):
                if content not in made:
                    face, block = typeset(self.world, text, key[0], layout.entities[row])
                    run = glyph_run(self.world, self._atlas, text, face, block, int(key[1]), self._density)
                    made[content] = run, (block.width, block.height, face.smooth)
                run, self._sizes[row] = made[content]
                while not _write_run(self.batch.pool, row, run):
                    self.batch.grow(run.inks.size)
                self._contents[row] = content
        _write_inks(self.batch.pool, layout, texts, menus, is_menu, rows)
        return rows

    def place(self, rows: Rows, moment: Moment, layout: Layout, canvas: Canvas) -> int:
        return _write_poses(
            self.batch.pool, layout, self.table.read_as(TextColumns), self._sizes, rows, moment
        )


@kernel
def _layout_keys(
    pool: Pool,
    layout: Layout,
    texts: TextColumns,
    menus: MenuColumns,
    is_menu: Bools,
    rows: Ints,
    keys: Floats,
) -> None:
    """List the numbers that decide each row's layout, and free the quads of hidden texts.

    The first is the pivot's fraction of the width, and the second the selected line.
    """
    for index in range(len(rows)):
        row = rows[index]
        keys[index, 0] = layout.fractions[pivot_of(texts.pivot[row], layout.anchors[row]), 0]
        keys[index, 1] = menus.selected[row] if is_menu[index] else -1
        keys[index, 2], keys[index, 3], keys[index, 4] = texts.font[row], texts.size[row], texts.align[row]
        keys[index, 5], keys[index, 6] = texts.wrap[row], texts.line_spacing[row]
        keys[index, 7], keys[index, 8] = texts.shadow[row] != 0, texts.outline[row] != 0
        keys[index, 9] = texts.shown[row]
        if not texts.visible[row]:
            resize_chain(pool, row, 0)


@kernel
def _write_run(pool: Pool, row: int, run: GlyphRun) -> bool:
    """Give a row the pictures of a run. False if the pool must grow first."""
    if not resize_chain(pool, row, len(run.inks)):
        return False
    quad = pool.first[row]
    for index in range(len(run.inks)):
        glyph = run.pictures[index]
        set_picture(
            pool, quad, (glyph.left, glyph.bottom, glyph.right, glyph.top), glyph.source, glyph.texture, 0
        )
        pool.links[quad].part = run.inks[index]
        quad = pool.links[quad].following
    return True


@kernel
def _write_inks(
    pool: Pool, layout: Layout, texts: TextColumns, menus: MenuColumns, is_menu: Bools, rows: Ints
) -> None:
    """Tint each row's quads, and put them in the draw order."""
    for index in range(len(rows)):
        row = rows[index]
        quad, rank = pool.first[row], layout.entities[row] << PART_BITS
        while quad != BLANK:
            ink, color = pool.links[quad].part, texts.color[row]
            if ink == SELECTED and is_menu[index]:
                color = menus.color[row]
            elif ink >= OWN_COLOR:
                color = own_color(ink, color)
            elif ink in (OUTLINE, SHADOW):
                color = texts.outline[row] if ink == OUTLINE else texts.shadow[row]
            set_tint(pool, quad, color, texts.alpha[row])
            show(pool.order, quad, layer_of(layout, row, texts.layer[row]), rank)
            quad, rank = pool.links[quad].following, rank + 1


@kernel
def _write_poses(
    pool: Pool, layout: Layout, texts: TextColumns, sizes: Floats, rows: Ints, moment: Moment
) -> int:
    for index in range(len(rows)):
        row, pose = rows[index], drawn_pose(moment, rows[index])
        if not is_finite(pose):
            return index
        x, y, z = origin_of(layout, row, pose, True)
        right: Vector = pose.xx, pose.yx, 0.0
        up: Vector = pose.xy, pose.yy, 0.0
        filtered, on_hud = sizes[row, 2] != 0, layout.anchors[row] >= 0
        if on_hud and filtered:
            # A filtered glyph between two pixels is a blur.
            x, y = math.floor(x + 0.5), math.floor(y + 0.5)
        elif not on_hud and not layout.flat:
            right = scale(layout.right, math.hypot(pose.xx, pose.yx))
            up = scale(layout.up, math.hypot(pose.xy, pose.yy))
        # From the pivot to the top left is whole pixels, so that pixel art stays sharp.
        pivot = pivot_of(texts.pivot[row], layout.anchors[row])
        u = -math.floor(sizes[row, 0] * layout.fractions[pivot, 0])
        v = math.floor(sizes[row, 1] * layout.fractions[pivot, 1])
        corner = x + right[0] * u + up[0] * v, y + right[1] * u + up[1] * v, z + right[2] * u + up[2] * v
        quad = pool.first[row]
        while quad != BLANK:
            set_origin(pool, quad, corner)
            set_axes(pool, quad, right, up, Mode.SMOOTH.value if filtered else 0)
            quad = pool.links[quad].following
    return -1

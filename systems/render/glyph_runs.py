"""Keeps each Text laid out as glyph records, and lays out again only those that changed."""

from math import ceil

import numpy as np

from ecs_engine.components.menu import Menu
from ecs_engine.components.text import Text
from ecs_engine.core.fields import Array, Rows, grown
from ecs_engine.core.storage import Storage
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.fonts.atlas import Atlas
from ecs_engine.graphics.fonts.face import Face
from ecs_engine.graphics.fonts.layout import Block
from ecs_engine.ui.text import MAX_SIZE, face_of, typeset

RECT, SOURCE, PAGE, INK = slice(0, 4), slice(4, 8), 8, 9
"""The columns of a run, which has a row for each quad. RECT is from the block's top left, with y up."""

FILL, SELECTED, OUTLINE, SHADOW = range(4)
"""Inks."""

POINTER = "\N{BLACK RIGHT-POINTING TRIANGLE}"
POINTER_REACH = 9
"""Pixels of the built-in font from a menu's pointer to its item."""

MIN_PAGE_LIMIT = 16
"""Pages. Past this and twice what was last in use, glyphs that nothing shows any more are swept out."""

_LAYOUT_FIELDS = ("font", "size", "align", "wrap", "line_spacing")
_KEY_LENGTH = len(_LAYOUT_FIELDS) + 4
_NO_SELECTION = -1


def fonts_version(world: World, table: Storage, rows: Rows) -> int:
    """Changes when a font may have been reloaded. A world that uses none need have no assets."""
    return world.assets.version if table["font"][rows].any() else 0


class GlyphRuns:
    """Indexed by row and compared by content, so it does not matter which entity a row held before."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._setting: tuple[int, int] | None = None
        self._page_limit = MIN_PAGE_LIMIT
        self.revisions: Array = np.zeros(0, np.int64)
        """Rises in a row whenever its run is replaced."""
        self.sizes: Array = np.zeros((0, 2))
        self.runs: Array = np.zeros(0, object)
        self._texts: Array = np.zeros(0, object)
        self._keys: Array = np.zeros((0, _KEY_LENGTH))
        self._seen: tuple[int, int] | None = None
        self._present: Array = np.zeros(0, object)
        self.atlas = Atlas()

    def update(self, table: Storage, rows: Rows, across: Array, scale: float) -> None:
        """`scale` is the target's pixels to a screen pixel."""
        if len(self.runs) < len(table.instances):
            self._grow(len(table.instances))
        setting = fonts_version(self._world, table, rows), ceil(scale)
        sweep = setting != self._setting or len(self.atlas.pages) > self._page_limit
        if sweep:
            self._setting, self.atlas = setting, Atlas()
            self._keys[:] = np.nan
        if self._seen != (table.version, table.edits):
            self._seen = table.version, table.edits
            self._present = np.fromiter(table.objects["text"], object)
        keys = self._layout_keys(table, rows, across)
        changed = (keys != self._keys[rows]).any(axis=1) | (self._present[rows] != self._texts[rows])
        self._lay_out(table, rows[changed], keys[changed], ceil(scale))
        if sweep:
            self._page_limit = max(MIN_PAGE_LIMIT, 2 * len(self.atlas.pages))

    def _grow(self, length: int) -> None:
        self.revisions, self.sizes = grown(self.revisions, length), grown(self.sizes, length)
        self.runs, self._texts = grown(self.runs, length), grown(self._texts, length)
        self._keys = grown(self._keys, length)
        self._seen = None

    def _layout_keys(self, table: Storage, rows: Rows, across: Array) -> Array:
        menus = store_of(self._world).table(Menu)
        selected = np.full(len(rows), _NO_SELECTION)
        if len(menus):
            is_menu = menus.has(rows)
            selected[is_menu] = menus["selected"][rows[is_menu]]
        effects = [table[field][rows] != 0 for field in ("shadow", "outline")]
        return np.column_stack(
            [*(table[field][rows] for field in _LAYOUT_FIELDS), *effects, across, selected]
        )

    def _lay_out(self, table: Storage, rows: Rows, keys: Array, density: int) -> None:
        made: dict[tuple[object, ...], tuple[Array, Block]] = {}
        for row, key in zip(rows.tolist(), keys.tolist(), strict=True):
            text: Text = table.instances[row]
            *_, across, selected = key
            content = repr(text.text), *key
            if content not in made:
                face, block = typeset(self._world, text, across, table.entity_at(row))
                made[content] = self._run(text, face, block, int(selected), density), block
            self.runs[row], block = made[content]
            self.sizes[row] = block.width, block.height
            self._texts[row], self._keys[row] = text.text, key
            self.revisions[row] += 1

    def _run(self, text: Text, face: Face, block: Block, selected: int, density: int) -> Array:
        """Shadows, then outlines, then letters, so that no letter is covered by its neighbour's."""
        density = 1 if text.font is None else min(density, MAX_SIZE // max(round(text.size), 1))
        fine = face_of(self._world, text.font, round(text.size) * density) if density > 1 else face
        marks = [
            (fine, cluster, line.left + pen, line.top, SELECTED if line.paragraph == selected else FILL)
            for line in block.lines
            for cluster, pen in zip(line.clusters, line.pens, strict=True)
        ]
        chosen = next((line for line in block.lines if line.paragraph == selected and line.clusters), None)
        if chosen:
            small, pointer = (face_of(self._world, None, text.size * factor) for factor in (1, density))
            top = chosen.top + (face.line_height - small.line_height) // 2
            marks.append((pointer, POINTER, chosen.left - POINTER_REACH * small.stroke, top, SELECTED))

        letters = self._records(marks, 0, density)
        layers = [letters]
        if text.outline:
            layers.insert(0, self._records(marks, face.stroke, density))
            layers[0][:, INK] = OUTLINE
        if text.shadow:
            layers.insert(0, layers[0].copy())
            layers[0][:, RECT] += np.array([1, -1, 1, -1]) * face.stroke
            layers[0][:, INK] = SHADOW
        return np.concatenate(layers)

    def _records(self, marks: list[tuple[Face, str, int, int, int]], outline: int, density: int) -> Array:
        records = []
        for face, cluster, x, y, ink in marks:
            left, top, width, height, page, u, v = self.atlas.stamp(face, cluster, outline * density)
            if width:
                left, top = x * density + left, -y * density - top
                records.append((left, top - height, left + width, top, u, v, width, height, page, ink))
        run = np.array(records, np.float32).reshape(-1, INK + 1)
        run[:, RECT] /= density
        return run

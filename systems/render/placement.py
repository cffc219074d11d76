"""Which rows moved since the last frame, and the view and anchors that kernels place quads by."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.components.sprite import Hidden, Parallax, ScreenAnchor, YSort
from ecs_engine.core.kernels import Floats, Int8s, Int32s, Ints, inline
from ecs_engine.core.world import World
from ecs_engine.geometry.vectors import Vector
from ecs_engine.graphics.batches import DEPTH_BITS
from ecs_engine.graphics.view import View
from ecs_engine.spatial.anchors import PIVOT_FRACTIONS, anchor_points
from ecs_engine.spatial.hierarchy import SubtreeWatch, hierarchy_of
from ecs_engine.spatial.history import DrawnWatch
from ecs_engine.spatial.poses import Affine
from ecs_engine.spatial.visibility import are_hidden
from ecs_engine.tables import NO_ROWS, Rows, grown

REGION = 16384
"""World units. Places are sent from the nearest multiple of this to the camera, since 32-bit floats that
are much larger lose parts of a pixel."""

HUD_LAYER = 1 << 32
"""Added to the layers of what is on the HUD, so that one draw order holds the world and then the HUD."""

PART_BITS = 22
"""A quad's rank is its entity, and then this many bits for its place among that entity's quads."""


class Layout(NamedTuple):
    entities: Ints
    anchors: Int8s
    """By row: the place in `Pivot` of the ScreenAnchor that it has or inherits, or -1."""
    fractions: Floats
    screen: tuple[float, float]
    base: tuple[float, float]
    """The world point that places are measured from."""
    right: Vector
    up: Vector
    """The world's unit vectors that point right and up on the screen."""
    flat: bool
    sorters: Int32s
    """By row: the row of the YSort that it has or inherits, or -1. It may end early."""


class Placement:
    """A world resource that the RenderSystem updates as each frame begins."""

    layout: Layout

    def __init__(self, world: World) -> None:
        self._world = world
        self._moves = DrawnWatch(world, ScreenAnchor, YSort, presence=(Parallax,))
        self._anchorings = SubtreeWatch(world, ScreenAnchor, presence=(Hidden, YSort))
        self._anchors = np.zeros(0, np.int8)
        self._y_sorts, self._sorters = world.table(YSort), np.zeros(0, np.int32)
        self._shown: tuple[tuple[int, ...], bool] = (0,), True
        self.hidden = np.zeros(0, np.bool_)
        """By row: whether it is Hidden, anchored to another view, or in a world that is not shown."""
        self.frame = 0
        """How many frames have begun. A drawer that misses one must start afresh."""
        self.moved = self.reanchored = NO_ROWS
        """The rows whose drawn pose, and whose anchor, hiding or YSort, may have changed since last frame."""

    def update(self, view: View, cameras: tuple[int, ...], shows_world: bool) -> None:
        """`cameras` are the values of `ScreenAnchor.camera` whose HUD this view shows."""
        world, entities = self._world, self._world.row_entities
        self.frame += 1
        if self._anchors.size < entities.size:
            self._anchors = grown(self._anchors + 1, entities.size) - 1
            self.hidden = grown(self.hidden, entities.size)
        self.moved, self.reanchored = self._moves.poll(), self._anchorings.poll()
        if (cameras, shows_world) != self._shown:
            self._shown, self.reanchored = (cameras, shows_world), np.arange(entities.size)
        if self.reanchored.size:
            rows = self.reanchored[self.reanchored < entities.size]
            self._anchors[rows] = anchor_points(world, rows)
            self.hidden[rows] = are_hidden(world, rows) | (self._anchors[rows] < 0) & (not shows_world)
            if self._y_sorts or self._sorters.size:
                self._find_sorters(rows)
            if (rows := rows[self._anchors[rows] >= 0]).size:
                table = world.table(ScreenAnchor)
                wanted = table["camera"][hierarchy_of(world).nearest(rows, table.has)]
                self.hidden[rows] |= (wanted[:, None] != cameras).all(axis=1)
        if not shows_world:
            # What was just spawned has moved too.
            in_world = self._anchors[self.moved] < 0
            self.hidden[self.moved[in_world]], self.moved = True, self.moved[~in_world]
        base = round(view.center[0] / REGION) * REGION, round(view.center[1] / REGION) * REGION
        right, up, _ = view.axes.tolist()
        screen, flat = (view.width, view.height), world.dimensions == 2
        self.layout = Layout(
            entities, self._anchors, PIVOT_FRACTIONS, screen, base, (*right,), (*up,), flat, self._sorters
        )

    def _find_sorters(self, rows: Rows) -> None:
        """In a 3D world depth decides, so only the HUD is y-sorted."""
        if self._sorters.size < self._anchors.size:
            self._sorters = grown(self._sorters + 1, self._anchors.size) - 1
        found = hierarchy_of(self._world).nearest(rows, self._y_sorts.has)
        self._sorters[rows] = np.where((self._anchors[rows] >= 0) | (self._world.dimensions == 2), found, -1)


@inline
def layer_of(layout: Layout, row: int, layer: int) -> int:
    """The key to sort a row by: its own layer, raised by HUD_LAYER if it is on the HUD, at depth 0."""
    hud: int = HUD_LAYER
    return (int(layer) + (hud if layout.anchors[row] >= 0 else 0)) * (1 << DEPTH_BITS)


@inline
def origin_of(layout: Layout, row: int, pose: Affine, whole_anchor: bool) -> Vector:
    """Where a pose is drawn: in screen pixels on the HUD, and else from the base."""
    anchor = layout.anchors[row]
    if anchor < 0:
        return pose.x - layout.base[0], pose.y - layout.base[1], 0.0 if layout.flat else pose.z
    x = layout.fractions[anchor, 0] * layout.screen[0]
    y = (1 - layout.fractions[anchor, 1]) * layout.screen[1]
    if whole_anchor:
        x, y = math.floor(x), math.floor(y)
    return pose.x + x, pose.y + y, 0.0


@inline
def is_finite(pose: Affine) -> bool:
    return math.isfinite(pose.x + pose.y + pose.z + pose.xx + pose.xy + pose.yx + pose.yy)

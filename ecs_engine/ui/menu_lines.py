"""Where a Menu's lines are on the screen."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.text import Text
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.face import Face
from ecs_engine.graphics.fonts.layout import TextBlock
from ecs_engine.spatial.anchors import PIVOT_FRACTIONS, anchor_points, screen_anchors
from ecs_engine.spatial.poses import world_poses
from ecs_engine.spatial.views import view_of
from ecs_engine.tables import Array, Rows
from ecs_engine.ui.text import pivot_of, typeset


class PlacedText(NamedTuple):
    face: Face
    block: TextBlock
    origin: Array
    axes: Array
    """Its right and up on the screen."""
    corner: Array
    """The block's top left from the origin, along those axes."""


def line_at(world: World, entity: int, point: tuple[float, float]) -> int | None:
    """The line at a point of the screen. Each is as wide as the menu, and shares the gaps beside it."""
    if (placed := _placed(world, entity)) is None:
        return None
    face, block, origin, axes, corner = placed
    x, y = np.linalg.solve(axes.T, point - origin) - corner
    reach = face.line_height * max(world.get(entity, Text).line_spacing, 1) / 2
    near = (line.paragraph for line in block.lines if abs(line.top + face.line_height / 2 + y) <= reach)
    return next(near, None) if -face.line_height <= x <= block.width + face.line_height else None


def middle_of_line(world: World, entity: int, index: int) -> Array | None:
    if (placed := _placed(world, entity)) is None:
        return None
    top = next(line.top for line in placed.block.lines if line.paragraph == index)
    middle = np.array([placed.block.width / 2, -top - placed.face.line_height / 2])
    point: Array = placed.origin + (placed.corner + middle) @ placed.axes
    return point


def _placed(world: World, entity: int) -> PlacedText | None:
    """None if it covers nothing."""
    rows = world.table(Transform).find(np.array([entity]))
    if rows[0] < 0:
        return None
    pivot = PIVOT_FRACTIONS[pivot_of(world.table(Text)["pivot"][rows[0]], anchor_points(world, rows)[0])]
    face, block = typeset(world, world.get(entity, Text), pivot[0], entity)
    origin, axes = _on_screen(world, rows)
    if not np.isfinite([origin, *axes]).all() or np.linalg.det(axes) == 0:
        return None
    return PlacedText(face, block, origin, axes, np.floor(pivot * (block.width, block.height)) * (-1, 1))


def _on_screen(world: World, rows: Rows) -> tuple[Array, Array]:
    """One row's origin on the screen, and its right and up there. In 3D, writing faces the camera."""
    view = view_of(world)
    x, y, z, xx, xy, yx, yy = np.ravel(world_poses(world, rows))
    anchored, *anchor = np.ravel(screen_anchors(world, rows))
    axes = np.array([(xx, yx), (xy, yy)])
    if anchored:
        return np.floor(anchor) + np.array([x, y]), axes
    flat = world.dimensions == 2
    axes = axes @ view.matrix[:2, :2].T if flat else np.diag(np.hypot(*axes.T)) * view.zoom
    return view.to_screen((x, y, z)), axes

"""The kernel that turns Lights into the lamps of one view."""

import math
from typing import NamedTuple

from ecs_engine.core.kernels import Bools, Floats, Ints, UInt32s, inline, kernel
from ecs_engine.geometry.angles import cos_sin_of
from ecs_engine.graphics.lighting import Lamp, Lamps
from ecs_engine.spatial.history import Moment, drawn_pose
from ecs_engine.systems.render.light_rays import Fans
from ecs_engine.systems.render.placement import Layout, is_finite

CONE_CORE = 0.6
"""The share of a cone's spread that is at full brightness. It fades over the rest."""


class LightColumns(NamedTuple):
    radius: Floats
    color: UInt32s
    intensity: Floats
    spread: Floats
    angle: Floats
    blocked_by: Ints
    penetration: Floats


class LightMap(NamedTuple):
    """Where the world lies on a view's light map."""

    matrix: Floats
    """From a world point to cells, as `View.matrix` is to pixels."""
    extent: tuple[float, float]
    cells_per_unit: float


@kernel
def write_lamps(
    lights: LightColumns,
    rows: Ints,
    hidden: Bools,
    moment: Moment,
    layout: Layout,
    on_map: LightMap,
    lamps: Lamps,
    fans: Fans,
) -> int:
    """Write a lamp and a fan for each light that reaches the view. Returns how many, or -1 for a bad one."""
    count, matrix = 0, on_map.matrix
    width, height = on_map.extent
    for row in rows:
        pose = drawn_pose(moment, row)
        if not (is_finite(pose) and _is_valid(lights, row)):
            return -1
        if hidden[row] or layout.anchors[row] >= 0:
            continue
        if lights.radius[row] == 0 or lights.spread[row] == 0 or lights.intensity[row] == 0:
            continue
        z = 0.0 if layout.flat else pose.z
        x = matrix[0, 0] * pose.x + matrix[0, 1] * pose.y + matrix[0, 2] * z + matrix[0, 3]
        y = matrix[1, 0] * pose.x + matrix[1, 1] * pose.y + matrix[1, 2] * z + matrix[1, 3]
        radius = lights.radius[row] * on_map.cells_per_unit
        if not (-radius < x < width + radius and -radius < y < height + radius):
            continue
        lamp, fan = lamps[count], fans[count]
        lamp.x, lamp.y, lamp.radius = x, y, radius
        _set_color(lamp, lights.color[row], lights.intensity[row])
        cos, sin = cos_sin_of(moment.sines, lights.angle[row] / 360)
        aim_x, aim_y = pose.xx * cos + pose.xy * sin, pose.yx * cos + pose.yy * sin
        across = layout.right[0] * aim_x + layout.right[1] * aim_y
        _set_cone(lamp, across, layout.up[0] * aim_x + layout.up[1] * aim_y, lights.spread[row])
        fan.x, fan.y, fan.radius, fan.entity = pose.x, pose.y, lights.radius[row], layout.entities[row]
        fan.penetration, fan.blocked_by = lights.penetration[row], lights.blocked_by[row]
        count += 1
    return count


@inline
def _is_valid(lights: LightColumns, row: int) -> bool:
    reach = _is_amount(lights.radius[row]) and _is_amount(lights.penetration[row])
    shape = _is_amount(lights.spread[row]) and math.isfinite(lights.angle[row])
    return reach and shape and _is_amount(lights.intensity[row])


@inline
def _is_amount(value: float) -> bool:
    return value >= 0 and math.isfinite(value)


@inline
def _set_color(lamp: Lamp, color: int, intensity: float) -> None:
    level = intensity * (color >> 24) / (255 * 255)
    lamp.red = (color & 0xFF) * level
    lamp.green = (color >> 8 & 0xFF) * level
    lamp.blue = (color >> 16 & 0xFF) * level


@inline
def _set_cone(lamp: Lamp, aim_x: float, aim_y: float, spread: float) -> None:
    length, half = max(math.hypot(aim_x, aim_y), 1e-12), spread * (math.pi / 360)
    lamp.aim_x, lamp.aim_y = aim_x / length, aim_y / length
    if spread < 360:
        lamp.edge, lamp.sharpness = math.cos(half), 1 / (math.cos(half * CONE_CORE) - math.cos(half) + 1e-9)
    else:
        lamp.edge, lamp.sharpness = -2, 1

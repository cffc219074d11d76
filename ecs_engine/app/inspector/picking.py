"""Where entities are on the screen."""

import numpy as np

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import AABB, Capsule, Polygon, Shape, Sphere
from ecs_engine.components.sprite import Parallax, Pivot, Sprite, SpriteSize
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World
from ecs_engine.spatial.anchors import screen_anchors
from ecs_engine.spatial.poses import sprite_points, world_poses
from ecs_engine.spatial.views import camera_at, corner_of, view_of

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in screen pixels."""

REACH = 3.0
"""Screen pixels around its position by which even an entity with no size can be clicked."""

CANDIDATES = 200
"""How many of the entities nearest to a click are looked at closely, so that a click in a crowd is quick."""


def entities_at(world: World, x: float, y: float) -> list[int]:
    """The entities whose sprite or shape covers a point of the screen, in the view there, smallest first."""
    rows, camera = world.select(Transform).rows, camera_at(world, (x, y))
    origins = _to_screen(world, rows, np.column_stack(world_poses(world, rows)[:3]), camera)
    nearest = rows[np.argsort(np.hypot(*(origins - (x, y)).T))[:CANDIDATES]]
    found = []
    for entity in world.row_entities[nearest].tolist():
        left, bottom, right, top = screen_box(world, entity, camera) or (np.nan,) * 4
        if left <= x <= right and bottom <= y <= top:
            found.append(((right - left) * (top - bottom), -entity))
    return [-negated for _, negated in sorted(found)]


def screen_box(world: World, entity: int, camera: int | None = None) -> Box | None:
    """The bounds of an entity's position, sprite and shape. None if it is gone or is nowhere.

    It is seen through `camera`, or in the main view if there is no such camera.
    """
    camera = camera if camera and world.try_get(camera, Camera) else None
    if world.try_get(entity, Transform) is None:
        return None
    row = world.rows_of([entity])
    origin = np.column_stack(world_poses(world, row)[:3])
    points = np.vstack([origin, _sprite_corners(world, entity, row), origin + _shape_corners(world, entity)])
    if parallax := world.try_get(entity, Parallax):
        points[:, :2] += view_of(world, camera).parallax_shift(parallax.x, parallax.y)
    shown = _to_screen(world, row, points, camera)
    if not np.isfinite(shown).all():
        return None
    left, bottom = np.minimum(shown.min(axis=0), shown[0] - REACH).tolist()
    right, top = np.maximum(shown.max(axis=0), shown[0] + REACH).tolist()
    return left, bottom, right, top


def _to_screen(world: World, rows: Rows, points: Array, camera: int | None) -> Array:
    anchored, x, y = screen_anchors(world, rows)
    in_view = view_of(world, camera).to_screen(points) + corner_of(world, camera)
    return np.where(anchored[:, None], points[:, :2] + np.column_stack([x, y]), in_view)


def _sprite_corners(world: World, entity: int, row: Rows) -> Array:
    sprite = world.try_get(entity, Sprite)
    if sprite is None or not sprite.visible:
        return np.zeros((0, 3))
    frames = world.assets.sheet(sprite.sheet).frames
    frame = frames[min(max(sprite.frame, 0), len(frames) - 1)]
    pivot = np.multiply(sprite.pivot.value, frame.size) if isinstance(sprite.pivot, Pivot) else sprite.pivot
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * frame.trimmed_size + frame.offset
    corners = corners - (frame.pivot if pivot is None else pivot)
    if size := world.try_get(entity, SpriteSize):
        corners = corners * (size.width, size.height) / frame.size
    right, down = corners.T
    return sprite_points(
        world, row.repeat(4), -right if sprite.flip_x else right, down if sprite.flip_y else -down
    )


def _shape_corners(world: World, entity: int) -> Array:
    components = world.components(entity)
    shape = next((component for component in components if isinstance(component, Shape)), None)
    signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    match shape:
        case AABB():
            corners = signs * (shape.width, shape.height, shape.depth) / 2
        case Sphere():
            corners = signs * shape.radius
        case Capsule():
            corners = signs * (shape.radius + np.eye(3)[world.dimensions - 1] * shape.length / 2)
        case Polygon():
            corners = np.array([(x, y, 0) for x, y in shape.points]).reshape(-1, 3)
        case _:
            return np.zeros((0, 3))
    placed: Array = corners + np.array([*shape.offset, 0][:3], float)
    if shape.oriented:
        pose = world_poses(world, world.rows_of([entity]))
        placed[:, :2] = placed[:, :2] @ np.reshape([pose.xx, pose.yx, pose.xy, pose.yy], (2, 2))
    return placed

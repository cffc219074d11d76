"""Gathers the lights that a view shows, and the solids that shade them."""

import numpy as np

from ecs_engine.components.color import pack_color
from ecs_engine.components.light import Ambient, Light
from ecs_engine.components.placement import Transform
from ecs_engine.core.world import World
from ecs_engine.geometry.angles import cos_sin
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.lighting import Lamp, Lighting, Ray, cell_size
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.view import View
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.records import MOVING
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.spatial.poses import require_finite_poses, world_poses
from ecs_engine.systems.render.light_rays import Fan, Solids, cast_rays
from ecs_engine.systems.render.placement import Placement
from ecs_engine.tables import Array, Rows

CONE_CORE = 0.6
"""The share of a cone's spread that is at full brightness. It fades over the rest."""

_WORLD = DrawPass.TILES | DrawPass.ENTITIES


class LightDrawer:
    """Reads Ambient and each Light. In full white light there is nothing to do."""

    def __init__(self, world: World) -> None:
        self._world, self._placement = world, world.resource(Placement)

    def draw(self, canvas: Canvas) -> None:
        ambient = self._world.try_resource(Ambient)
        if ambient is None or not canvas.shows(_WORLD):
            return
        try:
            red, green, blue, _ = pack_color(ambient.color).to_bytes(4, "little")
        except (TypeError, ValueError) as error:
            raise ValueError(f"Ambient.color is {ambient.color!r}, but {error}") from None
        if min(red, green, blue) < 255:
            view = canvas.view
            cell = cell_size(view.width, view.height)
            extent = view.width / cell, view.height / cell
            lighting = Lighting((red / 255, green / 255, blue / 255), extent, *self._lamps(view, cell))
            canvas.light(lighting, ambient.top_layer)

    def _lamps(self, view: View, cell: int) -> tuple[Array, Array]:
        """The lamps that reach the view, and their rays."""
        world, table, rows = self._world, self._world.table(Light), self._shining()
        poses = drawn_poses(world, rows)
        places = np.column_stack(poses[: world.dimensions])
        centers, radii = view.to_screen(places), table["radius"][rows] * view.zoom
        middle = view.width / 2, view.height / 2
        seen = (abs(centers - middle) - middle < radii[:, None]).all(axis=1)
        rows, places = rows[seen], places[seen]
        lamps = Lamp.zeros(rows.size)
        if not rows.size:
            return lamps, Ray.zeros(0)
        (lamps["x"], lamps["y"]), lamps["radius"] = centers[seen].T / cell, radii[seen] / cell
        channels = table["color"][rows].view(np.uint8).reshape(-1, 4).T / 255
        lamps["red"], lamps["green"], lamps["blue"] = channels[:3] * channels[3] * table["intensity"][rows]
        cos, sin = cos_sin(table["angle"][rows] / 360)
        xx, xy, yx, yy = (values[seen] for values in poses[3:])
        aims = view.axes[:2, :2] @ [xx * cos + xy * sin, yx * cos + yy * sin]
        _shape_cones(lamps, aims, table["spread"][rows])
        return lamps, self._rays(lamps, rows, places, view, cell)

    def _shining(self) -> Rows:
        world, table = self._world, self._world.table(Light)
        rows = world.select(Light, Transform).rows
        require_finite_poses(world, rows)
        table.require_finite(rows, "angle")
        for field in ("radius", "intensity", "spread", "penetration"):
            values = table[field][rows]
            table.require(
                field, rows, (values >= 0) & (values < np.inf), "it must be finite and not negative"
            )
        rows = rows[
            (table["radius"][rows] > 0) & (table["spread"][rows] > 0) & (table["intensity"][rows] > 0)
        ]
        return rows[~self._placement.hidden[rows] & (self._placement.layout.anchors[rows] < 0)]

    def _rays(self, lamps: Array, rows: Rows, places: Array, view: View, cell: int) -> Array:
        world, table = self._world, self._world.table(Light)
        masks = table["blocked_by"][rows]
        if world.dimensions == 3 or not masks.any():
            return Ray.zeros(0)
        reach, casting = table["radius"][rows][masks != 0, None], places[masks != 0]
        bounds = *(casting - reach).min(axis=0).tolist(), *(casting + reach).max(axis=0).tolist()
        shapes, corners = self._solids(bounds)
        if not len(shapes):
            return Ray.zeros(0)
        fans = Fan.zeros(rows.size)
        (fans["x"], fans["y"]), fans["entity"] = places.T, world.row_entities[rows]
        for field in ("radius", "penetration", "blocked_by"):
            fans[field] = table[field][rows]
        right = float(view.right[0]), float(view.right[1])
        return cast_rays(lamps, fans, Solids(shapes, corners, right, view.zoom / cell))

    def _solids(self, bounds: tuple[float, ...]) -> tuple[Array, Array]:
        """Copies of the shapes that cast shadows there, placed as this frame draws them, and all corners."""
        world, space = self._world, collision_world_of(self._world)
        colliders = space.at_rest(MOVING)
        left, bottom, right, top = bounds
        found = np.sort(colliders.found[: find_shapes(colliders, MOVING, (left, bottom, right, top))])
        shapes = colliders.shapes[found]
        rows = found[found < space.row_count]
        drawn, now = drawn_poses(world, rows), world_poses(world, rows)
        shapes["x"][: rows.size] += drawn.x - now.x
        shapes["y"][: rows.size] += drawn.y - now.y
        clear = shapes["sensor"] | shapes["one_way"] | shapes["ladder"]
        clear |= self._placement.hidden[world.rows_of(shapes["entity"])]
        return shapes[~clear], colliders.corners


def _shape_cones(lamps: Array, aims: Array, spreads: Array) -> None:
    lamps["aim_x"], lamps["aim_y"] = aims / np.maximum(np.hypot(*aims), 1e-12)
    half = np.radians(np.minimum(spreads, 360) / 2)
    lamps["edge"] = np.where(spreads < 360, np.cos(half), -2)
    lamps["sharpness"] = np.where(spreads < 360, 1 / (np.cos(half * CONE_CORE) - np.cos(half) + 1e-9), 1)

"""Gathers the lights that a view shows, and the solids that shade them."""

import numpy as np

from ecs_engine.components.color import pack_color
from ecs_engine.components.light import Ambient, Light
from ecs_engine.components.placement import Transform
from ecs_engine.core.world import World
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.lighting import Lamp, Lighting, Ray, cell_size
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.view import View
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.records import MOVING
from ecs_engine.spatial.history import drawn_poses, history_of
from ecs_engine.spatial.poses import require_finite_poses, world_poses
from ecs_engine.systems.render.lamps import LightColumns, LightMap, write_lamps
from ecs_engine.systems.render.light_rays import Fan, Solids, cast_rays
from ecs_engine.systems.render.placement import Placement
from ecs_engine.tables import Array, Rows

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
        world, placement = self._world, self._placement
        rows, lights = world.select(Light, Transform).rows, world.table(Light).read_as(LightColumns)
        lamps, fans, moment = Lamp.zeros(rows.size), Fan.zeros(rows.size), history_of(world).moment(rows)
        on_map = LightMap(view.matrix / cell, (view.width / cell, view.height / cell), view.zoom / cell)
        count = write_lamps(lights, rows, placement.hidden, moment, placement.layout, on_map, lamps, fans)
        if count < 0:
            self._name_the_fault(rows)
        lamps, fans = lamps[:count], fans[:count]
        casting = fans[fans["blocked_by"] != 0]
        if world.dimensions == 3 or not casting.size:
            return lamps, Ray.zeros(0)
        shapes, corners = self._solids(casting)
        if not shapes.size:
            return lamps, Ray.zeros(0)
        right = placement.layout.right[:2]
        return lamps, cast_rays(lamps, fans, Solids(shapes, corners, right, on_map.cells_per_unit))

    def _name_the_fault(self, rows: Rows) -> None:
        table = self._world.table(Light)
        require_finite_poses(self._world, rows)
        table.require_finite(rows, "angle")
        for field in ("radius", "intensity", "spread", "penetration"):
            values = table[field][rows]
            table.require(
                field, rows, (values >= 0) & (values < np.inf), "it must be finite and not negative"
            )

    def _solids(self, fans: Array) -> tuple[Array, Array]:
        """Copies of the shapes that may block some fans, placed as this frame draws them, and all corners."""
        world, space = self._world, collision_world_of(self._world)
        colliders, x, y, reach = space.at_rest(MOVING), fans["x"], fans["y"], fans["radius"]
        bounds = (x - reach).min(), (y - reach).min(), (x + reach).max(), (y + reach).max()
        found = colliders.found[: find_shapes(colliders, MOVING, bounds)]
        layers = np.bitwise_or.reduce(fans["blocked_by"])
        found = np.sort(found[colliders.shapes["layer"][found] & layers != 0])
        shapes = colliders.shapes[found]
        rows = found[found < space.row_count]
        if rows.size:
            drawn, now = drawn_poses(world, rows), world_poses(world, rows)
            shapes["x"][: rows.size] += drawn.x - now.x
            shapes["y"][: rows.size] += drawn.y - now.y
        clear = shapes["sensor"] | shapes["one_way"] | shapes["ladder"]
        clear |= self._placement.hidden[world.rows_of(shapes["entity"])]
        return shapes[~clear], colliders.corners

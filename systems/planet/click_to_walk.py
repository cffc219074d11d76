"""Point and click on a planet."""

import math

import numpy as np

from ecs_engine.animation.clips import Clips, clip_library
from ecs_engine.animation.columns import SpriteColumns
from ecs_engine.animation.markers import shown_slots, sprite_pivot
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.planet import ClickToWalk, Interactable, Walker, WalkTo
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.spatial.poses import world_poses
from ecs_engine.spatial.views import screen_to_world
from ecs_engine.systems.planet.ground import planets_under, required_planets
from ecs_engine.tables import Array, Rows, name_of


class ClickToWalkSystem(System):
    """Reads Input, the Camera, and the Sprite and pose of each Interactable. Writes ClickToWalk.hovered, and
    on a click adds a WalkTo.
    """

    phase = Phase.INPUT

    def setup(self) -> None:
        self._table = self.world.table(ClickToWalk)

    @idle_without(ClickToWalk)
    def process(self, dt: float) -> None:
        world, table = self.world, self._table
        rows = world.select(ClickToWalk, Walker).rows
        planets = required_planets(world, rows)
        point = screen_to_world(world, world.input.mouse)
        table.write(rows)["hovered"][rows] = self._hovered(point, rows, planets)
        clicked = self._clicked(rows)
        if clicked.any():
            self._send(rows[clicked], planets[clicked], point)

    def _clicked(self, rows: Rows) -> Array:
        actions, clicked = self._table["action"][rows], np.zeros(len(rows), np.bool_)
        for action in dict.fromkeys(actions.tolist()):
            try:
                clicked[actions == action] = self.world.input.pressed(name_of(action) or "")
            except ValueError as error:
                entity = self.world.row_entities[rows[actions == action][0]]
                raise EntityError(f"entity {entity} has a ClickToWalk that cannot be used: {error}") from None
        return clicked

    def _send(self, rows: Rows, planets: Rows, point: tuple[float, float]) -> None:
        world = self.world
        x, y = self._to_local(planets, point)
        targets = world.table(ClickToWalk)["hovered"][rows].tolist()
        angles = np.degrees(np.arctan2(y, x)).tolist()
        for entity, angle, target in zip(world.row_entities[rows].tolist(), angles, targets, strict=True):
            if math.isfinite(angle) and self.world.alive(entity):
                self.world.add(entity, WalkTo(angle % 360, target=target))

    def _hovered(self, point: tuple[float, float], walkers: Rows, planets: Rows) -> Array:
        """For each walker, the topmost other Interactable of its planet that is under the point, or 0."""
        world = self.world
        rows = world.select(Interactable, Transform, Parent).rows
        hits = self._under(point, rows) if len(rows) else rows
        if not len(hits):
            return np.zeros(len(walkers), np.int64)
        wanted = (planets[:, None] == planets_under(self.world, hits)) & (walkers[:, None] != hits)
        return np.where(wanted.any(axis=1), world.row_entities[hits[wanted.argmax(axis=1)]], 0)

    def _under(self, point: tuple[float, float], rows: Rows) -> Rows:
        """The rows that the point touches, topmost first."""
        world = self.world
        sprites = world.table(Sprite)
        x, y = self._to_local(rows, point)
        gap, layers = np.hypot(x, y), np.zeros(len(rows))
        drawn = sprites.has(rows)
        if drawn.any():
            slots = np.full(len(rows), -1, np.int64)
            slots[drawn] = shown_slots(world, rows[drawn])
            _measure_gaps(clip_library(world).clips, sprites.read_as(SpriteColumns), rows, slots, x, y, gap)
            layers[drawn] = sprites["layer"][rows[drawn]]
        hit = gap <= world.table(Interactable)["margin"][rows]
        return rows[hit][np.argsort(layers[hit], kind="stable")[::-1]]

    def _to_local(self, rows: Rows, point: tuple[float, float]) -> tuple[Array, Array]:
        """A world point in each row's own frame: NaN, which touches nothing, for one scaled to zero."""
        pose = world_poses(self.world, rows)
        x, y = point[0] - pose.x, point[1] - pose.y
        area = pose.xx * pose.yy - pose.xy * pose.yx
        area = np.where(area == 0, np.nan, area)
        return (pose.yy * x - pose.xy * y) / area, (pose.xx * y - pose.yx * x) / area


@kernel
def _measure_gaps(
    clips: Clips, sprites: SpriteColumns, rows: Ints, slots: Ints, x: Floats, y: Floats, gaps: Floats
) -> None:
    """Write the distance from each local point to its sprite's frame: 0 inside it, and infinite if hidden."""
    for i in range(len(rows)):
        if slots[i] >= 0:
            row, frame = rows[i], clips.slots[slots[i]]
            across, down = sprite_pivot(sprites, row, frame)
            across += -x[i] if sprites.flip_x[row] else x[i]
            down += y[i] if sprites.flip_y[row] else -y[i]
            across -= min(max(across, 0.0), frame.width)
            down -= min(max(down, 0.0), frame.height)
            gaps[i] = math.hypot(across, down) if sprites.visible[row] else math.inf

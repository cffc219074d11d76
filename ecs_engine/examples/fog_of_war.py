"""A picture that the game writes: a fog of war, with one pixel for each tile.

The arrows or WASD explore.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ecs_engine import App, Assets, Phase, System, World, assets
from ecs_engine.components import Animator, Body, Camera, Controller, Intent, Pivot, PlayerInput
from ecs_engine.components import ScreenAnchor, Sphere, Sprite, Text, TileMap, Transform, Velocity
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
COLUMNS, ROWS, TILE = 72, 54, 16
ROW, COLUMN = np.indices((ROWS, COLUMNS))


@dataclass
class Fog:
    """How thick it is over each tile, from 0 to 1. This is state, so saves keep it; a picture is not."""

    thickness: NDArray[np.float64] = field(default_factory=lambda: np.ones((ROWS, COLUMNS)))


class ExploreSystem(System):
    def process(self, dt: float) -> None:
        fog = self.world.resource(Fog)
        for _, (place, _) in self.world.query(Transform, PlayerInput):
            tiles_away = np.hypot(COLUMN + 0.5 - place.x / TILE, ROWS - ROW - 0.5 - place.y / TILE)
            fog.thickness = np.minimum(fog.thickness, np.clip((tiles_away - 3) / 2, 0, 1))


class FogPictureSystem(System):
    phase = Phase.RENDER

    def process(self, dt: float) -> None:
        pixels = np.full((ROWS, COLUMNS, 4), (*INK, 0), np.uint8)
        pixels[..., 3] = 255 * self.world.resource(Fog).thickness
        self.world.assets.picture("fog").write(pixels)


def build(world: World) -> None:
    world.spawn(TileMap("horde/graveyard.ldtk", solid=["Walls"]))
    world.assets.add_picture("fog", (COLUMNS, ROWS))
    world.spawn(
        Transform(scale_x=TILE, scale_y=TILE), Sprite("fog", pivot=Pivot.BOTTOM_LEFT, smooth=True, layer=1)
    )
    steering = Controller(speed=110), Intent(), PlayerInput(), Sphere(6), Body(), Velocity()
    witch = world.spawn(Transform(576, 432), *steering, Sprite("horde/witch.sheet.toml"), Animator("walk"))
    world.spawn(Transform(), Camera(follow=witch, dead_zone=(240, 120), bounds=(0, 0, 1152, 864)))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Arrows explore", outline=INK))
    world.add_system(ExploreSystem())
    world.add_system(FogPictureSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Fog of war").run()

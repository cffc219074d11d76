"""A material: a shader of your own on a sprite, with a value for each entity. It needs OpenGL.

Hold Space to burn them all away. Save materials.glsl while this runs to see your change.
"""

import math
from pathlib import Path

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import Animator, Material, ScreenAnchor, Sprite, Text, TileMap, Transform
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
SHADER = str(Path(__file__).resolve().with_suffix(".glsl"))
EDGES = (1, 0.6, 0.2), (0.4, 0.9, 1), (1, 0.5, 0.9)


class BurnSystem(System):
    def process(self, dt: float) -> None:
        world = self.world
        for _, (material, place) in world.query(Material, Transform):
            goal = 1 if world.input.held("jump") else 0.35 + 0.3 * math.sin(world.time + place.x / 70)
            burnt = material.values[0]
            material.values = (burnt + (goal - burnt) * 6 * dt,)


def build(world: World) -> None:
    world.spawn(TileMap("horde/graveyard.ldtk", tint=(130, 120, 180)), Transform(-336, -340))
    for number, edge in enumerate(EDGES):
        place = Transform(90 + 150 * number, 110, scale_x=2, scale_y=2)
        world.spawn(
            place, Sprite("horde/king.sheet.toml"), Animator("walk"), Material(SHADER, {"edge": edge})
        )
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Hold Space to burn them", outline=INK))
    world.add_system(BurnSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Materials").run()

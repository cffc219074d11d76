"""Ray casts and shape casts: what a line, or a moving ball, would strike first.

The mouse aims.
"""

import numpy as np

from ecs_engine import App, Assets, Drawing, System, World, assets
from ecs_engine.components import AABB, Animator, Camera, ScreenAnchor
from ecs_engine.components import Sphere, Sprite, Text, TileMap, Transform
from ecs_engine.systems import ray_cast_many, screen_to_world, shape_cast, standard_systems

INK = (33, 26, 51)
EYE, GOLD, MINT = (576, 432), (255, 210, 77), (116, 205, 184)


class SightSystem(System):
    def process(self, dt: float) -> None:
        world, drawing = self.world, self.world.resource(Drawing)
        mouse = screen_to_world(world, world.input.mouse)
        turns = np.arctan2(mouse[1] - EYE[1], mouse[0] - EYE[0]) + np.linspace(-0.6, 0.6, 41)
        ends = np.column_stack([np.cos(turns), np.sin(turns)]) * 220 + EYE
        hits = ray_cast_many(world, EYE, ends)
        for point, struck in zip(hits.point, hits.entity, strict=True):
            drawing.line(EYE, point, (*GOLD, 110), layer=0)
            if struck:
                drawing.circle(point, 2, GOLD, filled=True)

        hit = shape_cast(world, Sphere(8), EYE, mouse)
        stop = hit.point if hit else mouse
        drawing.line(EYE, stop, MINT, width=2, layer=0)
        drawing.circle(stop, 8, MINT, width=2)


def build(world: World) -> None:
    world.spawn(TileMap("horde/graveyard.ldtk", solid=["Walls"]))
    world.spawn(Transform(*EYE), Camera(), Sprite("horde/witch.sheet.toml", layer=1), Animator("idle"))
    for number in range(14):
        turn, far = number * 2.4, 50 + 9 * number
        place = Transform(EYE[0] + far * np.cos(turn), EYE[1] + 0.7 * far * np.sin(turn))
        world.spawn(place, AABB(16, 16), Sprite("platformer/crate.png"))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("The mouse aims", outline=INK))
    world.add_system(SightSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Casts").run()

"""Your own drawing: gradients, polygons, arcs, lines and quads, with no entities.

The kite follows the mouse, and the sun sets as the kite sinks.
"""

from dataclasses import dataclass

import numpy as np

from ecs_engine import App, Assets, Drawing, DrawPass, System, World, assets
from ecs_engine.components import Animator, ScreenAnchor, Sprite, Text, Transform
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)


@dataclass
class Kite:
    x: float = 320
    y: float = 190


class SceneSystem(System):
    def process(self, dt: float) -> None:
        world, drawing, kite = self.world, self.world.resource(Drawing), self.world.resource(Kite)
        if world.input.mouse_moved:
            kite.x, kite.y = world.input.mouse
        sun = (380, 40 + kite.y / 2)
        drawing.gradient((240, 135), (480, 270), (255, 170, 110), (60, 60, 140), layer=-1)
        drawing.arc(sun, 90, 0, 360, (255, 240, 180), fade_to=(255, 200, 120, 0), layer=-1)
        drawing.circle(sun, 22, (255, 250, 220), filled=True, layer=-1)
        x = np.linspace(0, 480, 25)
        for height, width, color in ((95, 47, (150, 84, 180)), (62, 71, (88, 51, 127))):
            ridge = np.column_stack([x, height + 20 * np.sin(x / width) + 6 * np.sin(x / 13)])
            drawing.polygon([(0, 0), *ridge.tolist(), (480, 0)], INK, fade_to=color, layer=-1)

        drawing.line((112, 42), (kite.x, kite.y), (255, 250, 240))
        corners = np.array([(0, 20), (14, 4), (0, -24), (-14, 4)]) + np.array([kite.x, kite.y])
        drawing.polygon(corners, (212, 64, 76), fade_to=(255, 210, 77))
        drawing.polygon(corners, INK)
        along = np.arange(1, 9)
        tail = np.column_stack(
            [kite.x + 9 * along, kite.y - 24 - 4 * along + along * np.sin(along - 6 * world.time)]
        )
        drawing.quads(tail, "planet/star.png", scale_x=0.7, rotation=40 * along)
        drawing.arc(
            (452, 242), 14, 90, 90 - 360 * kite.y / 270, (255, 210, 77), width=5, draw_pass=DrawPass.HUD
        )


def build(world: World) -> None:
    world.spawn(Transform(240, 8), Sprite("flappy/ground.png", tint=(170, 140, 190)))
    world.spawn(
        Transform(100, 24, scale_x=2, scale_y=2), Sprite("platformer/hero.sheet.toml"), Animator("idle")
    )
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("The mouse flies the kite", outline=INK))
    world.add_system(SceneSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Drawing").run()

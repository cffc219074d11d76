"""Split screen for two players, with a minimap between them.

The first player walks with WASD, and the second with the arrows. Each may use a pad.
"""

from ecs_engine import App, Assets, Drawing, DrawPass, System, World, assets
from ecs_engine.components import Animator, Body, Camera, Controller, Intent, Parent, PlayerInput
from ecs_engine.components import ScreenAnchor, Sphere, Sprite, Text, TileMap, Transform, Velocity
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
MARKERS = 9  # a layer that only the minimap shows


class BorderSystem(System):
    def process(self, dt: float) -> None:
        drawing = self.world.resource(Drawing)
        drawing.line((240, 72), (240, 270), INK, width=4, draw_pass=DrawPass.HUD)
        drawing.box((240, 36), (96, 72), INK, width=4, draw_pass=DrawPass.HUD)


def build(world: World) -> None:
    world.input.players = 2
    world.spawn(TileMap("horde/graveyard.ldtk", solid=["Walls"]))
    for player, name, x, y, keys in ((1, "witch", 470, 450, "WASD"), (2, "brute", 890, 330, "Arrows")):
        steering = Controller(speed=110), Intent(), PlayerInput(player), Sphere(7), Body(), Velocity()
        hero = world.spawn(Transform(x, y), *steering, Sprite(f"horde/{name}.sheet.toml"), Animator("walk"))
        marker = Sprite("horde/gem.sheet.toml", frame=2 * (2 - player), layer=MARKERS)
        world.spawn(Transform(scale_x=18, scale_y=18), Parent(hero), marker)
        left = 240 * (player - 1)
        lens = Camera(
            2, follow=hero, bounds=(0, 0, 1152, 864), viewport=(left, 0, 240, 270), layers=range(MARKERS)
        )
        half = world.spawn(Transform(), lens)
        world.spawn(
            Transform(8, -6), ScreenAnchor(camera=half), Text(f"Player {player}: {keys}", outline=INK)
        )
    world.spawn(Transform(576, 432), Camera(1 / 12, viewport=(192, 0, 96, 72)))
    world.add_system(BorderSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Split screen").run()

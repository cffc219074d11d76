"""A crowd of 1,500 that chases in one call, and keeps apart.

The wisp follows the mouse. Hold the left button to scare them off.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, System, World, assets, component
from ecs_engine.components import Animator, Camera, ScreenAnchor, Separation
from ecs_engine.components import Sprite, Text, TileMap, Transform, Velocity, YSort
from ecs_engine.systems import flee, screen_to_world, seek, standard_systems

INK = (33, 26, 51)


@component
class Ghoul:
    pass


@dataclass
class ChaseSystem(System):
    wisp: int

    def process(self, dt: float) -> None:
        world, place = self.world, self.world.get(self.wisp, Transform)
        if world.input.mouse_moved:
            place.x, place.y = screen_to_world(world, world.input.mouse)
        seek(world, Ghoul, self.wisp, speed=40)
        flee(world, Ghoul, self.wisp, speed=120, radius=90 if world.input.held("mouse:left") else 24)
        with world.columns(Sprite, Velocity, read=Velocity) as (sprite, velocity):
            sprite.flip_x = velocity.x < 0


def build(world: World) -> None:
    world.spawn(TileMap("horde/graveyard.ldtk"))
    world.spawn(Transform(576, 432), Camera())
    for name, count, radius in (("skeleton", 900, 5), ("ghoul", 570, 5), ("brute", 30, 10)):
        looks = Sprite(f"horde/{name}.sheet.toml"), Animator("walk"), YSort()
        world.spawn_many(count, Transform(), Velocity(), Separation(radius), Ghoul(), *looks)
    with world.columns(Transform, Animator) as (place, animator):
        place.x, place.y = world.random.uniform(100, 1050, 1500), world.random.uniform(100, 760, 1500)
        animator.speed = world.random.uniform(0.8, 1.2, 1500)
    flame = Sprite("horde/wisp.sheet.toml", layer=1), Animator("fly")
    wisp = world.spawn(Transform(576, 432, scale_x=2, scale_y=2), *flame)
    world.spawn(
        Transform(8, -6), ScreenAnchor(), Text("Move the mouse    Hold its button to scare them", outline=INK)
    )
    world.add_system(ChaseSystem(wisp))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Crowd").run()

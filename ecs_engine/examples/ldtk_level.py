"""An LDtk level: one of its layers is solid, and its entities are spawned by class.

The arrows or WASD walk.
"""

from ecs_engine import App, Assets, MapObject, System, World, assets
from ecs_engine.components import Animator, Body, Camera, Controller, Intent, PlayerInput, ScreenAnchor
from ecs_engine.components import Sphere, Sprite, Text, TileMap, Transform, Velocity, YSort
from ecs_engine.systems import register_object, standard_systems

INK = (33, 26, 51)
LEVEL = "horde/graveyard.ldtk#Graveyard"


def spawn_prop(world: World, item: MapObject) -> None:
    sprite = Sprite(f"horde/{item.class_name.lower()}.sheet.toml", layer=1)
    prop = world.spawn(Transform(item.x, item.y), sprite, YSort(), Sphere(5))
    if item.class_name == "Brazier":
        world.add(prop, Animator("burn"))


def spawn_witch(world: World, item: MapObject) -> None:
    steering = Controller(speed=100), Intent(), PlayerInput(), Sphere(5), Body(), Velocity()
    looks = Sprite("horde/witch.sheet.toml", layer=1), Animator("idle"), YSort(offset=-8)
    witch = world.spawn(Transform(item.x, item.y), *steering, *looks)
    bounds = (0, 0, *world.assets.tilemap(LEVEL).grid.size)
    world.spawn(Transform(), Camera(follow=witch, smoothing=0.1, bounds=bounds))


class WalkSystem(System):
    def process(self, dt: float) -> None:
        for _, (controller, intent, sprite, animator) in self.world.query(
            Controller, Intent, Sprite, Animator
        ):
            sprite.flip_x = controller.facing < 0
            animator.clip = "walk" if intent.x or intent.y else "idle"


def build(world: World) -> None:
    for class_name in ("Brazier", "Grave", "Tree"):
        register_object(world, class_name, spawn_prop)
    register_object(world, "Start", spawn_witch)
    world.spawn(TileMap(LEVEL, solid=["Walls"]))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Arrows walk", outline=INK))
    world.add_system(WalkSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="LDtk level").run()

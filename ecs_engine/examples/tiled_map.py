"""A Tiled map: its objects become entities, and its tiles can be changed.

The arrows scroll. The left button lays bricks, and the right one digs.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, Drawing, MapObject, System, World, assets
from ecs_engine.components import AABB, Animator, Body, Camera, Gravity, Response
from ecs_engine.components import ScreenAnchor, Sprite, Text, TileMap, Transform, Velocity
from ecs_engine.systems import Tiles, register_object, screen_to_world, standard_systems

INK = (33, 26, 51)
MAP = "platformer/level.tmx"
CLIPS = {"coin": "spin", "heart": "float", "checkpoint": "on", "flag": "wave", "bat": "fly"}


def spawn_prop(world: World, item: MapObject) -> None:
    sprite = Sprite(f"platformer/{item.class_name}.sheet.toml")
    world.spawn(Transform(item.x, item.y), sprite, Animator(CLIPS[item.class_name]))


def spawn_beetle(world: World, item: MapObject) -> None:
    body = AABB(16, 11, offset=(0, 5.5)), Body(Response.REVERSE), Velocity(-30), Gravity()
    world.spawn(Transform(item.x, item.y), *body, Sprite("platformer/beetle.sheet.toml"), Animator("walk"))


@dataclass
class EditorSystem(System):
    level: int
    camera: int

    def process(self, dt: float) -> None:
        world, keys = self.world, self.world.input
        place = world.get(self.camera, Transform)
        width, height = world.assets.tilemap(MAP).grid.size
        place.x = min(max(place.x + 300 * keys.axis("move_x") * dt, 240), width - 240)
        place.y = min(max(place.y + 300 * keys.axis("move_y") * dt, 135), height - 135)
        ground = Tiles(world, self.level, "ground")
        cell = ground.cell_at(screen_to_world(world, keys.mouse))
        world.resource(Drawing).box(ground.center(cell), (16, 16))
        if keys.held("mouse:left"):
            ground[cell] = "bricks"
        elif keys.held("mouse:right"):
            ground[cell] = 0
        for _, (sprite, velocity) in world.query(Sprite, Velocity):
            sprite.flip_x = velocity.x < 0


def build(world: World) -> None:
    for class_name in CLIPS:
        register_object(world, class_name, spawn_prop)
    register_object(world, "beetle", spawn_beetle)
    level = world.spawn(TileMap(MAP))
    camera = world.spawn(Transform(600, 135), Camera())
    world.spawn(
        Transform(8, -6),
        ScreenAnchor(),
        Text("Arrows scroll    Left button builds    Right button digs", outline=INK),
    )
    world.add_system(EditorSystem(level, camera))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Tiled map").run()

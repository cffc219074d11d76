"""The level, what stands in it, and the light of the night."""

import numpy as np

from ecs_engine import MapObject, System, World, component
from ecs_engine.components import (
    Ambient,
    Animator,
    Blend,
    Camera,
    Emitter,
    Light,
    Parent,
    ParticleEffect,
    PostEffect,
    Sphere,
    Sprite,
    TileMap,
    Transform,
    YSort,
)
from ecs_engine.systems import register_object
from ecs_engine.tables import Array

LEVEL = "horde/graveyard.ldtk#Graveyard"
WIDTH, HEIGHT = 1152, 864

WALLS, BODIES = 1, 2  # collision layers
GROUND, LOOT, ACTORS, AIR, SPELLS, NUMBERS = range(6)  # sprite layers; the dark leaves out those above AIR

MOONLIGHT, FIRELIGHT = (92, 92, 156), (255, 170, 80)
FIRE_REACH = 89
EMBERS = ParticleEffect(
    life=(0.8, 1.6),
    speed=(10, 26),
    angle=(60, 120),
    area=(6, 2),
    colors=((255, 240, 170), (240, 90, 50)),
    alpha=(1, 1, 0),
    layer=SPELLS,
    blend=Blend.ADD,
)


@component
class Fire:
    """Its light flickers."""


def spawn_graveyard(world: World) -> tuple[float, float]:
    """Spawn the level, and return where the witch starts."""
    world.add_resource(Ambient(MOONLIGHT, top_layer=AIR))
    world.add_system(FlickerSystem())
    register_object(world, "Brazier", spawn_brazier)
    register_object(world, "Grave", spawn_grave)
    register_object(world, "Tree", spawn_tree)
    world.spawn(TileMap(LEVEL, GROUND, solid=["Walls"]))
    world.spawn(PostEffect("vignette", {"strength": 0.5}))
    start = world.assets.tilemap(LEVEL).find_object("Start")
    return start.x, start.y


def spawn_camera(world: World, follow: int) -> int:
    return world.spawn(Transform(), Camera(follow=follow, smoothing=0.1, bounds=(0, 0, WIDTH, HEIGHT)))


def spawn_prop(world: World, item: MapObject, name: str, frame: int = 0) -> int:
    looks = Sprite(f"horde/{name}.sheet.toml", frame, layer=ACTORS), YSort()
    return world.spawn(Transform(item.x, item.y), *looks, Sphere(5, layer=WALLS))


def spawn_grave(world: World, item: MapObject) -> None:
    spawn_prop(world, item, "grave", frame=int(world.random.integers(3)))


def spawn_tree(world: World, item: MapObject) -> None:
    spawn_prop(world, item, "tree")


def spawn_brazier(world: World, item: MapObject) -> None:
    brazier = spawn_prop(world, item, "brazier")
    world.add(brazier, Animator("burn", speed=world.random.uniform(0.9, 1.1)))
    fire = Light(FIRE_REACH, FIRELIGHT, intensity=1.2, blocked_by=0), Emitter(EMBERS, 4), Fire()
    world.spawn(Transform(y=14), Parent(brazier), *fire)


class FlickerSystem(System):
    def process(self, dt: float) -> None:
        if self.world.steps % 7 == 0:
            with self.world.columns(Light, Fire, read=Fire) as (light, _):
                light.radius = FIRE_REACH + self.world.random.uniform(-3, 3, len(light.radius))


def headings(degrees: Array) -> Array:
    """Unit vectors, as a row of x and a row of y."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

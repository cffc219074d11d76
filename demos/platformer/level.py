"""The level is a Tiled map. Its tiles draw and collide by themselves; here its objects come to life."""

import math
from collections.abc import Callable

from ecs_engine import MapObject, System, World, component
from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Camera,
    Gravity,
    Pivot,
    Sphere,
    Sprite,
    Text,
    TileMap,
    Transform,
    Velocity,
)
from ecs_engine.demos.platformer.cave import spawn_mushroom, spawn_sun, spawn_torch
from ecs_engine.demos.platformer.enemies import PatrolSystem, spawn_bat, spawn_beetle
from ecs_engine.demos.platformer.hook import Ring
from ecs_engine.demos.platformer.look import HERO, WORDS
from ecs_engine.demos.screens import INK, PAPER
from ecs_engine.systems import register_object, teleport

MAP = "platformer/level.tmx"
LIFT_SPEED, LIFT_REST = 64, 1.2


@component
class Coin:
    pass


@component
class Heart:
    pass


@component
class Checkpoint:
    pass


@component
class Flag:
    pass


@component
class Sign:
    pass


@component
class Crate:
    """It comes back to (`x`, `y`) if it is pushed off the map."""

    x: float
    y: float


@component
class Lift:
    """It goes from (`x`, `y`) by (`right`, `up`) and back."""

    x: float
    y: float
    right: float
    up: float


def scenery(world: World) -> int:
    """Spawn the level, a camera, and a fox that only stands there. Return the fox."""
    for class_name, spawn in SPAWNERS.items():
        register_object(world, class_name, spawn)
    world.spawn(TileMap(MAP))
    level = world.assets.tilemap(MAP)
    start = level.find_object("start")
    fox = Sprite("platformer/hero.sheet.toml", layer=HERO)
    hero = world.spawn(Transform(start.x, start.y), fox, Animator("idle"))
    camera = Camera(
        follow=hero, offset=(0, 40), dead_zone=(16, 48), smoothing=0.14, bounds=(0, 0, *level.grid.size)
    )
    world.spawn(Transform(), camera)
    for system in (LiftSystem, CrateSystem, PatrolSystem):
        world.add_system(system())
    return hero


def spawn_prop(world: World, item: MapObject, clip: str, *parts: object) -> None:
    """Something animated, whose sheet is named after the object's class."""
    world.spawn(
        Transform(item.x, item.y), Sprite(f"platformer/{item.class_name}.sheet.toml"), Animator(clip), *parts
    )


def spawn_sign(world: World, item: MapObject) -> None:
    words = Text(
        str(item.properties["text"]),
        color=PAPER,
        outline=INK,
        pivot=Pivot.BOTTOM_MIDDLE,
        alpha=0,
        layer=WORDS,
    )
    world.spawn(Transform(item.x, item.y + 36), Sign(), words, AABB(112, 72, sensor=True))


def spawn_crate(world: World, item: MapObject) -> None:
    box = AABB(14, 15, offset=(0, 7.5))
    sprite = Sprite("platformer/crate.png", pivot=(8, 15))
    world.spawn(Transform(item.x, item.y), Velocity(), Gravity(), Body(), box, sprite, Crate(item.x, item.y))


def spawn_lift(world: World, item: MapObject) -> None:
    """The object is a line, along which the lift's deck travels."""
    (x, y), (end_x, end_y) = item.outline
    deck = AABB(48, 6, offset=(0, -3), one_way=True)
    sprite = Sprite("platformer/lift.png", pivot=Pivot.TOP_MIDDLE)
    world.spawn(
        Transform(x, y), Velocity(), Body(kinematic=True), deck, sprite, Lift(x, y, end_x - x, end_y - y)
    )


def post() -> AABB:
    """A sensor too tall to jump over."""
    return AABB(12, 96, offset=(0, 48), sensor=True)


SPAWNERS: dict[str, Callable[[World, MapObject], object]] = {
    "coin": lambda world, item: spawn_prop(world, item, "spin", Coin(), Sphere(7, sensor=True)),
    "heart": lambda world, item: spawn_prop(world, item, "float", Heart(), Sphere(7, sensor=True)),
    "checkpoint": lambda world, item: spawn_prop(world, item, "off", Checkpoint(), post()),
    "flag": lambda world, item: spawn_prop(world, item, "wave", Flag(), post()),
    "ring": lambda world, item: world.spawn(
        Transform(item.x, item.y + 2), Sprite("platformer/anchor.png"), Ring()
    ),
    "sign": spawn_sign,
    "crate": spawn_crate,
    "lift": spawn_lift,
    "beetle": spawn_beetle,
    "bat": spawn_bat,
    "torch": spawn_torch,
    "mushroom": spawn_mushroom,
    "sun": spawn_sun,
}


class CrateSystem(System):
    def process(self, dt: float) -> None:
        for entity, (crate, place, velocity) in self.world.query(Crate, Transform, Velocity):
            velocity.x = 0  # Bodies have no friction.
            if place.y < -32:
                teleport(self.world, entity, (crate.x, crate.y + 240))


class LiftSystem(System):
    """Eases each lift to and fro. It sets the Velocity, not the Transform, so that riders are carried."""

    def process(self, dt: float) -> None:
        for _, (lift, place, velocity) in self.world.query(Lift, Transform, Velocity):
            trip = math.hypot(lift.right, lift.up) / LIFT_SPEED
            legs, elapsed = divmod(self.world.time, LIFT_REST + trip)
            share = (1 - math.cos(math.pi * (legs + max(elapsed - LIFT_REST, 0) / trip))) / 2
            velocity.x = (lift.x + lift.right * share - place.x) / dt
            velocity.y = (lift.y + lift.up * share - place.y) / dt

"""Beetles that patrol, and bats that flit to and fro."""

from ecs_engine import MapObject, System, World, component
from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Ease,
    Gravity,
    Health,
    HitStop,
    Knockback,
    Lifetime,
    Response,
    Sphere,
    Sprite,
    Team,
    Transform,
    Tween,
    Velocity,
)
from ecs_engine.demos.platformer.hero import ENEMY, SOLID
from ecs_engine.demos.platformer.look import ENEMIES
from ecs_engine.systems import ray_cast

BEETLE_SPEED, BAT_SPEED = 28, 42


@component
class Enemy:
    """It hurts to touch, and stays within `roam` of `home_x`."""

    home_x: float
    roam: float


def spawn_beetle(world: World, item: MapObject) -> None:
    world.spawn(
        *(Transform(item.x, item.y), Velocity(x=-BEETLE_SPEED), Gravity(), Body(Response.REVERSE)),
        AABB(16, 11, offset=(0, 5.5), layer=ENEMY, mask=SOLID),
        *(Sprite("platformer/beetle.sheet.toml", layer=ENEMIES), Animator("walk")),
        *(Enemy(item.x, 48), Team("pests"), Health(1), Knockback(300), HitStop(0.05)),
    )


def spawn_bat(world: World, item: MapObject) -> None:
    world.spawn(
        *(Transform(item.x, item.y), Velocity(x=-BAT_SPEED), Sphere(6, sensor=True, layer=ENEMY)),
        Tween("Velocity.y", 40, 0.6, Ease.IN_OUT_SINE, start=-40, yoyo=True, times=0),
        *(Sprite("platformer/bat.sheet.toml", layer=ENEMIES), Animator("fly")),
        *(Enemy(item.x, 48), Team("pests"), Health(1), Knockback(300), HitStop(0.05)),
    )


def defeat(world: World, enemy: int) -> None:
    """It is harmless from here on, drops, and fades away."""
    world.remove(enemy, Enemy)
    world.get(enemy, Animator).clip = "death"
    for part in (Velocity(), Gravity(), Tween("Sprite.alpha", 0, 0.3, delay=0.4), Lifetime(0.7)):
        world.add(enemy, part)


class PatrolSystem(System):
    """Turns enemies round at ledges and at the end of their beat. `Response.REVERSE` sees to walls."""

    def process(self, dt: float) -> None:
        world = self.world
        for entity, (enemy, place, velocity, sprite) in world.query(Enemy, Transform, Velocity, Sprite):
            ahead = 1 if velocity.x > 0 else -1
            body, x = world.try_get(entity, Body), place.x + 9 * ahead
            at_ledge = (
                body
                and body.grounded
                and not ray_cast(world, (x, place.y + 4), (x, place.y - 20), mask=SOLID)
            )
            if at_ledge or (place.x - enemy.home_x) * ahead > enemy.roam:
                velocity.x = -velocity.x
            sprite.flip_x = velocity.x < 0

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

BEETLE_SPEED, BAT_SPEED = 28, 42


@component
class Enemy:
    """It hurts to touch, and stays within `roam` of `home_x`."""

    home_x: float
    roam: float = 48


def spawn_enemy(world: World, item: MapObject, clip: str, *parts: object) -> None:
    looks = Sprite(f"platformer/{item.class_name}.sheet.toml", layer=ENEMIES), Animator(clip)
    combat = Team("pests"), Health(1), Knockback(300), HitStop(0.05)
    world.spawn(Transform(item.x, item.y), Enemy(item.x), *looks, *combat, *parts)


def spawn_beetle(world: World, item: MapObject) -> None:
    box = AABB(16, 11, offset=(0, 5.5), layer=ENEMY, mask=SOLID)
    spawn_enemy(world, item, "walk", box, Body(Response.REVERSE), Velocity(x=-BEETLE_SPEED), Gravity())


def spawn_bat(world: World, item: MapObject) -> None:
    bobbing = Tween("Velocity.y", 40, 0.6, Ease.IN_OUT_SINE, start=-40, yoyo=True, times=0)
    spawn_enemy(world, item, "fly", Sphere(6, sensor=True, layer=ENEMY), Velocity(x=-BAT_SPEED), bobbing)


def defeat(world: World, enemy: int) -> None:
    """It is harmless from here on, drops, and fades away."""
    world.remove(enemy, Enemy)
    world.get(enemy, Animator).clip = "death"
    for part in (Velocity(), Gravity(), Tween("Sprite.alpha", 0, 0.3, delay=0.4), Lifetime(0.7)):
        world.add(enemy, part)


class PatrolSystem(System):
    """Turns enemies round at the ends of their beats. `Response.REVERSE` turns a beetle at a wall."""

    def process(self, dt: float) -> None:
        for _, (enemy, place, velocity, sprite) in self.world.query(Enemy, Transform, Velocity, Sprite):
            strayed = place.x - enemy.home_x
            if abs(strayed) > enemy.roam and strayed * velocity.x > 0:
                velocity.x = -velocity.x
            sprite.flip_x = velocity.x < 0

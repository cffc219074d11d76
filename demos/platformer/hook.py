"""The grappling hook. It flies from the `hand` marker to a ring, and the fox swings from it on a chain."""

import math

import numpy as np

from ecs_engine import Phase, System, World, component
from ecs_engine.components import (
    Body,
    Controller,
    Intent,
    Knockback,
    Markers,
    PlayerInput,
    Sprite,
    Transform,
    Velocity,
)
from ecs_engine.demos.platformer.hero import AIR_CONTROL, FALL, SOLID, Hero
from ecs_engine.demos.platformer.look import ENEMIES, SPARKLES
from ecs_engine.events import PlaySound
from ecs_engine.systems import burst, ray_cast

REACH, THROW_SPEED = 140, 800
SHORTEST_CHAIN, REEL_SPEED = 64, 170
PUMP, DRAG = 320, 0.35
"""How hard steering pushes a swing, and the share of its speed that is lost each second."""
HOP = 200
FLIGHT_CONTROL = 0.25
"""Less air control than usual, so that the speed of a swing lasts until the landing."""
GRIP_HEIGHT = 28
LINK_LENGTH = 5


@component
class Ring:
    """Something to hook."""


@component
class Hook:
    """`ring` is its target, or 0. `length` is how much chain is out."""

    ring: int = 0
    angle: float = 0
    length: float = 0
    flying: bool = False


@component
class Link:
    """A piece of the chain, this far from the hook."""

    distance: float


def bind_controls(world: World) -> None:
    world.input.bind("hook", "key:c", "key:k", "pad:b", "pad:right_trigger")


def give_hook(world: World, hero: int) -> None:
    bind_controls(world)
    world.add(hero, Hook())


def spawn_chain(world: World, x: float, y: float) -> None:
    for distance in reversed(range(0, 2 * REACH, LINK_LENGTH)):
        sprite = Sprite(f"platformer/{'chain' if distance else 'hook'}.png", layer=ENEMIES)
        world.spawn(Transform(x, y), sprite, Link(distance))


def way_to(world: World, hero: int, ring: int) -> tuple[float, float]:
    place, target = world.get(hero, Transform), world.get(ring, Transform)
    return target.x - place.x, target.y - place.y - GRIP_HEIGHT


def ring_in_reach(world: World, hero: int) -> int:
    """The nearest ring that is overhead, not behind the hero, and in plain sight; or 0."""
    place, facing = world.get(hero, Transform), world.get(hero, Controller).facing
    best, nearest = 0, float(REACH)
    for ring, (_, target) in world.query(Ring, Transform):
        x, y = way_to(world, hero, ring)
        if y > 0 and x * facing > -16 and math.hypot(x, y) < nearest:
            grip = place.x, place.y + GRIP_HEIGHT
            if not ray_cast(world, grip, (target.x, target.y), mask=SOLID, ignore=[hero]):
                best, nearest = ring, math.hypot(x, y)
    return best


class HookSystem(System):
    """Throws the hook, and steers the swing. It only writes Velocity, so walls still stop the hero."""

    def process(self, dt: float) -> None:
        world = self.world
        for hero, (fox, hook, moves) in world.query(Hero, Hook, Controller):
            able = world.get(hero, PlayerInput).enabled and not world.get(hero, Knockback).active
            target = hook.ring or ring_in_reach(world, hero)
            for ring, (_, sprite) in world.query(Ring, Sprite):
                sprite.tint = (255, 255, 255) if ring == target else (170, 170, 200)
            if hook.ring and not (able and world.input.held("hook") and world.alive(hook.ring)):
                self.let_go(hero, fox, hook)
            elif able and not hook.ring and world.input.held("hook") and target:
                self.throw(hook, target, 0)
            elif able and not hook.length and world.input.pressed("hook"):
                self.throw(hook, 0, 90 - 50 * moves.facing)
            if fox.swinging:
                self.swing(hero, hook, dt)
            else:
                self.fly(hero, fox, hook, dt)
                if world.get(hero, Body).grounded or moves.wall or moves.climbing:
                    moves.air_control = AIR_CONTROL

    def throw(self, hook: Hook, ring: int, angle: float) -> None:
        hook.ring, hook.angle, hook.flying = ring, angle, True
        self.world.emit(PlaySound("sounds/swing.wav", volume=0.6))

    def fly(self, hero: int, fox: Hero, hook: Hook, dt: float) -> None:
        """Out until it catches its ring or runs out of chain, and otherwise back to the hand."""
        world = self.world
        hook.length = max(hook.length + (THROW_SPEED if hook.flying else -THROW_SPEED) * dt, 0)
        if not hook.ring:
            hook.flying = hook.flying and hook.length < REACH * 0.6
        elif hook.length >= (distance := math.hypot(*way_to(world, hero, hook.ring))):
            hook.length, hook.flying, fox.swinging = distance, False, True
            world.get(hero, Controller).air_control = 0
            target = world.get(hook.ring, Transform)
            burst(world, SPARKLES, 4, (target.x, target.y))
            world.emit(PlaySound("sounds/hook.wav"))

    def swing(self, hero: int, hook: Hook, dt: float) -> None:
        """A pendulum: take away whatever part of the next move would stretch the chain."""
        world, velocity = self.world, self.world.get(hero, Velocity)
        x, y = way_to(world, hero, hook.ring)
        hook.length = max(math.hypot(x, y) - REEL_SPEED * dt, SHORTEST_CHAIN)
        velocity.x += (world.get(hero, Intent).x * PUMP - velocity.x * DRAG) * dt
        x, y = x - velocity.x * dt, y - (velocity.y + FALL * dt) * dt
        distance = math.hypot(x, y)
        if distance > hook.length:
            pull = (1 - hook.length / distance) / dt
            velocity.x += x * pull
            velocity.y += y * pull

    def let_go(self, hero: int, fox: Hero, hook: Hook) -> None:
        if fox.swinging:
            velocity = self.world.get(hero, Velocity)
            velocity.y = max(velocity.y, 0) / 2 + HOP
            self.world.get(hero, Controller).air_control = FLIGHT_CONTROL
        hook.ring, hook.flying, fox.swinging = 0, False, False


class ChainSystem(System):
    """Lays the links out from the hand once the hero has moved, all at once, as columns."""

    phase = Phase.LATE

    def process(self, dt: float) -> None:
        world = self.world
        for _, (fox, hook, markers, place) in world.query(Hero, Hook, Markers, Transform):
            links, length = world.entities(Link).tolist(), hook.length
            if not length:
                for entity in links:
                    world.despawn(entity)
                continue
            x, y = markers.points.get("hand", (place.x, place.y))
            if not links:
                spawn_chain(world, x, y)
            if hook.ring:
                target = world.get(hook.ring, Transform)
                hook.angle = math.degrees(math.atan2(target.y - y, target.x - x))
                length = math.hypot(target.x - x, target.y - y) if fox.swinging else length
            with world.columns(Link, Transform, Sprite) as (link, transform, sprite):
                out = np.maximum(length - link.distance, 0)
                transform.x[:] = x + out * math.cos(math.radians(hook.angle))
                transform.y[:] = y + out * math.sin(math.radians(hook.angle))
                transform.rotation[:] = hook.angle
                sprite.visible[:] = out > 0

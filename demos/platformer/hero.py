"""The fox. The engine's Controller does the running, jumping and climbing; this file makes it look alive."""

from ecs_engine import Phase, System, World, component
from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Controller,
    Gravity,
    Health,
    HitSphere,
    HitStop,
    Intent,
    Invulnerability,
    Knockback,
    MarkerBox,
    Markers,
    Parent,
    PlayerInput,
    Sprite,
    Team,
    Transform,
    Velocity,
)
from ecs_engine.demos.platformer.look import DUST
from ecs_engine.events import MarkerTriggered, PlaySound
from ecs_engine.systems import burst

HEARTS = 5
FALL = -1000
AIR_CONTROL = 0.8
# Collision layers. Enemies have their own, which the hero passes through.
SOLID, ENEMY = 1, 2


@component
class Hero:
    """`home_x` and `home_y` are the last checkpoint."""

    home_x: float
    home_y: float
    coins: int = 0
    swinging: bool = False


def make_playable(world: World, hero: int) -> None:
    """Give a standing sprite everything that a player's character needs."""
    place = world.get(hero, Transform)
    moves = Controller(
        speed=130, jump_height=54, air_control=AIR_CONTROL, climb_speed=75,
        crouch_speed=60, wall_slide_speed=55, wall_jump_speed=140,
    )  # fmt: skip
    steering = Hero(place.x, place.y), PlayerInput(), Intent(), moves
    physics = Velocity(), Gravity(y=FALL, max_fall=380), Body()
    # The box follows the `body` rectangle of each frame, so the crawl fits where the walk does not.
    shape = AABB(12, 28, offset=(0, 14), mask=SOLID), Markers(), MarkerBox("body")
    combat = Team("foxes"), Health(HEARTS), Invulnerability(1.2), Knockback(), HitStop(0.05)
    for part in (*steering, *physics, *shape, *combat):
        world.add(hero, part)
    world.spawn(Parent(hero), HitSphere(11, marker="blade", clip="attack", knockback=110, lift=150))


class HeroSystem(System):
    """Swings the sword, and picks the clip that shows what the Controller is doing."""

    def process(self, dt: float) -> None:
        world = self.world
        for hero, (_, moves, animator, sprite) in world.query(Hero, Controller, Animator, Sprite):
            clip = self.clip_for(hero)
            free = clip in ("idle", "walk", "jump", "fall")
            if free and animator.clip == "attack" and not animator.finished:
                clip = "attack"
            elif free and world.input.pressed("attack") and world.get(hero, PlayerInput).enabled:
                clip = "attack"
                animator.restart()
                world.emit(PlaySound("sounds/swing.wav"))
            animator.clip = clip
            velocity = world.get(hero, Velocity)
            animator.speed = 0 if clip == "climb" and not (velocity.x or velocity.y) else 1
            sprite.flip_x = moves.facing < 0
            blink = world.get(hero, Invulnerability).remaining % 0.2 > 0.1
            sprite.alpha = 0.4 if blink and clip != "death" else 1

    def clip_for(self, hero: int) -> str:
        world = self.world
        moves, velocity = world.get(hero, Controller), world.get(hero, Velocity)
        steering, grounded = world.get(hero, Intent).x != 0, world.get(hero, Body).grounded
        choices = {
            "death": world.get(hero, Health).current <= 0,
            "hurt": world.get(hero, Knockback).active,
            "swing": world.get(hero, Hero).swinging,
            "climb": moves.climbing,
            "crawl" if steering else "crouch": moves.crouching and grounded,
            "walk" if steering else "idle": grounded,
            "wall_slide": moves.wall_sliding,
            "jump": velocity.y > 0,
        }
        return next((clip for clip, fits in choices.items() if fits), "fall")


class FootworkSystem(System):
    """Dust and sound, for jumps, landings and the `footstep` triggers of the walk clip."""

    phase = Phase.LATE

    def process(self, dt: float) -> None:
        world = self.world
        for hero, (_, moves, body, place) in world.query(Hero, Controller, Body, Transform):
            for trigger in world.events(MarkerTriggered):
                if trigger.entity == hero and trigger.name == "footstep" and body.grounded:
                    burst(world, DUST, 1, trigger.position)
                    world.emit(PlaySound("sounds/footstep.wav", volume=0.6))
            if moves.just_landed:
                burst(world, DUST, 3, (place.x, place.y))
                world.emit(PlaySound("sounds/land.wav", volume=0.6))
            if moves.just_jumped:
                world.emit(PlaySound("sounds/jump.wav", volume=0.7))

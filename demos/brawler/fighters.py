"""What every fighter shares: a body, blows that ride on its markers, and what being hit looks like.

The clip that a fighter's Animator plays is its state. There is no other state machine.
"""

from copy import copy

from ecs_engine import System, World, component
from ecs_engine.components import (
    Animator,
    Blend,
    Body,
    Camera,
    Capsule,
    Gravity,
    Health,
    HitSphere,
    HitStop,
    Knockback,
    Markers,
    NavBody,
    Parent,
    ParticleEffect,
    Shadow,
    Sprite,
    Team,
    Transform,
    TriggerSounds,
    Tween,
    Velocity,
)
from ecs_engine.demos.brawler.office import Point
from ecs_engine.demos.screens import PAPER
from ecs_engine.events import Died, Hit, PlaySound
from ecs_engine.systems import burst

RADIUS, HEIGHT = 7, 38
GRAVITY = 900
FREE = ("idle", "walk", "jump")
"""The clips that a fighter may break off to do something else."""

FLASH = ParticleEffect("brawler/spark.sheet.toml", clip="burst", life=0.2, speed=0)
SPARKS = ParticleEffect(
    "ui/particle_round.png", life=(0.25, 0.5), speed=(70, 190), pitch=(0, 70), gravity=(0, 0, -400), drag=3,
    scale=(1.3, 0.8, 0.3), colors=((255, 170, 30), (255, 110, 0), (200, 30, 0)), blend=Blend.ADD,
)  # fmt: skip
PAPERWORK = ParticleEffect(
    "ui/particle_square.png", life=(0.6, 1.1), speed=(60, 170), pitch=(30, 85), gravity=(0, 0, -170), drag=3,
    size=(1, 2), spin=(-400, 400), alpha=(1, 1, 0), colors=(PAPER,),
)  # fmt: skip


@component
class Fighter:
    poise: float = 0
    """A blow of less damage than this does not make it flinch."""


def spawn_fighter(world: World, name: str, point: Point, team: str, health: float, *blows: HitSphere) -> int:
    """A capsule that stands on `point`. A copy of each blow becomes its child."""
    fighter = world.spawn(
        Fighter(),
        Transform(*point),
        Sprite(f"brawler/{name}.sheet.toml", face_camera=True),
        Animator("idle"),
        Markers(),
        TriggerSounds({"swing": "sounds/swing.wav"}, volume=0.6),
        Shadow(11),
        Capsule(RADIUS, HEIGHT - 2 * RADIUS, offset=(0, 0, HEIGHT / 2)),
        Velocity(),
        Gravity(y=0, z=-GRAVITY),
        Body(),
        NavBody(),
        Team(team),
        Health(health),
        Knockback(deceleration=520),
        HitStop(0.07),
    )
    for blow in blows:
        world.spawn(Parent(fighter), copy(blow))
    return fighter


def play(animator: Animator, clip: str) -> None:
    """From its start, even if it is the clip that was playing."""
    animator.clip = clip
    animator.restart()


def face(world: World, fighter: int, direction: float) -> None:
    """Flipping the sprite flips its markers, and so its blows."""
    if direction:
        world.get(fighter, Sprite).flip_x = direction < 0


def is_done(animator: Animator, body: Body) -> bool:
    match animator.clip:
        case "death" | "wind_up":
            return False
        case "hurt":
            return animator.finished and body.grounded
        case "flying_kick":
            return animator.frame > 0 and body.grounded
        case clip:
            return clip in FREE or animator.finished


class FighterSystem(System):
    """Reads Hit and Died. Plays the flinch or the fall, and otherwise the clip that suits the motion."""

    def process(self, dt: float) -> None:
        for hit in self.world.events(Hit):
            self.flinch(hit)
        for death in self.world.events(Died):
            self.fall(death.entity)
        for _, (_, animator, body, velocity) in self.world.query(Fighter, Animator, Body, Velocity):
            if is_done(animator, body):
                moving = abs(velocity.x) + abs(velocity.y) > 12
                animator.clip = "jump" if not body.grounded else "walk" if moving else "idle"

    def flinch(self, hit: Hit) -> None:
        world = self.world
        if hit.damage >= world.get(hit.target, Fighter).poise:
            play(world.get(hit.target, Animator), "hurt")
            face(world, hit.target, -hit.push[0])
        world.add(hit.target, Tween("Sprite.flash", 0, 0.2, start=1))
        burst(world, FLASH, 1, hit.position)
        burst(world, SPARKS, 4 + int(hit.damage), hit.position)
        for _, (camera,) in world.query(Camera):
            camera.shake = max(camera.shake, hit.damage / 4)
        world.emit(PlaySound("sounds/hit.wav"))

    def fall(self, fighter: int) -> None:
        world, place = self.world, self.world.get(fighter, Transform)
        world.get(fighter, Animator).clip = "death"
        # Others now walk over it, while the mesh still holds it up.
        world.get(fighter, Capsule).mask = 0
        burst(world, PAPERWORK, 14, (place.x, place.y, place.z + 24))

"""The enemies. A PathFollower finds the way; this only chooses where to stand and when to strike.

They fight fairly: one from each side while the others wait, and never without winding up first.
"""

from dataclasses import dataclass

from ecs_engine import NavMesh, System, World, component
from ecs_engine.components import (
    Animator,
    Bar,
    Body,
    Health,
    HitSphere,
    Knockback,
    Lifetime,
    Parent,
    PathFollower,
    PathStatus,
    Sprite,
    Text,
    Transform,
    Velocity,
)
from ecs_engine.demos.brawler.fighters import FREE, GRAVITY, RADIUS, Fighter, face, spawn_fighter
from ecs_engine.demos.brawler.hero import Hero
from ecs_engine.demos.brawler.office import FURNITURE_LAYER, Point
from ecs_engine.demos.screens import GOLD, INK
from ecs_engine.systems import ray_cast

STRIKING_DISTANCE, WAITING_DISTANCE = 25, 72
REACH, LANE = 31, 7
"""An enemy is lined up when the hero is this near along x, and along y."""
LEAP_TIME = 0.45

JAB = HitSphere(6, 8, clip="punch", marker="fist", frames=(1, 2), knockback=110)
BOOT = HitSphere(6, 12, clip="kick", marker="foot", frames=(2, 3), knockback=170, lift=90)
HAYMAKER = HitSphere(8, 18, clip="punch", marker="fist", frames=(1, 2), knockback=230, lift=170)
LEAP = HitSphere(6, 8, clip="flying_kick", marker="foot", knockback=190, lift=110)


@dataclass(frozen=True)
class Kind:
    name: str
    blow: HitSphere
    health: float
    speed: float
    rest: float
    """Seconds from one attack to the next."""
    points: int
    poise: float = 0
    drops: str = ""


ROBOT = Kind("robot", JAB, health=26, speed=72, rest=1.3, points=100)
MANAGER = Kind("manager", BOOT, health=50, speed=54, rest=1.6, points=250, drops="doughnut")
BOSS = Kind("boss", HAYMAKER, health=140, speed=66, rest=1.9, points=1000, poise=11)
KINDS = {kind.name: kind for kind in (ROBOT, MANAGER, BOSS)}


@component
class Enemy:
    kind: str
    rest_left: float = 0.6
    leaping: bool = False
    leap_x: float = 0
    leap_y: float = 0


def spawn_enemy(world: World, kind: Kind, point: Point) -> int:
    enemy = spawn_fighter(world, kind.name, point, "management", kind.health, kind.blow, LEAP)
    world.add(enemy, Enemy(kind.name))
    world.add(enemy, PathFollower(kind.speed, stop_distance=2, replan_interval=0.1))
    world.add(enemy, Bar(14 + kind.health // 5, 5, offset=(0, 0, 56), color=(238, 112, 82)))
    world.get(enemy, Fighter).poise = kind.poise
    world.get(enemy, Knockback).scale = 0.6 if kind.poise else 1
    return enemy


class EnemySystem(System):
    """Writes each enemy's PathFollower.goal, and starts its attacks."""

    def process(self, dt: float) -> None:
        world = self.world
        for hero, (_, target, health) in world.query(Hero, Transform, Health):
            queues = {-1: 0, 1: 0}
            roomy = {side: self.has_room(target, side) for side in queues}
            for entity in self.nearest_first(target):
                enemy, animator = world.get(entity, Enemy), world.get(entity, Animator)
                side = 1 if world.get(entity, Transform).x > target.x else -1
                side = side if roomy[side] else -side
                enemy.rest_left -= dt
                if animator.clip == "wind_up" and animator.finished:
                    self.strike(entity, target)
                elif animator.clip in FREE and health.current <= 0:
                    animator.clip = "cheer"
                elif animator.clip in FREE:
                    self.approach(entity, hero, side, queues[side])
                queues[side] += 1
        for _, (enemy, animator, follower, velocity) in world.query(Enemy, Animator, PathFollower, Velocity):
            if animator.clip not in FREE:
                follower.goal = None
            # On every step, since the side of a desk stops a leap until it has risen clear.
            if animator.clip == "flying_kick":
                velocity.x, velocity.y = enemy.leap_x, enemy.leap_y

    def nearest_first(self, target: Transform) -> list[int]:
        distances = {
            entity: abs(place.x - target.x) + abs(place.y - target.y)
            for entity, (_, place) in self.world.query(Enemy, Transform)
        }
        return sorted(distances, key=distances.__getitem__)

    def beside(self, target: Transform, x: float, y: float = 0) -> tuple[float, ...]:
        """As far that way from the hero as the floor goes."""
        return self.world.resource(NavMesh).move((target.x, target.y, target.z), (x, y), radius=RADIUS)

    def has_room(self, target: Transform, side: int) -> bool:
        knee = target.z + 8
        ray = (target.x, target.y, knee), (target.x + side * STRIKING_DISTANCE, target.y, knee)
        on_floor = abs(self.beside(target, side * STRIKING_DISTANCE)[0] - target.x) > 2 * RADIUS + 2
        return on_floor and not ray_cast(self.world, *ray, mask=FURNITURE_LAYER)

    def approach(self, entity: int, hero: int, side: int, turn: int) -> None:
        """`turn` is how many are ahead of it on its side of the hero."""
        world = self.world
        enemy, follower = world.get(entity, Enemy), world.get(entity, PathFollower)
        place, target = world.get(entity, Transform), world.get(hero, Transform)
        face(world, entity, target.x - place.x)
        if turn:
            follower.goal = self.beside(target, side * (WAITING_DISTANCE + 10 * turn), 36 * (-1) ** turn)
            return
        lined_up = abs(target.x - place.x) < REACH and abs(target.y - place.y) < LANE
        # It can walk no nearer, so the hero is on a desk, is in a niche or has just stepped away.
        stuck = follower.status is PathStatus.ARRIVED and world.get(hero, Body).grounded
        if enemy.rest_left <= 0 and (lined_up or stuck):
            enemy.rest_left = KINDS[enemy.kind].rest
            enemy.leaping = stuck and (not lined_up or target.z > place.z + 20)
            world.get(entity, Animator).clip = "wind_up"
            warning = Text("!", size=20, color=GOLD, outline=INK)
            world.spawn(Transform(z=74), Parent(entity), warning, Lifetime(0.4))
        follower.goal = self.beside(target, side * STRIKING_DISTANCE)

    def strike(self, entity: int, target: Transform) -> None:
        world = self.world
        enemy, place = world.get(entity, Enemy), world.get(entity, Transform)
        if not enemy.leaping:
            world.get(entity, Animator).clip = KINDS[enemy.kind].blow.clip or ""
            return
        world.get(entity, Animator).clip = "flying_kick"
        short = 2 * RADIUS * (-1 if world.get(entity, Sprite).flip_x else 1)
        enemy.leap_x = (target.x - short - place.x) / LEAP_TIME
        enemy.leap_y = (target.y - place.y) / LEAP_TIME
        world.get(entity, Velocity).z = (target.z - place.z) / LEAP_TIME + GRAVITY * LEAP_TIME / 2

"""The enemies. A PathFollower finds the way; this only chooses where to stand and when to strike.

They fight fairly: one from each side while the others wait, and never without winding up first.
"""

from dataclasses import dataclass

from ecs_engine import NavMesh, System, World, component
from ecs_engine.components import (
    Animator,
    Bar,
    Health,
    HitSphere,
    Knockback,
    Lifetime,
    Parent,
    PathFollower,
    Text,
    Transform,
)
from ecs_engine.demos.brawler.fighters import FREE, RADIUS, Fighter, face, spawn_fighter
from ecs_engine.demos.brawler.hero import Hero
from ecs_engine.demos.brawler.office import Point
from ecs_engine.demos.screens import GOLD, INK

STRIKING_DISTANCE, WAITING_DISTANCE = 25, 72
REACH, LANE = 31, 7
"""An enemy winds up when the hero is this near along x, and along y."""


@component
class Enemy:
    attack: str
    points: int
    drops: str
    rest: float
    """Seconds from one attack to the next."""
    rest_left: float = 0.6


@dataclass(frozen=True)
class Kind:
    name: str
    health: float
    speed: float
    rest: float
    blow: HitSphere
    points: int
    poise: float = 0
    drops: str = ""


ROBOT = Kind(
    "robot", 26, 72, 1.3, HitSphere(6, 8, clip="punch", marker="fist", frames=(1, 2), knockback=110), 100
)
MANAGER = Kind(
    "manager",
    50,
    54,
    1.6,
    HitSphere(6, 12, clip="kick", marker="foot", frames=(2, 3), knockback=170, lift=90),
    250,
    drops="doughnut",
)
BOSS = Kind(
    "boss",
    170,
    66,
    1.2,
    HitSphere(8, 18, clip="punch", marker="fist", frames=(1, 2), knockback=230, lift=170),
    1000,
    poise=11,
)


def spawn_enemy(world: World, kind: Kind, point: Point) -> int:
    enemy = spawn_fighter(world, kind.name, point, "management", kind.health, kind.blow)
    world.add(enemy, Enemy(kind.blow.clip or "", kind.points, kind.drops, kind.rest))
    world.add(enemy, PathFollower(kind.speed, stop_distance=2))
    world.add(enemy, Bar(14 + kind.health // 5, 5, offset=(0, 0, 54), color=(238, 112, 82)))
    world.get(enemy, Fighter).poise = kind.poise
    world.get(enemy, Knockback).scale = 0.6 if kind.poise else 1
    return enemy


class EnemySystem(System):
    """Writes each enemy's PathFollower.goal, and starts its attacks."""

    def process(self, dt: float) -> None:
        for hero, (_, target) in self.world.query(Hero, Transform):
            queues = {-1: 0, 1: 0}
            for enemy in self.nearest_first(target):
                side = self.choose_side(self.world.get(enemy, Transform), target)
                self.act(enemy, hero, side, queues[side], dt)
                queues[side] += 1

    def nearest_first(self, target: Transform) -> list[int]:
        distances = {
            enemy: abs(place.x - target.x) + abs(place.y - target.y)
            for enemy, (_, place) in self.world.query(Enemy, Transform)
        }
        return sorted(distances, key=distances.__getitem__)

    def choose_side(self, place: Transform, target: Transform) -> int:
        """The side of the hero that it is on, unless a desk or a wall leaves no room there."""
        side = 1 if place.x > target.x else -1
        room = abs(self.beside(target, side * STRIKING_DISTANCE)[0] - target.x)
        return side if room > 2 * RADIUS + 2 else -side

    def beside(self, target: Transform, x: float, y: float = 0) -> tuple[float, ...]:
        """As far that way from the hero as the floor allows."""
        return self.world.resource(NavMesh).move((target.x, target.y, target.z), (x, y), radius=RADIUS)

    def act(self, entity: int, hero: int, side: int, turn: int, dt: float) -> None:
        world = self.world
        enemy, place, target = (
            world.get(entity, Enemy),
            world.get(entity, Transform),
            world.get(hero, Transform),
        )
        animator, follower = world.get(entity, Animator), world.get(entity, PathFollower)
        enemy.rest_left -= dt
        follower.goal = None
        if animator.clip == "wind_up" and animator.finished:
            animator.clip = enemy.attack
        if animator.clip not in FREE:
            return
        face(world, entity, target.x - place.x)
        if world.get(hero, Health).current <= 0:
            animator.clip = "cheer"
        elif turn > 0:
            follower.goal = self.beside(target, side * (WAITING_DISTANCE + 10 * turn), 36 * (-1) ** turn)
        elif enemy.rest_left <= 0 and abs(target.x - place.x) < REACH and abs(target.y - place.y) < LANE:
            animator.clip, enemy.rest_left = "wind_up", enemy.rest
            world.spawn(
                Transform(z=72), Parent(entity), Text("!", size=20, color=GOLD, outline=INK), Lifetime(0.4)
            )
        else:
            follower.goal = self.beside(target, side * STRIKING_DISTANCE)

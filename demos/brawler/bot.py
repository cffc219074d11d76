"""Plays by input alone."""

import math

import numpy as np

from ecs_engine import NavMesh, World
from ecs_engine.components import Animator, Transform
from ecs_engine.demos.brawler.enemies import BOSS, Enemy
from ecs_engine.demos.brawler.fighters import RADIUS, Fighter
from ecs_engine.demos.brawler.game import START, Pickup, Shift

Point = tuple[float, ...]


def point(world: World, entity: int) -> Point:
    place = world.get(entity, Transform)
    return place.x, place.y, place.z


def head_for(world: World, here: Point, goal: Point) -> Point:
    corners = world.resource(NavMesh).path(here, goal, radius=RADIUS) or []
    corner = next((corner for corner in corners if math.dist(here, corner) > 3), goal)
    return tuple(np.subtract(corner, here)[:2] / max(math.dist(here, corner), 1))


def sidestep(world: World, boss: Point, aside: float) -> float:
    """Out of the boss's lane, by a side that has room."""
    away = -math.copysign(1, aside)
    clear = boss[0], boss[1] + 24 * away, boss[2]
    way = world.resource(NavMesh).path(boss, clear, radius=RADIUS)
    if not way or math.dist(way[-1], clear) > 1:
        return -away
    return away if abs(aside) < 22 else 0


def bot(world: World) -> None:
    """Strikes the nearest enemy, sidesteps the boss, and fetches pickups."""
    here = point(world, world.resource(Shift).hero)
    enemies = {point(world, entity): parts for entity, parts in world.query(Enemy, Fighter, Animator)}
    goals = list(enemies) or [point(world, entity) for entity, _ in world.query(Pickup)]
    goal = min(goals, key=lambda there: math.dist(here, there), default=START)
    ahead, aside = goal[0] - here[0], goal[1] - here[1]
    steering = head_for(world, here, goal) if math.dist(here, goal) > 4 else (0, 0)
    if enemies:
        enemy, fighter, animator = enemies[goal]
        steering = math.copysign(0.3, ahead) if abs(ahead) < 60 else 0, 0
        if fighter.poise and (animator.clip == "wind_up" or enemy.rest_left > BOSS.rest - 0.7):
            steering = 0, sidestep(world, goal, aside)
        elif fighter.poise and enemy.rest_left < 0.5:
            steering = 0, 0
        elif abs(ahead) < 33 and abs(aside) < 12 and world.steps % 8 == 0:
            world.input.tap("kick" if len(enemies) > 1 and world.steps % 32 == 0 else "attack")
    world.input.set_axis("move_x", steering[0])
    world.input.set_axis("move_y", steering[1])

import math

import numpy as np
import pytest

from ecs_engine import Assets, NavMesh
from ecs_engine.assets import FOLDER
from ecs_engine.components import (
    AABB,
    Animator,
    Bar,
    Body,
    Health,
    PathFollower,
    Sprite,
    Timer,
    Transform,
)
from ecs_engine.demos import brawler
from ecs_engine.demos.brawler.bot import bot as fight
from ecs_engine.demos.brawler.bot import head_for, point
from ecs_engine.demos.brawler.enemies import BOSS, MANAGER, ROBOT, Enemy, spawn_enemy
from ecs_engine.demos.brawler.fighters import RADIUS, Fighter
from ecs_engine.demos.brawler.game import COFFEE_SPOTS, START, Pickup, Shift, spawn_pickup
from ecs_engine.demos.brawler.office import UPSTAIRS
from ecs_engine.demos.screens import GameOver
from ecs_engine.events import Died, Hit, PlaySound
from ecs_engine.systems import standard_systems, teleport
from ecs_engine.testing import Sandbox
from tests.demos.playthrough import play_through


def game(seed=0):
    world = Sandbox(standard_systems(), assets=Assets(FOLDER), dimensions=3, seed=seed)
    brawler.build(world)
    return world


def empty_office(hero_at=START):
    """The game with its lifts switched off, and the hero."""
    world = game()
    shift = world.resource(Shift)
    world.get(shift.lift_timer, Timer).active = False
    teleport(world, shift.hero, hero_at)
    world.run(2)
    return world, shift.hero


def dummy(world, kind, where):
    """An enemy that stands there and takes it."""
    enemy = spawn_enemy(world, kind, where)
    world.get(enemy, PathFollower).speed = 0
    world.get(enemy, Enemy).rest_left = math.inf
    return enemy


def furniture(world):
    """(left, front, right, back, top) of each prop."""
    boxes = []
    for _, (at, box) in world.query(Transform, AABB):
        across, along = box.width / 2, box.height / 2
        boxes.append((at.x - across, at.y - along, at.x + across, at.y + along, at.z + box.depth))
    return np.array(boxes)


def assert_all_on_the_floor(world, boxes):
    mesh = world.resource(NavMesh)
    for fighter, _ in world.query(Fighter):
        x, y, z = point(world, fighter)
        assert z >= mesh.height((x, y, z + 1)) - 0.01
        assert math.dist(mesh.nearest((x, y, z), RADIUS)[:2], (x, y)) < 0.01
        aside = np.hypot(*(np.clip((x, y), boxes[:, :2], boxes[:, 2:4]) - (x, y)).T)
        above = np.maximum(z + RADIUS - boxes[:, 4], 0)
        assert np.hypot(aside, above).min() > RADIUS - 0.01


@pytest.mark.parametrize(
    ("hero_at", "enemy_at"),
    [
        pytest.param((280, 135, 0), (280, 195, 0), id="round a desk"),
        pytest.param((500, 160, UPSTAIRS), (500, 120, 0), id="up the ramp"),
        pytest.param((500, 120, 0), (500, 160, UPSTAIRS), id="down the ramp"),
        pytest.param((30, 80, 0), (130, 10, 0), id="round the notch in the floor"),
        pytest.param((239, 164, 0), (330, 164, 0), id="to the only free side"),
        pytest.param((416, 200, 16), (300, 220, 0), id="on the ramp"),
        pytest.param((280, 164, 16), (200, 110, 0), id="on a desk"),
        pytest.param((368, 12, 24), (200, 110, 0), id="on the copier"),
        pytest.param((618, 200, UPSTAIRS + 16), (400, 200, 8), id="on the boss's desk"),
    ],
)
def test_enemy_finds_the_hero_and_lands_a_blow(hero_at, enemy_at):
    world, hero = empty_office(hero_at)
    with world:
        robot, boxes = spawn_enemy(world, ROBOT, enemy_at), furniture(world)
        world.run_until(lambda: assert_all_on_the_floor(world, boxes) or world.events(Hit), within=8)
        assert world.recorded(Hit) == [Hit(robot, hero, 8)]


def test_hero_jumps_onto_a_desk_and_walks_off_the_far_side():
    world, hero = empty_office((280, 130, 0))
    with world:
        world.run(seconds=0.5, holding="up")
        assert point(world, hero) == pytest.approx((280, 148 - RADIUS, 0), abs=0.1)
        world.run(seconds=0.3, holding=["up", "jump"])
        world.run(seconds=0.5)
        assert point(world, hero)[2] == pytest.approx(16, abs=0.1)
        world.run(seconds=1, holding="up")
        assert point(world, hero)[1:] == pytest.approx((256 - RADIUS, 0), abs=0.1)


def test_no_corner_of_the_office_is_safe():
    world, hero = empty_office()
    with world:
        mesh, start = world.resource(NavMesh), world.snapshot()
        corners = {tuple(np.round(mesh.nearest(edge[0], RADIUS), 3)) for edge in mesh.border}
        assert len(corners) > 20
        for corner in sorted(corners):
            way = mesh.path(corner, START, radius=RADIUS)
            assert way, corner
            world.restore(start)
            teleport(world, hero, corner)
            spawn_enemy(
                world,
                ROBOT,
                mesh.move(corner, np.multiply(40, head_for(world, corner, START)), radius=RADIUS),
            )
            world.run_until(Hit, within=5)


def test_nobody_leaves_the_floor_in_a_wild_fight():
    world, hero = empty_office((400, 130, 0))
    with world:
        world.add(hero, Health(10_000))
        for index, kind in enumerate((ROBOT, MANAGER, BOSS) * 2):
            world.add(spawn_enemy(world, kind, (340 + 20 * index, 100, 0)), Health(10_000))
        random, boxes = np.random.default_rng(1), furniture(world)
        for _ in range(40):
            world.input.set_axis("move_x", random.integers(-1, 2))
            world.input.set_axis("move_y", random.integers(-1, 2))
            world.input.tap(str(random.choice(["jump", "attack", "kick"])))
            for fighter, _ in world.query(Fighter):
                world.emit(Hit(hero, fighter, 0, push=(*random.uniform(-400, 400, 2), 200)))
            for _ in range(20):
                world.step()
                assert_all_on_the_floor(world, boxes)


@pytest.mark.parametrize(
    ("control", "damage"), [("key:x", 6), ("pad:x", 6), ("key:c", 10), ("key:k", 10), ("pad:y", 10)]
)
@pytest.mark.parametrize("side", [1, -1])
def test_each_attack_button_hits_only_what_the_hero_faces(control, damage, side):
    world, hero = empty_office()
    with world:
        ahead, _ = (dummy(world, ROBOT, np.add(START, (28 * way, 0, 0))) for way in (side, -side))
        world.run(1, holding="right" if side > 0 else "left")
        world.input.tap(control)
        world.run(seconds=1)
        assert world.recorded(Hit) == [Hit(hero, ahead, damage)]
        assert (point(world, ahead)[0] - START[0]) * side > 29
        assert world.get(ahead, Bar).value == pytest.approx(1 - damage / ROBOT.health)
        assert PlaySound("sounds/hit.wav") in world.recorded(PlaySound)


def test_third_punch_in_a_row_is_an_uppercut_that_launches():
    world, _ = empty_office()
    with world:
        manager = dummy(world, MANAGER, np.add(START, (24, 0, 0)))
        for _ in range(3):
            world.input.tap("attack")
            world.run(16)
        world.run_until(lambda: point(world, manager)[2] > 20, within=1)
        assert [hit.damage for hit in world.recorded(Hit)] == [6, 6, 14]


def test_attack_in_the_air_is_a_flying_kick_that_ends_on_landing():
    world, hero = empty_office()
    with world:
        robot = dummy(world, ROBOT, np.add(START, (70, 0, 0)))
        world.run(12, holding=["right", "pad:a"])
        world.input.tap("attack")
        world.run_until(lambda: world.get(hero, Body).grounded, holding="right")
        world.run(2)
        assert world.recorded(Hit) == [Hit(hero, robot, 12)]
        assert world.get(hero, Animator).clip in ("idle", "walk")


@pytest.mark.parametrize("kind", [ROBOT, MANAGER, BOSS], ids=lambda kind: kind.name)
@pytest.mark.parametrize("dodges", [False, True])
def test_stepping_aside_a_quarter_second_into_the_wind_up_avoids_the_blow(kind, dodges):
    world, _ = empty_office()
    with world:
        animator = world.get(spawn_enemy(world, kind, np.add(START, (60, 0, 0))), Animator)
        world.run_until(lambda: animator.clip == "wind_up")
        world.run(seconds=0.25)
        world.run(seconds=0.7, holding=["down"] if dodges else [])
        assert len(world.recorded(Hit)) == (not dodges)


@pytest.mark.parametrize(("kind", "clip"), [(MANAGER, "hurt"), (BOSS, "wind_up")], ids=["manager", "boss"])
def test_punch_breaks_off_any_wind_up_but_that_of_the_boss(kind, clip):
    world, _ = empty_office()
    with world:
        animator = world.get(spawn_enemy(world, kind, np.add(START, (26, 0, 0))), Animator)
        world.run_until(lambda: animator.clip == "wind_up")
        world.input.tap("attack")
        world.run_until(Hit)
        world.run(2)
        assert animator.clip == clip


@pytest.mark.parametrize(("before", "after"), [(50, 80), (90, 100)])
def test_coffee_heals_the_hero_once_and_enemies_leave_it(before, after):
    world, hero = empty_office()
    with world:
        world.get(hero, Health).current = before
        coffee = spawn_pickup(world, "coffee", np.add(START, (40, 0, 0)))
        dummy(world, ROBOT, np.add(START, (50, 8, 0)))
        world.run(5)
        assert world.alive(coffee)
        world.run(seconds=1, holding="right")
        assert not world.alive(coffee) and world.get(hero, Health).current == after
        assert world.get(world.resource(Shift).health_bar, Bar).value == after / 100


def test_every_coffee_can_be_reached():
    with game() as world:
        for spot in COFFEE_SPOTS:
            assert world.resource(NavMesh).path(START, spot, radius=RADIUS)[-1] == pytest.approx(spot)


@pytest.mark.parametrize("where", [(500, 200, UPSTAIRS), (280, 164, 16)], ids=["upstairs", "on a desk"])
def test_beaten_manager_scores_drops_a_doughnut_and_goes(where):
    world, hero = empty_office()
    with world:
        manager = dummy(world, MANAGER, where)
        world.emit(Hit(hero, manager, MANAGER.health))
        world.run(seconds=2)
        [(doughnut, (_, sprite))] = world.query(Pickup, Sprite)
        assert sprite.sheet == "brawler/doughnut.sheet.toml"
        assert point(world, doughnut) == pytest.approx(where)
        assert not world.alive(manager) and world.resource(Shift).score == 250


def test_standing_still_loses_once_to_at_most_two_attackers_at_a_time():
    with game() as world:
        hero = world.resource(Shift).hero

        def lost():
            clips = [animator.clip for _, (_, animator) in world.query(Enemy, Animator)]
            assert sum(clip in ("wind_up", "punch") for clip in clips) <= 2
            return world.events(GameOver)

        world.run_until(lost, within=40)
        world.run(seconds=3, holding=["right", "attack"])
        assert world.recorded(GameOver) == [GameOver("You're fired", "Score 0    Best 0")]
        assert [death.entity for death in world.recorded(Died)] == [hero]
        assert world.get(hero, Animator).clip == "death"
        assert {animator.clip for _, (_, animator) in world.query(Enemy, Animator)} == {"cheer"}


def test_scripted_fight_is_won_and_replays_identically(tmp_path):
    ending = play_through(brawler, fight, tmp_path, limit=9000)
    assert {"Home time!", "Score 3100    Best 3100"} <= set(ending)

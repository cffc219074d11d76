import pytest
from pytest import approx

from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Capsule,
    Gravity,
    Health,
    HitSphere,
    HitStop,
    Invulnerability,
    Knockback,
    NavBody,
    PathFollower,
    PathStatus,
    Team,
    Transform,
    Velocity,
)
from ecs_engine.events import Died, Hit
from ecs_engine.systems import HealthSystem, standard_systems
from tests.geometry.navmesh.floors import ring
from tests.systems.combat.ring import boxer, dummy, health, struck


def gravity(world):
    return Gravity() if world.dimensions == 2 else Gravity(y=0, z=-980)


def up(world, vector):
    return vector.y if world.dimensions == 2 else vector.z


def test_death_comes_once_names_the_last_attacker_and_ends_the_hitting(world):
    hero, _ = boxer(world, playing="flurry", clip="flurry")
    target = dummy(world, 40)
    world.get(target, Health).current = 15
    world.run(120)
    assert world.recorded(Died) == [Died(target, hero)]
    assert health(world, target) == [0] and len(struck(world)) == 2


def test_hits_from_the_game_hurt_and_heal_up_to_the_maximum(ecs_sandbox):
    world = ecs_sandbox([HealthSystem()])
    hero = world.spawn(Health(100))
    for damages, left in ([30, 5], 65), ([-20], 85), ([-90], 100):
        for damage in damages:
            world.emit(Hit(hero, hero, damage))
        world.run(2)
        assert health(world, hero) == [left]


def test_health_written_to_zero_is_a_death_and_can_be_revived(ecs_sandbox):
    world = ecs_sandbox([HealthSystem()])
    hero = world.spawn(Health(3))
    for world.get(hero, Health).current in 0, 0, 3, -1:
        world.step()
    assert world.recorded(Died) == [Died(hero, 0)] * 2


def test_despawning_in_handlers_is_safe(world):
    hero, _ = boxer(world, HitStop(), knockback=50)
    dummy(world, 40, HitStop(), Knockback(), Invulnerability(), Velocity())
    world.on(Hit, lambda hit: [world.despawn(entity) for entity in (hit.target, hit.attacker)])
    world.run(30)
    assert not world.alive(hero) and len(world) == 0


def test_invulnerability_lets_one_of_two_hits_through_and_wears_off(world):
    for _ in range(2):
        boxer(world, Team("staff"), playing="flurry", clip="flurry")
    dummy(world, 40, Invulnerability(0.5))
    world.run(100)
    assert world.recorded_steps(Hit) == [12, 60]


def test_a_dodge_is_invulnerability_set_by_hand(world):
    boxer(world)
    dummy(world, 40, Invulnerability(0, remaining=0.3))
    world.run(30)
    assert not struck(world)


def test_knockback_slides_the_target_away_over_its_own_steering_and_stops(world):
    boxer(world, knockback=120)
    target = dummy(world, 40, Velocity(), Knockback(600))
    world.run_until(Hit)
    world.get(target, Velocity).x = -999
    world.run_until(lambda: not world.get(target, Knockback).active)
    assert world.get(target, Transform).x == approx(40 + 120**2 / 2 / 600, abs=1.01)
    assert world.get(target, Velocity) == Velocity()


def test_lift_is_given_once_and_gravity_takes_it_back(world):
    world.spawn(Transform(5, 0), HitSphere(3, knockback=60, lift=200))
    target = dummy(world, 0, Velocity(), gravity(world), Knockback(60, scale=0.5))
    world.run(4)
    velocity = world.get(target, Velocity)
    assert (velocity.x, up(world, velocity)) == approx((-28, 100 - 3 * 980 / 60))


def test_seen_from_above_knockback_goes_any_way(world):
    world.spawn(Transform(-3, -4), HitSphere(3, knockback=100))
    target = dummy(world, 0, Velocity(), Knockback())
    world.run(2)
    assert (world.get(target, Velocity).x, world.get(target, Velocity).y) == approx((60, 80))


def test_hit_stop_holds_both_in_mid_air_and_then_lets_them_go_on(world):
    hero, _ = boxer(world, HitStop(0.1), Velocity(x=6), knockback=120)
    target = dummy(world, 40, HitStop(0.1), Velocity(), Knockback())
    world.run_until(Hit)
    world.add(hero, gravity(world))
    frozen = [position(world.get(entity, Transform)) for entity in (hero, target)]
    world.run(6)
    assert [position(world.get(entity, Transform)) for entity in (hero, target)] == frozen
    assert world.get(hero, Animator).frame == 2 and not world.get(hero, Animator).paused
    assert (world.get(hero, Velocity), world.get(hero, Gravity)) == (Velocity(x=6), gravity(world))
    world.step()
    assert world.get(target, Transform).x == approx(42)
    world.run(30)
    assert len(struck(world)) == 1


def position(transform):
    return transform.x, transform.y, transform.z


def test_a_body_stays_grounded_through_a_hit_stop(world):
    world.spawn(Transform(0, *([-15] if world.dimensions == 2 else [0, -15])), AABB(10, 10, 10))
    hero = dummy(world, 0, Velocity(), gravity(world), Body(), HitStop())
    world.run(3)
    world.get(hero, HitStop).remaining = 0.1
    assert all(world.step() or world.get(hero, Body).grounded for _ in range(10))


@pytest.mark.parametrize("was_paused", [False, True])
@pytest.mark.parametrize("removed", [False, True])
def test_hit_stop_leaves_an_animator_as_it_found_it(world, was_paused, removed):
    hero, _ = boxer(world, HitStop(remaining=0.1))
    world.get(hero, Animator).paused = was_paused
    world.run(2)
    assert world.get(hero, Animator).paused
    if removed:
        world.remove(hero, HitStop)
    world.run(6)
    assert world.get(hero, Animator).paused == was_paused


def start_fight(world):
    """A boxer who chases two dummies in turn, round a hole."""
    world.add_resource(ring())
    hero, _ = boxer(
        world, Team("staff"), Velocity(), NavBody(), HitStop(), playing="idle", frames=(1, 2), knockback=40
    )
    world.get(hero, Transform).y = 50
    world.add(hero, PathFollower(120, stop_distance=12))
    for y in (50, 85):
        parts = Velocity(), Capsule(5, 10), NavBody(), Knockback(), HitStop(), Invulnerability(0.2)
        world.spawn(Transform(90, y), Health(30), Team("robots"), *parts)
    return hero


def fight(world, hero, steps):
    for _ in range(steps):
        foes = [entity for entity, (life,) in world.query(Health) if entity != hero and life.current]
        follower, animator = world.get(hero, PathFollower), world.get(hero, Animator)
        if foes:
            foe = world.get(foes[0], Transform)
            follower.goal, follower.stop_distance = (foe.x - 20, foe.y), 0
        if animator.finished:
            animator.clip = "idle"
        elif follower.status is PathStatus.ARRIVED:
            animator.clip = "punch"
        world.step()


def test_a_scripted_fight_is_won(world):
    hero = start_fight(world)
    fight(world, hero, 360)
    assert [death.attacker for death in world.recorded(Died)] == [hero, hero]
    assert len(struck(world)) == 6 and health(world, hero) == [100]


def test_a_fight_goes_on_alike_after_a_restore_and_after_a_load(world, ecs_sandbox, tmp_path):
    hero = start_fight(world)
    while not struck(world):
        fight(world, hero, 1)
    fight(world, hero, 2)
    snapshot = world.snapshot()
    world.save(tmp_path / "fight")
    fight(world, hero, 70)
    expected = world.state_hash()
    world.restore(snapshot)
    fresh = ecs_sandbox(standard_systems(), world.assets, world.dimensions)
    fresh.load(tmp_path / "fight")
    for resumed in (world, fresh):
        fight(resumed, hero, 70)
        assert resumed.state_hash() == expected

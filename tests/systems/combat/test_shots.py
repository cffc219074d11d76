import math

import numpy as np
import pytest
from pytest import approx

from ecs_engine import System
from ecs_engine.components import (
    AABB,
    Capsule,
    Health,
    HitSphere,
    Invulnerability,
    Parent,
    Polygon,
    Sphere,
    Team,
    Transform,
    Velocity,
)
from ecs_engine.core.errors import EntityError
from ecs_engine.events import Blocked, Hit
from ecs_engine.systems import standard_systems
from tests.systems.combat.ring import boxer, dummy, health, struck

WALLS = 2


def shot(world, speed, *extras, x=0, **settings):
    return world.spawn(Transform(x), Velocity(speed), HitSphere(2, 10, **settings), *extras)


def wall(world, x, *extras, **settings):
    return world.spawn(Transform(x), AABB(2, 100, 100, **{"layer": WALLS} | settings), *extras)


@pytest.fixture
def flat(ecs_sandbox):
    return ecs_sandbox(standard_systems())


@pytest.mark.parametrize("way", [1, -1])
def test_a_shot_strikes_nearest_first_at_the_point_of_entry(world, way):
    far, near, middle = (dummy(world, way * x) for x in (90, 30, 60))
    bullet = shot(world, way * 9000)
    world.step()
    assert struck(world) == [near, middle, far]
    assert [hit.position for hit in world.events(Hit)] == [approx((way * x, 0, 0)) for x in (25, 55, 85)]
    assert [hit.sphere for hit in world.events(Hit)] == [bullet] * 3


def test_a_moving_target_is_struck_where_it_was_at_that_moment(world):
    dummy(world, 107, Velocity(-6000))
    shot(world, 6000)
    world.step()
    assert world.events(Hit)[0].position == approx((52, 0, 0))


def test_a_hit_names_the_sphere_apart_from_its_fighter(world):
    hero, fist = boxer(world)
    dummy(world, 40)
    world.run_until(Hit)
    assert [(hit.attacker, hit.sphere) for hit in world.events(Hit)] == [(hero, fist)]


def test_a_fist_that_passes_through_between_frames_lands_where_it_entered(world):
    boxer(world, frames=(1, 2))
    dummy(world, 25)
    world.run_until(Hit)
    assert world.events(Hit)[0].position == approx((20, 0, 0))


@pytest.mark.parametrize("speed", [300, 9000])
@pytest.mark.parametrize("pierce", [0, 1, 2])
def test_a_shot_pierces_so_many_stops_at_the_last_and_is_despawned(world, speed, pierce):
    targets = [dummy(world, x) for x in (120, 90, 60, 30)][::-1]
    bullet = shot(world, speed, pierce=pierce)
    world.run_until(lambda: len(struck(world)) > pierce)
    assert world.get(bullet, Transform).x == approx(23 + 30 * pierce)
    assert not world.get(bullet, HitSphere).live
    world.run(30)
    assert struck(world) == targets[: pierce + 1] and not world.alive(bullet)


def test_every_system_reads_the_hit_of_a_spent_shot(world):
    seen = []

    class Reader(System):
        def process(self, dt):
            seen.extend(self.world.get(hit.sphere, HitSphere).damage for hit in self.world.events(Hit))

    world.add_system(Reader())
    dummy(world, 30)
    shot(world, 9000, pierce=0)
    world.run(3)
    assert seen == [10]


def test_of_the_targets_that_it_begins_in_the_nearest_is_struck(world):
    _, near, _ = dummy(world, -20), dummy(world, 12), dummy(world, 25)
    world.spawn(Transform(), HitSphere(30, pierce=0))
    world.run(3)
    assert struck(world) == [near]


def test_allies_and_the_invulnerable_use_up_no_pierce(world):
    dummy(world, 20, Team("staff"))
    guarded, foe = dummy(world, 40, Invulnerability()), dummy(world, 60)
    for _ in range(2):
        shot(world, 9000, Team("staff"), pierce=0)
    world.run(3)
    assert struck(world) == [guarded, foe]


def test_a_fist_has_its_pierce_anew_in_each_swing_and_is_not_despawned(world):
    boxer(world, playing="flurry", clip="flurry", pierce=0)
    _, near = dummy(world, 46), dummy(world, 41)
    world.run(3 * 24 - 4)
    assert struck(world) == [near] * 3


def test_a_fighter_that_is_its_own_sphere_is_not_despawned(world):
    rammer = shot(world, 600, Health(1), pierce=0)
    dummy(world, 30)
    world.run(12)
    assert len(struck(world)) == 1 and world.get(rammer, Transform).x == approx(120)


@pytest.mark.parametrize("allowed", [1, 2])
@pytest.mark.parametrize("owned", [False, True])
def test_a_shot_that_a_handler_despawns_strikes_nothing_more(world, allowed, owned):
    targets = [dummy(world, x) for x in (90, 60, 30)][::-1]
    wall(world, 120)
    shot(world, 9000, owner=dummy(world, -50) if owned else 0, blocked_by=WALLS)
    world.on(Hit, lambda hit: hit.target == targets[allowed - 1] and world.despawn(hit.sphere))
    world.step()
    assert health(world, *targets) == [90] * allowed + [100] * (3 - allowed)
    assert struck(world) == world.event_columns(Hit).target.tolist() == targets[:allowed]
    assert not world.recorded(Blocked)


def test_hits_that_a_game_emits_in_bulk_need_no_sphere(world):
    target, seen = dummy(world, 0), []
    world.on(Hit, seen.append)
    world.emit_many(Hit, attacker=target, target=np.array([target]), damage=5)
    world.step()
    assert seen == [Hit(target, target, 5)] and health(world, target) == [95]


@pytest.mark.parametrize(("rehit", "steps"), [(0.25, [1, 16, 31]), (0, list(range(1, 41))), (math.inf, [1])])
def test_a_sphere_strikes_the_same_target_again_after_a_time(world, rehit, steps):
    world.spawn(Transform(), Sphere(5), Team())
    world.spawn(Transform(), HitSphere(5, rehit=rehit))
    world.run(40)
    assert world.recorded_steps(Hit) == steps


def test_each_target_has_its_own_wait_and_it_survives_a_save(world, ecs_sandbox, tmp_path):
    world.spawn(Transform(), HitSphere(5, rehit=0.25))
    world.spawn(Transform(), HitSphere(5))
    first = dummy(world, 0)
    world.run(5)
    second = dummy(world, 0)
    world.run(5)
    world.save(tmp_path / "aura")
    loaded = ecs_sandbox(standard_systems(), dimensions=world.dimensions)
    loaded.load(tmp_path / "aura")
    loaded.run(15)
    assert list(zip(loaded.recorded_steps(Hit), struck(loaded), strict=True)) == [(16, first), (21, second)]


@pytest.mark.parametrize("speed", [200, 90_000])
def test_a_wall_stops_a_shot_and_shields_what_is_behind(world, speed):
    behind, barrier, before = dummy(world, 57), wall(world, 51), dummy(world, 30)
    bullet = shot(world, speed, blocked_by=WALLS)
    world.run_until(Blocked)
    assert world.get(bullet, Transform).x == approx(48)
    world.run(30)
    (blocked,) = world.recorded(Blocked)
    assert blocked == Blocked(bullet, barrier) and not world.alive(bullet)
    assert (blocked.position, blocked.normal) == (approx((50, 0, 0)), approx((-1, 0, 0)))
    assert health(world, before, behind) == [90, 100]


@pytest.mark.parametrize(
    "settings", [{"layer": 4}, {"sensor": True}, {"ladder": True}, {"one_way": True}], ids=str
)
def test_only_solid_shapes_on_its_layers_stop_it(world, settings):
    wall(world, 30, **settings)
    target = dummy(world, 60)
    shot(world, 9000, blocked_by=WALLS)
    world.step()
    assert struck(world) == [target] and not world.recorded(Blocked)


def test_neither_its_owner_nor_an_ally_stops_it_and_a_crate_is_hit_first(world):
    hero, _ = dummy(world, 0, Team("staff")), dummy(world, 20, Team("staff"))
    crate, _ = wall(world, 40, Health(100)), dummy(world, 60)
    bullet = shot(world, 9000, owner=hero, blocked_by=-1)
    world.run(3)
    assert struck(world) == [crate] and world.recorded(Blocked) == [Blocked(bullet, crate)]


@pytest.mark.parametrize(("x", "speed", "stopped"), [(2, 600, False), (2, -600, True), (0.5, 600, True)])
def test_a_shot_fired_from_against_a_wall_gets_away_unless_it_is_inside(world, x, speed, stopped):
    wall(world, 0)
    bullet = shot(world, speed, x=x, blocked_by=WALLS)
    world.run(3)
    assert world.alive(bullet) != stopped


@pytest.mark.parametrize(("speed", "stopped"), [(-600, True), (600, False)])
def test_a_one_way_platform_stops_only_what_comes_from_above(flat, speed, stopped):
    flat.spawn(Transform(), AABB(40, 4, one_way=True))
    bullet = flat.spawn(Transform(0, -speed / 20), Velocity(0, speed), HitSphere(2, blocked_by=1))
    flat.run(10)
    assert flat.alive(bullet) != stopped


def test_a_moving_wall_cannot_skip_a_shot(world):
    wall(world, 100, Velocity(-12_000))
    shot(world, 0, blocked_by=WALLS)
    world.step()
    assert world.events(Blocked)[0].position == approx((2, 0, 0))


@pytest.mark.parametrize("radius", [0, 2])
def test_a_level_stops_a_volley_that_was_spawned_in_one_call(flat, radius):
    flat.add_level("\n".join(["#" * 8, *["#......#"] * 6, "#" * 8]))
    turns = np.arange(360) * math.tau / 360
    velocity = Velocity(5000 * np.cos(turns), 5000 * np.sin(turns))
    shots = flat.spawn_many(360, Transform(64, 64), velocity, HitSphere(radius, blocked_by=1))
    flat.run(3)
    blocked = flat.recorded(Blocked)
    assert sorted(each.sphere for each in blocked) == shots and not any(map(flat.alive, shots))
    places, normals = np.array([(each.position, each.normal) for each in blocked]).transpose(1, 0, 2)
    assert ((places - 64) * normals).sum(axis=1) == approx(-48, abs=1e-3)


def test_a_slope_stops_it_with_its_own_normal(flat):
    flat.spawn(Transform(50, -20), Polygon([(0, 0), (40, 0), (40, 40)]))
    shot(flat, 9000, blocked_by=1)
    flat.step()
    assert flat.events(Blocked)[0].normal == approx((-(0.5**0.5), 0.5**0.5, 0))


def test_a_handler_keeps_a_spent_shot_by_switching_it_off(world):
    wall(world, 51)
    arrow = shot(world, 9000, blocked_by=WALLS)

    def stick(blocked):
        world.get(blocked.sphere, HitSphere).active = False
        world.remove(blocked.sphere, Velocity)

    world.on(Blocked, stick)
    world.run(5)
    assert world.get(arrow, Transform).x == approx(48)


def test_a_wall_ends_the_swing_of_a_sphere_that_is_carried(world):
    cart = world.spawn(Transform(), Velocity(600))
    lance = world.spawn(Parent(cart), HitSphere(2, blocked_by=WALLS))
    barrier, _ = wall(world, 30), dummy(world, 60)
    world.run(10)
    assert world.recorded(Blocked) == [Blocked(lance, barrier)] and not struck(world) and world.alive(lance)


@pytest.mark.parametrize("steps", [0, 1])
def test_a_shot_keeps_its_team_when_its_shooter_is_despawned(world, steps, ecs_sandbox, tmp_path):
    shooter, ally, foe = dummy(world, -50, Team("foes")), dummy(world, 30, Team("foes")), dummy(world, 60)
    shot(world, 200, owner=shooter)
    world.run(steps)
    world.despawn(shooter)
    world.save(tmp_path / "orphan")
    loaded = ecs_sandbox(standard_systems(), dimensions=world.dimensions)
    loaded.load(tmp_path / "orphan")
    for each in (world, loaded):
        each.run(30)
        assert health(each, ally, foe) == [100, 90]


def test_a_shooter_despawned_again_after_a_restore_hands_its_team_on_again(world):
    shooter, ally = dummy(world, -50, Team("foes")), dummy(world, 30, Team("foes"))
    shot(world, 200, owner=shooter)
    snapshot = world.snapshot()
    hashes = []
    for _ in range(2):
        world.despawn_many([shooter])
        world.run(30)
        hashes.append(world.state_hash())
        assert health(world, ally) == [100]
        world.restore(snapshot)
    assert hashes[0] == hashes[1]


def test_a_restore_to_before_the_shooter_came_leaves_no_trace(world):
    bullet = shot(world, 200)
    snapshot, before = world.snapshot(), world.state_hash()
    world.get(bullet, HitSphere).owner = dummy(world, -50, Team("foes"))
    world.step()
    world.restore(snapshot)
    assert world.state_hash() == before


@pytest.mark.parametrize("field", ["pierce", "rehit"])
@pytest.mark.parametrize("value", [-1, math.nan])
def test_a_setting_out_of_range_names_the_sphere(world, field, value):
    shot(world, 0, **{field: value})
    with pytest.raises(EntityError, match=f"entity 1.*HitSphere.{field} = .*0 or more"):
        world.step()


@pytest.mark.parametrize("kind", ["box", "capsule", "disc"])
@pytest.mark.parametrize("seed", range(4))
def test_an_oriented_shape_is_struck_and_blocks_at_its_turned_surface(flat, kind, seed):
    rng = np.random.default_rng(seed)
    size, angle, mirror = rng.uniform(0.5, 2), [0, 90, *rng.uniform(0, 360, 2)][seed], (-1) ** seed
    half, radius, shape = {
        "box": ((20, 4), 0, AABB(40, 8, offset=(9, 3), oriented=True)),
        "capsule": ((0, 15), 4, Capsule(4, 30, offset=(9, 3), oriented=True)),
        "disc": ((0, 0), 8, Sphere(8, offset=(9, 3), oriented=True)),
    }[kind]
    flat.spawn(Transform(5, 7, rotation=angle, scale_x=size * mirror, scale_y=size), shape, Team())
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))

    def gaps(points):
        local = (points - (5, 7)) @ [[cos, -sin], [sin, cos]] / (size * mirror, size) - (9, 3)
        return (np.linalg.norm(np.maximum(abs(local) - half, 0), axis=-1) - radius) * size

    turns, ends = rng.uniform(0, math.tau, 200), rng.uniform(-40, 40, (200, 2))
    starts = 150 * np.column_stack([np.cos(turns), np.sin(turns)])
    parts = Transform(*starts.T), Velocity(*(ends - starts).T * 60), HitSphere(2, blocked_by=1)
    shots = np.array(flat.spawn_many(200, *parts))
    flat.step()
    expected = shots[gaps(np.linspace(starts, ends, 2000)).min(axis=0) <= 2].tolist()
    for events in (flat.events(Hit), flat.events(Blocked)):
        assert sorted(event.sphere for event in events) == expected and len(expected) > 5
        assert gaps(np.array([event.position[:2] for event in events])) == approx(0, abs=1e-5)
    stops = [flat.get(each, Transform) for each in expected]
    assert gaps(np.array([(stop.x, stop.y) for stop in stops])) == approx(2, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_a_volley_strikes_the_first_discs_on_each_line(flat, seed):
    rng = np.random.default_rng(seed)
    centres, (starts, ends) = rng.uniform(0, 200, (60, 2)), rng.uniform(0, 200, (2, 100, 2))
    starts[:, 0] -= 220
    ways, pierce = ends - starts, rng.integers(0, 3, 100)
    targets = np.array(flat.spawn_many(60, Transform(*centres.T), Sphere(5), Team()))
    shots = flat.spawn_many(100, Transform(*starts.T), Velocity(*ways.T * 60), HitSphere(2, pierce=pierce))
    flat.step()
    for bullet, start, way, most in zip(shots, starts, ways, pierce + 1, strict=True):
        ahead = (centres - start) @ way / np.hypot(*way)
        room = 7**2 - (((centres - start) ** 2).sum(axis=1) - ahead**2)
        entry = np.where(room >= 0, ahead - np.sqrt(abs(room)), math.inf)
        order = entry.argsort()
        expected = targets[order[entry[order] <= np.hypot(*way)]][:most].tolist()
        assert [hit.target for hit in flat.events(Hit) if hit.sphere == bullet] == expected
    assert len(struck(flat)) > 50

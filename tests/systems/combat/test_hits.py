import numpy as np
import pytest
from pytest import approx

from ecs_engine import AssetError
from ecs_engine.components import (
    AABB,
    Animator,
    Capsule,
    Health,
    HitSphere,
    Markers,
    Parent,
    Pivot,
    Polygon,
    Sphere,
    Sprite,
    Team,
    Transform,
    Velocity,
)
from ecs_engine.core.errors import EntityError
from ecs_engine.events import Hit
from ecs_engine.systems import HitSystem, standard_systems, teleport
from ecs_engine.systems.combat.spheres import SphereMounts
from tests.systems.combat.ring import boxer, dummy, health, struck


def test_damage_that_is_not_a_number_names_the_sphere(world):
    sphere = world.spawn(Transform(), HitSphere(5, float("nan")))
    world.spawn(Transform(), Sphere(5), Health(10))
    with pytest.raises(EntityError, match=f"entity {sphere}.*HitSphere.damage = nan"):
        world.step()


def test_one_swing_hits_each_target_once_and_never_at_an_old_place(world):
    near = dummy(world, 36)
    hero, _ = boxer(world)
    far = dummy(world, 46)
    world.run(30)
    assert world.recorded(Hit) == [Hit(hero, near, 10), Hit(hero, far, 10)]
    assert health(world, near, far, hero) == [90, 90, 100]
    world.add(hero, Velocity(x=-200))
    world.run(30)
    world.get(hero, Animator).restart()
    world.run(30)
    assert health(world, near, far) == [90, 90]


def test_a_sphere_is_live_only_on_its_frames(world):
    _, fist = boxer(world)
    live = [world.step() or world.get(fist, HitSphere).live for _ in range(30)]
    assert np.flatnonzero(live).tolist() == list(range(11, 17))


def test_a_clip_that_has_ended_does_not_stay_live(world):
    boxer(world, frames=None)
    world.run(30)
    dummy(world, 12)
    world.run(5)
    assert not struck(world)


@pytest.mark.parametrize("dt", [1 / 144, 0.25, 5])
@pytest.mark.parametrize("speed", [1, -1])
def test_frames_that_a_step_skips_still_hit_once(world, dt, speed):
    hero, _ = boxer(world)
    world.get(hero, Animator).speed = speed
    target, _ = dummy(world, 40), dummy(world, 20)
    for _ in range(int(1 / dt) + 1):
        world.step(dt)
    assert struck(world) == [target]


@pytest.mark.parametrize("dt", [1 / 60, 5])
def test_a_fist_is_swept_between_its_live_frames(world, dt):
    boxer(world, frames=(1, 2))
    between = dummy(world, 25)
    for _ in range(30):
        world.step(dt)
    assert struck(world) == [between]


@pytest.mark.parametrize("frames", [[2], None])
def test_each_loop_and_each_restart_is_a_new_swing(world, frames):
    hero, _ = boxer(world, playing="flurry", clip="flurry", frames=frames)
    dummy(world, 40)
    world.run(3 * 24 - 8)
    assert len(struck(world)) == 3
    world.get(hero, Animator).frame = 2
    world.step()
    assert len(struck(world)) == 4


def test_fist_and_foot_each_ride_their_own_marker_and_the_art_can_decide_when(world):
    hero, _ = boxer(world, playing="idle")
    world.spawn(Parent(hero), HitSphere(3, 25, marker="foot"))
    ahead, behind = dummy(world, 40), dummy(world, -20)
    for world.get(hero, Animator).clip, expected in (
        ("idle", [100, 100]),
        ("kick", [100, 75]),
        ("punch", [90, 75]),
    ):
        world.run(30)
        assert health(world, ahead, behind) == expected


def test_turning_round_mid_swing_moves_the_fist_without_sweeping(world):
    hero, _ = boxer(world)
    behind, _ = dummy(world, -40), dummy(world, -15)
    world.run(13)
    world.get(hero, Sprite).flip_x = True
    world.run(10)
    assert struck(world) == [behind]


@pytest.mark.parametrize("put", [teleport, lambda world, e, to: setattr(world.get(e, Transform), "x", to[0])])
def test_being_put_elsewhere_mid_swing_sweeps_nothing_on_the_way(world, put):
    hero, _ = boxer(world, Velocity())
    _, there = dummy(world, 300), dummy(world, 540)
    world.run(13)
    put(world, hero, (500, 0))
    world.run(10)
    assert struck(world) == [there]


def test_its_own_team_is_spared(world):
    boxer(world, Team("staff"))
    _, foe, loner = dummy(world, 40, Team("staff")), dummy(world, 40, Team("robots")), dummy(world, 40)
    crate = world.spawn(Transform(40), AABB(4, 4, 4), Team())
    world.spawn(Transform(40), AABB(4, 4, 4))
    world.run(30)
    assert struck(world) == [foe, loner, crate]


def test_spheres_along_a_bone_are_switched_by_hand_and_hit_as_one(world):
    hero = dummy(world, 0)
    arm = world.spawn(Transform(), Parent(hero))
    blade = [world.spawn(Transform(x), Parent(arm), HitSphere(6, 5, active=False)) for x in (0, 30, 34)]
    target = dummy(world, 0, y=32)
    for _ in range(2):
        for active, rotation in (False, 90), (True, 0), (True, 90), (True, 91):
            world.get(arm, Transform).rotation = rotation
            for sphere in blade:
                world.get(sphere, HitSphere).active = active
            world.step()
    assert world.recorded(Hit) == [Hit(hero, target, 5)] * 2


@pytest.mark.parametrize("shape", [(), (Sphere(1, sensor=True),)])
def test_a_bullet_cannot_skip_a_target_and_spares_its_owner_and_team(world, shape):
    hero, _, foe = dummy(world, 0, Team("staff")), dummy(world, 50, Team("staff")), dummy(world, 100)
    world.spawn(Transform(), Velocity(x=30_000), HitSphere(1, owner=hero), *shape)
    world.run(3)
    assert world.recorded(Hit) == [Hit(hero, foe, 1)]


def test_a_bullet_that_outlives_its_owner_still_hurts(world):
    hero, foe = dummy(world, 0), dummy(world, 100)
    bullet = world.spawn(Transform(), Velocity(x=600), HitSphere(1, owner=hero))
    world.step()
    world.despawn(hero)
    world.run(15)
    assert world.recorded(Hit) == [Hit(bullet, foe, 1)]


def test_a_fast_target_cannot_skip_a_sphere(world):
    world.spawn(Transform(100), HitSphere(1))
    runner = dummy(world, 0, Velocity(x=30_000))
    world.step()
    assert struck(world) == [runner]


@pytest.mark.parametrize(
    ("shape", "touching"),
    [
        (Sphere(3), (3, 4)),
        (Sphere(3, offset=(10, 0)), (13, 4)),
        (Capsule(3, 10), (3, 9)),
        (AABB(4, 6, 6), (2 + 1.2, 3 + 1.6)),
    ],
)
@pytest.mark.parametrize(("further", "hits"), [(0, 1), (0.02, 0)])
def test_each_shape_is_hit_at_its_true_surface(world, shape, touching, further, hits):
    world.spawn(Transform(), shape, Team())
    x, up = touching
    world.spawn(Transform(x + further, *([0, up] if world.dimensions == 3 else [up, 99])), HitSphere(2))
    world.step()
    assert len(struck(world)) == hits


@pytest.mark.parametrize("winding", [1, -1])
@pytest.mark.parametrize(("at", "hits"), [((5, 5), 1), ((22, 16), 1), ((22, 16.1), 0), ((35, 25), 0)])
def test_a_polygon_is_hit_by_its_outline(ecs_sandbox, winding, at, hits):
    world = ecs_sandbox([HitSystem()])
    world.spawn(Transform(), Polygon([(0, 0), (40, 0), (0, 30)][::winding]), Health(1))
    world.spawn(Transform(*at), HitSphere(2))
    world.step()
    assert len(struck(world)) == hits


def test_a_hit_says_where_it_landed(world):
    boxer(world)
    dummy(world, 47)
    world.run_until(Hit)
    assert world.events(Hit)[0].position == approx((42, 0, 0))


def test_random_sweeps_agree_with_sampling(ecs_sandbox):
    world, rng = ecs_sandbox(standard_systems(), dimensions=3), np.random.default_rng(1)
    centres, starts, ends = rng.uniform(0, 60, (3, 40, 3))
    targets = [world.spawn(Transform(*centre), Capsule(5, 10), Team()) for centre in centres]
    balls = [
        world.spawn(Transform(*a), Velocity(*(b - a) * 60), HitSphere(2))
        for a, b in zip(starts, ends, strict=True)
    ]
    world.step()
    apart = np.linspace(starts, ends, 800)[:, :, None] - centres
    apart[..., 2] -= apart[..., 2].clip(-5, 5)
    expected = {(balls[i], targets[j]) for i, j in np.argwhere(np.linalg.norm(apart, axis=3).min(0) <= 7)}
    assert len(expected) > 64 and {(hit.attacker, hit.target) for hit in world.events(Hit)} == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"marker": "fsit"}, "entity 2 has HitSphere.marker = 'fsit', but boxer has: .*Did you mean 'fist'"),
        ({"clip": "pnuch"}, "Did you mean 'punch'"),
        ({"frames": [4]}, "on frame 4, but 'punch' in boxer has frames 0 to 3"),
    ],
)
def test_a_name_that_the_sheet_lacks_is_reported_before_any_swing(world, settings, message):
    boxer(world, playing="idle", **settings)
    with pytest.raises(AssetError, match=message):
        world.step()


@pytest.mark.parametrize(
    ("field", "wrong", "message"),
    [("marker", "fsit", "Did you mean 'fist'"), ("clip", "pnuch", "'punch'"), ("frames", [4], "on frame 4")],
)
def test_a_name_assigned_later_is_an_error_until_it_is_put_right(world, field, wrong, message):
    _, fist = boxer(world)
    target, sphere = dummy(world, 40), world.get(fist, HitSphere)
    world.step()
    right = getattr(sphere, field)
    setattr(sphere, field, wrong)
    for _ in range(2):
        with pytest.raises(AssetError, match=f"entity {fist}.*{message}"):
            world.step()
    setattr(sphere, field, right)
    world.run(30)
    assert struck(world) == [target]


def test_a_sphere_added_to_an_older_entity_is_checked(world):
    hero, _ = boxer(world)
    world.step()
    world.add(hero, HitSphere(1, marker="fsit"))
    with pytest.raises(AssetError, match=f"entity {hero}.*fsit"):
        world.step()


def test_a_sheet_that_loses_the_marker_does_not_end_the_game(world):
    hero, fist = boxer(world, playing="flurry", clip="flurry", frames=None)
    world.add_sheet("armless", 4, clips={"flurry": {"frames": [0, 1, 2, 3]}})
    world.step()
    assert world.get(fist, HitSphere).live
    world.get(hero, Sprite).sheet = "armless"
    world.get(fist, HitSphere).damage = 5
    world.run(3)
    assert not world.get(fist, HitSphere).live


def test_a_spawn_traces_only_the_spheres_that_it_affects(world, monkeypatch):
    fighters = [boxer(world, playing="idle") for _ in range(20)]
    world.step()
    traced, trace = [], SphereMounts._find_mounts

    def counting(self, rows):
        traced.extend(world.row_entities[rows].tolist())
        trace(self, rows)

    monkeypatch.setattr(SphereMounts, "_find_mounts", counting)
    shot, _ = world.spawn(Transform(500), HitSphere(1)), dummy(world, 900)
    world.despawn(fighters[0][0])
    world.add(fighters[1][0], Team("staff"))
    world.run(3)
    assert sorted(traced) == [fighters[1][1], shot]


def test_only_live_spheres_count_as_written(world):
    boxer(world, playing="idle")
    shot, watch = world.spawn(Transform(500), HitSphere(1)), world.watch(HitSphere)
    watch.poll()
    world.step()
    assert world.row_entities[watch.poll()].tolist() == [shot]


def test_lasting_blasts_hit_each_of_a_crowd_once(ecs_sandbox):
    world = ecs_sandbox([HitSystem()])
    crowd = [world.spawn(Transform(i % 20 * 5, i // 20 * 5), Sphere(1), Team()) for i in range(400)]
    blasts = [world.spawn(Transform(50, 50), HitSphere(100)) for _ in range(3)]
    world.run(3)
    assert world.recorded(Hit) == [Hit(blast, target, 1) for target in crowd for blast in blasts]
    assert world.recorded_steps(Hit) == [1] * 1200


def test_a_sphere_that_is_nowhere_hits_nothing(ecs_sandbox):
    world = ecs_sandbox([HitSystem()])
    for x in range(20):
        dummy(world, x * 20)
    world.spawn(Transform(float("nan")), HitSphere(5))
    world.step()
    assert not struck(world)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ((HitSphere(1),), "no place"),
        ((Transform(), HitSphere(-1)), "HitSphere.radius = -1"),
        ((Transform(), HitSphere(1, marker="fist")), "no Sprite"),
        ((Transform(), HitSphere(1, frames=[1])), "no Animator"),
        ((Transform(), HitSphere(1, frames=2)), "frames are indices"),
        ((Transform(), HitSphere(1, frames=[-1])), "frames are indices"),
    ],
)
def test_a_sphere_that_cannot_work_names_its_entity(world, parts, message):
    with pytest.raises(EntityError, match=f"entity 1.*{message}"):
        world.spawn(*parts)
        world.step()


@pytest.mark.parametrize("seed", range(4))
def test_a_sphere_sits_where_its_marker_is_whatever_the_pose(world, seed):
    rng = np.random.default_rng(seed)
    cart = world.spawn(Transform(*rng.uniform(-90, 90, 4), *rng.uniform(-2, 2, 2)))
    hero, fist = boxer(world, Parent(cart), Markers())
    world.add(hero, Transform(*rng.uniform(-90, 90, 4), *rng.uniform(-2, 2, 2)))
    world.run(12)
    for pivot in Pivot:
        sprite = world.get(hero, Sprite)
        sprite.pivot, (sprite.flip_x, sprite.flip_y) = pivot, (rng.random(2) < 0.5).tolist()
        world.get(hero, Animator).frame = 2
        world.step()
        assert world.get(fist, HitSphere)._center[: world.dimensions] == approx(
            world.get(hero, Markers).points["fist"]
        )


def test_a_sprite_with_no_animator_strikes_on_the_frames_that_have_the_marker(world):
    world.add_sheet("saw", 2, markers=[{"name": "tooth", "frame": 1, "at": [38, 8]}])
    saw = world.spawn(Transform(), Sprite("saw"), HitSphere(1, marker="tooth"))
    dummy(world, 30)
    for world.get(saw, Sprite).frame in 0, 1, 1, 0, 1:
        world.step()
    assert world.recorded_steps(Hit) == [2, 5]


def test_changes_to_fighters_and_targets_are_noticed(world):
    hero, fist = boxer(world, playing="flurry", clip="flurry")
    target = dummy(world, 40, Team("staff"))
    for change, hits in (
        (lambda: world.add(hero, Team("staff")), 0),
        (lambda: setattr(world.get(target, Team), "name", "robots"), 1),
        (lambda: world.remove(target, Capsule), 0),
        (lambda: [world.add(target, part) for part in (Transform(60), Capsule(5, 10))], 0),
        (lambda: setattr(world.get(target, Capsule), "radius", 18), 1),
        (lambda: setattr(world.get(fist, HitSphere), "radius", 1), 0),
        (lambda: world.add(target, Parent(world.spawn(Transform(-5)))), 1),
    ):
        world.clear_recorded()
        change()
        world.run(24)
        assert len(struck(world)) == hits

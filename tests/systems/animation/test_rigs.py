import math

import pytest
from pytest import approx

from benchmarks import rigs as benchmark
from ecs_engine.components.body import Body
from ecs_engine.components.controller import Controller, Intent
from ecs_engine.components.placement import Gravity, Parent, Transform, Velocity
from ecs_engine.components.planet import KeepOnTop, Planet, Polar, Walker
from ecs_engine.components.rig import RigPart, WalkCycle
from ecs_engine.components.shapes import AABB
from ecs_engine.core.errors import EntityError
from ecs_engine.events.rig import Footstep
from ecs_engine.spatial.coordinates import reparent, to_world, world_position
from ecs_engine.spatial.teleports import teleport
from ecs_engine.systems.animation.rig.skeletons import Skeletons
from ecs_engine.systems.standard import standard_systems
from ecs_engine.testing import Sandbox
from tests.systems.animation.rigs import REST, add_parts, offset, rig_systems, walk
from tests.systems.planet.test_planets import planet_systems

HALF_ROOT_TWO = math.sqrt(0.5)


@pytest.fixture
def world():
    with Sandbox(planet_systems() + rig_systems()) as world:
        yield world


def spawn_rig(world, *components, **cycle):
    """A cycle is 40 pixels long."""
    rig = world.spawn(Transform(), WalkCycle(10, 4, 30, **{"blend": 0, **cycle}), *components)
    world.step()
    return rig, add_parts(world, rig)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    ("phase", "left_swing", "left_lift", "right_lift", "left_arm"),
    [
        (0.125, 10 * HALF_ROOT_TWO, 4 * HALF_ROOT_TWO, 0, -15),
        (0.25, 10, 0, 0, -30),
        (0.375, 10 * HALF_ROOT_TWO, 0, 4 * HALF_ROOT_TWO, -15),
        (0.5, 0, 0, 4, 0),
        (0.75, -10, 0, 0, 30),
        (0.875, -10 * HALF_ROOT_TWO, 4 * HALF_ROOT_TWO, 0, 15),
        (1, 0, 4, 0, 0),
    ],
)
def test_pose_at_known_phases_in_both_directions(
    world, way, phase, left_swing, left_lift, right_lift, left_arm
):
    rig, parts = spawn_rig(world)
    x = way * phase * 40
    walk(world, rig, x)
    assert world.get(rig, WalkCycle).phase == approx(phase % 1)
    assert world_position(world, parts["left_leg"]) == approx((x + way * (1 + left_swing), 10 + left_lift))
    assert world_position(world, parts["right_leg"]) == approx((x + way * (-1 - left_swing), 10 + right_lift))
    assert world_position(world, parts["head"]) == approx((x + way * 3, 25))
    for name, degrees in (("left_arm", left_arm), ("right_arm", -left_arm)):
        ahead, below = 8 * math.sin(math.radians(degrees)), 8 * math.cos(math.radians(degrees))
        assert to_world(world, parts[name], (0, -8)) == approx(
            (x + way * (REST[name][0] + ahead), 20 - below)
        )


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("cycle", [{}, {"leg_length": 12}, {"turns": False}])
def test_no_moonwalk_the_lifted_foot_overtakes_and_the_planted_one_keeps_its_place(world, way, cycle):
    rig, parts = spawn_rig(world, **cycle)
    foot = (0, -cycle.get("leg_length", 0))
    floor = 10 + foot[1]
    walk(world, rig, way * 10)
    for leg in ("left_leg", "right_leg"):
        planted = []
        x, y = to_world(world, parts[leg], foot)
        for _ in range(40):
            last_x, last_y = x, y
            walk(world, rig, way)
            x, y = to_world(world, parts[leg], foot)
            if max(y, last_y) > floor + 1e-9:
                assert way * (x - last_x) > 1
            else:
                planted.append(way * (x - last_x))
        assert len(planted) == 20
        assert max(planted) < 1
        assert sum(planted) == approx(0, abs=1e-9)


def test_phase_follows_distance_not_time_and_a_giant_takes_longer_steps(world):
    (slow, _), (quick, _), (giant, _) = (spawn_rig(world) for _ in range(3))
    world.get(giant, Transform).scale_x = 2
    walk(world, slow, 12, steps=30)
    walk(world, quick, 12, steps=2)
    walk(world, giant, -12, steps=2)
    assert [world.get(rig, WalkCycle).phase for rig in (slow, quick, giant)] == approx([0.3, 0.3, 0.15])
    assert world.get(giant, Transform).scale_x == -2


def test_stopping_blends_to_rest_and_keeps_facing(world):
    rig, parts = spawn_rig(world, blend=10 / 60, bob=2)
    walk(world, rig, -10, steps=10)
    assert offset(world, parts["left_leg"]) == approx((10, 0, 0))
    world.run(5)
    assert offset(world, parts["left_leg"]) == approx((5, 0, 0))
    assert offset(world, parts["right_arm"]) == approx((0, -1, 15))
    world.run(6)
    assert {offset(world, part) for part in parts.values()} == {(0, 0, 0)}
    assert world.get(rig, Transform).scale_x == -1


def test_leg_with_a_length_turns_about_the_hip_to_the_same_footing(world):
    rig, parts = spawn_rig(world, leg_length=20)
    walk(world, rig, 10)
    assert offset(world, parts["left_leg"])[::2] == approx((0, 30))
    assert to_world(world, parts["left_leg"], (0, -20)) == approx((10 + 1 + 10, -10))


def test_nested_limb_swings_dips_once_and_can_be_held_still(world):
    rig, parts = spawn_rig(world, bob=2)
    nested = world.spawn(Parent(parts["head"]), RigPart("right_arm", 0, -5, 10, swing=0.5))
    world.get(parts["left_arm"], RigPart).swing = 0
    walk(world, rig, 10)
    assert world_position(world, nested) == approx((13, 18))
    assert offset(world, nested) == approx((0, 0, 15))
    assert offset(world, parts["left_arm"]) == approx((0, -2, 0))


def test_part_that_is_renamed_or_handed_over_follows_its_new_role(world):
    (walking, parts), (standing, _) = spawn_rig(world), spawn_rig(world)
    walk(world, walking, 5)
    world.get(parts["head"], RigPart).name = "right_arm"
    walk(world, walking, 4)
    assert offset(world, parts["head"]) == approx((0, 0, 27))
    world.get(parts["left_leg"], Parent).entity = standing
    walk(world, walking, 1)
    assert offset(world, parts["left_leg"]) == (0, 0, 0)


@pytest.mark.parametrize("way", [1, -1])
def test_two_footsteps_a_cycle_as_the_feet_come_down(world, way):
    rig, _ = spawn_rig(world, turns=False)
    walk(world, rig, way * 0.5)
    start = world.steps
    walk(world, rig, way * 80, steps=80)
    assert [step - start for step in world.recorded_steps(Footstep)] == [10, 30, 50, 70]


def test_teleporting_reparenting_and_being_carried_are_not_walking(world):
    rig, _ = spawn_rig(world)
    cart = world.spawn(Transform(100, 0))
    teleport(world, rig, (-33, 0))
    world.step()
    reparent(world, rig, cart)
    walk(world, cart, -7, steps=3)
    world.remove(rig, Parent)
    world.step()
    assert (world.get(rig, WalkCycle).phase, world.get(rig, Transform).scale_x) == (0, 1)


@pytest.mark.parametrize("radius", [60, 600])
@pytest.mark.parametrize("move", [1, -1])
def test_rig_on_a_turning_planet_steps_by_the_ground_it_covers(world, radius, move):
    planet = world.spawn(Transform(), Planet(radius))
    rig, parts = spawn_rig(world, Parent(planet), Polar(1, radius), Walker(50))
    world.add(planet, KeepOnTop(rig))
    world.get(rig, Walker).move = move
    world.run(seconds=1)
    assert world.get(rig, WalkCycle).phase == approx(0.25, abs=1e-4)
    assert world_position(world, parts["left_leg"]) == approx((move * 11, radius + 10), abs=0.01)


def test_jump_on_a_planet_takes_no_steps(world):
    planet = world.spawn(Transform(), Planet(100))
    rig, _ = spawn_rig(world, Parent(planet), Polar(33, 0), Walker())
    world.get(rig, Walker).jump = True
    world.run(seconds=1)
    assert (world.get(rig, WalkCycle).phase, world.get(rig, Transform).scale_x) == (0, 1)


def spawn_platformer_rig(world):
    body = AABB(10, 20, offset=(0, 10)), Body(), Velocity(), Gravity(), Controller(speed=60), Intent()
    return spawn_rig(world, *body)


def test_platformer_rig_walks_rests_in_a_jump_and_stands_still_at_a_wall():
    with Sandbox(standard_systems()) as world:
        world.spawn(Transform(0, -5), AABB(400, 10))
        world.spawn(Transform(-100, 50), AABB(10, 100))
        rig, _ = spawn_platformer_rig(world)
        cycle, intent, transform = (world.get(rig, kind) for kind in (WalkCycle, Intent, Transform))
        intent.x = -1
        world.run(30)
        assert (cycle.phase, cycle.weight, transform.scale_x) == approx((-transform.x / 40, 1, -1), abs=0.02)
        intent.jump = True
        world.run(10)
        assert (cycle.weight, world.get(rig, Body).grounded) == (0, False)
        world.run(120)
        assert (transform.x, cycle.weight, transform.scale_x) == approx((-90, 0, -1), abs=0.01)


def test_rig_riding_a_platform_does_not_walk():
    with Sandbox(standard_systems()) as world:
        world.spawn(Transform(0, -5), AABB(100, 10), Velocity(-30, 10), Body(kinematic=True))
        rig, _ = spawn_platformer_rig(world)
        world.run(60)
        assert world.get(rig, Transform).x < -25
        assert (world.get(rig, WalkCycle).weight, world.get(rig, Transform).scale_x) == (0, 1)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda world: world.remove(2, Parent), "entity 2 has a RigPart, but no Parent"),
        (lambda world: world.add(2, Parent(2)), "cycle of parents"),
        (lambda world: world.add(2, RigPart("head", math.nan)), "entity 2 has RigPart.x = nan"),
        (lambda world: world.add(1, WalkCycle(0)), "entity 1 has WalkCycle.stride = 0"),
        (lambda world: world.add(1, WalkCycle(lift=math.inf)), "entity 1 has WalkCycle.lift = inf"),
        (lambda world: world.add(1, WalkCycle(leg_length=-1)), "entity 1 has WalkCycle.leg_length = -1"),
    ],
)
def test_bad_input_names_the_entity(world, spoil, message):
    spawn_rig(world)
    spoil(world)
    with pytest.raises(EntityError, match=message):
        world.step()


def test_rig_in_a_3d_world_is_refused():
    with Sandbox(rig_systems(), dimensions=3) as world, pytest.raises(EntityError, match="dimensions=2"):
        spawn_rig(world)


def test_many_rigs_are_posed_as_a_plain_python_loop_poses_them():
    scene = benchmark.describe(50)
    trial = benchmark.engine(**scene)
    for step in range(1, 41):
        benchmark.check(scene, step, trial.run(1))


def test_rig_that_comes_or_goes_costs_its_own_parts_and_leaves_the_others_posed(world, monkeypatch):
    def spawn_rig():
        rig = world.spawn(Transform(), WalkCycle(phase=0.25, weight=1, blend=1e9))
        return rig, add_parts(world, rig)

    rigs = [spawn_rig() for _ in range(20)]
    world.step()
    posed = {name: offset(world, part) for name, part in rigs[-1][1].items()}
    assert posed["left_leg"] != (0, 0, 0)
    joined, join = [], Skeletons._join
    monkeypatch.setattr(Skeletons, "_join", lambda self, rows: (joined.append(len(rows)), join(self, rows)))

    world.despawn(rigs.pop(0)[0])
    world.step()
    rigs.append(spawn_rig())
    world.remove(rigs[0][0], WalkCycle)
    world.step()

    assert joined == [len(REST)]
    assert all(offset(world, part) == (0, 0, 0) for part in rigs[0][1].values())
    for _, parts in rigs[1:]:
        for name, part in parts.items():
            assert offset(world, part) == approx(posed[name], abs=1e-6)

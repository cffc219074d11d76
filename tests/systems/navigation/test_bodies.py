import math

import numpy as np
import pytest
from pytest import approx

from ecs_engine import Assets, NavMesh
from ecs_engine.components import (
    AABB,
    Body,
    Capsule,
    Controller,
    Gravity,
    Intent,
    NavBody,
    Response,
    Sphere,
    Transform,
    Velocity,
)
from ecs_engine.core.errors import EntityError
from ecs_engine.systems import NavBodySystem, standard_systems, teleport
from tests.geometry.navmesh.floors import Plan, bridge, random_triangles, rectangle, ring, square


@pytest.fixture
def on(ecs_sandbox):
    def on(mesh, dimensions=3, assets=None):
        world = ecs_sandbox(standard_systems(), assets, dimensions)
        world.add_resource(mesh)
        return world

    return on


def fighter(world, x, y, /, feet=0, body=None, **velocity):
    parts = Velocity(**velocity), Gravity(y=0, z=-980), Capsule(5, 10), body or Body(), NavBody()
    return world.spawn(Transform(x, y, feet + 10), *parts)


def place(world, entity):
    transform = world.get(entity, Transform)
    return transform.x, transform.y, transform.z


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(
    "shape", [(Sphere(5), Body(), NavBody()), (AABB(10, 6, 10), NavBody()), (NavBody(5),)]
)
@pytest.mark.parametrize(
    ("start", "by", "end"), [((90, 50), (20, 10), (95, 60)), ((90, 90), (20, 20), (95, 95))]
)
def test_body_slides_along_the_border(on, dimensions, shape, start, by, end):
    world = on(square(), dimensions)
    body = world.spawn(Transform(*start, 5), Velocity(by[0] * 60, by[1] * 60), *shape)
    world.step()
    assert place(world, body)[:2] == approx(end)
    assert world.get(body, Velocity).x == 0


@pytest.mark.parametrize("speed", [300, 30_000, 1e9])
def test_no_speed_or_jump_crosses_a_hole(on, speed):
    world = on(ring())
    body = fighter(world, 10, 50, x=speed, z=400)
    world.run(10)
    assert place(world, body)[:2] == approx((35, 50)) and place(world, body)[2] > 40


def test_a_body_with_no_shape_cannot_cross_a_hole_either(on):
    world = on(ring())
    ghost = world.spawn(Transform(10, 50), Velocity(z=-9), Gravity(y=0, z=-980), NavBody(5))
    world.step()
    world.get(ghost, Velocity).x = 4000
    world.step()
    assert place(world, ghost) == approx((35, 50, 0))


def test_a_body_falls_to_the_floor_and_jumps_from_it(on):
    world = on(square())
    hero = fighter(world, 50, 50, feet=30)
    body, velocity = world.get(hero, Body), world.get(hero, Velocity)
    world.run_until(lambda: body.grounded)
    for _ in range(30):
        world.step()
        assert body.grounded and place(world, hero) == approx((50, 50, 10)) and velocity.z == 0
    velocity.z = 200
    world.step()
    assert not body.grounded and place(world, hero)[2] > 13


@pytest.mark.parametrize(("y", "feet", "speed"), [(10, 0, 120), (70, 30, -120), (70, 30, -900)])
def test_a_body_is_grounded_on_every_step_of_a_ramp(on, y, feet, speed):
    world = on(bridge())
    hero = fighter(world, 110, y, feet)
    world.step()
    world.get(hero, Velocity).y = speed
    for _ in range(40):
        world.step()
        _, y, z = place(world, hero)
        assert world.get(hero, Body).grounded and z - 10 == approx(np.interp(y, (20, 60), (0, 30)))


def test_a_jump_under_a_bridge_lands_back_on_the_floor(on):
    world = on(bridge())
    hero = fighter(world, 50, 70, z=400)
    world.run_until(lambda: world.get(hero, Body).grounded)
    assert place(world, hero) == approx((50, 70, 10))


def test_a_body_stands_on_a_box_on_the_mesh_and_walks_off_it(on):
    world = on(square())
    world.spawn(Transform(50, 50, 6), AABB(20, 20, 12))
    hero = fighter(world, 50, 50, feet=20)
    world.run(30)
    assert place(world, hero)[2] == approx(22, abs=0.01) and world.get(hero, NavBody).floor == 0
    world.get(hero, Velocity).x = 60
    world.run(40)
    assert place(world, hero)[2] == approx(10) and world.get(hero, Body).grounded


def test_a_crowd_cannot_push_anyone_over_the_border(on):
    world = on(square())
    crowd = [fighter(world, x, 50 + x / 100) for x in range(10, 95, 12)]
    for _ in range(60):
        for entity in crowd:
            world.get(entity, Velocity).x = 300
        world.step()
        assert max(place(world, entity)[0] for entity in crowd) <= 95 + 1e-6


def test_writing_a_transform_or_teleporting_relocates(on):
    world = on(bridge().without(rectangle(40, 20, 60, 40)))
    hero = fighter(world, 10, 30)
    world.step()
    world.get(hero, Transform).x = 80
    world.step()
    assert place(world, hero) == approx((80, 30, 10))
    teleport(world, hero, (50, 70))
    world.step()
    teleport(world, hero, (50, 70, 45))
    world.run(30)
    assert place(world, hero) == approx((50, 70, 40))
    teleport(world, hero, (-500, 10, 10))
    world.step()
    assert place(world, hero) == approx((5, 10, 10))


def test_a_shape_that_grows_is_pushed_in_and_its_offset_counts(on):
    world = on(square(), 2)
    ball = world.spawn(Transform(50, -5), Sphere(5, offset=(0, 10)), NavBody())
    world.step()
    assert place(world, ball) == approx((50, -5, 0))
    world.get(ball, Sphere).radius = 8
    world.step()
    assert place(world, ball) == approx((50, -2, 0))


@pytest.mark.parametrize(
    ("body", "after"),
    [(Body(), (0, 60)), (Body(Response.BOUNCE, 0.5), (-60, 60)), (Body(Response.REVERSE), (-120, -60))],
)
def test_the_border_gives_a_body_its_response(on, body, after):
    world = on(square())
    velocity = world.get(fighter(world, 94, 50, body=body, x=120, y=60), Velocity)
    world.step()
    assert (velocity.x, velocity.y) == approx(after)


def test_a_bouncing_body_comes_to_rest(on):
    world = on(square())
    ball = fighter(world, 50, 50, feet=40, body=Body(Response.BOUNCE, 0.5))
    world.run_until(lambda: world.get(ball, Velocity).z > 100)
    world.run(120)
    assert world.get(ball, Body).grounded and world.get(ball, Velocity).z == 0


def test_bodies_follow_a_mesh_that_is_reloaded(on, tmp_path):
    floor = "v 0 0 0\nv {0} 0 0\nv {0} 100 0\nv 0 100 0\nf 1 2 3 4"
    (tmp_path / "floor.obj").write_text(floor.format(100), "utf-8")
    assets = Assets(tmp_path)
    world = on(assets.navmesh("floor.obj"), assets=assets)
    hero = fighter(world, 90, 50)
    world.step()
    (tmp_path / "floor.obj").write_text(floor.format(60), "utf-8")
    assets.reload_changed()
    world.step()
    assert place(world, hero) == approx((55, 50, 10))
    assert world.resource(NavMesh) is assets.navmesh("floor.obj")


@pytest.mark.parametrize("seed", range(4))
def test_no_body_ever_leaves_a_random_mesh(on, seed):
    plan, rng = Plan(random_triangles(seed)), np.random.default_rng(seed)
    world = on(plan.mesh)
    count = len([fighter(world, x, y, feet=5) for x, y in plan.places(rng, 12, 5)])
    for _ in range(60):
        with world.columns(Velocity) as (velocity,):
            velocity.x, velocity.y = rng.normal(size=(2, count)) * rng.choice([60, 600, 60_000], count)
            velocity.z += 200 * (rng.random(count) < 0.05)
        world.step()
        with world.columns(Transform) as (t,):
            points = np.column_stack([t.x, t.y, t.z - 10])
        assert plan.clearance(points).min() >= 5 - 1e-5
        assert (points[:, 2] >= plan.heights(points) - 0.02).all()


def test_mistakes_name_the_entity(ecs_sandbox):
    world = ecs_sandbox([NavBodySystem()])
    body = world.spawn(Transform(math.nan), NavBody(-1))
    with pytest.raises(EntityError, match="entity 1 has a NavBody, but the world has no NavMesh"):
        world.step()
    world.add_resource(square())
    with pytest.raises(EntityError, match=r"entity 1 has NavBody\.radius = -1"):
        world.step()
    world.get(body, NavBody).radius = 1
    with pytest.raises(EntityError, match=r"entity 1 has Transform\.x = nan"):
        world.step()


def test_a_controller_walks_up_a_ramp_and_jumps_from_it(on):
    world = on(bridge())
    hero = fighter(world, 110, 10)
    world.add(hero, Controller(speed=60, jump_height=20))
    world.add(hero, Intent(y=1))
    world.run(30)
    assert world.get(hero, Body).grounded and world.get(hero, NavBody).floor > 10
    world.add(hero, Intent())
    world.run(10)
    start = place(world, hero)[2]
    world.get(hero, Intent).jump = True
    assert max(world.step() or place(world, hero)[2] for _ in range(40)) == approx(start + 20, abs=0.2)
    assert world.get(hero, Body).grounded

from ecs_engine import Drawing, DrawPass
from ecs_engine.components import HitSphere, NavBody, PathFollower, Transform, Velocity
from ecs_engine.systems import HitSystem, PathFollowerSystem
from tests.drawing import backend, stage  # noqa: F401
from tests.geometry.navmesh.floors import ring


def has(pixels, x, y, color):
    return (pixels[y - 1 : y + 2, x - 1 : x + 2, :3] == color).all(axis=2).any()


def test_the_navmesh_pass_draws_the_border_and_paths(stage):  # noqa: F811
    scene = stage(110, 110, systems=[PathFollowerSystem()])
    scene.world.add_resource(ring())
    scene.world.spawn(Transform(10, 55), Velocity(), NavBody(5), PathFollower(60, (90, 55)))
    scene.world.step()
    assert not scene.draw()[..., :3].any()
    scene.world.resource(Drawing).passes |= DrawPass.NAVMESH
    pixels = scene.draw()
    assert has(pixels, 50, 40, (255, 90, 60)) and has(pixels, 100, 50, (255, 90, 60))
    assert has(pixels, 50, 65, (255, 230, 70)) and has(pixels, 24, 60, (255, 230, 70))
    assert not pixels[45:55, 45:55, :3].any()


def test_the_shapes_pass_draws_live_hit_spheres_only(stage):  # noqa: F811
    scene = stage(80, 40, systems=[HitSystem()])
    scene.world.spawn(Transform(20, 20), HitSphere(10))
    scene.world.spawn(Transform(60, 20), HitSphere(10, active=False))
    scene.world.resource(Drawing).passes |= DrawPass.SHAPES
    scene.world.step()
    pixels = scene.draw()
    assert has(pixels, 30, 20, (255, 40, 120)) and not pixels[:, 40:, :3].any()

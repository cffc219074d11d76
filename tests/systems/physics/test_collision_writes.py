"""The solver and the character systems tell the record of changes exactly what they write."""

from ecs_engine.components import AABB, Body, Controller, Intent, Transform, Velocity
from ecs_engine.systems import CollisionSystem
from tests.systems.physics.scenes import Level, near


def written(world, kind, steps=1):
    watch = world.watch(kind)
    watch.poll()
    world.run(steps)
    return world.row_entities[watch.poll()].tolist()


def test_a_body_is_written_only_when_its_ground_changes():
    world = Level()
    world.floor()
    world.body(AABB(8, 8), 0, 4, (10, 0))
    world.run(2)
    assert written(world, Body) == []
    falling = world.body(AABB(8, 8), 100, 10)
    assert written(world, Body, 30) == [falling.id]
    assert falling.body.grounded


def test_only_the_bodies_that_a_solid_moved_are_written():
    world = Level()
    world.floor()
    world.spawn(Transform(0, 500), AABB(8, 8), Body())
    sunk = world.spawn(Transform(50, 1), AABB(8, 8), Body())
    assert written(world, Transform) == [sunk]
    assert world.get(sunk, Transform).y == near(4)


def test_bodies_that_come_and_go_leave_the_solver_its_memory():
    world = Level()
    bodies = [world.body(AABB(8, 8), 20 * place, 0).id for place in range(50)]
    world.run(1)
    system = world.system(CollisionSystem)
    memory = system._active
    for place in range(50):
        world.despawn(bodies[place])
        world.body(AABB(8, 8), 20 * place, 100)
        world.run(1)
    assert system._active is memory


def test_a_crouch_writes_the_shape_of_that_character_alone():
    world = Level()
    world.floor()
    _, hero = (world.body(AABB(8, 16), x, 8, (0, 0), Controller(crouch_height=8), Intent()) for x in (0, 50))
    assert written(world, AABB) == []
    hero[Intent].crouch = True
    assert written(world, AABB) == [hero.id]
    assert hero.id in written(world, Velocity)

import pytest

from ecs_engine import World
from ecs_engine.components import Parent, Transform
from ecs_engine.spatial.history import DrawnWatch, drawn_poses, history_of


@pytest.fixture
def world():
    """Entity 1 has the child 2, among many that stay still."""
    world = World()
    world.spawn(Transform(10), Parent(world.spawn(Transform(100))))
    world.spawn_many(1000, Transform())
    step(world)
    return world


def step(world):
    history_of(world).remember()
    world.step()


def drawn(world, entity, alpha):
    with history_of(world).frame(alpha):
        return drawn_poses(world, world.rows_of([entity]))


def test_a_child_is_drawn_part_of_the_way_that_its_parent_went(world):
    world.get(1, Transform).x = 200
    assert [drawn(world, 2, alpha).x[0] for alpha in (0, 0.25, 1)] == [110, 135, 210]


def test_an_angle_goes_the_shorter_way_and_a_mirror_is_instant(world):
    world.get(1, Transform).rotation, world.get(1, Transform).scale_x = 340, -1
    assert drawn(world, 1, 0.5).yx[0] == pytest.approx(0.173648, abs=1e-6)


def test_a_newcomer_does_not_come_from_where_its_row_was(world):
    world.despawn(2)
    assert drawn(world, world.spawn(Transform(7)), 0).x[0] == 7


def test_only_what_moved_is_drawn_anew_and_only_until_it_rests(world):
    watch = DrawnWatch(world)
    assert len(watch.poll()) == len(world)
    assert len(watch.poll()) == 0
    world.get(1, Transform).x = 200
    for _ in range(3):
        assert world.row_entities[watch.poll()].tolist() == [1, 2]
    step(world)
    assert world.row_entities[watch.poll()].tolist() == [1, 2]
    assert len(watch.poll()) == 0

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ecs_engine import EntityError, World
from ecs_engine.components import Parent, Transform
from ecs_engine.core.world import store_of
from ecs_engine.spatial.poses import world_poses
from ecs_engine.systems import HierarchySystem, reparent, to_local, to_world, world_position


@pytest.fixture
def world(ecs_sandbox):
    """Entity 1 is at (100, 0), and its child 2 is 10 further."""
    world = ecs_sandbox([HierarchySystem()])
    world.spawn(Transform(10, 0), Parent(world.spawn(Transform(100, 0))))
    world.step()
    return world


def test_d6_a_detached_child_is_at_its_local_place_at_once(world):
    assert world_position(world, 2) == (110, 0)
    world.remove(2, Parent)
    assert world_position(world, 2) == (10, 0)


@pytest.mark.parametrize(("keep", "x"), [(True, 110), (False, 10)])
def test_d6_reparenting_keeps_the_world_or_the_local_pose(world, keep, x):
    reparent(world, 2, None, keep_world_pose=keep)
    assert world_position(world, 2) == (x, 0)


@pytest.mark.parametrize("parent", [1, 2])
def test_d6_a_cycle_is_an_error(world, parent):
    with pytest.raises(EntityError, match="cycle"):
        reparent(world, 1, parent)
    assert world.try_get(1, Parent) is None
    world.add(1, Parent(parent))
    for attempt in (world.step, lambda: world_position(world, 2)):
        with pytest.raises(EntityError, match=r"entity \d is its own ancestor"):
            attempt()
    world.despawn(1)
    assert len(world) == 0


def test_a_missing_parent_names_both_entities(world):
    world.get(2, Parent).entity = 9
    with pytest.raises(EntityError, match=r"entity 2 has Parent\(9\), but entity 9 is not alive"):
        world.step()


@pytest.mark.parametrize("raw", [False, True])
def test_despawning_takes_the_children_along_to_any_depth(raw):
    world = World()
    bystander = world.spawn(Transform(), Parent(world.spawn(Transform())))
    root = tip = world.spawn(Transform())
    for _ in range(1500):
        tip = world.spawn(Transform(x=1), Parent(tip))
    assert world_position(world, tip) == (1500, 0)
    (esper.delete_entity if raw else world.despawn)(root)
    assert world.entities(Transform).tolist() == [1, bystander]


def matrix(t):
    cos, sin = np.cos(np.radians(t.rotation)), np.sin(np.radians(t.rotation))
    return np.array([[cos, -sin, t.x], [sin, cos, t.y], [0, 0, 1]]) @ np.diag([t.scale_x, t.scale_y, 1])


NUMBERS, SCALES = st.integers(-360, 360), st.sampled_from([1, 1, -1, 0.5, 2])
TRANSFORMS = st.builds(Transform, NUMBERS, NUMBERS, rotation=NUMBERS, scale_x=SCALES, scale_y=SCALES)


@given(st.lists(TRANSFORMS, min_size=1, max_size=12), st.randoms(use_true_random=False))
def test_nested_poses_equal_a_matrix_product(transforms, random):
    world, expected = World(), {}
    entities = [world.spawn(transform) for transform in transforms]
    for entity in random.sample(entities, len(entities)):
        parent = random.choice([None, *expected, *list(expected)[-1:] * 5])
        expected[entity] = expected.get(parent, np.eye(3)) @ matrix(world.get(entity, Transform))
        if parent:
            world.add(entity, Parent(parent))
    poses = world_poses(world, store_of(world).table(Transform).rows)
    for entity, (x, y, _, xx, xy, yx, yy) in zip(entities, np.transpose(poses), strict=True):
        assert [xx, xy, x, yx, yy, y] == approx(expected[entity][:2].ravel(), abs=1e-6)
        point = (expected[entity] @ [3, 4, 1])[:2]
        assert to_world(world, entity, (3, 4)) == approx(point, abs=1e-6)
        assert to_local(world, entity, point) == approx((3, 4), abs=1e-6)


@given(TRANSFORMS, NUMBERS, SCALES, st.sampled_from([1, -1]))
def test_reparenting_keeps_the_whole_pose_under_a_turned_or_mirrored_parent(place, rotation, scale, mirror):
    world, before = World(), matrix(place)
    child = world.spawn(place)
    parent = Transform(5, 6, rotation=rotation, scale_x=scale * mirror, scale_y=scale)
    reparent(world, child, world.spawn(parent))
    assert matrix(parent) @ matrix(place) == approx(before, abs=1e-9)
    reparent(world, child, None)
    assert matrix(place) == approx(before, abs=1e-9)

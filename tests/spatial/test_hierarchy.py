import random

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ecs_engine import EntityError, World
from ecs_engine.components import Health, Parent, Transform
from ecs_engine.spatial.hierarchy import SubtreeWatch, hierarchy_of
from ecs_engine.systems import HierarchySystem, reparent, to_local, to_world, world_position, world_transforms


@pytest.fixture
def world(ecs_sandbox):
    """Entity 1 is at (100, 0), and its child 2 is 10 further."""
    world = ecs_sandbox([HierarchySystem()])
    world.spawn(Transform(10, 0), Parent(world.spawn(Transform(100, 0))))
    world.step()
    return world


def test_a_detached_child_is_at_its_local_place_at_once(world):
    assert world_position(world, 2) == (110, 0)
    world.remove(2, Parent)
    assert world_position(world, 2) == (10, 0)


@pytest.mark.parametrize(("keep", "x"), [(True, 110), (False, 10)])
def test_reparenting_keeps_the_world_or_the_local_pose(world, keep, x):
    reparent(world, 2, None, keep_world_pose=keep)
    assert world_position(world, 2) == (x, 0)


@pytest.mark.parametrize("parent", [1, 2])
def test_a_cycle_is_an_error(world, parent):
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
def test_nested_poses_equal_a_matrix_product(transforms, chance):
    world, expected = World(), {}
    entities = [world.spawn(transform) for transform in transforms]
    for entity in chance.sample(entities, len(entities)):
        parent = chance.choice([None, *expected, *list(expected)[-1:] * 5])
        expected[entity] = expected.get(parent, np.eye(3)) @ matrix(world.get(entity, Transform))
        if parent:
            world.add(entity, Parent(parent))
    poses = world_transforms(world, entities)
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


def test_a_cycle_is_spelt_out_and_can_be_mended(world):
    world.add(1, Parent(world.spawn(Transform(1), Parent(2))))
    with pytest.raises(EntityError, match=r"1 -> 3 -> 2 -> 1|2 -> 1 -> 3 -> 2|3 -> 2 -> 1 -> 3"):
        world.step()
    world.remove(1, Parent)
    assert world_transforms(world, [1, 2, 3]).x.tolist() == [100, 110, 111]


def test_a_parent_that_loses_its_transform_is_an_error_only_for_its_children(world):
    other = world.spawn(Transform(7))
    world.remove(1, Transform)
    with pytest.raises(EntityError, match=r"entity 2 has Parent\(1\), but entity 1 has no Transform"):
        world_position(world, 2)
    assert world_position(world, other) == (7, 0)
    world.add(1, Transform(50))
    assert world_position(world, 2) == (60, 0)


def test_a_parent_may_be_spawned_after_its_child():
    world = World()
    child = world.spawn(Transform(1), Parent(2))
    hierarchy_of(world)
    world.spawn(Transform(10))
    assert world_transforms(world, [child]).x.tolist() == [11]


def test_the_nearest_ancestor_with_a_component_is_found_through_entities_without_transforms():
    world = World()
    root = world.spawn(Health(1))
    middle = world.spawn(Health(1), Parent(root))
    leaf, loner = world.spawn(Parent(world.spawn(Parent(middle)))), world.spawn()
    hierarchy, rows = hierarchy_of(world), world.rows_of([leaf, middle, root, loner, 99])
    assert hierarchy.nearest(rows, world.table(Health).has).tolist() == [rows[1], rows[1], rows[2], -1, -1]
    assert hierarchy.roots(rows).tolist() == [rows[2], rows[2], rows[2], rows[3], -1]


def test_a_change_lists_its_subtree_and_nothing_else(world):
    world.spawn_many(1000, Transform(), Parent(world.spawn(Transform())))
    leaf, watch = world.spawn(Transform(), Parent(2)), SubtreeWatch(world, Transform)
    assert len(watch.poll()) == len(world)
    world.get(leaf, Transform).x = world.get(1, Transform).x = 5
    assert world.row_entities[watch.poll()].tolist() == [1, 2, leaf]
    reparent(world, 2, 3)
    assert world.row_entities[watch.poll()].tolist() == [2, leaf]
    assert len(watch.poll()) == 0


def test_many_poses_are_of_entities_or_of_a_selection(world):
    assert world_transforms(world, [2, 1]).x.tolist() == [110, 100]
    assert world_transforms(world, world.select(Parent)).x.tolist() == [110]
    assert world_transforms(world, []).x.tolist() == []
    with pytest.raises(LookupError, match="entity 9 is not alive"):
        world_transforms(world, [1, 9])
    world.spawn(Health(1))
    with pytest.raises(LookupError, match="entity 3 has no Transform"):
        world_transforms(world, world.select(Health))


@pytest.mark.parametrize("seed", range(5))
def test_cached_poses_follow_any_history_of_changes(seed):
    chance, world = random.Random(seed), World()
    snapshot = world.snapshot()

    def expected(entity):
        link = world.try_get(entity, Parent)
        return world.get(entity, Transform).x + (expected(link.entity) if link else 0)

    for _ in range(300):
        entities = world.entities(Transform).tolist() or [world.spawn(Transform())]
        older, newer = sorted(chance.choices(entities, k=2))
        match chance.randrange(12):
            case 0:
                world.despawn(newer)
            case 1:
                snapshot = world.snapshot()
            case 2:
                world.restore(snapshot)
            case 3:
                reparent(world, newer, None, keep_world_pose=False)
            case 4 | 5 if older != newer:
                world.add(newer, Parent(older))
            case 6 if older != newer and world.try_get(newer, Parent):
                world.get(newer, Parent).entity = older
            case 7 | 8:
                world.get(older, Transform).x += 1
            case _:
                world.spawn(Transform(chance.randrange(99)), Parent(newer))
        if chance.random() < 0.4:
            entities = world.entities(Transform).tolist()
            assert world_transforms(world, entities).x.tolist() == list(map(expected, entities))


def test_world_position_adds_from_the_child_upwards_as_stored_replays_expect():
    world = World()
    tip = world.spawn(
        Transform(0.3), Parent(world.spawn(Transform(0.2), Parent(world.spawn(Transform(0.1)))))
    )
    assert world_position(world, tip)[0] == 0.1 + (0.2 + 0.3) != (0.1 + 0.2) + 0.3

"""Markers, and the entities that are attached to them."""

import pytest
from pytest import approx

from ecs_engine import EntityError
from ecs_engine.components import Animator, Attached, Markers, Parent, Pivot, Sprite, Transform, Velocity
from ecs_engine.systems import (
    AnimationSystem,
    AttachmentSystem,
    MarkerSystem,
    standard_systems,
    world_position,
)

HAND = {"name": "hand", "frame": 0, "at": [40, 38]}
BOX = {"name": "box", "frame": 0, "rect": [10, 20, 20, 28]}


def stage(world):
    """The hand is 24 right of the pivot and 10 above it, on the first of two frames of a second each."""
    clips = {"wave": {"frames": [0, 1], "fps": 1, "markers": [HAND, BOX]}}
    world.add_sheet("hero", 2, size=(48, 48), pivot=[16, 48], clips=clips)
    return world


@pytest.fixture
def world(ecs_sandbox):
    return stage(ecs_sandbox([AnimationSystem(), MarkerSystem(), AttachmentSystem()]))


def hero(world, *extras, place=None, **sprite):
    return world.spawn(
        place or Transform(x=100), Sprite("hero", **sprite), Animator("wave"), Markers(), *extras
    )


@pytest.mark.parametrize(
    ("place", "sprite", "hand"),
    [
        ({}, {}, (124, 10)),
        ({}, {"flip_x": True}, (76, 10)),
        ({}, {"flip_y": True}, (124, -10)),
        ({}, {"pivot": Pivot.CENTER}, (116, -14)),
        ({}, {"pivot": (40, 0)}, (100, -38)),
        ({"scale_x": -2, "scale_y": 3}, {}, (52, 30)),
        ({"rotation": 90}, {"flip_x": True}, (90, -24)),
    ],
)
def test_a_marker_goes_through_pivot_flip_scale_and_rotation(world, place, sprite, hand):
    entity = hero(world, place=Transform(x=100, **place), **sprite)
    world.step()
    assert world.get(entity, Markers).points["hand"] == approx(hand)


def test_a_rectangle_keeps_its_corners_order_when_flipped(world):
    plain, flipped = hero(world), hero(world, flip_x=True)
    world.step()
    assert world.get(plain, Markers).rects == {"box": ((94, 0), (114, 0), (114, 28), (94, 28))}
    assert world.get(flipped, Markers).rects == {"box": ((106, 0), (86, 0), (86, 28), (106, 28))}


def test_a_frame_without_the_marker_lacks_it_and_points_is_read_only(world):
    markers = world.get(hero(world), Markers)
    world.step(1.5)
    assert markers.points == {} == Markers().points
    with pytest.raises(TypeError):
        markers.points["hand"] = (0, 0)


def test_in_3d_up_in_the_art_is_z(ecs_sandbox):
    world = stage(ecs_sandbox([AnimationSystem(), MarkerSystem()], dimensions=3))
    entity = hero(world, place=Transform(100, 50, 5, rotation=90))
    world.step()
    assert world.get(entity, Markers).points["hand"] == approx((100, 74, 15))


def test_markers_and_attachments_do_not_lag_behind_motion(ecs_sandbox):
    world = stage(ecs_sandbox(standard_systems()))
    sword = world.spawn(Transform(), Attached(3, "hand"))
    cart = world.spawn(Transform(), Velocity(x=60))
    rider = hero(world, Parent(cart))
    world.step()
    assert world.get(rider, Markers).points["hand"] == world_position(world, sword) == approx((125, 10))


def test_the_fallback_flips_with_the_holder(world):
    sword = world.spawn(Transform(), Attached(hero(world, flip_x=True), "hand", (5, 7)))
    world.step(1.5)
    assert world_position(world, sword) == (95, 7)


@pytest.mark.parametrize(("scale_x", "flip_x", "rotation"), [(1, False, 40), (1, True, 20), (-1, False, 20)])
def test_a_rider_turns_and_mirrors_with_its_holder(world, scale_x, flip_x, rotation):
    holder = hero(world, place=Transform(rotation=30, scale_x=scale_x), flip_x=flip_x)
    sword = world.spawn(Transform(), Sprite("hero"), Attached(holder, "hand", angle=10))
    lantern = world.spawn(Transform(), Attached(holder, "hand", turn=False))
    world.step()
    assert world.get(sword, Transform).rotation == approx(rotation)
    assert world.get(sword, Sprite).flip_x == (rotation == 20)
    assert world.get(lantern, Transform).rotation == 0


def test_a_chain_through_a_child_settles_in_one_step_in_any_spawn_order(world):
    tip = world.spawn(Transform(), Attached(2, "hand"))
    hero(world, Parent(3), place=Transform(y=1))
    world.spawn(Transform(), Attached(4, "hand"))
    hero(world)
    world.step()
    assert world_position(world, tip) == approx((148, 21))


def test_a_rider_that_is_also_a_child_lands_on_the_marker(world):
    holder = hero(world, place=Transform(100, 0, rotation=90, scale_x=2))
    sword = world.spawn(Transform(), Parent(holder), Attached(holder, "hand"))
    world.step()
    assert world_position(world, sword) == approx((90, 48))


def test_a_rider_stays_where_its_holder_despawned(world):
    sword = world.spawn(Transform(), Attached(hero(world), "hand"))
    world.step()
    world.despawn(1)
    world.step()
    assert world_position(world, sword) == (124, 10)


def test_a_cycle_of_attachments_is_an_error(world):
    hero(world, Attached(2, "hand"))
    hero(world, Attached(1, "hand"))
    with pytest.raises(EntityError, match=r"entity 1 .*cycle"):
        world.step()


def test_a_newcomer_has_the_markers_of_its_clips_first_frame(world):
    assert world.get(hero(world), Markers).points["hand"] == (124, 10)
    backwards = world.spawn(Transform(), Sprite("hero"), Animator("wave", speed=-1), Markers())
    assert not world.get(backwards, Markers).points


def test_a_newcomer_is_drawn_on_its_clips_first_frame_and_left_unchanged(world):
    world.add_sheet("lamp", [(255, 0, 0), (0, 255, 0)], clips={"go": {"frames": [1], "fps": 1}})
    world.spawn(Transform(8, 8), Sprite("lamp"), Animator("go"))
    before = world.state_hash()
    assert world.picture(16, 16)[8, 8].tolist() == [0, 255, 0, 255]
    assert world.state_hash() == before

import math

import pytest
from pytest import approx

from ecs_engine.animation.gestures import define_gesture
from ecs_engine.components.placement import Transform
from ecs_engine.components.rig import FadingGesture, Gesture, Pose, RigPart, WalkCycle
from ecs_engine.core.errors import EntityError
from ecs_engine.events.rig import GestureCue, GestureFinished
from ecs_engine.spatial.coordinates import to_world
from ecs_engine.testing import Sandbox
from tests.systems.animation.rigs import add_parts, offset, rig_systems, walk


def reach(t):
    return {"right_arm": Pose(x=4 * t, rotation=100 * t)}


def gesture_world():
    world = Sandbox(rig_systems())
    define_gesture(world, "reach", reach, 1, fade=0.2, cues={"end": 1, "grab": 0.5, "start": 0})
    define_gesture(world, "nod", lambda t: {"head": Pose(rotation=-20)} if t < 0.5 else {}, 1, fade=0)
    return world


@pytest.fixture
def world():
    with gesture_world() as world:
        yield world


def spawn_rig(world, *components):
    rig = world.spawn(Transform(), WalkCycle(10, 4, 30, blend=0), *components)
    parts = add_parts(world, rig)
    world.step(0)
    return rig, parts


def test_gesture_takes_its_parts_over_from_the_walk_and_leaves_it_the_others(world):
    rig, parts = spawn_rig(world, Gesture("reach"))
    walk(world, rig, 10, steps=6)
    assert offset(world, parts["right_arm"]) == approx((0.2, 0, (30 + 10) / 2))
    walk(world, rig, 40, steps=24)
    assert offset(world, parts["right_arm"]) == approx((2, 0, 50))
    assert offset(world, parts["left_arm"]) == approx((0, 0, -30))
    walk(world, rig, 40, steps=30)
    assert offset(world, parts["right_arm"]) == approx((0, 0, 30))


def test_gesture_is_mirrored_with_the_rig(world):
    rig, parts = spawn_rig(world, Gesture("reach", time=0.3))
    world.get(rig, Transform).scale_x = -1
    world.step(0)
    assert to_world(world, parts["right_arm"], (0, -10))[0] == approx(2 - 1.2 - 5)


@pytest.mark.parametrize("dt", [1 / 60, 0.07, 5])
def test_gesture_gives_each_cue_in_order_and_finishes_once_at_any_step_size(world, dt):
    rig, _ = spawn_rig(world, Gesture("reach"))
    for _ in range(100):
        world.step(dt)
    assert world.recorded(GestureCue) == [GestureCue(rig, "reach", name) for name in ("start", "grab", "end")]
    assert world.recorded(GestureFinished) == [GestureFinished(rig, "reach")]
    assert world.try_get(rig, Gesture) is world.try_get(rig, FadingGesture) is None


def test_rigs_share_a_gesture_but_not_its_playhead(world):
    (slow, slow_parts), (quick, quick_parts) = (spawn_rig(world, Gesture("reach", speed)) for speed in (1, 2))
    world.run(18)
    assert [offset(world, parts["right_arm"])[2] for parts in (slow_parts, quick_parts)] == approx([30, 60])
    assert world.run_until(GestureFinished) == 12
    assert world.run_until(GestureFinished) == 30
    assert [event.entity for event in world.recorded(GestureFinished)] == [quick, slow]


def test_handler_can_start_the_next_gesture(world):
    spawn_rig(world, Gesture("reach"))
    world.on(
        GestureFinished, lambda event: event.gesture == "reach" and world.add(event.entity, Gesture("nod"))
    )
    world.run(seconds=3)
    assert [event.gesture for event in world.recorded(GestureFinished)] == ["reach", "nod"]


def test_part_that_the_function_leaves_out_is_left_alone_even_without_a_walk_cycle(world):
    rig, parts = spawn_rig(world, Gesture("nod"))
    world.remove(rig, WalkCycle)
    world.get(parts["head"], RigPart).rotation = 5
    world.run(15)
    assert world.get(parts["head"], Transform).rotation == approx(-20)
    world.run(30)
    assert world.get(parts["head"], Transform).rotation == 5


@pytest.mark.parametrize(
    "cut", [lambda w, rig: w.remove(rig, Gesture), lambda w, rig: w.add(rig, Gesture("nod"))]
)
def test_gesture_cut_short_fades_out_and_never_finishes(world, cut):
    rig, parts = spawn_rig(world, Gesture("reach"))
    world.run(24)
    cut(world, rig)
    world.run(6)
    assert offset(world, parts["right_arm"])[2] == approx(20)
    world.run(60)
    assert offset(world, parts["right_arm"]) == (0, 0, 0)
    assert GestureFinished(rig, "reach") not in world.recorded(GestureFinished)
    assert world.try_get(rig, FadingGesture) is None


def test_rig_despawned_by_a_cue_leaves_nothing_behind(world):
    spawn_rig(world, Gesture("reach"))
    world.on(GestureCue, lambda event: event.name == "grab" and world.despawn(event.entity))
    world.run(seconds=2)
    assert (len(world), world.recorded(GestureFinished)) == (0, [])


def test_gesture_goes_on_alike_after_a_restore_and_a_load(world, tmp_path):
    rig, _ = spawn_rig(world, Gesture("reach"))
    walk(world, rig, 7, steps=20)
    world.add(rig, Gesture("reach"))
    walk(world, rig, 1, steps=2)
    snapshot = world.snapshot()
    world.save(tmp_path / "save")
    walk(world, rig, -9, steps=5)
    expected = world.state_hash()
    world.run(100)
    world.restore(snapshot)
    walk(world, rig, -9, steps=5)
    assert world.state_hash() == expected
    with gesture_world() as loaded:
        loaded.load(tmp_path / "save")
        walk(loaded, rig, -9, steps=5)
        assert loaded.state_hash() == expected


def test_unknown_gesture_names_the_entity_and_the_nearest_name(world):
    with pytest.raises(EntityError, match=r"entity 1 plays the gesture 'raech'.*nod, reach.*mean 'reach'"):
        spawn_rig(world, Gesture("raech"))


def test_gesture_for_a_part_that_the_rig_lacks_names_both(world):
    define_gesture(world, "shrug", lambda t: {"left arm": Pose()}, 1)
    with pytest.raises(EntityError, match=r"entity 1 .* 'shrug', which moves 'left arm'.*mean 'left_arm'"):
        spawn_rig(world, Gesture("shrug"))


@pytest.mark.parametrize(
    ("function", "settings", "message"),
    [
        (reach, {"duration": 0}, "duration is in seconds"),
        (reach, {"duration": 800}, "duration is in seconds"),
        (reach, {"duration": 1, "fade": -1}, "fade"),
        (reach, {"duration": 2, "cues": {"grab": 1.5}}, "cue 'grab'"),
        (lambda t: None, {"duration": 1}, "at t=0 gave None"),
        (lambda t: {"head": 30}, {"duration": 1}, "'head': 30"),
        (lambda t: {"head": Pose(math.nan if t == 0.5 else 0)}, {"duration": 1}, "at t=0.5"),
    ],
)
def test_bad_gesture_is_refused_when_it_is_defined(world, function, settings, message):
    with pytest.raises((TypeError, ValueError), match=f"gesture 'bad'.*{message}"):
        define_gesture(world, "bad", function, **settings)


def test_a_part_that_is_lost_during_a_gesture_does_not_stop_it(world):
    _, parts = spawn_rig(world, Gesture("reach"))
    world.run(5)
    world.despawn(parts["right_arm"])
    assert world.run_until(GestureFinished) == 55

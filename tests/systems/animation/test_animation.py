import logging
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecs_engine import AssetError, EntityError
from ecs_engine.animation.clips import opening_frames
from ecs_engine.components import Animator, Sprite, Transform
from ecs_engine.events import AnimationFinished, MarkerTriggered
from ecs_engine.systems import AnimationSystem, MarkerSystem
from ecs_engine.systems.animation import playback
from ecs_engine.testing import Sandbox


def clip(frames, *, triggers=(), **keys):
    """Frame i has the marker "at" at x = i, with the pivot at the origin."""
    return {
        "frames": list(frames),
        "markers": [{"name": "at", "frame": i, "at": [i, 0]} for i in range(len(frames))],
        "triggers": [{"name": str(i), "frame": i, "marker": "at"} for i in triggers],
        **keys,
    }


CLIPS = {
    "walk": clip(range(8), fps=20, triggers=[2, 6]),
    "die": clip([8, 9, 10, 11], fps=10, loop=False, triggers=[0, 3]),
}


@pytest.fixture
def world(ecs_sandbox):
    world = ecs_sandbox([AnimationSystem(), MarkerSystem()])
    world.add_sheet("hero", 12, pivot=[0, 0], clips=CLIPS)
    return world


def play(world, *arguments):
    entity = world.spawn(Transform(x=100), Sprite("hero"), Animator(*arguments))
    return world.get(entity, Animator), world.get(entity, Sprite)


def fired(world):
    return [event.frame for event in world.recorded(MarkerTriggered)]


@pytest.mark.parametrize("steps", [1, 97])
def test_no_trigger_is_skipped_and_each_has_its_own_frames_marker(world, steps):
    animator, _ = play(world, "walk")
    for _ in range(steps):
        world.step(0.97 / steps)
    expected = [MarkerTriggered(1, str(i), "at", i, (100 + i, 0)) for i in (2, 6, 2, 6, 2)]
    assert world.recorded(MarkerTriggered) == expected
    assert animator.frame == 3


@pytest.mark.parametrize("steps", [1, 97])
def test_backwards(world, steps):
    animator, _ = play(world, "walk", -1)
    for _ in range(steps):
        world.step(0.97 / steps)
    assert (fired(world), animator.frame) == ([6, 2, 6, 2, 6], 4)


def test_ping_pong_does_not_double_its_ends(world):
    world.add_sheet(
        "hero", 3, clips={"sway": clip(range(3), fps=10, triggers=[0, 1, 2], direction="pingpong")}
    )
    play(world, "sway")
    world.step(0.65)
    assert [event.name for event in world.recorded(MarkerTriggered)] == list("0121012")


def test_a_one_shot_finishes_once_and_holds(world):
    animator, sprite = play(world, "die")
    world.step(0.399)
    assert not animator.finished
    world.step(5)
    world.step(5)
    assert world.recorded(AnimationFinished) == [AnimationFinished(1, "die")]
    assert (animator.finished, animator.frame, sprite.frame, fired(world)) == (True, 3, 11, [0, 3])


def test_a_restart_shows_and_fires_frame_zero_once(world):
    animator, sprite = play(world, "die")
    world.step(5)
    world.clear_recorded()
    animator.restart()
    assert (animator.finished, animator.frame) == (False, 0)
    world.run(3)
    assert (sprite.frame, fired(world)) == (8, [0])


def test_entities_sharing_a_clip_have_their_own_playheads(world):
    first, _ = play(world, "walk")
    world.step(0.1)
    second, _ = play(world, "walk", 3)
    world.step(0.05)
    assert (first.frame, second.frame) == (3, 3)
    world.step(0.05)
    assert (first.frame, second.frame) == (4, 6)


def test_assigning_the_playing_clip_changes_nothing(world):
    animator, _ = play(world, "walk")
    for _ in range(9):
        animator.clip = "die"
        animator.clip = "walk"
        world.step()
    assert animator.frame == 3


def test_another_clip_starts_from_its_beginning(world):
    animator, sprite = play(world, "die")
    world.step(5)
    animator.clip = "walk"
    assert (animator.finished, animator.frame) == (False, 0)
    world.step()
    assert sprite.frame == 0


def test_what_a_trigger_spawns_shows_its_own_clip_in_that_step(world):
    world.on(MarkerTriggered, lambda _: world.spawn(Sprite("hero"), Animator("die")))
    play(world, "die")
    world.step()
    assert world.get(2, Sprite).frame == 8


def test_pausing_and_seeking(world):
    animator, sprite = play(world, "walk")
    animator.paused, animator.frame = True, 6
    world.run(30)
    assert (sprite.frame, fired(world)) == (6, [6])
    animator.frame = 8
    with pytest.raises(EntityError, match=r"entity 1 has Animator\.frame = 8, but 'walk' has frames 0 to 7"):
        world.step()


def test_a_finished_clip_plays_back_when_its_speed_is_reversed(world):
    door, _ = play(world, "die")
    world.step(1)
    door.speed = -1
    world.step(0.15)
    assert (door.frame, door.finished) == (2, False)
    world.step(1)
    assert (door.frame, door.finished, len(world.recorded(AnimationFinished))) == (0, True, 2)


def test_a_trigger_with_no_marker_is_at_the_entity(world):
    world.add_sheet("hero", clips={"beep": {"frames": [0], "triggers": [{"name": "beep", "frame": 0}]}})
    play(world, "beep")
    world.step()
    assert world.events(MarkerTriggered) == [MarkerTriggered(1, "beep", None, 0, (100, 0))]


def test_a_clip_cut_short_shows_a_valid_frame_and_replays_no_trigger(world):
    animator, sprite = play(world, "walk")
    world.step(0.4 + 0.31)
    world.clear_recorded()
    world.add_sheet("hero", 3, clips={"walk": clip(range(3), fps=20, triggers=[0, 1, 2])})
    world.step(0.01)
    assert (animator.frame, sprite.frame, fired(world)) == (2, 2, [])
    world.step(0.05)
    assert fired(world) == [0]


def test_a_reload_or_another_skin_carries_on_mid_clip(world):
    _, sprite = play(world, "walk")
    world.step(0.16)
    world.add_sheet("hero", 12, clips=CLIPS)
    world.add_sheet("ghost", 12, clips={"walk": clip(range(4, 12), fps=20)})
    world.step(0.04)
    assert sprite.frame == 4
    sprite.sheet = "ghost"
    world.step(0.01)
    assert sprite.frame == 8


def test_a_clip_that_a_reload_removes_warns_once_and_stops_nothing(world, caplog):
    _, sprite = play(world, "walk")
    world.step(0.16)
    world.add_sheet("hero", 2)
    with caplog.at_level(logging.WARNING):
        world.run(30)
    assert sprite.frame == 0
    assert len(caplog.records) == 1 and "entity 1 plays 'walk'" in caplog.text


def test_an_unknown_clip_names_the_entity_and_the_choices(world):
    play(world, "wlak")
    with pytest.raises(AssetError) as caught:
        world.step()
    assert str(caught.value) == "entity 1 plays 'wlak', but hero has: die, walk. Did you mean 'walk'?"


def test_a_missing_sheet_names_the_entity_and_the_file(world):
    world.spawn(Sprite("nowhere.png"), Animator())
    with pytest.raises(AssetError, match=r"entity 1 .*nowhere\.png"):
        world.step()


@pytest.mark.parametrize("speed", [float("nan"), float("inf"), 1e300])
def test_an_impossible_speed_names_the_entity(world, speed):
    play(world, "walk", speed)
    with pytest.raises(EntityError, match=r"entity 1 has Animator\.speed"):
        world.step()


@given(
    st.lists(st.integers(1, 200), min_size=1, max_size=6),
    st.lists(st.integers(0, 700), min_size=1, max_size=8),
    st.booleans(),
    st.sampled_from([1, -1]),
)
def test_any_steps_enter_the_frames_that_exact_arithmetic_does(durations, steps, loop, speed):
    count = len(durations)
    order = list(range(count))[::speed]
    left, entered = Fraction(sum(steps)), [order[0]]
    while left >= durations[entered[-1]] and (loop or len(entered) < count):
        left -= durations[entered[-1]]
        entered.append(order[len(entered) % count])

    with Sandbox([AnimationSystem(), MarkerSystem()]) as world:
        seconds = [duration / 1000 for duration in durations]
        world.add_sheet(
            "hero", count, clips={"a": clip(range(count), durations=seconds, loop=loop, triggers=order)}
        )
        animator, _ = play(world, "a", speed)
        for step in steps:
            world.step(step / 1000)
        assert (fired(world), animator.frame) == (entered, entered[-1])
        assert animator.finished == (not loop and sum(steps) >= sum(durations))


def test_restoring_does_not_disturb_a_playhead_that_has_just_entered_a_frame_backwards(ecs_sandbox):
    world = ecs_sandbox([AnimationSystem()])
    world.add_sheet("wheel", 6, clips={"turn": {"frames": list(range(6)), "fps": 10}})
    world.spawn(Sprite("wheel"), Animator("turn", speed=-1))
    for _ in range(40):
        snapshot = world.snapshot()
        world.step()
        first = world.state_hash()
        world.restore(snapshot)
        world.step()
        assert world.state_hash() == first


def test_only_the_sprites_whose_frame_changes_count_as_written(world):
    world.spawn_many(200, Sprite("hero"), Animator("walk", 0.01))
    quick = world.spawn(Sprite("hero"), Animator("walk"))
    paused = world.spawn(Sprite("hero"), Animator("walk", paused=True))
    world.step()
    world.step()
    sprites, animators = world.watch(Sprite), world.watch(Animator)
    sprites.poll(), animators.poll()
    world.step()
    assert world.row_entities[sprites.poll()].tolist() == [quick]
    written = world.row_entities[animators.poll()]
    assert len(written) == 201 and paused not in written
    world.step()
    assert len(sprites.poll()) == 0


def test_a_sprite_spawned_late_in_a_step_is_the_only_one_given_its_opening_frame(world, monkeypatch):
    world.spawn_many(200, Sprite("hero"), Animator("walk", 0.01))
    play(world, "die")
    world.step()
    looked_at, late = [], []
    monkeypatch.setattr(
        playback,
        "opening_frames",
        lambda world, rows: looked_at.append(len(rows)) or opening_frames(world, rows),
    )
    world.on(AnimationFinished, lambda _: late.append(play(world, "die")[1]))
    world.step(1)
    assert (looked_at, late[0].frame) == ([1], 8)


def test_a_playing_animator_carries_on_in_a_world_that_has_yet_to_load_its_clip(world, ecs_sandbox):
    animator, _ = play(world, "die")
    world.step()
    other = ecs_sandbox([AnimationSystem(), MarkerSystem()])
    other.add_sheet("hero", 12, pivot=[0, 0], clips=CLIPS)
    play(other, "walk")
    other.step()
    sprite = other.get(other.spawn(Sprite("hero"), animator), Sprite)
    other.step(0.1)
    assert sprite.frame == 9

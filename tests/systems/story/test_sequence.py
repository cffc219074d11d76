from dataclasses import dataclass

import pytest
from pytest import approx

from ecs_engine import EntityError, component
from ecs_engine.components import (
    Animator,
    Emit,
    PlayClip,
    Repeat,
    Sequence,
    Spawn,
    Sprite,
    Together,
    Transform,
    Tween,
    Wait,
    WaitFor,
    WaitForNone,
)
from ecs_engine.events import SequenceFinished
from ecs_engine.systems import AnimationSystem, SequenceSystem, TweenSystem
from ecs_engine.systems.story import sequence as system
from ecs_engine.tables import Entity
from ecs_engine.testing import Sandbox


@dataclass(frozen=True)
class Cue:
    name: str = ""


@dataclass(frozen=True)
class Slain:
    entity: Entity


@component
class Foe:
    loot: list


def sandbox():
    world = Sandbox([SequenceSystem(), AnimationSystem(), TweenSystem()], dt=0.1)
    clips = {"bow": {"frames": [0, 1], "repeat": 1}, "idle": {"frames": [0]}}
    world.add_sheet("actor", 2, clips=clips)
    return world


@pytest.fixture
def world():
    with sandbox() as world:
        yield world


def cues(world):
    return list(zip([cue.name for cue in world.recorded(Cue)], world.recorded_steps(Cue), strict=True))


def test_steps_that_take_no_time_run_at_once_and_a_bare_holder_goes(world):
    holder = world.spawn(Sequence([Emit(Cue("a")), [Emit(Cue("b")), Wait(0.3)], Emit(Cue("c"))]))
    world.run(5)
    assert cues(world) == [("a", 1), ("b", 1), ("c", 3)]
    assert (world.recorded(SequenceFinished), len(world)) == ([SequenceFinished(holder, {})], 0)


def test_waits_do_not_drift_and_several_may_fall_in_a_step(world):
    world.spawn(Sequence([Repeat(0, Wait(0.04), Emit(Cue()))]))
    world.run(seconds=10)
    assert len(world.recorded(Cue)) == 250


def test_an_endless_repeat_of_nothing_runs_once_a_step(world):
    world.spawn(Sequence([Repeat(0, Emit(Cue()))]))
    world.run(3)
    assert world.recorded_steps(Cue) == [1, 2, 3]


def test_tweens_follow_each_other_without_a_stall_or_a_head_start(world):
    steps = [Wait(0.15), Tween("Transform.x", 20, 0.25), Tween("Transform.x", 0, 0.2)]
    actor, path = world.spawn(Transform(), Sequence(steps)), []
    for _ in range(7):
        world.step()
        path.append(world.get(actor, Transform).x)
    assert path == approx([0, 4, 12, 20, 10, 0, 0])
    assert (len(world), world.try_get(actor, Sequence)) == (1, None)


def test_together_ends_with_its_longest_and_runs_lists_in_order(world):
    world.spawn(
        Sequence([Together(Wait(0.5), [Wait(0.2), Emit(Cue("inner"))], Together()), Emit(Cue("after"))])
    )
    world.run(6)
    assert cues(world) == [("inner", 2), ("after", 5)]


def test_wait_for_counts_matching_events_and_one_event_ends_one_wait(world):
    world.spawn(Sequence([WaitFor(Cue, 2, name="go"), WaitFor(Cue)]))
    for name in ("go", "stop", "go"):
        world.emit(Cue(name))
        world.run(2)
    assert not world.recorded(SequenceFinished)
    world.emit(Cue("any"))
    assert world.run_until(SequenceFinished) == 1


def test_wait_for_hears_of_an_entity_that_is_already_gone(world):
    other, boss = world.spawn_many(2, Transform())
    world.spawn(Sequence([WaitFor(Slain, entity=boss)]))
    world.on(Slain, lambda event: world.despawn(event.entity))
    for entity in (other, boss):
        assert not world.recorded(SequenceFinished)
        world.emit_many(Slain, entity=[entity])
        world.step()
    assert world.recorded(SequenceFinished)


def test_a_wave_spawns_copies_and_waits_until_it_is_cleared(world):
    world.spawn(Sequence([Repeat(3, Spawn(Transform(5), Foe([])), Wait(0.1)), WaitForNone(Foe)]))
    world.run(9)
    loot = [foe.loot for _, (foe,) in world.query(Foe)]
    assert len(set(map(id, loot))) == 3 and not world.recorded(SequenceFinished)
    world.despawn_many(world.entities(Foe))
    assert world.run_until(SequenceFinished) == 1


def test_play_waits_for_a_clip_unless_it_loops(world):
    actor = world.spawn(Transform(), Sprite("actor"))
    steps = [Spawn(Animator("idle"), target=actor)]
    for clip in ("bow", "bow", "idle"):
        steps += [PlayClip(clip, target=actor), Emit(Cue(clip))]
    world.spawn(Sequence(steps))
    world.run(12)
    (_, first), (_, second), (_, third) = cues(world)
    assert (second - first, third, world.get(actor, Animator).clip) == (first - 1, second, "idle")
    assert first >= 3


def test_steps_pass_over_a_target_that_is_gone(world):
    actor = world.spawn(Transform(), Sprite("actor"), Animator())
    steps = [
        Tween("Transform.x", 9, 99, target=actor),
        PlayClip("bow", target=actor),
        Spawn(Foe([]), target=actor),
    ]
    world.spawn(Sequence(steps))
    world.step()
    world.despawn(actor)
    assert world.run_until(SequenceFinished) == 2


@pytest.mark.parametrize(
    "end", [lambda w, e: w.remove(e, Sequence), lambda w, e: w.add(e, Sequence([Wait(9)]))]
)
def test_removing_or_replacing_a_sequence_stops_its_tweens(world, end):
    actor = world.spawn(Transform(), Sequence([Together(Tween("Transform.x", 10, 1))]))
    world.run(2)
    end(world, actor)
    world.run(5)
    assert (world.get(actor, Transform).x, len(world)) == (approx(2), 1)


@pytest.mark.parametrize("steps_before", range(0, 16, 3))
def test_a_save_or_snapshot_from_half_way_goes_on_the_same(world, tmp_path, steps_before):
    wave = Repeat(2, Spawn(Foe([1])), Tween("Transform.y", 3, 0.2, yoyo=True), Emit(Cue("wave")))
    script = [Together(wave, WaitFor(Cue, 2), [Wait(0.25), PlayClip("bow")]), Tween("Transform.x", 7, 0.6)]
    world.spawn(Transform(), Sprite("actor"), Animator("idle"), Sequence(script))
    world.run(steps_before)
    snapshot = world.snapshot()
    world.save(tmp_path / "slot")

    def hashes(world):
        return [world.step() or world.state_hash() for _ in range(20)]

    expected = hashes(world)
    assert world.recorded(SequenceFinished)
    world.restore(snapshot)
    assert hashes(world) == expected
    with sandbox() as later:
        later.load(tmp_path / "slot")
        assert hashes(later) == expected


def test_sequences_that_wait_for_time_are_not_visited(world, monkeypatch):
    world.spawn_many(50, Sequence([Wait(5)]))
    world.step()
    monkeypatch.setattr(system, "Runner", None)
    world.run(48)
    monkeypatch.undo()
    world.step()
    assert len(world.recorded(SequenceFinished)) == 50


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Sequence([Together([Cue()])]), r"Cue\(name=''\) is not a step"),
        (lambda: Wait(-1), "zero or more"),
        (lambda: WaitFor(Cue, nmae="x"), "Did you mean 'name'"),
        (lambda: Emit(Cue), r"write Cue\(\)"),
        (lambda: Repeat(-1), "0 for ever"),
    ],
)
def test_a_faulty_step_is_refused_where_it_is_written(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_playing_needs_an_animator(world):
    actor = world.spawn(Sequence([PlayClip("bow")]))
    with pytest.raises(EntityError, match=f"entity {actor} has a Sequence that plays 'bow'"):
        world.step()

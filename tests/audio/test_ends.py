"""When sounds and music end, which no device has a say in."""

import math

import pytest

from ecs_engine import Assets, EntityError
from ecs_engine.components.audio import Music, Sound
from ecs_engine.core.state.digest import state_hash
from ecs_engine.events.audio import MusicFinished, SoundFinished
from ecs_engine.systems.audio.sound import SoundSystem
from tests.audio.speaker import write_tone


@pytest.fixture
def world(tmp_path, ecs_sandbox):
    write_tone(tmp_path / "half.wav", 0.5, 400)
    write_tone(tmp_path / "one.wav", 1, 400)
    (tmp_path / "cut.wav").write_bytes(b"RIFF")
    return ecs_sandbox([SoundSystem()], Assets(tmp_path))


def test_a_sound_ends_once_sooner_at_a_higher_pitch_and_can_play_again(world):
    world.spawn(sound := Sound("half.wav"))
    world.spawn(Sound("half.wav", pitch=2))
    world.spawn(Sound("half.wav", loop=True))
    world.run(40)
    assert world.recorded(SoundFinished) == [SoundFinished(2, "half.wav"), SoundFinished(1, "half.wav")]
    assert (world.recorded_steps(SoundFinished), sound.playing, sound.time) == ([15, 30], False, 0)
    sound.playing = True
    assert world.run_until(SoundFinished) == 30


def test_a_loop_that_is_let_go_finishes_its_round(world):
    world.spawn(sound := Sound("half.wav", loop=True))
    world.run(70)
    sound.loop = False
    assert world.run_until(SoundFinished) == 20


def test_another_file_starts_from_its_beginning(world):
    world.spawn(sound := Sound("one.wav", time=0.5), music := Music("half.wav", loop=False))
    world.run_until(MusicFinished)
    assert world.recorded_steps(SoundFinished) == world.recorded_steps(MusicFinished) == [30]
    sound.playing = True
    world.run(10)
    sound.file, music.file = "half.wav", "one.wav"
    assert (world.run_until(SoundFinished), world.run_until(MusicFinished)) == (30, 30)


def test_music_waits_while_it_is_paused_or_covered_and_across_a_save(world, tmp_path):
    world.spawn(music := Music("half.wav", loop=False, paused=True))
    world.run(40)
    music.paused = False
    world.run(10)
    cover = world.spawn(Music("one.wav"))
    world.run(100)
    world.despawn(cover)
    world.save(tmp_path / "save")
    world.run(100)
    assert (world.recorded(MusicFinished), world.recorded_steps(MusicFinished)) == (
        [MusicFinished(1, "half.wav")],
        [170],
    )
    world.load(tmp_path / "save")
    assert world.run_until(MusicFinished) == 20


def test_a_damaged_file_ends_at_once_so_that_nothing_waits_for_ever(world):
    world.spawn(Sound("cut.wav"), Music("cut.wav", loop=False))
    world.run(3)
    assert world.recorded_steps(SoundFinished) == world.recorded_steps(MusicFinished) == [1]


def test_the_playhead_of_music_is_not_in_the_hash_of_old_replays(world, ecs_sandbox):
    without = ecs_sandbox([])
    for each in (world, without):
        each.spawn(Music("half.wav", loop=False))
        each.run(5)
    assert state_hash(world, 1) == state_hash(without, 1) and world.state_hash() != without.state_hash()


def test_a_sound_that_is_not_a_number_names_its_entity(world):
    world.spawn(Sound("half.wav", pitch=math.nan))
    with pytest.raises(EntityError, match=r"entity 1.*pitch"):
        world.step()


def test_music_that_is_set_past_its_end_finishes_once(world):
    world.spawn(Music("half.wav", loop=False, time=9))
    world.run(3)
    assert world.recorded_steps(MusicFinished) == [1]

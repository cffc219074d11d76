"""What is heard."""

import math
import threading

import numpy as np
import pygame
import pytest
from pytest import approx

from ecs_engine.audio import device
from ecs_engine.audio.mixer import VOICES, Mixer
from ecs_engine.audio.playheads import recording_of
from ecs_engine.audio.system import AudioSystem
from ecs_engine.components import Animator, Camera, Markers, Parent, Sprite, Transform
from ecs_engine.components.audio import Listener, Music, Sound, TriggerSounds, Volumes
from ecs_engine.core.errors import AssetError
from ecs_engine.events.audio import PlaySound, SoundFinished
from ecs_engine.loaders.assets import Assets
from ecs_engine.systems import AnimationSystem, MarkerSystem
from ecs_engine.systems.audio.sound import SoundSystem
from ecs_engine.testing import Sandbox
from tests.audio.speaker import RATE, Speaker, write_tone


def near(expected):
    return approx(expected, abs=0.02)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sounds")
    write_tone(folder / "a.wav", 5, 400)
    write_tone(folder / "b.wav", 5, 1000)
    write_tone(folder / "ab.wav", 5, 400, 1000)
    write_tone(folder / "short.wav", 0.05, 400)
    write_tone(folder / "jingle.wav", 0.3, 600)
    (folder / "notes.wav").write_text("to do", "utf-8")
    (folder / "cut.wav").write_bytes(b"RIFF")
    return folder


@pytest.fixture
def speaker(monkeypatch):
    speaker = Speaker()
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(device, "set_post_mix", speaker.set_post_mix)
    pygame.mixer.quit()
    return speaker


@pytest.fixture
def mixer(speaker):
    mixer = Mixer()
    yield mixer
    mixer.close()


@pytest.fixture
def scene(folder, mixer, ecs_sandbox):
    def scene(*components):
        world = ecs_sandbox(
            [AnimationSystem(), MarkerSystem(), SoundSystem(), AudioSystem(mixer)], Assets(folder)
        )
        if components:
            world.spawn(*components)
            world.step()
        return world

    return scene


@pytest.fixture
def world(scene):
    return scene()


# Events


def test_sounds_mix_and_copies_in_one_step_play_once(world, speaker):
    for file in ("a.wav", "b.wav", "a.wav"):
        world.emit(PlaySound(file, volume=0.5))
    world.run(2)
    assert speaker.tones() == near({400: 0.5, 1000: 0.5})


@pytest.mark.parametrize(
    ("size", "speakers", "peaks"),
    [
        (-16, 1, [0.5]),
        (-16, 2, [0.5, 0.25]),
        (32, 2, [0.5, 0.25]),
        (8, 2, [0.5, 0.25]),
        (-16, 6, [0.5, 0.25]),
    ],
)
def test_volumes_multiply_on_any_device(world, speaker, size, speakers, peaks):
    pygame.mixer.init(RATE, size, speakers)
    volumes = world.resource(Volumes)
    volumes.master, volumes.sounds, volumes.music = 0.8, 0.625, 0
    world.emit(PlaySound("a.wav", volume=1.5, pan=-0.5))
    world.spawn(Music("b.wav"))
    world.step()
    assert speaker.peaks() == near(peaks + [0] * (speakers - 2))


def test_one_sound_too_many_replaces_the_oldest(world, speaker):
    world.emit(PlaySound("a.wav"))
    for number in range(VOICES):
        world.emit(PlaySound("b.wav", volume=1 / 64 + number * 1e-9))
    world.step()
    assert speaker.tones() == near({1000: 0.5})


def test_a_total_that_is_too_loud_is_clipped_not_wrapped(world, speaker):
    for number in range(4):
        world.emit(PlaySound("a.wav", volume=1 - number * 1e-9))
    world.step()
    left = speaker.listen()[:, 0]
    assert left.max() == near(32767 / 16000) and np.abs(np.diff(left)).max() < 0.3


def test_an_animation_trigger_plays_a_sound_from_its_place(world, speaker):
    triggers = [{"name": "step", "frame": 1}, {"name": "blink", "frame": 0}]
    world.add_sheet("hero", 2, clips={"walk": {"frames": [0, 1], "fps": 10, "triggers": triggers}})
    steps = TriggerSounds({"step": "a.wav"}, reach=100)
    world.spawn(Transform(-50, 0), Sprite("hero"), Animator("walk"), Markers(), steps)
    world.spawn(Transform(), Sprite("hero"), Animator("walk"), Markers(), Listener())
    world.run(seconds=0.2)
    assert speaker.peaks() == near([0.5, 0])


def test_variation_differs_each_time_within_its_limits_and_leaves_the_state_alone(world, speaker, mixer):
    mixer._chance.seed(1)
    random, heard = world.random.bit_generator.state, []
    for _ in range(4):
        entity = world.spawn(Sound("b.wav", vary_pitch=0.2, vary_volume=0.5))
        world.step()
        left = speaker.listen()[:, 0]
        heard.append((np.count_nonzero(np.diff(left > 0)) * 5, left.max()))
        assert world.get(entity, Sound).time == approx(1 / 60)
        world.despawn(entity)
    for values, low, high in zip(np.transpose(heard), (795, 0.5), (1205, 1), strict=True):
        assert low <= min(values) < max(values) <= high and np.ptp(values) > (high - low) / 4
    assert world.random.bit_generator.state == random


# Sounds on entities


def test_a_loop_has_no_seam_and_glides_to_a_new_pitch_and_volume_without_a_click(scene, speaker):
    world = scene(sound := Sound("short.wav", loop=True))
    assert speaker.tones() == near({400: 1})
    sound.pitch, sound.volume = 1.5, 0.5
    world.step()
    assert speaker.tones() == near({600: 0.5})
    world.despawn(1)
    world.step()
    assert speaker.peaks() == [0, 0]
    left = np.frombuffer(bytes(speaker.heard), "<i2")[::2] / 16000
    left = np.trim_zeros(left, "f")
    assert np.abs(np.diff(left, 2)).max() < 0.02


def test_a_sound_fades_in_and_out_even_when_despawned(scene, speaker):
    world = scene(Sound("short.wav", loop=True, fade=0.4))
    speaker.listen(0.4)
    world.despawn(1)
    world.step()
    speaker.listen(0.4)
    left = np.abs(np.frombuffer(bytes(speaker.heard), "<i2")[::2] / 16000)
    left = np.trim_zeros(left)
    for end in (left, left[::-1]):
        peaks = [end[: round(seconds * RATE)].max() for seconds in (0.1, 0.2, 0.4)]
        assert peaks == near([7 / 16, 3 / 4, 1])


def test_a_stopped_sound_goes_on_from_its_position_and_can_be_moved(scene, speaker):
    world = scene(sound := Sound("ab.wav"))
    world.run(seconds=5.1)
    sound.playing = False
    world.step()
    assert speaker.tones() == {}
    sound.playing = True
    world.step()
    assert speaker.tones() == near({1000: 1})
    sound.time = 0
    world.step()
    assert speaker.tones() == near({400: 1})


def test_a_sound_is_heard_to_its_real_end_when_the_game_runs_ahead(scene, speaker):
    world = scene(Sound("a.wav", pitch=2))
    world.run_until(SoundFinished)
    world.step()
    assert speaker.tones() == near({800: 1})


def test_a_scenes_sounds_are_silent_under_another_scene(scene, speaker):
    level = scene(Sound("a.wav", loop=True))
    pause = scene(Sound("b.wav"))
    assert speaker.tones() == near({1000: 1})
    pause.close()
    level.step()
    assert speaker.tones() == near({400: 1})


def test_volume_and_pan_follow_the_nearest_listener_or_else_the_camera(world, speaker):
    world.spawn(Transform(100, 0), Camera())
    cart = world.spawn(Transform(100, 0))
    world.spawn(Transform(25, 0), Parent(cart), Sound("short.wav", loop=True, reach=100))
    world.step()
    assert speaker.peaks() == near([0.375, 0.75])
    world.spawn(Transform(125, 500), Listener())
    world.step()
    assert speaker.peaks() == [0, 0]
    world.spawn(Transform(125, 50), Listener())
    world.emit(PlaySound("b.wav", position=(75, 50), reach=100, volume=0.5))
    world.step()
    assert speaker.tones() == near({400: 0.5, 1000: 0.25})


def test_of_many_sounds_the_loudest_play(world, speaker):
    world.spawn_many(1000, Sound("a.wav", volume=0.01))
    world.spawn(Sound("b.wav", volume=0.5))
    world.step()
    assert speaker.tones() == near({400: 0.31, 1000: 0.5})


# Music


def test_sounds_go_on_while_music_starts_and_ends(scene, speaker):
    world = scene(Sound("a.wav"))
    world.spawn(Music("jingle.wav", loop=False))
    world.step()
    speaker.listen(0.3)
    assert speaker.tones() == near({400: 1})


def test_music_plays_while_its_entity_lives(scene, speaker):
    world = scene(Music("a.wav"))
    boss = world.spawn(Music("b.wav", volume=0.5))
    world.step()
    assert speaker.tones() == near({1000: 0.5})
    world.despawn(boss)
    world.step()
    assert speaker.tones() == near({400: 1})
    world.despawn(1)
    world.step()
    assert speaker.tones() == {}


def test_music_cross_fades_there_and_back(scene, speaker):
    world = scene(Music("a.wav"))
    boss = world.spawn(Music("b.wav", fade=1))
    world.run(15)
    assert speaker.tones() == near({400: 15 / 16, 1000: 7 / 16})
    world.run(50)
    assert speaker.tones() == near({1000: 1})
    world.despawn(boss)
    world.run(30)
    assert speaker.tones() == near({400: 0.75, 1000: 0.75})


def test_a_long_track_is_decoded_beside_the_game_before_it_fades_in(scene, speaker, mixer, monkeypatch):
    decode, go = device.Device._decode, threading.Event()

    def slowly(*arguments):
        go.wait(60)
        decode(*arguments)

    monkeypatch.setattr(device.Device, "_decode", slowly)
    world = scene(Music("a.wav"))
    recording_of(world, "b.wav").kind = "ogg"
    world.spawn(Music("b.wav", fade=0.1))
    world.run(30)
    before = speaker.tones()
    go.set()
    for thread in mixer._device._decoding.values():
        thread.join()
    world.run(30)
    assert (before, speaker.tones()) == (near({400: 1}), near({1000: 1}))


@pytest.mark.parametrize("loop", [True, False])
def test_music_plays_on_through_a_pause_and_into_a_scene_with_the_same_track(scene, monkeypatch, loop):
    play, starts = pygame.mixer.music.play, []
    monkeypatch.setattr(pygame.mixer.music, "play", lambda *args: (starts.append(args), play(*args)))
    first = scene(Music("a.wav", loop=loop))
    scene(Transform()).close()
    first.step()
    scene(Music("a.wav", loop=loop, volume=0.3)).close()
    first.step()
    first.close()
    scene(Music("a.wav", loop=loop)).step()
    assert starts == [(-loop,)] and pygame.mixer.music.get_busy()


@pytest.mark.parametrize("fade", [0, 0.01], ids=["streamed", "decoded"])
def test_music_pauses_when_told_and_with_its_scene(scene, speaker, fade):
    level = scene(Music("b.wav"))
    level.spawn(music := Music("a.wav", pause_with_scene=True, fade=fade))
    level.step()
    pause = scene(Transform())
    assert speaker.tones() == {}
    pause.close()
    level.step()
    assert speaker.tones() == near({400: 1})
    music.paused = True
    level.step()
    assert speaker.tones() == {}


@pytest.mark.parametrize("how", ["spawn another", "replace", "rewind", "next scene"])
def test_a_jingle_plays_a_second_time(scene, speaker, how):
    world = scene(music := Music("jingle.wav", loop=False))
    world.run(30)
    speaker.listen(0.3)
    assert speaker.tones() == {}
    if how == "spawn another":
        world.spawn(Music("jingle.wav", loop=False))
    elif how == "replace":
        world.add(1, Music("jingle.wav", loop=False))
    elif how == "rewind":
        music.time = 0
    else:
        world = scene(Music("jingle.wav", loop=False))
    world.step()
    assert np.abs(speaker.listen(0.2, settle=0)).max() == near(1)


def test_a_jingle_that_has_ended_is_not_heard_again_when_it_is_uncovered(scene, speaker):
    world = scene(Music("jingle.wav", loop=False))
    world.run(30)
    cover = world.spawn(Music("a.wav", volume=0))
    world.step()
    speaker.listen(0)
    world.despawn(cover)
    world.step()
    assert not speaker.listen(0.2, settle=0).any()


def test_a_restored_track_goes_on_from_where_it_was(scene, speaker):
    world = scene(Music("ab.wav", loop=False))
    world.run(seconds=5.1)
    later = scene()
    later.restore(world.snapshot())
    world.close()
    scene(Transform()).close()
    later.step()
    assert speaker.tones() == near({1000: 1})


# Files and devices


def test_with_no_device_the_game_is_silent_and_the_same(folder, monkeypatch):
    hashes = []
    for driver in ("dummy", "no such driver"):
        monkeypatch.setenv("SDL_AUDIODRIVER", driver)
        with Sandbox([SoundSystem(), AudioSystem(mixer := Mixer())], Assets(folder)) as world:
            world.spawn(Music("jingle.wav", loop=False), Sound("short.wav", vary_pitch=0.5))
            world.emit(PlaySound("a.wav", vary_volume=0.5))
            world.run(30)
            assert bool(pygame.mixer.get_init()) == (driver == "dummy")
            hashes.append((world.state_hash(), world.recorded_steps(SoundFinished)))
        mixer.close()
    assert hashes[0] == hashes[1]


def test_a_saved_sound_is_reloaded(scene, speaker, folder):
    write_tone(folder / "new.wav", 0.05, 400)
    world = scene(Sound("new.wav", loop=True))
    write_tone(folder / "new.wav", 0.1, 1000)
    world.assets.reload_changed()
    world.step()
    assert speaker.tones() == near({1000: 1})


def test_a_file_that_only_the_decoder_refuses_warns_once(world, caplog):
    world.spawn(Music("cut.wav"), Sound("cut.wav", loop=True))
    for _ in range(3):
        world.emit(PlaySound("cut.wav"))
        world.step()
    assert [record.getMessage()[:24] for record in caplog.records] == ["cut.wav cannot be played"] * 2


@pytest.mark.parametrize(
    ("sound", "error", "message"),
    [
        (PlaySound("aa.wav"), AssetError, "Did you mean 'a"),
        (PlaySound("notes.wav"), AssetError, "notes.wav is not a sound"),
        (PlaySound("a.wav", volume=math.nan), ValueError, "volume of a.wav is nan"),
        (PlaySound("a.wav", pitch=math.inf), ValueError, "pitch of a.wav is inf"),
        (PlaySound("a.wav", position=(1,)), ValueError, r"a.wav cannot be played at \(1,\)"),
    ],
)
def test_a_bad_sound_fails_even_with_no_device(folder, ecs_sandbox, sound, error, message):
    world = ecs_sandbox([AudioSystem()], Assets(folder))
    world.emit(sound)
    with pytest.raises(error, match=message):
        world.step()

import io
import math
import wave

import pygame
import pytest

from ecs_engine.audio.mixer import Mixer
from ecs_engine.audio.system import AudioSystem
from ecs_engine.components.audio import Music, TriggerSounds, Volumes
from ecs_engine.core.errors import AssetError
from ecs_engine.core.world import World
from ecs_engine.events.audio import PlaySound
from ecs_engine.loaders.assets import Assets


def write_wav(path, seconds):
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes([128]) * 8000 * seconds)
    path.write_bytes(data.getvalue())


@pytest.fixture
def assets(tmp_path):
    write_wav(tmp_path / "a.wav", 20)
    write_wav(tmp_path / "b.wav", 30)
    return Assets(tmp_path)


@pytest.fixture
def mixer():
    mixer = Mixer()
    yield mixer
    mixer.close()


def playing():
    """The length in seconds of the sound on each busy channel."""
    channels = map(pygame.mixer.Channel, range(pygame.mixer.get_num_channels()))
    return [round(channel.get_sound().get_length()) for channel in channels if channel.get_busy()]


class Listener(Mixer):
    def __init__(self):
        super().__init__(silent=True)
        self.heard = []

    def play(self, recording, volume, pan):
        self.heard.append((recording.name, volume, pan))


def test_sounds_reach_the_device_and_copies_in_one_step_play_once(assets, mixer):
    world = World([AudioSystem(mixer)], assets)
    for file in ("a.wav", "b.wav", "a.wav"):
        world.emit(PlaySound(file))
    world.step()
    world.step()
    assert playing() == [20, 30]


def test_volumes_multiply(assets):
    world = World([AudioSystem(listener := Listener())], assets)
    volumes = world.resource(Volumes)
    volumes.master, volumes.sounds, volumes.music = 0.5, 0.25, 1.5
    world.emit(PlaySound("a.wav", volume=0.5, pan=-1))
    world.spawn(Music("b.wav", volume=0.5))
    world.step()
    assert (listener.heard, listener.music.volume) == ([("a.wav", 1 / 16, -1)], 0.25)


def test_an_animation_trigger_plays_a_sound(assets):
    from ecs_engine.components.animation import Animator, Markers
    from ecs_engine.components.placement import Transform
    from ecs_engine.components.sprite import Sprite
    from ecs_engine.systems.animation.markers import MarkerSystem
    from ecs_engine.systems.animation.playback import AnimationSystem
    from ecs_engine.testing import Sandbox

    with Sandbox([AnimationSystem(), MarkerSystem(), AudioSystem(listener := Listener())], assets) as world:
        triggers = [{"name": "step", "frame": 1}, {"name": "blink", "frame": 0}]
        world.add_sheet("hero", 2, clips={"walk": {"frames": [0, 1], "fps": 10, "triggers": triggers}})
        world.spawn(
            Transform(), Sprite("hero"), Animator("walk"), Markers(), TriggerSounds({"step": "a.wav"})
        )
        world.spawn(Transform(), Sprite("hero"), Animator("walk"), Markers())
        world.run(seconds=1)
    assert listener.heard == [("a.wav", 1, 0)] * 5


def test_music_plays_while_its_entity_lives(assets, mixer):
    world = World([AudioSystem(mixer)], assets)
    world.spawn(Music("a.wav"))
    boss = world.spawn(Music("b.wav", volume=0.5))
    world.step()
    assert (mixer.music.recording.name, pygame.mixer.music.get_volume()) == ("b.wav", 0.5)
    world.despawn(boss)
    world.step()
    assert (mixer.music.recording.name, pygame.mixer.music.get_busy()) == ("a.wav", True)
    world.despawn(1)
    world.step()
    assert not pygame.mixer.music.get_busy()


def test_music_plays_on_through_a_pause_and_into_a_scene_with_the_same_track(assets, mixer, monkeypatch):
    starts = []
    monkeypatch.setattr(pygame.mixer.music, "play", starts.append)
    first, pause, second = (World([AudioSystem(mixer)], assets) for _ in range(3))
    first.spawn(Music("a.wav"))
    second.spawn(Music("a.wav"))
    for action in (first.step, pause.step, pause.close, first.step, first.close, second.step):
        action()
        assert mixer.music.recording.name == "a.wav"
    assert starts == [-1]


def test_with_no_device_the_game_is_silent_and_the_same(assets, monkeypatch):
    hashes = []
    for driver in ("dummy", "no such driver"):
        monkeypatch.setenv("SDL_AUDIODRIVER", driver)
        world = World([AudioSystem(mixer := Mixer())], assets)
        world.spawn(Music("b.wav"))
        world.emit(PlaySound("a.wav"))
        world.step()
        assert bool(pygame.mixer.get_init()) == (driver == "dummy")
        hashes.append(world.state_hash())
        mixer.close()
    assert hashes[0] == hashes[1]


def test_a_saved_sound_is_reloaded(assets, mixer):
    world = World([AudioSystem(mixer)], assets)
    for _ in range(2):
        world.emit(PlaySound("a.wav"))
        world.step()
        write_wav(assets.root / "a.wav", 25)
        assets.reload_changed()
    assert playing() == [20, 25]


def test_a_file_that_only_the_decoder_refuses_warns_once(assets, mixer, caplog):
    (assets.root / "cut.wav").write_bytes(b"RIFF")
    world = World([AudioSystem(mixer)], assets)
    world.spawn(Music("cut.wav"))
    for _ in range(3):
        world.emit(PlaySound("cut.wav"))
        world.step()
    assert [record.getMessage()[:24] for record in caplog.records] == ["cut.wav cannot be played"] * 2


@pytest.mark.parametrize(
    ("sound", "error", "message"),
    [
        (PlaySound("aa.wav"), AssetError, "Did you mean 'a.wav'"),
        (PlaySound("notes.wav"), AssetError, "notes.wav is not a sound"),
        (PlaySound("a.wav", volume=math.nan), ValueError, "volume of a.wav is nan"),
    ],
)
def test_a_bad_sound_fails_even_with_no_device(assets, sound, error, message):
    (assets.root / "notes.wav").write_text("to do", "utf-8")
    world = World([AudioSystem()], assets)
    world.emit(sound)
    with pytest.raises(error, match=message):
        world.step()

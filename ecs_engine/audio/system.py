"""Sounds and music."""

from math import isfinite

from ecs_engine.audio.mixer import Mixer, Track
from ecs_engine.audio.recording import Recording, read_recording
from ecs_engine.components.audio import Music, TriggerSounds, Volumes
from ecs_engine.core.system import Phase, System
from ecs_engine.events.animation import MarkerTriggered
from ecs_engine.events.audio import PlaySound


class AudioSystem(System):
    """Reads PlaySound and MarkerTriggered events, TriggerSounds, Music and Volumes. Writes nothing.

    Files are loaded with or without a device, so a misspelt name fails in a headless test too.
    """

    phase = Phase.LATE

    def __init__(self, mixer: Mixer | None = None) -> None:
        self._mixer = mixer or Mixer(silent=True)

    def setup(self) -> None:
        self._trigger_sounds, self._music = self.world.table(TriggerSounds), self.world.table(Music)

    def process(self, dt: float) -> None:
        volumes = self.world.resource(Volumes)
        loudness = _level(volumes.master, "Volumes.master")
        # Copies of a sound that start together only add up to a louder, clipped one.
        for sound in dict.fromkeys([*self.world.events(PlaySound), *self._triggered()]):
            volume = _level(sound.volume, f"the volume of {sound.file}")
            pan = _level(sound.pan, f"the pan of {sound.file}", lowest=-1)
            volume *= loudness * _level(volumes.sounds, "Volumes.sounds")
            self._mixer.play(self._load(sound.file), volume, pan)
        self._mixer.want_music(self, self._track(), loudness * _level(volumes.music, "Volumes.music"))

    def close(self) -> None:
        self._mixer.forget(self)

    def _triggered(self) -> list[PlaySound]:
        if not len(self._trigger_sounds):
            return []
        return [
            PlaySound(sounds.files[event.name], volume=sounds.volume)
            for event in self.world.events(MarkerTriggered)
            if (sounds := self.world.try_get(event.entity, TriggerSounds)) and event.name in sounds.files
        ]

    def _track(self) -> Track | None:
        if not len(self._music):
            return None
        music = self.world.get(int(self.world.entities(Music)[-1]), Music)
        return Track(self._load(music.file), _level(music.volume, f"the volume of {music.file}"), music.loop)

    def _load(self, file: str) -> Recording:
        return self.world.assets.load(file, read_recording)


def _level(value: float, what: str, lowest: float = 0) -> float:
    """Return a volume or a pan clamped to its range, since a tween may overshoot."""
    if not isfinite(value):
        raise ValueError(f"{what} is {value}, but it must be a number from {lowest} to 1")
    return min(max(value, lowest), 1.0)

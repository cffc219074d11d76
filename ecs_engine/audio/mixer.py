"""Plays the audio of all the scenes of a game."""

from collections.abc import Container
from random import Random
from typing import NamedTuple

from ecs_engine._native import Voice
from ecs_engine.audio.device import Device
from ecs_engine.audio.jukebox import Jukebox, Track
from ecs_engine.audio.recording import Recording

VOICES = 32
"""Sounds from events at once, where one more takes the place of the oldest. Entities have as many again."""

LOWEST_PITCH, HIGHEST_PITCH = 1 / 64, 64


class Cue(NamedTuple):
    """A sound as it is to be heard now."""

    recording: Recording
    volume: float
    pan: float
    pitch: float = 1
    vary_volume: float = 0
    vary_pitch: float = 0
    loop: bool = False
    fade: float = 0
    time: float = 0
    jumped: bool = False
    """Whether the time was set, and did not just advance."""


class _Playing(NamedTuple):
    voice: Voice
    cue: Cue
    volume: float
    pitch: float
    """The factors that chance gave this playing."""


class Mixer:
    def __init__(self, *, silent: bool = False) -> None:
        self._device = Device(silent=silent)
        self._jukebox = Jukebox(self._device)
        self._chance = Random()
        self._shots: list[Voice] = []
        self._sounds: dict[tuple[object, int], _Playing] = {}
        """By scene and entity."""
        self._tracks: dict[object, tuple[Track, bool] | None] = {}

    def open(self) -> bool:
        """Open the device, which takes longer than a frame, and return whether there is one."""
        return self._device.open()

    def play(self, cue: Cue) -> None:
        """Play a sound once, to its end."""
        if cue.volume and self.open():
            self._shots = [voice for voice in self._shots if not voice.ended]
            if len(self._shots) == VOICES:
                self._device.fade(self._shots.pop(0), 0)
            self._shots.append(self._start(cue).voice)

    def keep_playing(self, scene: object, cues: dict[int, Cue], ended: Container[int] = ()) -> None:
        """Play these entities' sounds and no others. Those that `ended` play on to their real end."""
        for (owner, entity), playing in list(self._sounds.items()):
            cue = cues.get(entity) if owner is scene else None
            if owner is scene and entity in ended:
                del self._sounds[owner, entity]
            elif cue and cue.recording == playing.cue.recording and not cue.jumped:
                self._sounds[owner, entity] = playing = playing._replace(cue=cue)
                self._steer(playing)
            else:
                self._device.fade(playing.voice, 0, 0 if cue and cue.jumped else playing.cue.fade)
                del self._sounds[owner, entity]
        for entity, cue in cues.items():
            if (scene, entity) not in self._sounds and self.open() and self._device.is_ready(cue.recording):
                self._sounds[scene, entity] = self._start(cue)

    def want_music(
        self, scene: object, track: Track | None, loudness: float, dt: float, *, pauses: bool = False
    ) -> None:
        """Play the music of the topmost scene that has any. It `pauses` under another scene, if asked."""
        self._tracks[scene] = track and (track, pauses)
        track, pauses = next(filter(None, reversed(self._tracks.values())), (None, False))
        if track and pauses and track.scene is not scene:
            track = track._replace(paused=True)
        self._jukebox.update(track, loudness, dt)

    def flush(self) -> None:
        """End a step. The sounds that it started are heard together."""
        self._device.flush()

    def forget(self, scene: object) -> None:
        self._tracks.pop(scene, None)
        self.keep_playing(scene, {})

    def close(self) -> None:
        self._device.close()
        self._jukebox, self._shots, self._sounds = Jukebox(self._device), [], {}

    def _start(self, cue: Cue) -> _Playing:
        volume = 1 - cue.vary_volume * self._chance.random()
        pitch = 1 + cue.vary_pitch * self._chance.uniform(-1, 1)
        voice = self._device.start(cue.recording, cue.time, loop=cue.loop)
        self._steer(playing := _Playing(voice, cue, volume, pitch))
        if cue.fade or cue.time:
            self._device.fade(voice, 1, cue.fade)
        else:
            voice.fade(1, 0)  # A sound's own attack is left as sharp as it was made.
        return playing

    def _steer(self, playing: _Playing) -> None:
        cue = playing.cue
        volume = cue.volume * playing.volume
        pitch = min(max(cue.pitch * playing.pitch, LOWEST_PITCH), HIGHEST_PITCH)
        playing.voice.steer(volume * min(1 - cue.pan, 1), volume * min(1 + cue.pan, 1), pitch, cue.loop)

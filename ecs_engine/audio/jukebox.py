"""Music: the track that is wanted, and those that are fading out.

SDL streams one track as it plays. A second, during a cross-fade, is decoded whole and played as a voice. So
is one that starts part of the way in, since SDL loses its place when it seeks in some MP3 files.
"""

import io
from typing import NamedTuple

from ecs_engine._native import Voice
from ecs_engine.audio.device import Device, log
from ecs_engine.audio.recording import Recording


class Track(NamedTuple):
    recording: Recording
    volume: float
    loop: bool
    fade: float
    paused: bool
    time: float
    scene: object
    playing: int
    """It differs each time that the scene means the track to start again."""


class _Playback:
    """One playing of a track, which begins when it is first updated."""

    def __init__(self, device: Device, track: Track, fade: float, *, streamed: bool) -> None:
        self.track, self.fade, self.streamed = track, fade, streamed
        self.level = 0.0
        self.begun = False
        self._device = device
        self._voice: Voice | None = None
        self._paused = False

    def plays_on_as(self, track: Track) -> bool:
        if (self.track.recording, self.track.loop) != (track.recording, track.loop):
            return False
        if self.track.scene is track.scene:
            return track.loop or self.track.playing == track.playing
        return track.loop or self._is_sounding()

    def is_ready(self) -> bool:
        return self.streamed or self._device.is_ready(self.track.recording)

    def update(self, loudness: float) -> None:
        from pygame.mixer import music

        track = self.track
        # With this curve, two tracks that cross are about as loud together as either alone.
        volume = track.volume * loudness * self.level * (2 - self.level)
        if self.streamed:
            music.set_volume(volume)
        if not self.begun and not track.paused:
            self._begin()
        if self._voice:
            self._voice.steer(volume, volume, 1, track.loop)
            self._device.fade(self._voice, not track.paused, pause=track.paused)
        elif self.begun and track.paused != self._paused:
            (music.pause if track.paused else music.unpause)()
        self._paused = track.paused

    def stop(self) -> None:
        from pygame.mixer import music

        if self._voice:
            self._device.fade(self._voice, 0)
        elif self.streamed:
            music.stop()

    def _begin(self) -> None:
        import pygame

        self.begun, track = True, self.track
        if not self.streamed:
            self._voice = self._device.start(track.recording, track.time, loop=track.loop)
        else:
            try:
                pygame.mixer.music.load(io.BytesIO(track.recording.data))
                pygame.mixer.music.play(-1 if track.loop else 0)
            except pygame.error as error:
                log.warning("%s cannot be played: %s", track.recording.name, error)

    def _is_sounding(self) -> bool:
        from pygame.mixer import music

        return self._paused or (not self._voice.ended if self._voice else music.get_busy())


class Jukebox:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._current: _Playback | None = None
        self._leaving: list[_Playback] = []

    def update(self, track: Track | None, loudness: float, dt: float) -> None:
        if not (track or self._current or self._leaving) or not self._device.open():
            return
        if not (track and self._current and self._current.plays_on_as(track)):
            self._change_to(track)
        # The old track holds its level until the new one is ready.
        waiting = self._current is not None and not self._current.is_ready()
        for playback in list(self._leaving):
            if not waiting:
                playback.level -= dt / playback.fade if playback.fade else 1
            if playback.level > 0:
                playback.update(loudness)
            else:
                self._drop(playback)
        if track and (current := self._current) and not waiting:
            current.track = track
            current.level = min(current.level + (dt / current.fade if current.fade else 1), 1)
            current.update(loudness)

    def _change_to(self, track: Track | None) -> None:
        old, fade = self._current, track.fade if track else 0
        if old:
            # If the new track has no fade, that of the old one counts.
            old.fade = fade = fade or old.track.fade
            self._leaving.append(old)
            if not fade or not old.begun:
                self._drop(old)
        self._current = None
        if track:
            if back := next((each for each in self._leaving if each.plays_on_as(track)), None):
                self._leaving.remove(back)
            streamed = not track.time and not any(playback.streamed for playback in self._leaving)
            self._current = back or _Playback(self._device, track, fade, streamed=streamed)

    def _drop(self, playback: _Playback) -> None:
        playback.stop()
        self._leaving.remove(playback)

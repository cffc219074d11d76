"""The audio device, or silence where there is none."""

import io
import logging
import os
import sys
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from ecs_engine.audio.recording import Recording

if TYPE_CHECKING:
    import pygame

CHANNELS = 32
"""Sounds at once. One more takes the place of the oldest."""

_log = logging.getLogger("ecs_engine.audio")


class Track(NamedTuple):
    recording: Recording
    volume: float
    loop: bool


class Mixer:
    """Plays the audio of all the scenes of a game. Device and decoder errors are logged, never raised."""

    def __init__(self, *, silent: bool = False) -> None:
        self.music: Track | None = None
        """What is playing, or would be with a device, at its final volume."""
        self._silent = silent
        self._opened = False
        self._wanted: dict[object, Track | None] = {}
        self._sounds: weakref.WeakKeyDictionary[Recording, pygame.mixer.Sound | None] = (
            weakref.WeakKeyDictionary()
        )

    def play(self, recording: Recording, volume: float, pan: float) -> None:
        if not volume or not self.open():
            return
        import pygame

        try:
            sound = self._sounds[recording]
        except KeyError:
            sound = self._sounds[recording] = _decode(recording)
        if sound:
            channel = pygame.mixer.find_channel(True)
            channel.play(sound)
            channel.set_volume(volume * min(1 - pan, 1), volume * min(1 + pan, 1))

    def want_music(self, scene: object, track: Track | None, loudness: float) -> None:
        """Play the music of the topmost scene that has any. A track that two scenes share plays on."""
        self._wanted[scene] = track
        track = next(filter(None, reversed(self._wanted.values())), None)
        track = track and track._replace(volume=track.volume * loudness)
        if track != self.music:
            previous, self.music = self.music, track
            if self.open():
                _change_music(previous, track)

    def forget(self, scene: object) -> None:
        self._wanted.pop(scene, None)

    def close(self) -> None:
        if self._opened:
            import pygame

            self._sounds.clear()
            pygame.mixer.quit()
        self._opened, self.music = False, None

    def open(self) -> bool:
        """Open the device, which takes longer than a frame, and return whether there is one."""
        if not self._opened and not self._silent:
            import pygame

            try:
                with _without_stderr():
                    pygame.mixer.init()
                pygame.mixer.set_num_channels(CHANNELS)
                self._opened = True
            except (pygame.error, NotImplementedError) as error:
                _log.info("There is no audio device, so the game runs silently: %s", error)
                self._silent = True
        return self._opened


@contextmanager
def _without_stderr() -> Iterator[None]:
    """Discard the process's error stream, which ALSA floods when there is no sound card."""
    with ExitStack() as undo:
        if sys.platform == "linux":
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                undo.callback(os.close, kept := os.dup(2))
                undo.callback(os.dup2, kept, 2)
                os.dup2(nowhere.fileno(), 2)
        yield


def _decode(recording: Recording) -> "pygame.mixer.Sound | None":
    import pygame

    try:
        return pygame.mixer.Sound(file=io.BytesIO(recording.data))
    except pygame.error as error:
        _log.warning("%s cannot be played: %s", recording.name, error)
        return None


def _change_music(previous: Track | None, track: Track | None) -> None:
    import pygame

    music = pygame.mixer.music
    if track is None:
        music.stop()
        return
    music.set_volume(track.volume)
    if previous is None or (previous.recording, previous.loop) != (track.recording, track.loop):
        music.stop()
        try:
            music.load(io.BytesIO(track.recording.data))
            music.play(-1 if track.loop else 0)
        except pygame.error as error:
            _log.warning("%s cannot be played: %s", track.recording.name, error)

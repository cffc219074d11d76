"""The audio device, or silence where there is none."""

import logging
import os
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from ecs_engine._native import Mix, Voice
from ecs_engine.audio.recording import Recording
from ecs_engine.core.fields import Array
from ecs_engine.graphics.sdl import decode_sound, set_post_mix

GLIDE = 0.005
"""Seconds over which a change of volume or pitch is spread, and the shortest fade. Less would click."""

QUICK_TO_DECODE = 100_000
"""Bytes of a compressed file, which is some seconds of sound."""

_WHOLE_16, _FLOAT_32 = -16, -32
"""Sample formats, as pygame reports them."""

log = logging.getLogger("ecs_engine.audio")


class Device:
    """Decodes recordings and plays voices. Device and decoder errors are logged, never raised."""

    def __init__(self, *, silent: bool) -> None:
        self.rate = 0
        """Frames a second, or 0 while it is not open."""
        self._silent = silent
        self._voices: list[Voice] = []
        self._changed = False
        self._decoded: weakref.WeakKeyDictionary[Recording, Array] = weakref.WeakKeyDictionary()
        self._decoding: dict[Recording, threading.Thread] = {}

    def open(self) -> bool:
        """Open the device, which takes longer than a frame, and return whether there is one."""
        if not self.rate and not self._silent:
            import pygame

            try:
                with _without_stderr():
                    pygame.mixer.init()
                    if _opened_as()[1] not in (_WHOLE_16, _FLOAT_32):
                        pygame.mixer.quit()
                        pygame.mixer.init(size=_WHOLE_16)
                self.rate, form, self._channels = _opened_as()
                self._floats = form == _FLOAT_32
                self._mix = Mix(self._channels, self._floats, 1 / (GLIDE * self.rate))
                set_post_mix(self._mix)
            except (pygame.error, NotImplementedError) as error:
                log.info("There is no audio device, so the game runs silently: %s", error)
                self._silent = True
        return bool(self.rate)

    def is_ready(self, recording: Recording) -> bool:
        """Whether a voice would start without a long wait. If not, decoding begins in the background."""
        if recording in self._decoded or len(recording.data) < QUICK_TO_DECODE or recording.kind == "wav":
            return True
        if recording not in self._decoding:
            self._decoding[recording] = threading.Thread(target=self._decode, args=[recording])
            self._decoding[recording].start()
        return False

    def start(self, recording: Recording, seconds: float = 0, *, loop: bool = False) -> Voice:
        """Make a voice that begins `seconds` into a recording. Steer it and fade it in before `flush`."""
        if decoding := self._decoding.pop(recording, None):
            decoding.join()
        if recording not in self._decoded:
            self._decode(recording)
        self._voices.append(voice := Voice(self._decoded[recording], seconds * self.rate, loop))
        self._changed = True
        return voice

    def fade(self, voice: Voice, goal: float, seconds: float = 0, *, pause: bool = False) -> None:
        voice.fade(goal, max(seconds, GLIDE) * self.rate, pause)

    def flush(self) -> None:
        """Let the new voices be heard, and drop those that have ended."""
        playing = [voice for voice in self._voices if not voice.ended]
        if self._changed or len(playing) < len(self._voices):
            self._voices, self._changed = playing, False
            self._mix.set_voices(playing)

    def close(self) -> None:
        if self.rate:
            import pygame

            while self._decoding:
                self._decoding.popitem()[1].join()
            set_post_mix(None)
            pygame.mixer.quit()
        self._decoded.clear()
        self.rate, self._voices = 0, []

    def _decode(self, recording: Recording) -> None:
        try:
            data = decode_sound(recording.data)
        except ValueError as error:
            log.warning("%s cannot be played: %s", recording.name, error)
            data = np.zeros(0, np.uint8)
        self._decoded[recording] = data.view(np.float32 if self._floats else np.int16).reshape(
            -1, self._channels
        )


def _opened_as() -> tuple[int, int, int]:
    """The open device's rate, sample format and number of speakers."""
    import pygame

    settings = pygame.mixer.get_init()
    assert settings is not None
    return settings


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

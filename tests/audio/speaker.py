"""What really comes out: the last of SDL's effects keeps the mixed samples, in real time."""

import ctypes
import time
import wave

import numpy as np
import pygame

from ecs_engine.graphics import sdl

RATE = 44100
LOUD = 16000
_EFFECT = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)


def write_tone(path, seconds, *hertz):
    """A sine for each frequency, one after the other."""
    times = np.arange(round(RATE * seconds)) / RATE
    samples = np.concatenate([LOUD * np.sin(2 * np.pi * each * times) for each in hertz])
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


class Speaker:
    """It goes by the samples mixed, not by the clock, so a busy computer only makes it slower."""

    def __init__(self):
        self.heard = bytearray()
        self._tap = _EFFECT(lambda _, stream, size, __: self.heard.extend(ctypes.string_at(stream, size)))

    def set_post_mix(self, mix):
        """The engine's own call, with the tap after it."""
        sdl.set_post_mix(mix)
        if mix:
            sdl._mixer().Mix_RegisterEffect(sdl._MIX_CHANNEL_POST, self._tap, None, None)
        else:
            sdl._mixer().Mix_UnregisterEffect(sdl._MIX_CHANNEL_POST, self._tap)

    def listen(self, seconds=0.1, *, settle=0.12):
        """The frames that follow, from 0 to 1 of a tone's loudness. Changes take `settle` to be heard."""
        _, form, channels = pygame.mixer.get_init()
        kind, full = ("<f4", LOUD / 32768) if form == -32 else ("<i2", LOUD)
        size = np.dtype(kind).itemsize * channels
        start = len(self.heard) // size + round(settle * RATE)
        end, deadline = start + round(seconds * RATE), time.monotonic() + 30
        while len(self.heard) < end * size:
            assert time.monotonic() < deadline, "the device stopped"
            time.sleep(0.005)
        return np.frombuffer(self.heard[start * size : end * size], kind).reshape(-1, channels) / full

    def peaks(self):
        return np.abs(self.listen()).max(axis=0).tolist()

    def tones(self):
        """The loudness of each frequency on the left, to the nearest 100 hertz."""
        left = self.listen()[:, 0]
        spectrum = np.abs(np.fft.rfft(left * np.hanning(len(left))))[:2000] * 4 / len(left)
        bands = np.roll(spectrum, 5).reshape(-1, 10).max(axis=1)
        return {100 * band: level for band, level in enumerate(bands.tolist()) if level > 0.03}

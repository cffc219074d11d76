"""What really comes out: SDL's disk driver writes the mixed samples to a file, in real time."""

import time
import wave

import numpy as np
import pygame

RATE = 44100
LOUD = 16000


def write_tone(path, seconds, *hertz):
    """A sine for each frequency, one after the other."""
    times = np.arange(round(RATE * seconds)) / RATE
    samples = np.concatenate([LOUD * np.sin(2 * np.pi * each * times) for each in hertz])
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


class Speaker:
    """It goes by the samples written, not by the clock, so a busy computer only makes it slower."""

    def __init__(self, path):
        self.path = path

    def listen(self, seconds=0.1, *, settle=0.12):
        """The frames that follow, from 0 to 1 of a tone's loudness. SDL's buffers take `settle` to empty."""
        _, form, channels = pygame.mixer.get_init()
        kind, full = ("<f4", LOUD / 32768) if form == -32 else ("<i2", LOUD)
        size = np.dtype(kind).itemsize * channels
        start = self.path.stat().st_size // size + round(settle * RATE)
        end, deadline = start + round(seconds * RATE), time.monotonic() + 30
        while self.path.stat().st_size < end * size:
            assert time.monotonic() < deadline, "the device stopped"
            time.sleep(0.005)
        return np.fromfile(self.path, kind, end * channels).reshape(-1, channels)[start:] / full

    def peaks(self):
        return np.abs(self.listen()).max(axis=0).tolist()

    def tones(self):
        """The loudness of each frequency on the left, to the nearest 100 hertz."""
        left = self.listen()[:, 0]
        spectrum = np.abs(np.fft.rfft(left * np.hanning(len(left))))[:2000] * 4 / len(left)
        bands = np.roll(spectrum, 5).reshape(-1, 10).max(axis=1)
        return {100 * band: level for band, level in enumerate(bands.tolist()) if level > 0.03}

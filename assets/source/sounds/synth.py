"""Tones, noise and the WAV encoding."""

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ecs_engine.assets.source.kit.noise import Field, white

RATE = 16_000
# Seconds over which every note starts and ends, so that none clicks.
FADE = 0.004

# A timbre is the strength of each harmonic.
Timbre = Sequence[float]
SINE = (1.0,)
FLUTE = 1, 0.12, 0.14, 0, 0.04
BELL = 1, 0.3, 0, 0.12
SQUARE = 1, 0, 0.33, 0, 0.18, 0, 0.1
REED = 1, 0.55, 0.36, 0.22, 0.14, 0.08


@dataclass(frozen=True)
class Sound:
    samples: Field
    peak: float  # share of full scale

    def wav(self) -> bytes:
        scaled = self.samples * (self.peak * 32767 / np.abs(self.samples).max())
        encoded = io.BytesIO()
        with wave.open(encoded, "wb") as file:
            file.setnchannels(1)
            file.setsampwidth(2)
            file.setframerate(RATE)
            file.writeframes(np.round(scaled).astype(np.int16).tobytes())
        return encoded.getvalue()


def hertz(note: str) -> float:
    """The pitch of a note such as `A4` or `F#3`."""
    semitone = "C.D.EF.G.A.B".index(note[0]) + note.count("#") - note.count("b") + 12 * int(note[-1])
    return float(440 * 2 ** ((semitone - 57) / 12))


def tone(pitches: Sequence[float], seconds: float, timbre: Timbre = SINE, decay: float = 3) -> Field:
    """A note that glides through the pitches while its level falls by a factor of e ** decay."""
    progress = np.linspace(0, 1, round(seconds * RATE))
    pitch = np.exp(np.interp(progress, np.linspace(0, 1, len(pitches)), np.log(pitches)))
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    # Harmonics above half the sample rate would fold back out of tune.
    harmonics = [
        strength * np.sin(number * phase)
        for number, strength in enumerate(timbre, 1)
        if number * max(pitches) < RATE / 2
    ]
    return _shaped(np.sum(harmonics, axis=0), decay)


def hiss(seconds: float, dullness: int, decay: float = 5) -> Field:
    """Noise, averaged over `dullness` samples."""
    noise = 2 * white(round(seconds * RATE), dullness) - 1
    return _shaped(np.convolve(noise, np.ones(dullness) / np.sqrt(dullness), "same"), decay)


def mix(*parts: tuple[float, Field], loop: float = 0) -> Field:
    """Add up (start in seconds, samples). In a loop of that length, what overruns sounds at the start."""
    starts = [round(start * RATE) for start, _ in parts]
    length = round(loop * RATE) or max(
        start + len(part) for start, (_, part) in zip(starts, parts, strict=True)
    )
    total = np.zeros(length)
    for start, (_, part) in zip(starts, parts, strict=True):
        np.add.at(total, (start + np.arange(len(part))) % length, part)
    return total


def _shaped(samples: Field, decay: float) -> Field:
    time = np.arange(len(samples)) / RATE
    gate = np.minimum(1, np.minimum(time / FADE, time[::-1] / (4 * FADE)))
    return np.asarray(samples * gate * np.exp(-decay * time / time[-1]))

"""Sines and cosines that are exact at quarter turns."""

import math

import numpy as np

from ecs_engine.core.kernels import Floats, inline, kernel

SECTORS = 1024
"""Parts of a turn. Within half of one, the series below leave out less than a float64 can hold."""

_ROUNDER = 1.5 * 2**52
"""Adding it rounds a float64 to a whole number."""

_QUARTER = np.sin(np.arange(SECTORS // 4 + 1) * (2 * np.pi / SECTORS))
_HALF = np.concatenate([_QUARTER, _QUARTER[-2:0:-1]])
SINES = np.concatenate([_HALF, 0 - _HALF])
"""The sine of each sector."""


def direction(degrees: float) -> tuple[float, float]:
    """The cosine and sine of one angle, exact at quarter turns so that turned boxes stay boxes."""
    if degrees % 90 == 0:
        return ((1, 0), (0, 1), (-1, 0), (0, -1))[int(degrees // 90) % 4]
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


@inline
def cos_sin_of(sines: Floats, turns: float) -> tuple[float, float]:
    """The cosine and sine of an angle in whole turns, from `SINES`. It is quicker than the C library."""
    if not math.isfinite(turns):
        return math.nan, math.nan
    nearest = (turns * SECTORS + _ROUNDER) - _ROUNDER
    rest = (turns * SECTORS - nearest) * (2 * math.pi / SECTORS)
    square = rest * rest
    small_sin = rest + rest * square * (square * (1 / 120) - 1 / 6)
    small_cos = 1 + square * (square * (1 / 24) - 1 / 2)
    sector = int(nearest) & (SECTORS - 1)
    cos, sin = sines[(sector + (SECTORS >> 2)) & (SECTORS - 1)], sines[sector]
    return cos * small_cos - sin * small_sin, sin * small_cos + cos * small_sin


@kernel
def _fill(sines: Floats, turns: Floats, cos: Floats, sin: Floats) -> None:
    for index in range(len(turns)):
        cos[index], sin[index] = cos_sin_of(sines, turns[index])


def cos_sin(turns: Floats) -> tuple[Floats, Floats]:
    """`cos_sin_of` for an array."""
    cos, sin = np.empty((2, turns.size))
    _fill(SINES, np.ascontiguousarray(turns, np.float64).ravel(), cos, sin)
    return cos.reshape(turns.shape), sin.reshape(turns.shape)

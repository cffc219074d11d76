"""Sines and cosines. In bulk, numpy calls the C library once for each element, which takes twice as long."""

import math

import numpy as np

from ecs_engine.core.fields import Array

SECTORS = 1024
"""Parts of a turn. Within half of one, the series below leave out less than a float64 can hold."""

_ROUNDER = 1.5 * 2**52
"""Adding it rounds a float64 to a whole number, which its lowest bits then hold."""

_QUARTER = np.sin(np.arange(SECTORS // 4 + 1) * (2 * np.pi / SECTORS))
_HALF = np.concatenate([_QUARTER, _QUARTER[-2:0:-1]])
_SINES = np.concatenate([_HALF, 0 - _HALF])
_COSINES = np.roll(_SINES, -SECTORS // 4)


def direction(degrees: float) -> tuple[float, float]:
    """The cosine and sine of one angle, exact at quarter turns so that turned boxes stay boxes."""
    if degrees % 90 == 0:
        return ((1, 0), (0, 1), (-1, 0), (0, -1))[int(degrees // 90) % 4]
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


def cos_sin(turns: Array) -> tuple[Array, Array]:
    """For angles in whole turns. They are exact at each quarter."""
    rest = np.multiply(turns, SECTORS, dtype=np.float64)
    nearest = rest + _ROUNDER
    sector = nearest.view(np.int64) & (SECTORS - 1)
    rest -= nearest - _ROUNDER
    rest *= 2 * np.pi / SECTORS
    square = rest * rest
    small_sin = rest + rest * square * (square * (1 / 120) - 1 / 6)
    small_cos = 1 + square * (square * (1 / 24) - 1 / 2)
    cos, sin = _COSINES.take(sector), _SINES.take(sector)
    return cos * small_cos - sin * small_sin, sin * small_cos + cos * small_sin

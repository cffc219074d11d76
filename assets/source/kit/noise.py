"""Randomness and angles that come out the same on every machine and numpy version."""

import math
import random

import numpy as np
from numpy.typing import ArrayLike, NDArray

Field = NDArray[np.float64]
Point = tuple[float, float]

# Decimal places kept of a sine: maths libraries differ in the last bits, which could move a pixel.
SINE_PLACES = 6


def direction(degrees: float, length: float = 1) -> Point:
    radians = math.radians(degrees)
    return length * round(math.cos(radians), SINE_PLACES), length * round(math.sin(radians), SINE_PLACES)


def wave(turns: ArrayLike) -> Field:
    """A sine whose period is 1."""
    return np.asarray(np.round(np.sin(np.multiply(turns, math.tau)), SINE_PLACES), dtype=np.float64)


def white(count: int, seed: int) -> Field:
    """Numbers in [0, 1), from the one generator whose sequence Python promises to keep."""
    generator = random.Random(seed)
    return np.array([generator.random() for _ in range(count)])


def scatter(count: int, width: float, height: float, seed: int) -> list[tuple[int, int]]:
    return [(int(u * width), int(v * height)) for u, v in white(2 * count, seed).reshape(count, 2)]


def smooth(u: Field, v: Field | float, cells: int, seed: int) -> Field:
    """Rolling values in [0, 1) that repeat when `u` or `v` grows by 1."""
    lattice = white(cells * cells, seed).reshape(cells, cells)
    (i, across), (j, down) = _cell_and_blend(u * cells), _cell_and_blend(np.asarray(v * cells))

    def along(row: NDArray[np.int64]) -> Field:
        left, right = lattice[row % cells, i % cells], lattice[row % cells, (i + 1) % cells]
        return np.asarray(left + (right - left) * across)

    return along(j) * (1 - down) + along(j + 1) * down


def rough(u: Field, v: Field | float, cells: int, seed: int) -> Field:
    """Like `smooth`, with finer detail on top."""
    return (
        4 * smooth(u, v, cells, seed)
        + 2 * smooth(u, v, 2 * cells, seed + 1)
        + smooth(u, v, 5 * cells, seed + 2)
    ) / 7


def _cell_and_blend(position: Field) -> tuple[NDArray[np.int64], Field]:
    cell = np.floor(position)
    within = position - cell
    return cell.astype(np.int64), within * within * (3 - 2 * within)

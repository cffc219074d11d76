"""Where quads lie on the target, in pixels with y down."""

from typing import NamedTuple

import numpy as np

from ecs_engine.core.kernels import Float32s, Floats, Ints, inline, kernel
from ecs_engine.geometry.vectors import Vector, dot
from ecs_engine.graphics.batches import TIE_BREAK, Quads
from ecs_engine.tables import Array

SEAM = 0.9
"""Pixels by which turned tiles overlap: more than rounding can part them."""


class Placed(NamedTuple):
    """Quads on the target. Each array has an element for each."""

    quads: Array
    corner: Array
    """(3, n): x, y and depth of the top left of the picture."""
    across: Array
    down: Array
    margin: float
    """Pixels by which each spreads past its edges."""
    block: Array
    """The three above as (9, n or more), for kernels."""


class _Sections(NamedTuple):
    """A batch's records, as rows of 32-bit floats."""

    places: Float32s
    axes: Float32s
    pictures: Float32s


def place(batch: Quads, order: Array, matrix: Array, size: tuple[int, int], seamless: bool) -> Placed:
    """Those of the quads in `order` that reach the target."""
    flipped = np.array(matrix * ((1,), (-1,), (1,)), float)
    flipped[:2, 3] += TIE_BREAK, size[1] - TIE_BREAK
    sections = _Sections(*(part.view(np.float32).reshape(len(part), -1) for part in batch.sections[:3]))
    quads, out = order.astype(np.int64), np.empty((9, len(order)))
    count = _project(sections, quads, flipped, size[0] / 2, size[1] / 2, out)
    return Placed(quads[:count], out[:3, :count], out[3:6, :count], out[6:, :count], SEAM * seamless, out)


@kernel
def _project(batch: _Sections, quads: Ints, matrix: Floats, half_x: float, half_y: float, out: Floats) -> int:
    """Fill `out` with rows of corner, across and down, keep in `quads` those that show, and count them."""
    count = 0
    for quad in quads:
        left, bottom = float(batch.pictures[quad, 0]), float(batch.pictures[quad, 1])
        far, top = float(batch.pictures[quad, 2]), float(batch.pictures[quad, 3])
        place = _vector(batch.places, quad, 0)
        x_axis, y_axis = _vector(batch.axes, quad, 0), _vector(batch.axes, quad, 4)
        for axis in range(3):
            row = matrix[axis, 0], matrix[axis, 1], matrix[axis, 2]
            right, up, origin = dot(row, x_axis), dot(row, y_axis), dot(row, place) + matrix[axis, 3]
            out[axis, count] = origin + right * left + up * top
            out[3 + axis, count], out[6 + axis, count] = right * (far - left), up * (bottom - top)
        flat = out[3, count] * out[7, count] == out[4, count] * out[6, count]
        if _reaches(out, 0, count, half_x) and _reaches(out, 1, count, half_y) and not flat:
            quads[count] = quad
            count += 1
    return count


@inline
def _vector(records: Float32s, quad: int, first: int) -> Vector:
    return float(records[quad, first]), float(records[quad, first + 1]), float(records[quad, first + 2])


@inline
def _reaches(out: Floats, axis: int, index: int, half: float) -> bool:
    across, down = out[3 + axis, index], out[6 + axis, index]
    return bool(abs(out[axis, index] + (across + down) / 2 - half) < (abs(across) + abs(down)) / 2 + half)

"""Rounds quads to whole pixels, and groups those that one stamp can draw."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.core.kernels import Floats, Ints, UInt32s, helper, inline, kernel
from ecs_engine.graphics.batches import BLEND_SHIFT, FLASH_SHIFT, JOINED, TIE_BREAK, Quads
from ecs_engine.graphics.software.placing import Placed
from ecs_engine.tables import Array

EDGE_STEPS = 4
"""A turned quad's edges are rounded to this many parts of a pixel, so that near angles share a stamp."""

LARGE_TURNED = 128
"""Pixels. A turned quad that is wider is painted where it falls: its angle seldom comes again."""

EDGES, WIDTH, HEIGHT, VERSION, SOURCE, SHAPE, TINT, STYLE, LOOK_LENGTH = 0, 4, 5, 6, 7, 9, 11, 12, 13
"""Where a look holds: the x and y of the top edge and of the left one, in EDGE_STEPS; the stamp's size; the
texture's version; the source; the flip, the mode and the hole; the tint; and the `style_bits`."""


class Looks(NamedTuple):
    looks: Ints
    """A row for each distinct look. The WIDTH of one that must be painted where it falls is -1."""
    examples: Ints
    """For each look, the index of a placed quad that has it."""
    which: Ints
    left: Ints
    top: Ints
    """These three are for each placed quad: its look, and where its stamp goes."""


class _Records(NamedTuple):
    """A batch's sections as rows of 32-bit words, and a number for what each of its textures shows."""

    places: UInt32s
    axes: UInt32s
    pictures: UInt32s
    versions: Ints


def group(batch: Quads, versions: list[int], placed: Placed, largest: int) -> Looks:
    """No upright stamp is more than `largest` pixels a side."""
    count = len(placed.quads)
    places, axes, pictures = (part.view(np.uint32).reshape(len(part), -1) for part in batch.sections[:3])
    records = _Records(places, axes, pictures, np.array(versions, np.int64))
    out = Looks(np.empty((count, LOOK_LENGTH), np.int64), *np.empty((4, count), np.int64))
    table: Array = np.full(2 << count.bit_length(), -1, np.int64)
    distinct = _group(records, placed.quads, placed.block, placed.margin, largest, table, out)
    return out._replace(looks=out.looks[:distinct], examples=out.examples[:distinct])


@kernel
def _group(
    records: _Records, quads: Ints, placed: Floats, margin: float, largest: int, table: Ints, out: Looks
) -> int:
    count = 0
    for at in range(len(quads)):
        quad, found = quads[at], count
        flip = records.pictures[quad, 7]
        if _round(placed, at, margin, largest, flip & JOINED != 0, out, count):
            out.looks[count, VERSION] = records.versions[records.pictures[quad, 6]]
            out.looks[count, SOURCE] = records.pictures[quad, 4]
            out.looks[count, SOURCE + 1] = records.pictures[quad, 5]
            out.looks[count, SHAPE] = flip & (1 << FLASH_SHIFT) - 1 | records.axes[quad, 3] << FLASH_SHIFT
            out.looks[count, SHAPE + 1] = records.axes[quad, 7]
        else:
            out.looks[count, WIDTH] = -1
        out.looks[count, TINT], out.looks[count, STYLE] = (
            records.places[quad, 3],
            flip >> BLEND_SHIFT << BLEND_SHIFT,
        )
        if out.looks[count, WIDTH] >= 0:
            found = _find(table, out.looks, count)
        out.which[at] = found
        if found == count:
            out.examples[count] = at
            count += 1
    return count


@inline
def _round(placed: Floats, at: int, margin: float, largest: int, joined: bool, out: Looks, look: int) -> bool:
    """Write a quad's edges, size and place, or return False if no stamp can draw it.

    A quad that lies along the axes has each side rounded by itself, so that neighbours never part.
    """
    tilt: float = min(abs(placed[4, at]) + abs(placed[6, at]), abs(placed[3, at]) + abs(placed[7, at]))
    upright = tilt < TIE_BREAK / 2
    for axis in range(2):
        corner, across, down = placed[axis, at], placed[3 + axis, at], placed[6 + axis, at]
        if upright:
            low = _whole(corner)
            first, second = _whole(corner + across) - low, _whole(corner + down) - low
            extent = abs(first) + abs(second)
            low += (first + second - extent) / 2
        else:
            first, second = _whole(across * EDGE_STEPS) / EDGE_STEPS, _whole(down * EDGE_STEPS) / EDGE_STEPS
            extent = 2.0 * math.ceil((abs(first) + abs(second)) / 2 + margin)
            low = _whole(corner + (across + down - extent) / 2)
        if not (extent <= (largest if upright else LARGE_TURNED) and (upright or not joined)):
            return False
        out.looks[look, EDGES + axis] = int(first * EDGE_STEPS)
        out.looks[look, EDGES + 2 + axis] = int(second * EDGE_STEPS)
        out.looks[look, WIDTH + axis] = int(extent)
        if axis == 0:
            out.left[at] = int(low)
        else:
            out.top[at] = int(low)
    return True


@inline
def _whole(value: float) -> float:
    return float(math.floor(value + 0.5)) if abs(value) < 1e15 else value


@helper
def _find(table: Ints, looks: Ints, new: int) -> int:
    """The first look that equals a new one, by a hash table whose length is a power of two."""
    digest = 0
    for word in range(LOOK_LENGTH):
        digest = (digest * 0x2F0B4A87 + (looks[new, word] & 0x7FFFFFFF)) & 0x7FFFFFFF
    slot = (digest * 0x2F0B4A87 >> 24) & len(table) - 1
    while table[slot] >= 0:
        differing = 0
        for word in range(LOOK_LENGTH):
            differing |= looks[table[slot], word] ^ looks[new, word]
        if not differing:
            return int(table[slot])
        slot = (slot + 1) & len(table) - 1
    table[slot] = new
    return new

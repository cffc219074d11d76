"""A draw order that stays sorted while single quads come, go or change layer.

A quad that leaves makes a hole, and one that joins shifts its neighbours as far as the nearest hole. Once the
edits of a frame have cost as much as sorting would, they stop, and `settle` sorts everything.
"""

from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.kernels import I32, Bools, Ints, Record, UInt32s, helper, inline, kernel
from ecs_engine.graphics.batches import BLOCK_BITS, Quads
from ecs_engine.tables import Array

BLANK = 0
"""The quad that fills the holes. It has no area."""

EDIT_COST = 16
"""What finding a place weighs against the budget, in which shifting one quad weighs 1."""

DIGIT_BITS = 10


class SortKey(Record):
    layer: int
    """With the depth in it: see `batches.DEPTH_BITS`."""
    rank: int
    """Orders the quads of one layer. No two shown quads have the same."""
    place: I32
    shown: bool


class Tally(Record):
    length: int
    """How many places are in use, holes included."""
    holes: int
    budget: int
    """The work left for edits. Below zero the order is out of date, and only the keys are kept."""


class Order(NamedTuple):
    quads: UInt32s
    layers: Ints
    ranks: Ints
    """These three have an element for each place. A hole has a layer and a rank that keep them sorted."""
    keys: Annotated[Array, SortKey]
    """One for each quad."""
    touched: Bools
    tally: Tally


@inline
def show(order: Order, quad: int, layer: int, rank: int) -> None:
    key = order.keys[quad]
    if not (key.shown and key.layer == layer and key.rank == rank):
        hide(order, quad)
        key.shown, key.layer, key.rank = True, layer, rank
        if order.tally.budget >= 0:
            _insert(order, quad, layer, rank)


@inline
def hide(order: Order, quad: int) -> None:
    key, tally = order.keys[quad], order.tally
    if key.shown and tally.budget >= 0:
        _put(order, key.place, BLANK, key.layer, key.rank)
        tally.holes += 1
        while tally.length > 0 and order.quads[tally.length - 1] == BLANK:
            tally.length -= 1
            tally.holes -= 1
    key.shown = False


@inline
def expect_edits(order: Order, count: int) -> None:
    """Stop keeping the order now, if this many edits would use up the budget."""
    if count * EDIT_COST > order.tally.budget:
        order.tally.budget = -1


@kernel
def first_place(order: Order, layer: int, rank: int) -> int:
    """The first place that does not sort before this layer and rank."""
    low, high = 0, order.tally.length
    while low < high:
        middle = (low + high) >> 1
        if order.layers[middle] < layer or (order.layers[middle] == layer and order.ranks[middle] < rank):
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def settle(order: Order) -> bool:
    """End a frame's edits. Returns whether the order is still sorted: if not, call `sort`."""
    tally = order.tally
    if tally.budget < 0 or tally.holes > 64 + (tally.length >> 3):
        return False
    tally.budget = tally.length + 64 * EDIT_COST
    return True


def sort(order: Order, by_rank: Array) -> None:
    """Sort anew, with no holes. `by_rank` lists every quad, and is kept because it stays nearly sorted."""
    work = np.empty((2, len(by_rank), 2), np.int64)
    counts = np.empty(1 << DIGIT_BITS, np.int64)
    if not _sort(order, by_rank, work[0], work[1], counts):
        by_rank[:] = by_rank[order.keys["rank"][by_rank].argsort(kind="stable")]
        _sort(order, by_rank, work[0], work[1], counts)
    settle(order)


@kernel
def _sort(order: Order, by_rank: Ints, source: Ints, target: Ints, counts: Ints) -> bool:
    """A radix sort of (layer, quad) pairs. False, with nothing done, if `by_rank` is out of order."""
    length, rank, lowest, differing = 0, 0, 0, 0
    for quad in by_rank:
        key = order.keys[quad]
        if key.shown:
            if length > 0 and key.rank < rank:
                return False
            lowest = key.layer if length == 0 else min(lowest, key.layer)
            source[length, 0], source[length, 1], rank = key.layer, quad, key.rank
            length += 1
    for place in range(length):
        source[place, 0] -= lowest
        differing |= source[place, 0]
    shift = 0
    while shift < 63 and differing >> shift != 0:
        if differing >> shift & 1:
            _sort_by_digit(source, target, length, shift, counts)
            source, target = target, source
            shift += DIGIT_BITS - 1
        shift += 1
    for place in range(length):
        _put(order, place, source[place, 1], source[place, 0] + lowest, order.keys[source[place, 1]].rank)
    order.tally.length, order.tally.holes, order.tally.budget = length, 0, 0
    return True


@helper
def _sort_by_digit(source: Ints, target: Ints, length: int, shift: int, counts: Ints) -> None:
    mask, start = len(counts) - 1, 0
    for digit in range(len(counts)):
        counts[digit] = 0
    for place in range(length):
        counts[source[place, 0] >> shift & mask] += 1
    for digit in range(len(counts)):
        counts[digit], start = start, start + counts[digit]
    for place in range(length):
        layer, quad = source[place, 0], source[place, 1]
        to = counts[layer >> shift & mask]
        counts[layer >> shift & mask] = to + 1
        target[to, 0], target[to, 1] = layer, quad


@helper
def _insert(order: Order, quad: int, layer: int, rank: int) -> None:
    tally, place = order.tally, first_place(order, layer, rank)
    reach = 16 + (tally.length >> 6)
    hole = _nearest_hole(order, place, reach) if place < tally.length else -1
    if hole < 0:
        # Make many holes at once, since the next spawn is likely to sort beside this one.
        hole, count = place, reach if place < tally.length else 1
        if tally.length + count > len(order.quads):
            tally.budget = -1
            return
        _shift(order, place, tally.length, count)
        for each in range(place + 1, place + count):
            _put(order, each, BLANK, order.layers[place + count], order.ranks[place + count])
        tally.length += count
        tally.holes += count
    if hole < place:
        _shift(order, hole + 1, place, -1)
        place -= 1
    else:
        _shift(order, place, hole, 1)
    _put(order, place, quad, layer, rank)
    tally.holes -= 1
    tally.budget -= EDIT_COST


@helper
def _nearest_hole(order: Order, place: int, reach: int) -> int:
    """A hole within reach of a place, or -1."""
    for distance in range(reach):
        if place + distance < order.tally.length and order.quads[place + distance] == BLANK:
            return place + distance
        if place > distance and order.quads[place - distance - 1] == BLANK:
            return place - distance - 1
    return -1


@helper
def _shift(order: Order, start: int, stop: int, by: int) -> None:
    for step in range(stop - start):
        place = stop - 1 - step if by > 0 else start + step
        _put(order, place + by, order.quads[place], order.layers[place], order.ranks[place])
    order.tally.budget -= stop - start


@inline
def _put(order: Order, place: int, quad: int, layer: int, rank: int) -> None:
    order.quads[place], order.layers[place], order.ranks[place] = quad, layer, rank
    order.keys[quad].place = place
    order.touched[Quads.ORDER, place >> BLOCK_BITS] = True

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


class SortKey(Record):
    layer: int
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
    keys = order.keys
    by_rank[:] = by_rank[keys["rank"][by_rank].argsort(kind="stable")]
    quads = by_rank[keys["shown"][by_rank]]
    layers = keys["layer"][quads]
    if (layers[1:] < layers[:-1]).any():
        layers -= layers.min()
        # numpy sorts 16-bit keys by radix, several times quicker, so longer ones go 16 bits at a time.
        for shift in range(0, int(layers.max()).bit_length(), 16):
            turn = (layers >> shift).astype(np.uint16).argsort(kind="stable")
            quads, layers = quads[turn], layers[turn]
    _fill(order, quads)
    settle(order)


@kernel
def _fill(order: Order, quads: Ints) -> None:
    for place in range(len(quads)):
        key = order.keys[quads[place]]
        _put(order, place, quads[place], key.layer, key.rank)
    order.tally.length, order.tally.holes, order.tally.budget = len(quads), 0, 0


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

"""A hierarchical spatial hash: rectangles on the x-y plane that come, move and go one at a time.

Each rectangle, a proxy, has a number that the caller chooses, and a group, by which a search can leave it
out. A level is an unbounded grid for the proxies of one group and size. Its cells are as large as any of
them, so a proxy lies in one cell, that of its lower left corner. All the cells share one hash table.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import I32, Int32s, Ints, Record, helper, inline, kernel
from ecs_engine.geometry.shape import Rectangle
from ecs_engine.geometry.tolerances import TOUCH

SMALLEST_CELL = 17 / 64
"""Pixels. Cells grow fourfold from here, so each is a little larger than a power of two, which tiles are."""

GROUPS = 8

MAX_LEVELS = 32 * GROUPS
"""Enough for rectangles of every size up to several times FAR."""

CELLS = 1 << 23
"""Along each axis, with the origin in the middle. A proxy beyond them goes to a level with larger cells."""

MAX_CHAINS = 64

NONE = -1


class Proxy(Record):
    """What a search reads. It is kept small, since a search mostly waits for memory."""

    left: float
    bottom: float
    right: float
    top: float
    strip: I32
    """Its level and its row of cells in one number, or 0 if it is not in the hash."""
    next: I32
    """In its slot of the table."""


class Links(Record):
    """What it takes to move or remove a proxy, and to list all those of a level."""

    slot: I32
    previous: I32
    next_in_level: I32
    previous_in_level: I32


class Level(Record):
    """The sides bound its proxies' lower left corners. They and the sizes only grow, until it is empty."""

    left: float
    bottom: float
    right: float
    top: float
    widest: float
    tallest: float
    cell_size: float
    """0 in the levels that were never used, which come last."""
    per_pixel: float
    group: int
    count: int
    first: int


class SpatialHash(NamedTuple):
    proxies: Annotated[Array, Proxy]
    links: Annotated[Array, Links]
    levels: Annotated[Array, Level]
    slots: Int32s
    """The first proxy in each slot. Their number is a power of two."""
    chains: Int32s
    """Scratch space for a search: rows of a proxy to read next, and the strip that is wanted in its slot."""
    edits: Ints
    """By group: how often a proxy has come, moved or gone. What a search found holds until that changes."""


def empty_hash(capacity: int) -> SpatialHash:
    """Room for proxies numbered below `capacity`."""
    slots = np.full(4 << capacity.bit_length(), NONE, np.int32)
    chains, edits = np.zeros((MAX_CHAINS, 2), np.int32), np.zeros(GROUPS, np.int64)
    levels = Level.zeros(MAX_LEVELS)
    return SpatialHash(Proxy.zeros(capacity), Links.zeros(capacity), levels, slots, chains, edits)


@kernel
def move_proxy(table: SpatialHash, index: int, group: int, box: Rectangle) -> None:
    """Give a proxy new bounds, inserting it if it is not there. They must be finite."""
    proxy, width, height = table.proxies[index], box[2] - box[0], box[3] - box[1]
    size = max(width, height, 4 * max(abs(box[0]), abs(box[1])) / CELLS)
    number = int(proxy.strip) // CELLS
    level = table.levels[number]
    if not (proxy.strip and level.group == group and level.cell_size / 8 < size <= level.cell_size):
        remove_proxy(table, index)
        number = _join_level(table, index, group, size)
        level = table.levels[number]
    proxy.left, proxy.bottom, proxy.right, proxy.top = box
    table.edits[group] += 1
    level.left, level.right = min(level.left, box[0]), max(level.right, box[0])
    level.bottom, level.top = min(level.bottom, box[1]), max(level.top, box[1])
    level.widest, level.tallest = max(level.widest, width + TOUCH), max(level.tallest, height + TOUCH)
    strip, links = number * CELLS + _line(level, box[1]), table.links[index]
    slot = _slot(table, strip, _line(level, box[0]))
    if strip != proxy.strip or slot != links.slot:
        if proxy.strip:
            _leave_slot(table, proxy, links)
        proxy.strip, proxy.next, links.slot, links.previous = strip, table.slots[slot], slot, NONE
        if proxy.next != NONE:
            table.links[proxy.next].previous = index
        table.slots[slot] = index


@kernel
def remove_proxy(table: SpatialHash, index: int) -> None:
    """Take a proxy out, if it is there."""
    proxy, links = table.proxies[index], table.links[index]
    if not proxy.strip:
        return
    _leave_slot(table, proxy, links)
    level = table.levels[proxy.strip // CELLS]
    if links.previous_in_level == NONE:
        level.first = links.next_in_level
    else:
        table.links[links.previous_in_level].next_in_level = links.next_in_level
    if links.next_in_level != NONE:
        table.links[links.next_in_level].previous_in_level = links.previous_in_level
    level.count -= 1
    table.edits[level.group] += 1
    proxy.strip = 0


@kernel
def search(
    table: SpatialHash, last_group: int, box: Rectangle, move: tuple[float, float], found: Ints
) -> int:
    """Fill `found` with the proxies that a box touches as it moves, in no fixed order. Returns how many.

    Only the groups up to `last_group` are searched. A slanted move may also list proxies near its way.
    """
    return search_groups(table, (0, last_group), box, move, found)


@helper
def search_groups(
    table: SpatialHash, groups: tuple[int, int], box: Rectangle, move: tuple[float, float], found: Ints
) -> int:
    """`search`, from a first group to a last one."""
    bounds = _swept(box, move)
    count = chains = 0
    for number in range(MAX_LEVELS):
        level = table.levels[number]
        if level.cell_size == 0:
            break
        if level.count == 0 or not groups[0] <= level.group <= groups[1]:
            continue
        left, right = max(bounds[0] - level.widest, level.left), min(bounds[2], level.right)
        bottom, top = max(bounds[1] - level.tallest, level.bottom), min(bounds[3], level.top)
        if not (left <= right and bottom <= top):
            continue
        first_column, last_column = _line(level, left), _line(level, right)
        first_row, last_row = _line(level, bottom), _line(level, top)
        rows, columns = last_row - first_row + 1, last_column - first_column + 1
        if (
            min(float(rows * columns), rows * ((box[2] - box[0]) * level.per_pixel + 2) + columns)
            > level.count
        ):
            index = level.first
            while index != NONE:
                found[count] = index
                count += touches(table.proxies[index], bounds)
                index = table.links[index].next_in_level
            continue
        for row in range(first_row, last_row + 1):
            if move[0] != 0 and move[1] != 0:
                start, end = _crossing(level, row, box, move)
                first_column = _line(level, min(max(start, left), right))
                last_column = _line(level, min(max(end, left), right))
            strip = number * CELLS + row
            for column in range(first_column, last_column + 1):
                index = table.slots[_slot(table, strip, column)]
                table.chains[chains, 0], table.chains[chains, 1] = index, strip
                chains += int(index != NONE)
                if chains == MAX_CHAINS:
                    count, chains = _follow_chains(table, chains, bounds, found, count), 0
    return _follow_chains(table, chains, bounds, found, count)


@inline
def _follow_chains(table: SpatialHash, chains: int, bounds: Rectangle, found: Ints, count: int) -> int:
    """Append to `found` what touches `bounds` in some slots, and return its new count.

    The slots are read side by side, so the processor neither waits for one link nor guesses where it leads.
    """
    while chains:
        left = 0
        for chain in range(chains):
            index, strip = table.chains[chain, 0], table.chains[chain, 1]
            proxy = table.proxies[index]
            found[count] = index
            count += int(proxy.strip == strip) & touches(proxy, bounds)
            table.chains[left, 0], table.chains[left, 1] = proxy.next, strip
            left += int(proxy.next != NONE)
        chains = left
    return count


@inline
def _swept(box: Rectangle, move: tuple[float, float]) -> Rectangle:
    left, right = box[0] + min(move[0], 0.0), box[2] + max(move[0], 0.0)
    return left, box[1] + min(move[1], 0.0), right, box[3] + max(move[1], 0.0)


@helper
def count_proxies(table: SpatialHash, last_group: int) -> int:
    count = 0
    for number in range(MAX_LEVELS):
        level = table.levels[number]
        if level.cell_size == 0:
            break
        count += level.count if level.group <= last_group else 0
    return count


def occupied_cells(table: SpatialHash) -> Array:
    """The cells that hold a proxy, as rows of left, bottom, right and top."""
    proxies = table.proxies[table.proxies["strip"] != 0]
    sizes = table.levels["cell_size"][proxies["strip"] // CELLS, None]
    corners = np.column_stack([proxies["left"], proxies["bottom"]]) // sizes * sizes
    return np.unique(np.hstack([corners, corners + sizes]), axis=0)


@helper
def _join_level(table: SpatialHash, index: int, group: int, size: float) -> int:
    """Link a proxy into its group's level with the smallest cells that fit it, and return that."""
    cell_size, number = SMALLEST_CELL, 0
    while cell_size < size:
        cell_size *= 4
    level = table.levels[number]
    while level.cell_size != 0 and not (level.cell_size == cell_size and level.group == group):
        number += 1
        level = table.levels[number]
    if level.count == 0:
        level.cell_size, level.per_pixel, level.group, level.first = cell_size, 1 / cell_size, group, NONE
        level.left, level.bottom, level.right, level.top = math.inf, math.inf, -math.inf, -math.inf
        level.widest = level.tallest = 0.0
    else:
        table.links[level.first].previous_in_level = index
    table.links[index].previous_in_level, table.links[index].next_in_level = NONE, level.first
    level.first, level.count = index, level.count + 1
    return number


@inline
def _leave_slot(table: SpatialHash, proxy: Proxy, links: Links) -> None:
    if links.previous == NONE:
        table.slots[links.slot] = proxy.next
    else:
        table.proxies[links.previous].next = proxy.next
    if proxy.next != NONE:
        table.links[proxy.next].previous = links.previous


@inline
def _line(level: Level, at: float) -> int:
    """The column of an x, or the row of a y."""
    return int(at * level.per_pixel + CELLS / 2)


@inline
def _slot(table: SpatialHash, strip: int, column: int) -> int:
    """Where a cell is in the table. Rows start 0.618 of it apart, which spreads them best."""
    stride = (len(table.slots) * 633 >> 10) | 1
    return (column + (strip + (strip >> 12)) * stride) & (len(table.slots) - 1)


@inline
def _crossing(level: Level, row: int, box: Rectangle, move: tuple[float, float]) -> tuple[float, float]:
    """The range of x in which a proxy of one row must begin, to be touched by a box on a slanted move."""
    margin = level.cell_size / 64
    low = (row - CELLS / 2) * level.cell_size - margin
    high = low + level.cell_size + level.tallest + 2 * margin
    first = move[0] * min(max((low - box[3]) / move[1], 0.0), 1.0)
    second = move[0] * min(max((high - box[1]) / move[1], 0.0), 1.0)
    return box[0] + min(first, second) - level.widest - margin, box[2] + max(first, second) + margin


@inline
def touches(proxy: Proxy, box: Rectangle) -> int:
    """1 or 0, without branches, since whether two neighbours overlap cannot be predicted."""
    return int(
        (proxy.left <= box[2]) & (proxy.right >= box[0]) & (proxy.bottom <= box[3]) & (proxy.top >= box[1])
    )

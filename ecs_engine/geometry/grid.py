"""Finds which of many rectangles touch each other, by sorting them all into uniform grids.

That is quicker than moving each one in a `spatial_hash` when all of them move. The order of the pairs
depends only on the rectangles and their order. The solver's results depend on it, and so do stored replays.

Each size class has a grid of its own, a level, with cells as large as its largest member. So a rectangle is
inserted once, under its lower left corner, and one huge shape does not coarsen the cells of the rest. Cells
are numbered row by row, and wrap round the level's table if there are too many. Entries are sorted by cell,
which makes each row of a search one run of them.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import I32, Int32s, Ints, Record, helper, inline, kernel
from ecs_engine.geometry.shape import Rectangle
from ecs_engine.geometry.tolerances import TOUCH


class Entry(Record):
    """A rectangle. Whoever fills a grid's `items` sets only the sides and `index`."""

    left: float
    bottom: float
    right: float
    top: float
    index: I32
    row: I32


Entries = Annotated[Array, Entry]


class Pair(Record):
    """The indices of two rectangles. The other fields are for whoever resolves the pair."""

    a: int
    b: int
    next_of_a: I32
    next_of_b: I32
    time: float
    reported: bool


Pairs = Annotated[Array, Pair]


class Level(Record):
    left: float
    bottom: float
    right: float
    top: float
    widest: float
    tallest: float
    per_width: float
    per_height: float
    columns: int
    rows: int
    stride: int
    slots: int
    first_slot: int
    first_entry: int
    count: int


Levels = Annotated[Array, Level]


SIZE_CLASSES = 16
SIZE_RATIO = 4.0
"""Between one class and the next."""
USUAL_CLASS = 3
"""That of a rectangle of typical size, which leaves some classes for smaller ones."""
SAMPLES = 32
"""How many rectangles are looked at to find the typical size."""
SLOTS_PER_ENTRY = 5
SPARE_SLOTS = 12
MAX_CELLS = 2.0**30
"""Along one axis, so that a cell's number fits an int64 and its row an int32."""
SCATTER = 0.6180339887
"""Rows of cells start this share of the table apart when they wrap: the golden ratio spreads them best."""
FEW = 6
"""A level with no more entries is quicker to read through than to search."""


class Grid(NamedTuple):
    items: Entries
    """The rectangles to be sorted."""
    item_slots: Int32s
    levels: Levels
    slots: Int32s
    """Where in `entries` each cell begins."""
    entries: Entries


def empty_grid(capacity: int) -> Grid:
    slots = np.zeros(SLOTS_PER_ENTRY * capacity + SPARE_SLOTS * SIZE_CLASSES, np.int32)
    items, entries = Entry.zeros(capacity), Entry.zeros(capacity)
    return Grid(items, np.zeros(capacity, np.int32), Level.zeros(SIZE_CLASSES), slots, entries)


@kernel
def sort_items(grid: Grid, count: int, cell_size: float) -> None:
    """Sort the first `count` items, one or more, by cell. A `cell_size` of 0 fits cells to them."""
    levels, slots, items = grid.levels, grid.slots, grid.items
    _classify(levels, items, count, cell_size)
    end_slot = total = 0
    for size_class in range(SIZE_CLASSES):
        level = levels[size_class]
        if level.count:
            _lay_out(level, cell_size * SIZE_RATIO**size_class)
            level.first_slot, level.first_entry = end_slot, total
            end_slot, total = end_slot + level.slots + 1, total + level.count
    for slot in range(end_slot):
        slots[slot] = 0
    for index in range(count):
        item = items[index]
        level = levels[item.row]
        column, row = _cell(level, item.left, item.bottom)
        item.row, grid.item_slots[index] = row, level.first_slot + _slot(level, column, row)
        slots[grid.item_slots[index]] += 1
    total = 0
    for slot in range(end_slot):
        total += slots[slot]
        slots[slot] = total
    for index in range(count):
        item, slot = items[index], grid.item_slots[index]
        slots[slot] -= 1
        entry = grid.entries[slots[slot]]
        entry.left, entry.bottom, entry.right, entry.top = item.left, item.bottom, item.right, item.top
        entry.index, entry.row = item.index, item.row


@kernel
def find_pairs(grid: Grid, found: Ints, pairs: Pairs, share: int) -> int:
    """List the sorted rectangles that touch, each pair once, and return how many there are.

    If `pairs` is too short some are dropped, but each rectangle is sure of `share` places in it. `found` is
    scratch space, longer than the number of rectangles.
    """
    levels, slots, entries = grid.levels, grid.slots, grid.entries
    count = end = end_level = 0
    for own in range(SIZE_CLASSES):
        if levels[own].count:
            end, end_level = end + levels[own].count, own + 1
    for own in range(end_level):
        for place in range(levels[own].first_entry, levels[own].first_entry + levels[own].count):
            entry = entries[place]
            box = entry.left, entry.bottom, entry.right, entry.top
            room = min(len(pairs) - count - share * (end - place - 1), len(found))
            near = _search_onward(levels[own], slots, entries, place, found, room)
            for other in range(own + 1, end_level):
                if levels[other].count:
                    near = _search(levels[other], slots, entries, box, place + 1, found, near, room)
            for index in range(near):
                pair = pairs[count + index]
                pair.a, pair.b = entry.index, found[index]
            count += near
    return count


@inline
def _search(
    level: Level,
    slots: Int32s,
    entries: Entries,
    box: Rectangle,
    after: int,
    found: Ints,
    count: int,
    room: int,
) -> int:
    """Append to `found`, up to `room`, the index of each entry from `after` on that touches `box`."""
    first_row = last_row = first_column = width = 0
    whole = level.count <= FEW
    if not whole:
        first_column, first_row = _cell(level, box[0] - level.widest, box[1] - level.tallest)
        last_column, last_row = _cell(level, box[2], box[3])
        width = last_column - first_column + 1
        whole = width * (last_row - first_row + 1) > level.count
    if whole:
        start = level.first_entry
        return _collect(entries, max(start, after), start + level.count, -1, box, found, count, room)
    for row in range(first_row, last_row + 1):
        slot, left = _slot(level, first_column, row), width
        while left > 0:
            run = min(left, level.slots - slot)
            start, stop = slots[level.first_slot + slot], slots[level.first_slot + slot + run]
            count = _collect(entries, max(start, after), stop, row, box, found, count, room)
            slot, left = 0, left - run
    return count


@inline
def _search_onward(level: Level, slots: Int32s, entries: Entries, place: int, found: Ints, room: int) -> int:
    """Like `_search`, for what touches one of the level's own entries and comes after it."""
    entry = entries[place]
    box = entry.left, entry.bottom, entry.right, entry.top
    if level.stride != level.columns or level.slots < level.columns * level.rows:
        return _search(level, slots, entries, box, place + 1, found, 0, room)
    first_column, _ = _cell(level, entry.left - level.widest, entry.bottom)
    last_column, last_row = _cell(level, entry.right, entry.top)
    slot = level.first_slot + entry.row * level.stride
    count = _collect(entries, place + 1, slots[slot + last_column + 1], -1, box, found, 0, room)
    for _ in range(entry.row, last_row):
        slot += level.stride
        start, stop = slots[slot + first_column], slots[slot + last_column + 1]
        count = _collect(entries, start, stop, -1, box, found, count, room)
    return count


@inline
def _collect(
    entries: Entries, start: int, stop: int, row: int, box: Rectangle, found: Ints, count: int, room: int
) -> int:
    for place in range(start, stop):
        if count == room:
            break
        entry = entries[place]
        found[count] = entry.index
        # Without branches, since whether two neighbours overlap cannot be predicted.
        count += int(
            (entry.left <= box[2])
            & (entry.right >= box[0])
            & (entry.bottom <= box[3])
            & (entry.top >= box[1])
            & ((entry.row == row) | (row < 0))
        )
    return count


@inline
def _cell(level: Level, x: float, y: float) -> tuple[int, int]:
    column = min(max((x - level.left) * level.per_width, 0.0), level.columns - 1.0)
    row = min(max((y - level.bottom) * level.per_height, 0.0), level.rows - 1.0)
    return int(column), int(row)


@inline
def _slot(level: Level, column: int, row: int) -> int:
    slot: int = column + row * level.stride
    return slot if slot < level.slots else slot % level.slots


@helper
def _classify(levels: Levels, items: Entries, count: int, cell_size: float) -> None:
    """Leave each item's size class in its `row`, and in each level the bounds of its items' corners."""
    for index in range(SIZE_CLASSES):
        level = levels[index]
        level.count = 0
        level.left = level.bottom = math.inf
        level.right = level.top = -math.inf
        level.widest = level.tallest = TOUCH
    usual_class, usual_limit = 0, cell_size
    if cell_size == 0:
        total, samples = 0.0, min(count, SAMPLES)
        for sample in range(samples):
            item = items[sample * count // samples]
            total += math.log(max(item.right - item.left, item.top - item.bottom) + TOUCH)
        usual_class, usual_limit = USUAL_CLASS, math.exp(total / samples) * math.sqrt(SIZE_RATIO)
    for index in range(count):
        item = items[index]
        width, height = item.right - item.left, item.top - item.bottom
        size, size_class, limit = max(width, height), usual_class, usual_limit
        while size > limit and size_class < SIZE_CLASSES - 1:
            size_class, limit = size_class + 1, limit * SIZE_RATIO
        while size * SIZE_RATIO <= limit and size_class > 0:
            size_class, limit = size_class - 1, limit / SIZE_RATIO
        item.row = size_class
        level = levels[size_class]
        level.count += 1
        inside = level.left <= item.left <= level.right and level.bottom <= item.bottom <= level.top
        if not inside:
            level.left, level.right = min(level.left, item.left), max(level.right, item.left)
            level.bottom, level.top = min(level.bottom, item.bottom), max(level.top, item.bottom)
        if width + TOUCH > level.widest or height + TOUCH > level.tallest:
            level.widest, level.tallest = max(level.widest, width + TOUCH), max(level.tallest, height + TOUCH)


@helper
def _lay_out(level: Level, cell_size: float) -> None:
    width, height = level.right - level.left, level.top - level.bottom
    level.per_width = 1 / max(cell_size or level.widest, width / MAX_CELLS)
    level.per_height = 1 / max(cell_size or level.tallest, height / MAX_CELLS)
    level.columns, level.rows = int(width * level.per_width) + 1, int(height * level.per_height) + 1
    level.slots, level.stride = level.columns * level.rows, level.columns
    if level.slots > SLOTS_PER_ENTRY * level.count:
        # Coprime to 2 and 5, so that things spaced by round numbers do not pile up in a few slots.
        level.slots = SLOTS_PER_ENTRY * level.count // 10 * 10 + 7
        level.stride = int(level.slots * SCATTER)

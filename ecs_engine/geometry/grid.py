"""Uniform grids over the x-y plane, with no bounds and with memory in proportion to what they hold.

Each size class of rectangle has a grid of its own, a level, with cells as large as its largest member. So a
rectangle is filed once, under its lower left corner, and one huge shape does not coarsen the cells of the
rest. Cells are numbered row by row, and wrap round the level's table if there are too many. Entries are
sorted by cell, which makes each row of a search one run of them.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import I32, Int32s, Ints, Record, helper, inline, kernel
from ecs_engine.geometry.tolerances import TOUCH

Rectangle = tuple[float, float, float, float]
"""Left, bottom, right, top."""


class Entry(Record):
    left: float
    bottom: float
    right: float
    top: float
    index: I32
    row: I32


Entries = Annotated[Array, Entry]


class Item(Record):
    """A rectangle to be filed. Only its sides and `index` need be set."""

    left: float
    bottom: float
    right: float
    top: float
    index: I32
    row: I32
    slot: I32


Items = Annotated[Array, Item]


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
    settled: bool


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
    """A stack of levels. Those on top can be dropped and built again, leaving the ones below."""

    levels: Levels
    slots: Int32s
    """Where in `entries` each cell begins."""
    entries: Entries


def empty_grid(capacity: int, builds: int) -> Grid:
    """Room for `capacity` rectangles in all, added by up to `builds` calls of `add_levels`."""
    levels = SIZE_CLASSES * builds
    slots = SLOTS_PER_ENTRY * capacity + SPARE_SLOTS * levels
    return Grid(Level.zeros(levels), np.zeros(slots, np.int32), Entry.zeros(capacity))


@kernel
def add_levels(grid: Grid, first: int, items: Items, count: int, cell_size: float) -> int:
    """File the first `count` of `items` in levels from `first` on. Returns the next free level.

    With a `cell_size` of 0 each level picks its own.
    """
    if count == 0:
        return first
    levels = grid.levels
    _classify(levels, first, items, count, cell_size)
    slot = entry = 0
    if first > 0:
        below = levels[first - 1]
        slot, entry = below.first_slot + below.slots + 1, below.first_entry + below.count
    first_slot, first_entry = slot, entry
    for size_class in range(SIZE_CLASSES):
        level = levels[first + size_class]
        if level.count:
            _lay_out(level, cell_size * SIZE_RATIO**size_class)
            level.first_slot, level.first_entry = slot, entry
            slot, entry = slot + level.slots + 1, entry + level.count
    _sort(grid, first, items, count, first_slot, slot, first_entry)
    end = first
    for index in range(first, first + SIZE_CLASSES):
        if levels[index].count:
            _copy_level(levels[index], levels[end])
            end += 1
    return end


@helper
def _copy_level(level: Level, to: Level) -> None:
    to.left, to.bottom, to.right, to.top = level.left, level.bottom, level.right, level.top
    to.widest, to.tallest = level.widest, level.tallest
    to.per_width, to.per_height = level.per_width, level.per_height
    to.columns, to.rows, to.stride, to.slots = level.columns, level.rows, level.stride, level.slots
    to.first_slot, to.first_entry = level.first_slot, level.first_entry
    to.count, to.settled = level.count, level.settled


@inline
def search(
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
def search_onward(level: Level, slots: Int32s, entries: Entries, place: int, found: Ints, room: int) -> int:
    """Like `search`, for what touches one of the level's own entries and is filed after it."""
    entry = entries[place]
    box = entry.left, entry.bottom, entry.right, entry.top
    if level.stride != level.columns or level.slots < level.columns * level.rows:
        return search(level, slots, entries, box, place + 1, found, 0, room)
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
def _classify(levels: Levels, first: int, items: Items, count: int, cell_size: float) -> None:
    """Leave each item's size class in its `row`, and in each level the bounds of its items' corners."""
    for index in range(first, first + SIZE_CLASSES):
        level = levels[index]
        level.count, level.settled = 0, False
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
        level = levels[first + size_class]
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


@helper
def _sort(
    grid: Grid, first: int, items: Items, count: int, first_slot: int, end_slot: int, first_entry: int
) -> None:
    """A counting sort by cell."""
    levels, slots, entries = grid.levels, grid.slots, grid.entries
    for slot in range(first_slot, end_slot):
        slots[slot] = 0
    for index in range(count):
        item = items[index]
        level = levels[first + item.row]
        column, row = _cell(level, item.left, item.bottom)
        item.row, item.slot = row, level.first_slot + _slot(level, column, row)
        slots[item.slot] += 1
    total = first_entry
    for slot in range(first_slot, end_slot):
        total += slots[slot]
        slots[slot] = total
    for index in range(count):
        item = items[index]
        slots[item.slot] -= 1
        entry = entries[slots[item.slot]]
        entry.left, entry.bottom, entry.right, entry.top = item.left, item.bottom, item.right, item.top
        entry.index, entry.row = item.index, item.row


def occupied_cells(grid: Grid, level_count: int) -> Array:
    """The cells in which something is filed, as rows of left, bottom, right and top."""
    cells = [np.zeros((0, 4))]
    for level in grid.levels[:level_count]:
        entries = grid.entries[level.first_entry : level.first_entry + level.count]
        columns = ((entries["left"] - level.left) * level.per_width).astype(np.int64)
        rows, columns = np.divmod(np.unique(entries["row"] * level.columns + columns), level.columns)
        corners = np.column_stack([columns, rows, columns + 1, rows + 1])
        cells.append(
            corners / np.tile([level.per_width, level.per_height], 2) + np.tile([level.left, level.bottom], 2)
        )
    return np.concatenate(cells)

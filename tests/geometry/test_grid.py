import itertools

import numpy as np
import pytest

from ecs_engine.geometry.grid import Pair, empty_grid, find_pairs, sort_items


def pairs_of(boxes, cell_size=0.0, room=10_000, share=0):
    count, pairs = len(boxes), Pair.zeros(room)
    grid = empty_grid(count)
    for side, values in zip(("left", "bottom", "right", "top"), np.transpose(boxes), strict=True):
        grid.items[side] = values
    grid.items["index"] = range(count)
    sort_items(grid, count, cell_size)
    found = pairs[: find_pairs(grid, np.zeros(count + 1, np.int64), pairs, share)]
    return list(zip(found["a"].tolist(), found["b"].tolist(), strict=True))


def unordered(pairs):
    return sorted(tuple(sorted(pair)) for pair in pairs)


def test_rectangles_pair_if_they_overlap_or_touch():
    assert unordered(pairs_of([(0, 0, 2, 2), (1, 1, 3, 3), (3, 0, 5, 1), (9, 9, 11, 11)])) == [(0, 1), (1, 2)]


def test_one_rectangle_has_no_pair():
    assert pairs_of([(0, 0, 1, 1)]) == []


def test_a_huge_rectangle_pairs_with_the_small_ones_in_it():
    small = [(x, 0, x + 1, 1) for x in range(0, 40, 4)]
    assert unordered(pairs_of([*small, (6, -9999, 9999, 9999)])) == [(n, 10) for n in range(2, 10)]


def test_pairs_come_by_cell_and_within_a_cell_latest_first_as_stored_replays_need():
    boxes = [(20, 0, 22, 2), (21, 0, 23, 2), (0, 0, 2, 2), (1, 0, 3, 2), (1, 1, 3, 3)]
    assert pairs_of(boxes, cell_size=8.0) == [(4, 3), (4, 2), (3, 2), (1, 0)]


def test_in_a_heap_with_too_little_room_each_rectangle_keeps_its_share():
    pairs = pairs_of([(0, 0, 1, 1)] * 20, room=60, share=2)
    assert len(set(pairs)) == len(pairs) <= 60
    assert {first for first, _ in pairs} == set(range(1, 20))


@pytest.mark.parametrize("cell_size", [0.0, 0.01, 16.0, 1e6])
@pytest.mark.parametrize("spread", [30, 300, 1e7])
def test_pairs_equal_brute_force(spread, cell_size):
    random = np.random.default_rng(int(spread))
    corners = random.uniform(-30, 30, (120, 2)) + random.integers(-1, 2, (120, 2)) * spread
    boxes = np.hstack(
        [corners, corners + random.uniform(1, 2, (120, 2)) * random.choice([0.1, 5, 40], (120, 1))]
    )
    expected = [
        (i, j)
        for (i, a), (j, b) in itertools.combinations(enumerate(boxes.tolist()), 2)
        if a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
    ]
    assert expected and unordered(pairs_of(boxes, cell_size)) == expected

import math

import numpy as np
import pytest

from ecs_engine.geometry.spatial_hash import empty_hash, move_proxy, occupied_cells, remove_proxy, search

EVERYWHERE = -math.inf, -math.inf, math.inf, math.inf


def found(table, box, move=(0, 0), last_group=0):
    room = np.zeros(len(table.proxies) + 1, np.int64)
    count = search(table, last_group, tuple(map(float, box)), tuple(map(float, move)), room)
    return sorted(room[:count].tolist())


def test_a_proxy_is_found_where_it_is_until_it_is_removed():
    table = empty_hash(2)
    move_proxy(table, 1, 0, (0, 0, 2, 2))
    assert (found(table, (2, 2, 3, 3)), found(table, (3, 0, 4, 1))) == ([1], [])
    move_proxy(table, 1, 0, (-90, 0, -10, 80))
    assert (found(table, (2, 2, 3, 3)), found(table, (-11, 79, 0, 99))) == ([], [1])
    for _ in range(2):
        remove_proxy(table, 1)
        assert found(table, EVERYWHERE) == []


def test_a_search_leaves_out_later_groups():
    table = empty_hash(3)
    for group in range(3):
        move_proxy(table, group, group, (0, 0, 1, 1))
    assert [found(table, EVERYWHERE, last_group=last) for last in range(3)] == [[0], [0, 1], [0, 1, 2]]


def test_proxies_share_the_smallest_cell_that_fits_them():
    table = empty_hash(2)
    move_proxy(table, 0, 0, (-16, 0, 0, 16))
    move_proxy(table, 1, 0, (-5, 5, 5, 15))
    assert occupied_cells(table).tolist() == [[-17, 0, 0, 17]]


def test_a_diagonal_search_keeps_near_its_line():
    table = empty_hash(900)
    for index in range(900):
        x, y = 16 * (index % 30), 16 * (index // 30)
        move_proxy(table, index, 0, (x, y, x + 16, y + 16))
    listed = found(table, (0, 0, 0, 0), (480, 480))
    assert set(range(0, 900, 31)) <= set(listed) and len(listed) < 6 * 30


@pytest.mark.parametrize("origin", [0, -1e6, 1e12])
def test_searches_equal_brute_force_through_moves_and_removals(origin):
    random, table, boxes = np.random.default_rng(1), empty_hash(400), np.full((400, 4), math.nan)

    def rectangle(sizes):
        corner = origin + random.uniform(-150, 150, 2)
        return np.append(corner, corner + random.uniform(0.5, 1, 2) * random.choice(sizes))

    for _ in range(60):
        for index in random.integers(400, size=40).tolist():
            if random.random() < 0.2:
                boxes[index] = math.nan
                remove_proxy(table, index)
            else:
                boxes[index] = rectangle([0, 8, 8, 8, 8, 8, 30, 900])
                move_proxy(table, index, 0, tuple(boxes[index]))
        box, move = rectangle([0, 5, 60]), random.uniform(-200, 200, 2)
        way = box + np.linspace(0, 1, 200)[:, None, None] * np.tile(move, 2)
        touching = ((boxes[:, :2] <= way[..., 2:]) & (boxes[:, 2:] >= way[..., :2])).all(axis=2)
        assert found(table, box) == np.flatnonzero(touching[0]).tolist()
        listed = found(table, box, move)
        assert len(set(listed)) == len(listed)
        assert set(listed) >= set(np.flatnonzero(touching.any(axis=0)).tolist())

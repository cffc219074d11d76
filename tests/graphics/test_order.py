import numpy as np
import pytest

from ecs_engine.graphics.batches import Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.order import BLANK, show
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.pool import QuadPool
from ecs_engine.graphics.view import View


@pytest.mark.parametrize("spread", [1, 1 << 20])
def test_the_order_stays_sorted_under_few_edits_and_under_many(spread):
    batch, random, keys = QuadPool(), np.random.default_rng(0), {}
    batch.grow(600)
    for frame in range(200):
        for quad in random.integers(1, 600, 500 if frame % 50 == 0 else 3).tolist():
            keys[quad] = int(random.integers(-3, 3)) * spread, int(random.integers(1000)) * 1000 + quad
            show(batch.pool.order, quad, *keys[quad])
        batch.finish()
        drawn = batch.quads.order[: batch.pool.order.tally.length]
        assert drawn[drawn != BLANK].tolist() == sorted(keys, key=keys.get)
        assert (np.diff(batch.quads.layers[: len(drawn)]) >= 0).all()


def test_a_batch_is_cut_only_where_another_lies_between_its_layers():
    canvas = Canvas(View(8, 8, (0, 0, 0)), DrawPass.GAME)
    first, second = (Quads([], np.zeros((4, 2)), layers=layers) for layers in ([0, 1, 2, 5], [2, 3, 4, 9]))
    tiles = Quads([], np.zeros((1, 2)))
    canvas.draw(first, DrawPass.ENTITIES)
    canvas.draw(second, DrawPass.ENTITIES)
    canvas.draw(tiles, DrawPass.TILES, layer=1)
    expected = [(first, 0, 1), (tiles, 0, 1), (first, 1, 3), (second, 0, 3), (first, 3, 4), (second, 3, 4)]
    assert [call[:3] for call in canvas.calls()] == expected

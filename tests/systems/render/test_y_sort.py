"""YSort, among sprites and against maps."""

import numpy as np
import pytest

from ecs_engine import Assets, EntityError
from ecs_engine.components import (
    Bar,
    Camera,
    Hidden,
    Parent,
    Pivot,
    Sprite,
    SpriteSize,
    TileMap,
    Transform,
    YSort,
)
from ecs_engine.systems.render import sprites
from tests.drawing import BLUE, GREEN, RED, WHITE, covered, solid
from tests.loaders.tiled.maps import object_layer, props, save_map, tile_layer, tileset


def color_at(s, x, y):
    return tuple(s.draw()[y, x, :3].tolist())


def block(s, y, color, *others, **settings):
    return s.world.spawn(
        Transform(20, y), Sprite(s.sheet("a", solid(16, 16)), tint=color, **settings), *others
    )


def test_the_lower_sprite_is_in_front_within_its_layer(stage):
    s = stage()
    red, blue = block(s, 18, RED, YSort()), block(s, 22, BLUE, YSort(), SpriteSize(16, 16, border=2))
    block(s, 15, GREEN)
    assert color_at(s, 20, 20) == RED
    s.world.get(blue, Transform).y = 17.9
    assert color_at(s, 20, 20) == BLUE
    s.world.get(red, YSort).offset = -8
    assert color_at(s, 20, 20) == RED
    s.world.get(blue, Sprite).layer = 1
    assert color_at(s, 20, 20) == BLUE
    s.world.get(blue, Sprite).layer = 0
    assert color_at(s, 20, 20) == RED
    s.world.remove(red, YSort)
    s.world.remove(blue, YSort)
    assert color_at(s, 20, 20) == GREEN


def test_children_sort_with_their_parent_and_bars_cover_all(stage):
    s = stage()
    hero = s.world.spawn(place := Transform(0, 10), YSort())
    block(s, 14, RED, Parent(hero))
    block(s, 20, BLUE, YSort())
    assert color_at(s, 20, 26) == RED
    place.y = 20.5
    assert color_at(s, 20, 27) == BLUE
    s.world.spawn(Transform(20, 27), Bar(8, 8, color=GREEN))
    assert color_at(s, 20, 27) == GREEN


@pytest.mark.parametrize("far", [0, 1e7])
def test_a_moving_crowd_looks_as_if_each_had_a_layer_for_its_y(stage, far, monkeypatch):
    monkeypatch.setattr(sprites, "MANY", 1)
    random, count, stages = np.random.default_rng(1), 300, (stage(), stage())
    tints, xs = (
        [tuple(c) for c in random.integers(256, size=(count, 3)).tolist()],
        random.integers(64, size=count),
    )
    for s, others in zip(stages, ([YSort()], []), strict=True):
        s.world.spawn(Transform(32, far), Camera())
        s.world.spawn_many(count, Transform(xs), Sprite(s.sheet("a", solid(8, 8)), tint=tints), *others)
    ys = np.zeros(count, int)
    for movers in (count, 2, count, 40, 0, 1):
        ys[random.permutation(count)[:movers]] = random.integers(-24, 24, movers)
        for s in stages:
            s.world.step()
            with s.world.columns(Transform, Sprite) as (place, sprite):
                place.y[:] = far + ys
                sprite.layer[:] = 0 if s is stages[0] else -ys
        assert np.array_equal(stages[0].draw(), stages[1].draw())


def test_an_offset_must_be_a_number(stage):
    s = stage()
    block(s, 0, RED, YSort(np.nan))
    with pytest.raises(EntityError, match=r"entity 1 has YSort\.offset = nan"):
        s.draw()


@pytest.fixture
def in_front(stage, tmp_path):
    """Whether a tall hero with its feet at each y covers a map's one red tile."""

    def run(ys, *layers, y_sort=(), origin=0, **fields):
        save_map(tmp_path, *layers, **fields)
        s = stage(assets=Assets(tmp_path))
        s.world.spawn(Transform(0, origin), TileMap("level.tmj", y_sort=y_sort))
        s.world.spawn(Transform(32, origin + 24), Camera())
        left, bottom, right, top = covered(s.draw(), RED)
        look = Sprite(s.sheet("hero", solid(4, 200)), pivot=Pivot.CENTER)
        s.world.spawn(place := Transform((left + right) / 2), look, YSort())
        found = []
        for y in ys:
            place.y = origin + y
            found.append(color_at(s, (left + right) // 2, (bottom + top) // 2) == WHITE)
        return found

    return run


ROWS = [[0, 0], [1, 0], [0, 2]]
"""The red tile's lower edge is at y = 16."""


@pytest.mark.parametrize("origin", [0, 40000.5])
def test_a_tile_layer_asks_by_a_property_or_by_its_name(in_front, origin):
    ys, expected = [15, 16, 17], [True, True, False]
    assert in_front(ys, tile_layer(ROWS, properties=props(y_sort=True)), origin=origin) == expected
    assert in_front(ys, tile_layer(ROWS), y_sort=["ground"], origin=origin) == expected
    assert in_front(ys, tile_layer(ROWS), origin=origin) == [True] * 3


def test_a_tile_may_sort_by_a_lower_row_as_a_treetop_does(in_front):
    tilesets = [tileset({"id": 0, "properties": props(y_sort_offset=-16)})]
    assert in_front([0, 1], tile_layer(ROWS), y_sort=["ground"], tilesets=tilesets) == [True, False]


def test_an_isometric_tile_sorts_by_the_middle_of_its_diamond(in_front):
    layer = tile_layer([[0, 0], [1, 0]])
    assert in_front([7.5, 8.5], layer, y_sort=["ground"], orientation="isometric", tileheight=8) == [
        True,
        False,
    ]


def test_tile_objects_sort_by_their_feet_unless_told_not_to_or_covered(in_front):
    tree, ys = {"gid": 1, "x": 16, "y": 32, "width": 16, "height": 16}, [15, 17]
    ground = tile_layer([[2]] * 3)
    assert in_front(ys, ground, object_layer(tree)) == [True, False]
    assert in_front(ys, ground, object_layer(tree, properties=props(y_sort=False))) == [True, True]
    assert in_front(ys, object_layer(tree), ground) == [True, True]


def test_a_hidden_map_is_not_drawn(stage, tmp_path):
    save_map(tmp_path, tile_layer(ROWS), backgroundcolor="#102030")
    s = stage(assets=Assets(tmp_path))
    level = s.world.spawn(Transform(), Hidden())
    s.world.spawn(Transform(), Parent(level), TileMap("level.tmj"))
    assert covered(s.draw()) is None
    s.world.remove(level, Hidden)
    assert covered(s.draw(), RED) == (0, 16, 16, 32)

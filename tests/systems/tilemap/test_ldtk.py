"""LDtk levels drawn and played."""

import json

import numpy as np
import pytest
from PIL import Image, ImageOps

from ecs_engine import Assets
from ecs_engine.components import AABB, Body, Gravity, MapSensor, TileMap, Transform, Velocity
from ecs_engine.systems import Tiles, navmesh_from_map, object_sprite, register_object, standard_systems
from tests.drawing import backend  # noqa: F401
from tests.loaders.ldtk.projects import (
    entities,
    entity,
    field,
    int_grid,
    level,
    rectangle,
    save_project,
    tile,
    tiles,
)
from tests.loaders.tiled.maps import BLUE, GREEN, MAGENTA, RED, WHITE, filled, quartered
from tests.systems.tilemap.levels import boxes
from tests.systems.tilemap.test_drawing import BLACK, Scene


@pytest.fixture
def show(tmp_path, backend, request):  # noqa: F811
    def make(*layers, defs=None, size=(32, 32), **fields):
        save_project(tmp_path, level(*layers, **fields), defs=defs)
        scene = Scene(tmp_path, "world.ldtk#Level_0", size, backend)
        request.addfinalizer(scene.close)
        return scene

    return make


@pytest.fixture
def play(tmp_path, ecs_sandbox):
    def make(*layers, solid=(), **fields):
        save_project(tmp_path, level(*layers, **fields))
        world = ecs_sandbox(standard_systems(), assets=Assets(tmp_path))
        world.spawn(TileMap("world.ldtk#Level_0", solid=solid))
        return world

    return make


def colors_at(picture, *points):
    return [tuple(picture[y, x].tolist()) for x, y in points]


def test_stacked_flipped_shifted_and_faint_tiles(show):
    picture = show(
        tiles(tile(0, 0, 0), tile(16, 0, 3, flips=1), tile(4, 8, 2), tile(0, 0, 1, a=0.5))
    ).picture()
    assert (picture[:8, 16:] == quartered()[:8, ::-1]).all()
    assert colors_at(picture, (19, 23), (20, 23), (3, 23)) == [BLUE, BLACK, BLACK]
    assert np.allclose(colors_at(picture, (1, 1), (8, 12)), [(127, 128, 0, 255), (0, 128, 127, 255)], atol=2)


def test_an_int_grid_shows_its_auto_tiles_or_else_its_colours(show):
    points = (8, 8), (24, 8)
    assert colors_at(show(int_grid([[1, 0], [0, 0]])).picture(), *points) == [MAGENTA, BLACK]
    assert colors_at(show(int_grid([[1, 0], [0, 0]], tile(16, 0, 0))).picture(), *points) == [BLACK, RED]


def test_an_edited_cell_loses_its_stack_until_a_restore(show):
    scene = show(int_grid([[1, 1], [0, 0]], tile(0, 0, 0), tile(0, 0, 1), tile(16, 0, 2)))
    snapshot, walls, points = (
        scene.world.snapshot(),
        Tiles(scene.world, 1, "Walls"),
        [(8, 8), (24, 8), (8, 24)],
    )
    assert colors_at(scene.picture(), *points) == [GREEN, BLUE, BLACK]
    walls[0, 0], walls[0, 1] = 0, "wall"
    assert colors_at(scene.picture(), *points) == [BLACK, BLUE, MAGENTA]
    scene.world.restore(snapshot)
    assert colors_at(scene.picture(), *points) == [GREEN, BLUE, BLACK]


def test_a_tile_that_reaches_in_from_another_chunk_is_drawn(show):
    scene = show(tiles(tile(505, 0, 0), columns=64), width=1024)
    assert colors_at(scene.look_at(494, 16), (27, 8), (26, 8)) == [RED, BLACK]


def test_the_background_covers_the_level_only(show):
    place = {"topLeftPx": [0, 8], "scale": [0.5, 0.5], "cropRect": [16, 0, 32, 16]}
    picture = show(size=(48, 32), __bgColor="#FF00FF", bgRelPath="tiles.png", __bgPos=place).picture()
    points = (0, 8), (15, 15), (16, 15), (0, 7), (32, 0)
    assert colors_at(picture, *points) == [GREEN, BLUE, MAGENTA, MAGENTA, BLACK]


def test_a_repeated_background(show):
    place = {"topLeftPx": [0, 0], "scale": [1, 1], "cropRect": [48, 0, 16, 16]}
    scene = show(bgRelPath="tiles.png", __bgPos=place, bgPos="Repeat", bgPivotX=0, bgPivotY=0)
    assert (scene.picture() == np.tile(quartered(), (2, 2, 1))).all()


def test_a_distant_layer_shrinks_about_the_middle_and_lags(show):
    scene = show(tiles(tile(0, 0, 0)), defs={"layers": [{"uid": 11, "parallaxFactorX": 0.5}]})
    for camera_x, left in [(16, 8), (24, 4)]:
        expected = filled(BLACK, 32, 32)
        expected[8:16, left : left + 8] = RED
        assert (scene.look_at(camera_x, 16) == expected).all()
    assert scene.world.assets.tilemap("world.ldtk#Level_0").objects == []


@pytest.mark.parametrize(
    ("mode", "colors"),
    [
        ("Stretch", [RED, RED, GREEN, GREEN, BLUE]),
        ("FitInside", [RED, GREEN, BLACK, BLACK, BLUE]),
        ("FullSizeUncropped", [RED, GREEN, BLACK, BLACK, BLUE]),
        ("Cover", [RED, RED, GREEN, GREEN, RED]),
        ("Repeat", [RED, GREEN, RED, GREEN, BLUE]),
        ("NineSlice", [RED, GREEN, GREEN, GREEN, BLUE]),
    ],
)
def test_an_entitys_tile_is_fitted_as_its_definition_says(show, mode, colors):
    definition = {"uid": 20, "tileRenderMode": mode, "nineSliceBorders": [2, 2, 2, 8]}
    scene = show(entities(entity("Sign", width=32, __tile=rectangle(3))), defs={"entities": [definition]})
    assert colors_at(scene.picture(), (4, 4), (12, 4), (20, 4), (28, 4), (4, 12)) == colors


def test_an_entity_becomes_a_sprite_that_looks_the_same(show):
    scene = show(entities(entity("Sign", 32, 32, __pivot=[1, 1], width=32, __tile=rectangle(3))))
    before, file = scene.picture(), scene.world.assets.tilemap("world.ldtk#Level_0")
    assert colors_at(before, (31, 31), (15, 31)) == [WHITE, BLACK]
    scene.map.visible = False
    scene.world.spawn(*object_sprite(file, file.objects[0]))
    assert (scene.picture() == before).all()


def composed(images, raw):
    """A level painted tile by tile with Pillow."""
    picture = Image.new("RGBA", (raw["pxWid"], raw["pxHei"]), raw["__bgColor"])
    for layer in reversed(raw["layerInstances"]):
        for placed in layer["gridTiles"] + layer["autoLayerTiles"]:
            (x, y), side = placed["src"], layer["__gridSize"]
            part = images[layer["__tilesetRelPath"]].crop((x, y, x + side, y + side))
            part = ImageOps.mirror(part) if placed["f"] & 1 else part
            part = np.array(ImageOps.flip(part) if placed["f"] & 2 else part)
            part[..., 3] = np.rint(part[..., 3] * float(placed["a"] * layer["__opacity"]))
            x, y = np.add(placed["px"], (layer["__pxTotalOffsetX"], layer["__pxTotalOffsetY"])).tolist()
            picture.alpha_composite(Image.fromarray(part), (x, y))
    return np.array(picture)


@pytest.mark.parametrize(
    "name",
    [
        "ldtk-samples/Typical_TopDown_example.ldtk",
        "ldtk-samples/Typical_2D_platformer_example.ldtk",
        "excalibur-ldtk/spacing-padding.ldtk",
    ],
)
def test_corpus_levels_look_as_their_tiles_say(corpus, backend, name):  # noqa: F811
    path = corpus / "ldtk" / name
    project = json.loads(path.read_text("utf-8"))
    sources = filter(None, (each["relPath"] for each in project["defs"]["tilesets"]))
    images = {source: Image.open(path.parent / source).convert("RGBA") for source in sources}
    raw = project["levels"][-1]
    scene = Scene(path.parent, f"{path.name}#{raw['identifier']}", (raw["pxWid"], raw["pxHei"]), backend)
    picture = scene.picture()
    scene.close()
    assert np.abs(picture.astype(int) - composed(images, raw)).max() <= 4


def test_solid_fills_an_int_grids_cells_and_not_its_art(play):
    world = play(int_grid([[0, 2], [1, 5]], tile(0, 0, 0)), solid=["Walls"])
    world.step()
    assert (boxes(world, ladder=False), boxes(world, ladder=True)) == ([(0, 0, 32, 16)], [(16, 16, 32, 32)])


@pytest.mark.parametrize("name", ["Walls/wall", "Walls/rock"])
def test_solid_picks_a_value_by_its_name_or_its_groups(play, name):
    world = play(int_grid([[0, 4], [1, 5]]), solid=[name])
    world.step()
    assert (boxes(world, sensor=False), boxes(world, sensor=True)) == ([(0, 0, 16, 16)], [(16, 16, 32, 32)])
    assert [sensor.name for _, (sensor,) in world.query(MapSensor)] == ["spikes"]


def test_a_spawned_entity_stands_on_the_level_and_gets_its_points_in_the_world(play):
    hero = entity("Hero", 0, 0, field("path", "Array<Point>", [{"cx": 1, "cy": 0}]), height=8)
    world, paths = play(entities(hero), int_grid([[0, 0], [1, 1]]), solid="Walls"), []
    world.add(1, Transform(100, 200))

    def spawn(world, item):
        paths.append(item.properties["path"])
        world.spawn(Transform(item.x, item.y), Velocity(), Gravity(), AABB(item.width, item.height), Body())

    register_object(world, "Hero", spawn)
    world.run(30)
    [(_, (place, body))] = world.query(Transform, Body)
    assert body.grounded and (place.x, place.y) == pytest.approx((108, 220), abs=0.01)
    assert paths == [((124, 224),)] and type(paths[0][0]) is tuple


def test_navigation_goes_round_solid_cells(play):
    world = play(int_grid([[0, 1, 0], [0, 1, 0], [0, 0, 0]]), solid=["Walls"], width=48, height=48)
    path = navmesh_from_map(world, 1).path((8, 40), (40, 40))
    assert min(point[1] for point in path) == 16


def test_a_save_of_the_project_respawns_only_the_entity_that_changed(play, tmp_path):
    world, spawned = play(entities(entity("Bat"), entity("Bat", 16))), []
    register_object(world, "Bat", lambda world, item: spawned.append(item.x))
    world.step()
    save_project(tmp_path, level(entities(entity("Bat", 4), entity("Bat"), entity("Bat", 16))))
    assert world.assets.reload_changed() == ["world.ldtk#Level_0"]
    world.step()
    assert spawned == [8, 24, 12]

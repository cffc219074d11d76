import json

import numpy as np
import pytest

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Pivot, Sprite
from ecs_engine.components.tilemap import TileMap, TileWorld
from ecs_engine.core.world import World
from ecs_engine.loaders.assets import Assets
from ecs_engine.systems import TileMapSystem, Tiles, object_sprite, register_object
from ecs_engine.systems.render import tile_layers
from ecs_engine.systems.render.system import RenderSystem
from ecs_engine.systems.render.tile_quads import TileBatch
from tests.drawing import backend, offscreen  # noqa: F401
from tests.loaders.tiled.maps import (
    BLUE,
    GREEN,
    MAGENTA,
    RED,
    filled,
    object_layer,
    props,
    quartered,
    save_map,
    save_png,
    tile_layer,
    tileset,
)
from tests.systems.tilemap.levels import FLIPS, flipped

BLACK = (0, 0, 0, 255)


class Scene:
    """A map on entity 1, whose pictures have their top row first, as Tiled shows them."""

    def __init__(self, folder, name, size, backend_name):
        self.renderer = offscreen(*size, backend_name)
        self.world = World([RenderSystem(self.renderer)], assets=Assets(folder))
        self.map = self.world.get(self.world.spawn(TileMap(name)), TileMap)

    def look_at(self, x, y, **settings):
        for entity, _ in self.world.query(Camera):
            self.world.despawn(entity)
        self.world.spawn(Transform(x, y), Camera(**settings))
        return self.picture()

    def picture(self):
        self.world.render()
        return self.renderer.pixels()

    def close(self):
        self.world.close()
        self.renderer.close()


@pytest.fixture
def scene(tmp_path, backend, request):  # noqa: F811
    def make(*layers, size=(16, 16), **fields):
        save_map(tmp_path, *layers, **fields)
        made = Scene(tmp_path, "level.tmj", size, backend)
        request.addfinalizer(made.close)
        return made

    return make


def colors(picture):
    return set(map(tuple, picture.reshape(-1, 4).tolist()))


def bounds(picture, color):
    """Left, top, right and bottom, with y down."""
    rows, columns = np.nonzero((picture == color).all(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def collection(folder, *pictures, **fields):
    for number, picture in enumerate(pictures):
        save_png(folder / f"{number}.png", picture)
    return [tileset(*({"id": n, "image": f"{n}.png"} for n in range(len(pictures))), image="", **fields)]


def test_flips_apply_to_tiles_tile_objects_and_their_sprites(scene):
    gids = [4 | flags for flags in FLIPS]
    objects = [{"gid": gid, "x": 16 * n, "y": 32} for n, gid in enumerate(gids)]
    sprites = [item | {"y": 48, "type": "crate", "id": 10 + n} for n, item in enumerate(objects)]
    shown = scene(tile_layer([gids, [0] * 8, [0] * 8]), object_layer(*objects, *sprites), size=(128, 48))
    register_object(shown.world, "crate", lambda world, item: None)
    assert colors(shown.picture()[32:]) == {BLACK}
    tilemap = shown.world.assets.tilemap("level.tmj")
    for item in tilemap.objects[8:]:
        shown.world.spawn(*object_sprite(tilemap, item))
    row = np.hstack([flipped(quartered(), flags) for flags in FLIPS])
    assert np.array_equal(shown.picture(), np.vstack([row] * 3))


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("zoom", [1, 1.5, 2, 3.7])
def test_tiles_neither_bleed_nor_part_even_between_chunks(scene, tmp_path, zoom, smooth):
    ringed = filled(MAGENTA, 48, 48)
    ringed[16:32, 16:32] = GREEN
    save_png(tmp_path / "tiles.png", ringed)
    shown = scene(tile_layer(np.full((64, 64), 5)), size=(96, 96))
    shown.map.smooth = smooth
    for k in range(16):
        assert colors(shown.look_at(512 + k / 16, 512 - k / 16, zoom=zoom)) == {GREEN}


@pytest.mark.parametrize(
    ("order", "last"), [("right-down", 4), ("right-up", 2), ("left-down", 3), ("left-up", 1)]
)
@pytest.mark.parametrize("corner", [0, 31])
def test_large_tiles_overlap_in_render_order_even_between_chunks(scene, tmp_path, order, last, corner):
    paints = [RED, GREEN, BLUE, MAGENTA]
    cells = np.zeros((corner + 2, corner + 2))
    cells[corner:, corner:] = [[1, 2], [3, 4]]
    tilesets = collection(tmp_path, *(filled(color, 32, 32) for color in paints))
    shown = scene(tile_layer(cells), tilesets=tilesets, renderorder=order)
    assert colors(shown.look_at(corner * 16 + 24, 24)) == {paints[last - 1]}


def test_a_lower_row_covers_a_higher_one_in_the_next_chunk(scene, tmp_path):
    cells = np.zeros((2, 33))
    cells[0, 32], cells[1, 31] = 1, 2
    shown = scene(
        tile_layer(cells), tilesets=collection(tmp_path, filled(RED, 32, 32), filled(GREEN, 32, 32))
    )
    assert colors(shown.look_at(520, 24)) == {GREEN}


def test_a_tile_shows_while_its_own_chunk_is_out_of_view(scene, tmp_path):
    tilesets = collection(tmp_path, filled(RED, 900, 900), tileoffset={"x": -100, "y": 100})
    shown = scene(tile_layer([[1]]), tilesets=tilesets)
    assert colors(shown.look_at(780, 780)) == colors(shown.look_at(-90, -90)) == {RED}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"orientation": "orthogonal"}, (0, 32, 16, 48)),
        ({"orientation": "isometric"}, (0, 24, 16, 40)),
        ({"orientation": "staggered"}, (8, 32, 24, 48)),
        ({"orientation": "hexagonal", "hexsidelength": 8, "staggeraxis": "x"}, (0, 24, 16, 40)),
    ],
)
def test_each_orientation_places_its_cells(scene, fields, expected):
    assert bounds(scene(tile_layer([[0, 0], [1, 0]]), size=(48, 48), **fields).picture(), RED) == expected


def test_tiles_and_tile_objects_play_their_animation(scene):
    animation = [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 50}]
    tilesets = [tileset({"id": 0, "animation": animation})]
    shown = scene(
        tile_layer([[1, 0]]), object_layer({"gid": 1, "x": 16, "y": 16}), size=(32, 16), tilesets=tilesets
    )
    seen = []
    for _ in range(11):
        seen += colors(shown.picture())
        shown.world.step(1 / 60)
    assert seen == [GREEN] * 6 + [BLUE] * 3 + [GREEN] * 2


def test_opacity_and_tint_multiply_through_groups_and_the_map(scene):
    group = {"type": "group", "opacity": 0.5, "layers": [tile_layer([[4]], tintcolor="#80ffff")]}
    shown = scene(group, width=1, height=1)
    shown.map.tint = (255, 255, 0)
    assert shown.picture()[15, 15].tolist() == pytest.approx([64, 128, 0, 255], abs=1)


def test_hidden_layers_objects_and_maps_leave_the_background(scene):
    hidden = object_layer({"gid": 1, "y": 16, "visible": False})
    shown = scene(tile_layer([[1]], visible=False), hidden, backgroundcolor="#0000ff")
    assert colors(shown.picture()) == {BLUE}
    shown.map.visible = False
    assert colors(shown.picture()) == {BLACK}


def test_each_level_of_a_world_has_its_own_background(scene, tmp_path):
    shown = scene(tile_layer([[0]]), size=(48, 16), width=1, height=1, backgroundcolor="#0000ff")
    save_map(tmp_path, tile_layer([[0]]), name="red.tmj", width=1, height=1, backgroundcolor="#ff0000")
    levels = [{"fileName": "level.tmj"}, {"fileName": "red.tmj", "x": 16}]
    (tmp_path / "a.world").write_text(json.dumps({"maps": levels}), "utf-8")
    shown.map.visible = False
    shown.world.add_system(TileMapSystem())
    shown.world.spawn(TileWorld("a.world"))
    shown.world.step()
    assert list(map(tuple, shown.look_at(24, -8)[8, 8::16].tolist())) == [BLUE, RED, BLACK]


def test_parallax_is_measured_from_the_maps_parallax_origin(scene):
    shown = scene(tile_layer([[1]], parallaxx=0.5, parallaxy=0), size=(64, 64), parallaxoriginx=8)
    assert bounds(shown.look_at(8, 16), RED) == (24, 32, 40, 48)
    assert bounds(shown.look_at(28, 500), RED) == (14, 32, 30, 48)


@pytest.mark.parametrize(("across", "down"), [(False, False), (True, False), (False, True), (True, True)])
def test_an_image_layer_repeats_along_the_axes_that_it_is_told_to(scene, tmp_path, across, down):
    save_png(tmp_path / "sky.png", quartered())
    layer = {"type": "imagelayer", "image": "sky.png", "offsetx": 16, "offsety": 32}
    shown = scene(layer | {"repeatx": across, "repeaty": down}, size=(64, 64))
    expected = filled(BLACK, 64, 64)
    rows, columns = slice(None) if down else slice(32, 48), slice(None) if across else slice(16, 32)
    expected[rows, columns] = np.tile(quartered(), (4, 4, 1))[rows, columns]
    assert np.array_equal(shown.look_at(32 - 1600 * across, 32 + 1600 * down), expected)


def test_a_text_object_is_set_in_its_box(scene):
    text = {"text": "H", "pixelsize": 10, "color": "#ff0000", "halign": "right", "valign": "bottom"}
    shown = scene(object_layer({"width": 64, "height": 64, "text": text}), size=(64, 64))
    left, top, right, bottom = bounds(shown.picture(), RED)
    assert 56 <= left < right <= 64
    assert 52 <= top < bottom <= 64


def test_a_map_is_under_the_sprites_of_its_layer_unless_a_layer_asks(scene):
    shown = scene(tile_layer([[1, 1]]), tile_layer([[0, 3]], properties=props(sprite_layer=1)), size=(32, 16))
    shown.world.spawn(Transform(), Sprite("level.tmj", 2, Pivot.BOTTOM_LEFT))
    shown.world.spawn(Transform(16), Sprite("level.tmj", 2, Pivot.BOTTOM_LEFT))
    assert np.array_equal(shown.picture(), np.hstack([filled(GREEN), filled(BLUE)]))
    shown.map.layer = 2
    assert colors(shown.picture()) == {RED}


def test_edits_restores_and_reloads_show_at_once(scene, tmp_path):
    shown = scene(tile_layer([[1]]), size=(32, 16))
    shown.world.add(1, Transform(16, 0))
    before, snapshot = shown.picture(), shown.world.snapshot()
    Tiles(shown.world, 1, "ground").paste((-1, 0), [[2, 0]])
    assert np.array_equal(shown.picture(), np.hstack([filled(GREEN), filled(BLACK)]))
    shown.world.restore(snapshot)
    assert np.array_equal(shown.picture(), before)
    save_png(tmp_path / "tiles.png", filled(MAGENTA))
    shown.world.assets.reload_changed()
    assert colors(shown.picture()[:, 16:]) == {MAGENTA}


def test_a_large_map_draws_no_more_than_a_small_one_and_an_edit_uploads_one_chunk(scene):
    costs = []
    for side in (64, 256):
        shown = scene(tile_layer(np.ones((side, side))), size=(64, 64))
        shown.look_at(512, side * 16 - 512)
        uploads = [shown.renderer.uploaded_bytes]
        shown.picture()
        Tiles(shown.world, 1, "ground")[31, 31] = 2
        shown.picture()
        costs.append((shown.renderer.draw_calls, uploads, shown.renderer.uploaded_bytes))
    assert costs[0] == costs[1]
    assert costs[0][0] == 4


def test_every_corpus_map_with_something_to_show_draws_it(corpus, backend):  # noqa: F811
    expected = json.loads((corpus / "expected.json").read_text("utf-8"))
    for name, facts in expected.items():
        if name.startswith("tiled/"):
            shown = Scene(corpus, name, (96, 96), backend)
            width, height = shown.world.assets.tilemap(name).grid.size
            picture = shown.look_at(width / 2, height / 2, zoom=96 / max(width, height))
            shown.close()
            assert len(colors(picture)) > 1 or sum(layer["tiles"] for layer in facts["tile_layers"]) < 10, (
                name
            )


def test_an_edit_rebuilds_its_chunk_and_an_idle_frame_rebuilds_none(scene, monkeypatch):
    view = scene(tile_layer([[1] * 128] * 64, name="ground"), size=(64, 64))
    built = []
    monkeypatch.setattr(tile_layers, "TileBatch", lambda *parts: built.append(1) or TileBatch(*parts))
    view.look_at(1024, 512, zoom=1 / 32)
    view.picture()
    assert len(built) == 8
    Tiles(view.world, 1, "ground")[40, 40] = 2
    view.picture()
    assert len(built) == 9


@pytest.mark.parametrize("skew", [(8, 0), (-12, 6), (5, -7)])
def test_a_view_of_part_of_an_oblique_map_misses_no_tile(scene, skew):
    shown = scene(
        tile_layer([[1] * 70] * 70), size=(8, 8), orientation="oblique", skewx=skew[0], skewy=skew[1]
    )
    grid = shown.world.assets.tilemap("level.tmj").grid
    for cell in [(0, 0), (31, 32), (32, 31), (63, 64), (69, 69)]:
        x, y = np.concatenate(grid.corners(*np.array(cell)[:, None]))
        for across, up in [(1, 1), (15, 1), (1, 15), (15, 15)]:
            assert tuple(shown.look_at(x + across, y + up, zoom=4)[4, 4]) == RED

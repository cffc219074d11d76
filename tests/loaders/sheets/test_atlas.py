"""JSON from Aseprite and TexturePacker."""

import json

import numpy as np
import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.sheet import Marker, Trigger
from tests.loaders.sheets.samples import atlas, box, numbered, tag

PAGE = numbered(16, 8)


def packed(image="hero.png", animations=None, related=(), **frames):
    """TexturePacker's hash."""
    meta = {"image": image, "scale": "1", "related_multi_packs": list(related)}
    return {"frames": frames, "animations": animations, "meta": meta}


def at(x, y, w=2, h=2, **more):
    return {"frame": box(x, y, w, h), **more}


@pytest.mark.parametrize("array", [False, True])
def test_frames_keep_the_order_of_the_file_with_their_names_and_durations(load, array):
    sheet = load("hero.json", atlas(array=array))
    assert [frame.duration for frame in sheet.frames] == [0.1, 0.2, 0.3, 0.4]
    assert np.array_equal(sheet.image(sheet.frame_index("hero 2.png")), PAGE[:4, 8:12])


def test_an_aseprite_hash_whose_keys_were_sorted_keeps_its_frame_order(load, save):
    save("hero.png", numbered(48, 4))
    sheet = load("hero.json", json.dumps(atlas(12), sort_keys=True))
    assert [frame.rect.left for frame in sheet.frames] == list(range(0, 48, 4))


@pytest.mark.parametrize(
    ("names", "duration"), [(["run 1", "idle 0"], 100), (["run 1", "run"], 100), (["run 1", "run 0"], None)]
)
def test_other_hashes_keep_the_order_of_the_file(load, names, duration):
    sheet = load("hero.json", packed(**{name: at(0, 0, duration=duration) for name in names}))
    assert [frame.name for frame in sheet.frames] == names


def test_frames_of_a_hash_that_share_a_key_are_all_kept(load):
    text = json.dumps(atlas(3)).replace("hero 1", "hero 0").replace("hero 2", "hero 0")
    assert [frame.rect.left for frame in load("hero.json", text).frames] == [0, 4, 8]


@pytest.mark.parametrize(
    ("direction", "repeat", "frames", "length"),
    [
        ("forward", None, (1, 2, 3), 0),
        ("forward", "2", (1, 2, 3), 6),
        ("reverse", "1", (3, 2, 1), 3),
        ("pingpong", None, (1, 2, 3, 2), 0),
        ("pingpong", "2", (1, 2, 3, 2), 5),
        ("pingpong_reverse", 3, (3, 2, 1, 2), 7),
    ],
)
def test_a_tag_is_unrolled_with_its_durations(load, direction, repeat, frames, length):
    clip = load("hero.json", atlas(frameTags=[tag("walk", 1, 3, direction, repeat=repeat)])).clips["walk"]
    assert (clip.frames, clip.length) == (frames, length)
    assert clip.durations == tuple((index + 1) / 10 for index in frames)


def test_a_ping_pong_of_one_or_two_frames_repeats_neither_end(load):
    clips = load("hero.json", atlas(frameTags=[tag("a", 1, 1, "pingpong"), tag("b", 1, 2, "pingpong")])).clips
    assert (clips["a"].frames, clips["b"].frames) == ((1,), (1, 2))


def test_the_first_of_a_repeated_tag_name_keeps_it(load):
    clips = load("hero.json", atlas(frameTags=[tag("walk", 0, 1), tag("walk", 2, 3)])).clips
    assert {name: clip.frames for name, clip in clips.items()} == {"walk": (0, 1), "walk#2": (2, 3)}


def test_slices_are_markers_and_cel_data_gives_triggers(load):
    keys = [
        {"frame": 1, "bounds": box(0, 2, 4, 2)},
        {"frame": 3, "bounds": box(1, 1, 2, 2), "pivot": {"x": 0, "y": 2}},
    ]
    layers = [
        {"name": "group"},
        {"name": "art", "cels": [{"frame": 0, "opacity": 9}, {"frame": 2, "data": "step@foot"}]},
    ]
    sheet = load(
        "hero.json", atlas(slices=[{"name": "foot", "keys": keys}, {"name": "keyless"}], layers=layers)
    )
    wide, small = Marker(2, 3, (0, 2, 4, 2)), Marker(1, 3, (1, 1, 2, 2))
    assert [frame.markers.get("foot") for frame in sheet.frames] == [None, wide, wide, small]
    assert sheet.marker_names == ("foot", "keyless")
    assert sheet.clip("").triggers == ((), (), (Trigger("step", "foot"),), ())


@pytest.mark.parametrize("rotated", [False, True, "false", "True"])
def test_a_trimmed_frame_comes_back_whole_and_upright(load, rotated):
    frame = at(5, 1, 3, 2, rotated=rotated, spriteSourceSize=box(1, 2, 3, 2), sourceSize={"w": 6, "h": 5})
    expected = np.zeros((5, 6, 4), np.uint8)
    # Turned clockwise, the picture's top row runs down the right-hand column.
    expected[2:4, 1:4] = [PAGE[1:4, 6], PAGE[1:4, 5]] if rotated in (True, "True") else PAGE[1:3, 5:8]
    assert np.array_equal(load("hero.json", packed(a=frame)).image(0), expected)


def test_aseprites_inner_padding_is_taken_off(load):
    frame = at(0, 0, 6, 5, spriteSourceSize=box(0, 0, 4, 3), sourceSize={"w": 4, "h": 3}, duration=100)
    assert np.array_equal(load("hero.json", packed(a=frame)).image(0), PAGE[1:4, 1:5])


def test_split_grid_gives_cells_of_one_size(load):
    cell = at(4, 0, spriteSourceSize=box(6, 2, 2, 2), sourceSize={"w": 2, "h": 2}, duration=100)
    assert np.array_equal(load("hero.json", packed(a=cell)).image(0), PAGE[:2, 4:6])


def test_nine_patches_from_texturepacker_and_from_a_slice(load):
    phaser = at(0, 0, 8, 8, scale9Borders=box(1, 2, 4, 2))
    pixi = at(0, 0, 8, 8, borders={"left": 1, "top": 2, "right": 3, "bottom": 4})
    assert [frame.borders for frame in load("a.json", packed(a=phaser, b=pixi)).frames] == [(1, 2, 3, 4)] * 2
    key = {"frame": 1, "bounds": box(0, 0, 4, 4), "center": box(1, 2, 1, 1)}
    sheet = load("a.json", atlas(2, slices=[{"name": "panel", "keys": [key]}]))
    assert [frame.borders for frame in sheet.frames] == [None, (1, 2, 2, 1)]


def test_a_trim_between_pixels_is_rounded_and_the_frame_grows_to_hold_it(load):
    frame = at(0, 0, spriteSourceSize={"x": 0.75, "y": 2.25}, sourceSize={"w": 4.8, "h": 3})
    [loaded] = load("hero.json", packed(a=frame)).frames
    assert (loaded.offset, loaded.size) == ((1, 2), (5, 4))


@pytest.mark.parametrize("key", ["pivot", "anchor"])
def test_a_pivot_is_a_fraction_of_the_untrimmed_frame(load, key):
    frame = at(0, 0, spriteSourceSize=box(1, 1, 2, 2), sourceSize={"w": 8, "h": 4})
    sheet = load("hero.json", packed(a={**frame, key: {"x": 0.25, "y": 1}}, b=frame))
    assert [each.pivot for each in sheet.frames] == [(2, 4), (4, 2)]


def test_an_animation_table_names_frames_with_or_without_their_extension(load):
    frames = {"run/1.png": at(0, 0), "run/2.png": at(2, 0)}
    sheet = load("hero.json", packed(animations={"run": ["run/2.png", "run/1", "run/2"]}, **frames))
    assert (sheet.clips["run"].frames, sheet.clips["run"].durations) == ((1, 0, 1), (0.1,) * 3)


def test_a_multi_atlas_has_a_page_for_each_texture(load, save):
    save("more.png", PAGE[::-1])
    textures = [{"image": name, "frames": [at(0, 0, filename=name)]} for name in ("hero.png", "more.png")]
    sheet = load("hero.json", {"textures": textures})
    assert [sheet.image(index)[0, 0, 1] for index in (0, 1)] == [0, 7]


def test_an_animation_that_crosses_packs_brings_in_the_other_pack(load, save):
    save("more.png", PAGE[::-1])
    save("pack-1.json", packed("more.png", related=["pack-0.json"], b=at(0, 0)))
    sheet = load("pack-0.json", packed(animations={"run": ["b", "a"]}, related=["pack-1.json"], a=at(0, 0)))
    assert [sheet.image(index)[0, 0, 1] for index in sheet.clips["run"].frames] == [7, 0]


def test_polygon_frames_load_unless_they_interlock(load):
    outline = {"vertices": [[0, 0], [2, 0], [0, 2]]}
    apart = packed(a=at(0, 0, **outline), alias=at(0, 0, **outline), b=at(2, 0, **outline))
    assert len(load("hero.json", apart).frames) == 3
    with pytest.raises(AssetError, match=r"frames\.b is a polygon .* Pack with the MaxRects"):
        load("hero.json", packed(a=at(0, 0, **outline), b=at(1, 1, **outline)))


@pytest.mark.parametrize(("name", "image"), [("hero.json", None), ("other.json", "hero")])
def test_an_image_left_unnamed_or_without_its_extension_is_a_png(load, name, image):
    assert np.array_equal(load(name, packed(image, a=at(2, 0))).image(0), PAGE[:2, 2:4])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (packed(a=at(15, 0)), r"frames.a.frame is 2x2 at \(15, 0\), which reaches outside hero.png \(16x8\)"),
        (packed(a=at(0, 0, 9, 2, rotated=True)), r"frames.a.frame is 2x9 at \(0, 0\), which reaches outside"),
        (packed(a=at(0, 0, -2)), "frames.a.frame.w is -2, but it must be a whole number from 0"),
        (packed(a={"frmae": box(0, 0, 1, 1)}), "frames.a.frame is missing. The keys here are: frmae"),
        (
            packed(a=at(0, 0, spriteSourceSize=box(-1, 0, 2, 2))),
            r"frames.a.spriteSourceSize starts at \(-1, 0\)",
        ),
        (packed(a=at(0, 0, duration=-5)), "frames.a.duration is -5"),
        (packed(a=at(0, 0, pivot={"x": float("nan"), "y": 0})), "frames.a.pivot.x is nan"),
        (packed("heor.png", a=at(0, 0)), "refers to 'heor.png'.*Did you mean 'hero.png'"),
        (packed(animations={"run": ["wlak"]}, walk=at(0, 0)), r"animations.run\[0\] is 'wlak'.*mean 'walk'"),
        (packed(), "has no frames"),
        (atlas(frameTags=[tag("walk", 2, 4)]), r"meta.frameTags\[0\] \('walk'\) runs from frame 2 to 4"),
        (atlas(frameTags=[tag("walk", 2, 1)]), r"meta.frameTags\[0\].to is 1"),
        (atlas(frameTags=[tag("walk", 0, 1, "revrese")]), "direction is 'revrese'.*Did you mean 'reverse'"),
        ({"images": ["hero.png"], "frames": [[0, 0, 4, 4]]}, "is an EaselJS sheet"),
        ({"layers": []}, "not an Aseprite or TexturePacker export"),
        ([], "not an Aseprite or TexturePacker export"),
        ('{"frames": {\n"a', "line 2, column 1: the file is cut off"),
        ('{"frames": {,}}', "line 1, column 13: not valid JSON"),
        ("[" * 100_000, "too deeply nested|cut off"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_names_the_file_the_place_and_the_cause(load, content, message):
    with pytest.raises(AssetError, match=f"^hero.json.*({message})"):
        load("hero.json", content)


@pytest.mark.parametrize("name", ["level.tmj", "level.json"])
def test_a_tiled_map_is_a_sheet_of_its_tiles_but_no_source_for_a_description(load, name):
    grid = {"tilewidth": 4, "tileheight": 4}
    tiles = {**grid, "firstgid": 1, "name": "tiles", "image": "hero.png", "columns": 4, "tilecount": 8}
    level = {**grid, "orientation": "orthogonal", "width": 1, "height": 1, "layers": [], "tilesets": [tiles]}
    assert np.array_equal(load(name, level).image(2), PAGE[:4, 4:8])
    with pytest.raises(AssetError, match=f"{name} is a Tiled map"):
        load("hero.sheet.toml", f'source = "{name}"')

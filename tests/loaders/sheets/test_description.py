"""The .sheet.toml file."""

import numpy as np
import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.sheet import Marker, Trigger
from ecs_engine.loaders.sheets import make_sheet
from tests.loaders.sheets import ase
from tests.loaders.sheets.samples import DESCRIPTION, atlas, numbered, tag


@pytest.fixture
def cut(load):
    """A description of the 16x8 hero.png."""
    return lambda text: load("hero.sheet.toml", f'image = "hero.png"\n{text}')


@pytest.fixture
def clip(cut):
    return lambda text: cut(f"grid = [4, 4]\n[clips.walk]\n{text}").clips["walk"]


def test_a_whole_description(load):
    sheet = load("hero.sheet.toml", DESCRIPTION)
    walk = sheet.clips["walk"]
    assert len(sheet.frames) == 8
    assert np.array_equal(sheet.image(5), numbered(16, 8)[4:, 4:8])
    assert sheet.frames[5].pivot == (2, 4)
    assert (walk.frames, walk.durations, walk.length) == ((4, 5, 6), (0.125,) * 3, 0)
    assert walk.markers == ({}, {"foot": Marker(1, 3)}, {})
    assert walk.triggers == ((), (Trigger("footstep", "foot"),), ())


@pytest.mark.parametrize(
    ("text", "rects"),
    [
        ("", [(0, 0, 16, 8)]),
        ("grid = 7", [(0, 0, 7, 7), (7, 0, 7, 7)]),
        ("grid = [6, 5]\nmargin = 1\nspacing = [2, 0]", [(1, 1, 6, 5), (9, 1, 6, 5)]),
        ("rects = [[8, 0, 8, 8], [1, 2, 3, 4]]", [(8, 0, 8, 8), (1, 2, 3, 4)]),
    ],
)
def test_ways_to_cut_an_image(cut, text, rects):
    assert [frame.rect for frame in cut(text).frames] == rects


@pytest.mark.parametrize(
    ("text", "pivot"),
    [
        ("", (8, 4)),
        ("pivot = [1.5, -2]", (1.5, -2)),
        ('pivot = "top_right"', (16, 0)),
        ('pivot = "Bottom-Centre"', (8, 8)),
        ('pivot = "middle"', (8, 4)),
    ],
)
def test_ways_to_give_a_pivot(cut, text, pivot):
    assert cut(text).frames[0].pivot == pivot


@pytest.mark.parametrize(
    ("text", "frames", "durations", "length"),
    [
        ("", (0, 1, 2), (0.1,) * 3, 0),
        ("durations = 2\nloop = false", (0, 1, 2), (2, 2, 2), 3),
        ("durations = [1, 2, 3]\ndirection = 'reverse'\nrepeat = 2", (2, 1, 0), (3, 2, 1), 6),
        ("durations = [1, 2, 3]\ndirection = 'ping-pong'\nloop = false", (0, 1, 2, 1), (1, 2, 3, 2), 5),
    ],
)
def test_ways_to_time_a_clip(clip, text, frames, durations, length):
    walk = clip(f"frames = [0, 1, 2]\n{text}")
    assert (walk.frames, walk.durations, walk.length) == (frames, durations, length)


def test_a_marker_is_a_point_a_rectangle_or_both_on_some_frames_or_all(clip):
    walk = clip("""frames = [0, 1, 2]
        markers = [
            { name = "body", rect = [0, 0, 2, 4] },
            { name = "blade", frame = [0, 2], at = [3, 1], rect = [1, 1, 2, 2] },
        ]""")
    body, blade = {"body": Marker(1, 2, (0, 0, 2, 4))}, {"blade": Marker(3, 1, (1, 1, 2, 2))}
    assert walk.markers == (body | blade, body, body | blade)


def test_a_ping_pong_meets_its_markers_and_triggers_again_on_the_way_back(clip):
    walk = clip("""frames = [0, 1, 2]
        direction = "pingpong"
        markers = [{ name = "foot", frame = 1, at = [0, 0] }]
        triggers = [{ name = "both", frame = 1 }, { name = "back", frame = 3 }]""")
    assert ["foot" in markers for markers in walk.markers] == [False, True, False, True]
    assert [[each.name for each in fired] for fired in walk.triggers] == [[], ["both"], [], ["both", "back"]]


def test_clips_that_share_a_frame_keep_their_own_markers(cut):
    sheet = cut("""grid = 4
        markers = [{ name = "head", frame = 0, at = [2, 0] }]
        clips.a = { frames = [0], markers = [{ name = "hand", at = [1, 1] }, { name = "foot", at = [0, 4] }] }
        clips.b = { frames = [0], markers = [{ name = "hand", at = [3, 3] }] }""")
    assert sheet.clips["b"].markers == ({"head": Marker(2, 0), "hand": Marker(3, 3)},)
    assert sheet.frames[0].markers == {"head": Marker(2, 0), "foot": Marker(0, 4)}


def test_it_adds_to_the_clips_of_an_aseprite_file(load, save):
    save("hero.aseprite", ase.everything())
    text = """source = "hero.aseprite"
        [clips.walk]
        markers = [{ name = "hand", frame = 1, at = [1, 2] }]
        triggers = [{ name = "puff", frame = 0, marker = "foot" }]"""
    walk = load("hero.sheet.toml", text).clips["walk"]
    assert (walk.frames, walk.repeat) == ((0, 1), 3)
    assert set(walk.markers[1]) == {"foot", "hand"}
    assert walk.triggers[0] == (Trigger("footstep", "foot"), Trigger("puff", "foot"))


def test_it_changes_the_clips_of_an_atlas_and_makes_new_ones_from_frame_names(load, save):
    save("hero.json", atlas(frameTags=[tag("die", 0, 1)]))
    text = 'source = "hero.json"\nclips.die.loop = false\nclips.new.frames = ["hero 3.png", 0]'
    clips = load("hero.sheet.toml", text).clips
    assert (clips["die"].durations, clips["die"].length) == ((0.1, 0.2), 2)
    assert (clips["new"].frames, clips["new"].durations) == ((3, 0), (0.4, 0.1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "[4, 5, 6]",
            "[4, 5, 8]",
            r"clips.walk.frames\[2\] is 8, but hero.png has 8 cells of 4x4 \(0 to 7\)",
        ),
        ("[4, 5, 6]", "[-1]", r"clips.walk.frames\[0\] is -1"),
        ("[4, 5, 6]", "[]", "clips.walk.frames is empty"),
        ("frames = [4, 5, 6]", "", "clips.walk has no frames"),
        ("grid", "gird", "gird is not a known key.*Did you mean 'grid'"),
        ("loop", "lopo", "clips.walk.lopo is not a known key.*Did you mean 'loop'"),
        ("at =", "att =", r"clips.walk.markers\[0\].att is not a known key.*Did you mean 'at'"),
        ("version = 1", "version = 2", "version is 2, but this engine reads version 1"),
        ('image = "hero.png"', "", "names no picture"),
        ('"hero.png"', '"hero.sheet.toml"', "image is 'hero.sheet.toml', but it must be an image"),
        ('"hero.png"', '"hero.png"\nsource = "hero.png"', "has both image and source"),
        ("[4, 4]", "[4, 9]", r"grid is 4x9 at \(0, 0\), which reaches outside hero.png \(16x8\)"),
        ("[4, 4]", "[0, 4]", r"grid\[0\] is 0, but it must be a whole number from 1"),
        (
            "grid = [4, 4]",
            "rects = [[14, 0, 4, 4]]",
            r"rects\[0\] is 4x4 at \(14, 0\), which reaches outside",
        ),
        ("grid = [4, 4]", "margin = 1", "margin needs a grid"),
        ("bottom_middle", "botom_middle", "pivot is 'botom_middle'.*Did you mean 'bottom_middle'"),
        ("fps = 8", "fps = 0", "clips.walk.fps is 0"),
        ("fps = 8", "fps = nan", "clips.walk.fps is nan"),
        ("fps = 8", "fps = 8\ndurations = 1", "clips.walk has both fps and durations"),
        ("fps = 8", "durations = [1, 2]", "clips.walk.durations has 2 entries, but the clip has 3 frames"),
        ("loop = true", "loop = true\nrepeat = 2", "has a loop and a repeat that disagree"),
        ("frame = 1, at", "frame = 5, at", r"markers\[0\].frame is 5, but it counts within the clip"),
        (", at = [1, 3]", "", r"markers\[0\] needs at = \[x, y\] or rect"),
        ('marker = "foot"', 'marker = "fot"', r"triggers\[0\].marker is 'fot'.*Did you mean 'foot'"),
        ("frame = 1, marker", "marker", r"triggers\[0\] needs a frame"),
        ("fps = 8", "fps 8", "not valid TOML.*line 8"),
        ('marker = "foot" }]\n', "marker = ", "the file is cut off"),
    ],
)
def test_an_error_names_the_file_the_place_and_the_cause(load, old, new, message):
    with pytest.raises(AssetError, match=f"^hero.sheet.toml.*{message}"):
        load("hero.sheet.toml", DESCRIPTION.replace(old, new, 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [("clips.wlak.loop = false", "Did you mean 'walk'"), ("grid = 4", "hero.json has its own frames")],
)
def test_an_addition_that_does_not_fit_its_source_is_refused(load, save, text, message):
    save("hero.json", atlas(frameTags=[tag("walk", 0, 1)]))
    with pytest.raises(AssetError, match=f"^hero.sheet.toml.*{message}"):
        load("hero.sheet.toml", f'source = "hero.json"\n{text}')


def test_asking_a_sheet_for_what_it_lacks_says_what_it_has(load):
    sheet = load("hero.sheet.toml", DESCRIPTION)
    with pytest.raises(AssetError, match=r"no clip 'wlak'. It has: walk. Did you mean 'walk'"):
        sheet.clip("wlak")
    with pytest.raises(AssetError, match="no frame 8: it has 0 to 7"):
        sheet.image(8)


def test_a_sheet_made_in_memory_takes_the_same_keys_and_copies_its_pixels():
    pixels = numbered(8, 4)
    sheet = make_sheet(pixels, grid=(4, 4), clips={"walk": {"frames": range(2), "fps": np.float32(4)}})
    pixels[:] = 0
    assert np.array_equal(sheet.image(1), numbered(8, 4)[:, 4:])
    assert sheet.clips["walk"].durations == (0.25, 0.25)
    with pytest.raises(AssetError, match=r"must be uint8 of shape \(height, width, 4\)"):
        make_sheet(pixels[..., :3])


def test_a_frame_takes_the_duration_on_which_its_clips_agree():
    clips = {"walk": {"frames": [0, 1], "fps": 4}, "run": {"frames": [1], "fps": 8}}
    sheet = make_sheet(np.zeros((1, 3, 4), np.uint8), grid=(1, 1), clips=clips)
    assert [frame.duration for frame in sheet.frames] == [0.25, 0.1, 0.1]
    assert sheet.clip("").durations == (0.25, 0.1, 0.1)


@pytest.mark.parametrize(
    ("borders", "expected"),
    [
        ("2", [(2, 2, 2, 2)] * 2),
        ("[1, 2, 3, 4]", [(1, 2, 3, 4)] * 2),
        ("{ 1 = 4 }", [None, (4, 4, 4, 4)]),
    ],
)
def test_borders_for_every_frame_or_for_some(load, borders, expected):
    sheet = load("a.sheet.toml", f'image = "hero.png"\ngrid = 8\nborders = {borders}')
    assert [frame.borders for frame in sheet.frames] == expected


@pytest.mark.parametrize("color", ['"#030207"', '"030207"', "[3, 2, 7]"])
def test_a_color_key_clears_that_color_alone(load, color):
    pixels = load("a.sheet.toml", f'image = "hero.png"\ncolor_key = {color}').image(0)
    assert np.argwhere((pixels != numbered(16, 8)).any(axis=2)).tolist() == [[2, 3]]
    assert pixels[2, 3].tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("borders = 5", "borders is 5, which is more than frame 0 has: 16x8"),
        ("borders = [1, 2]", r"borders is .* must be \[left, top, right, bottom\]"),
        ("borders = { 1 = 2 }", r"borders\['1'\] is 1, but without a grid"),
        ('color_key = "pink"', "color_key is 'pink', but it must be"),
    ],
)
def test_wrong_borders_and_color_keys(load, line, message):
    with pytest.raises(AssetError, match=f"^a.sheet.toml: {message}"):
        load("a.sheet.toml", f'image = "hero.png"\n{line}')

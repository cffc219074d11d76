"""Native Aseprite files."""

import numpy as np
import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.sheet import Marker, Trigger
from tests.loaders.sheets import ase
from tests.loaders.sheets.ase import cel, document, frame, group, layer
from tests.loaders.sheets.samples import BLUE, CLEAR, GREEN, RED, numbered

WHITE = [255, 255, 255, 255]


@pytest.fixture
def sheet(load):
    return lambda *frames, **header: load("hero.aseprite", document(*frames, **header))


@pytest.fixture
def picture(sheet):
    """The rows of a document of one frame."""
    return lambda *chunks, **header: sheet(chunks, **header).image(0).tolist()


@pytest.mark.parametrize("raw", [False, True])
def test_a_cel_is_placed_and_cut_to_the_canvas(picture, raw):
    art = cel(0, [[RED, GREEN], [BLUE, WHITE]], x=-1, y=1, raw=raw)
    assert picture(layer(), art, size=(2, 2)) == [[CLEAR, CLEAR], [GREEN, CLEAR]]


def test_a_cel_wholly_off_the_canvas_shows_nothing(picture):
    assert picture(layer(), cel(0, [[RED]], x=5)) == [[CLEAR]]


def test_greyscale_keeps_its_alpha(picture):
    assert picture(layer(), cel(0, [[[90, 128]]]), depth=16) == [[[90, 90, 90, 128]]]


@pytest.mark.parametrize(("flags", "second"), [(ase.VISIBLE, CLEAR), (ase.VISIBLE | ase.BACKGROUND, GREEN)])
def test_the_transparent_index_is_a_colour_only_on_the_background(picture, flags, second):
    chunks = ase.palette([RED, GREEN]), layer(flags=flags), cel(0, [[0, 1]])
    assert picture(*chunks, size=(2, 1), depth=8, transparent=1) == [[RED, second]]


@pytest.mark.parametrize(("kind", "colour"), [(0x0004, [63, 0, 16, 255]), (0x0011, [255, 0, 65, 255])])
def test_old_palettes_of_eight_and_six_bits(picture, kind, colour):
    chunks = ase.old_palette([[63, 0, 16]], skip=2, kind=kind), layer(), cel(0, [[2]])
    assert picture(*chunks, depth=8) == [[colour]]


def test_a_new_palette_wins_over_the_old_one_saved_with_it(picture):
    chunks = ase.palette([CLEAR, RED]), ase.old_palette([[1, 1, 1]] * 2), layer(), cel(0, [[1]])
    assert picture(*chunks, depth=8) == [[RED]]


def test_a_palette_change_recolours_that_frame_and_later_ones(sheet):
    first = [ase.palette([CLEAR, RED]), layer(), cel(0, [[1]])]
    cycled = sheet(first, [ase.palette([BLUE], first=1), ase.link(0, 0)], [ase.link(0, 0)], depth=8)
    assert [cycled.image(index)[0, 0].tolist() for index in range(3)] == [RED, BLUE, BLUE]


@pytest.mark.parametrize(
    "above",
    [
        [layer(flags=0)],
        [layer(flags=ase.VISIBLE | ase.REFERENCE)],
        [group(flags=0), group(level=1), layer(level=2)],
        [layer(flags=0, mode=99)],
    ],
    ids=["hidden", "reference", "in a hidden group", "hidden, of an unknown mode"],
)
def test_a_layer_that_does_not_show_is_left_out(picture, above):
    assert picture(layer(), *above, cel(0, [[RED]]), cel(len(above), [[GREEN]])) == [[RED]]


def test_a_layer_after_a_hidden_group_shows(picture):
    assert picture(group(flags=0), layer(level=1), layer(), cel(2, [[GREEN]])) == [[GREEN]]


def test_layer_and_cel_opacity_multiply(picture):
    assert picture(layer(opacity=128), cel(0, [[RED]], opacity=128)) == [[[255, 0, 0, 64]]]


def test_layer_opacity_means_nothing_in_files_from_before_it_existed(picture):
    assert picture(layer(opacity=0), cel(0, [[RED]]), flags=0) == [[RED]]


@pytest.mark.parametrize(("flags", "colour"), [(1, GREEN), (1 | ase.GROUP_BLENDING, [0, 255, 0, 51])])
def test_a_group_fades_as_one_picture_only_if_the_file_says_so(picture, flags, colour):
    layers = group(opacity=51), layer(level=1), layer(level=1)
    assert picture(*layers, cel(1, [[RED]]), cel(2, [[GREEN]]), flags=flags) == [[colour]]


@pytest.mark.parametrize(
    ("z", "colour"), [((0, 0, 0), BLUE), ((1, 0, 0), BLUE), ((2, 0, 0), RED), ((0, 0, -1), GREEN)]
)
def test_a_z_index_moves_a_cel_past_that_many_layers(picture, z, colour):
    cels = [cel(index, [[each]], z=z[index]) for index, each in enumerate([RED, GREEN, BLUE])]
    assert picture(layer(), layer(), layer(), *cels) == [[colour]]


def test_a_linked_cel_repeats_its_frame_and_an_empty_frame_is_clear(sheet):
    linked = sheet([layer(), cel(0, [[RED]])], [], [cel(0, [[BLUE]])], [ase.link(0, 0)])
    assert [linked.image(index)[0, 0].tolist() for index in range(4)] == [RED, CLEAR, BLUE, RED]


@pytest.mark.parametrize(
    ("flips", "rows"),
    [
        (0, [[RED, GREEN], [BLUE, WHITE]]),
        (ase.FLIP_X, [[GREEN, RED], [WHITE, BLUE]]),
        (ase.FLIP_Y, [[BLUE, WHITE], [RED, GREEN]]),
        (ase.FLIP_DIAGONAL, [[RED, BLUE], [GREEN, WHITE]]),
        (ase.FLIP_DIAGONAL | ase.FLIP_X, [[BLUE, RED], [WHITE, GREEN]]),
    ],
)
def test_a_tilemap_layer_places_and_flips_its_tiles(picture, flips, rows):
    tiles = ase.tileset([[[CLEAR] * 2] * 2, [[RED, GREEN], [BLUE, WHITE]]])
    chunks = tiles, ase.tile_layer(), ase.tile_cel(0, [[0, 1 | flips]], x=-1)
    assert picture(*chunks, size=(3, 2)) == [[CLEAR, *row] for row in rows]


def test_chunks_and_fields_from_later_versions_are_skipped(picture):
    chunks = ase.chunk(0x7777, b"new"), layer(tail=bytes(16)), cel(0, [[RED]])
    assert picture(*chunks, flags=1 | ase.LAYER_UUIDS) == [[RED]]


def test_a_frame_with_no_duration_takes_the_old_speed_of_the_file(sheet):
    timed = sheet(frame(layer(), milliseconds=250, old=True), frame(milliseconds=0), speed=40)
    assert [each.duration for each in timed.frames] == [0.25, 0.04]


def test_frames_overflow_onto_more_pages(sheet):
    dots = [[cel(0, [[[index, 0, 0, 255]]], x=1023, y=799)] for index in range(5)]
    large = sheet([layer(), *dots[0]], *dots[1:], size=(1024, 800))
    assert [page.shape[:2] for page in large.pages] == [(1600, 2048), (800, 1024)]
    assert [large.image(index)[-1, -1].tolist() for index in range(5)] == [[n, 0, 0, 255] for n in range(5)]


def test_a_cel_larger_than_one_band_of_work_is_whole(sheet):
    art = numbered(600, 500)
    assert np.array_equal(sheet([layer(), cel(0, art)], size=(600, 500)).image(0), art)


def test_tags_play_in_four_directions_with_repeats_and_repeated_names(sheet):
    listed = ("a", 0, 2, 0, 0), ("b", 0, 2, 1, 2), ("a", 0, 2, 2, 0), ("c", 0, 2, 3, 1), ("over", 1, 9, 0, 0)
    clips = sheet([ase.tags(*listed)], [], []).clips
    assert {name: (clip.frames, clip.length) for name, clip in clips.items()} == {
        "a": ((0, 1, 2), 0),
        "b": ((2, 1, 0), 6),
        "a#2": ((0, 1, 2, 1), 0),
        "c": ((2, 1, 0, 1), 3),
        "over": ((1, 2), 0),
    }


def test_a_slice_is_a_marker_from_each_key_to_the_next(sheet):
    keys = [(1, -2, 0, 4, 2), (3, 0, 0, 0, 0)]
    pieces = [ase.piece("box", keys), ase.piece("hand", [(0, 1, 2, 3, 4)], centre=(0, 0, 1, 1), pivot=(1, 0))]
    frames = sheet(pieces, [], [], []).frames
    box = Marker(0, 1, (-2, 0, 4, 2))
    assert [each.markers.get("box") for each in frames] == [None, box, box, None]
    assert frames[3].markers["hand"] == Marker(2, 2, (1, 2, 3, 4))


def test_only_a_cels_user_data_gives_triggers_even_on_a_hidden_layer(sheet):
    first = [
        layer(flags=0),
        ase.user_data("a note"),
        ase.tags(("walk", 0, 2, 0, 0)),
        ase.user_data("another"),
    ]
    second = [cel(0, [[RED]]), ase.chunk(0x2006, bytes(36)), ase.user_data("footstep@foot, shake")]
    third = [cel(0, [[RED]]), ase.piece("foot", []), ase.user_data("the slice's")]
    fired = (Trigger("footstep", "foot"), Trigger("shake"))
    assert sheet(first, second, third).clips["walk"].triggers == ((), fired, ())


@pytest.mark.parametrize(
    ("chunks", "message"),
    [
        ([layer("glow", mode=19), cel(0, [[RED]])], r"layer 'glow' has an unknown blend mode \(19\)"),
        ([layer(), cel(1, [[RED]])], r"is damaged at byte \d+: a cel is on layer 1"),
        ([layer(), ase.link(0, 3)], "linked to frame 4"),
        ([layer(level=1)], "layer 'art' is of kind 0, at depth 1"),
        ([layer(), ase.any_cel(0, 2, b"\1\0\1\0junk")], "layer 'art' in frame 1 are damaged"),
        ([layer(), cel(0, [[[1, 2]]])], "layer 'art' in frame 1 are not the size"),
        ([ase.tile_layer(), ase.tile_cel(0, [[1]])], "layer 'tiles' has tiles but no tileset"),
        (
            [ase.tileset([[[RED]]], external=True), ase.tile_layer(), ase.tile_cel(0, [[0]])],
            "layer 'tiles' uses tileset 'ground', whose tiles are not in this file",
        ),
        ([ase.tags(("walk", 0, 0, 4, 0))], "tag 'walk' has an unknown direction"),
    ],
)
def test_an_error_names_the_file_and_the_place(sheet, chunks, message):
    with pytest.raises(AssetError, match=f"^hero.aseprite.*{message}"):
        sheet(chunks)


def test_another_format_with_the_same_extension_is_told_apart(load):
    with pytest.raises(AssetError, match=r"swatches\.ase is not an Aseprite file"):
        load("swatches.ase", b"ASEF\0\1\0\0" + bytes(200))


def test_no_z_index_puts_a_cel_behind_the_background(picture):
    layers = ase.layer(flags=ase.VISIBLE | ase.BACKGROUND), ase.layer()
    assert picture(*layers, ase.cel(0, [[BLUE]]), ase.cel(1, [[RED]], z=-5)) == [[RED]]


@pytest.mark.parametrize("mode", range(12, 16))
def test_the_color_modes_are_normal_in_greyscale(picture, mode):
    cels = ase.cel(0, [[[50, 255]]]), ase.cel(1, [[[200, 255]]])
    assert picture(ase.layer(), ase.layer(mode=mode), *cels, depth=16) == [[[200, 200, 200, 255]]]


PANELS = ase.document(
    [
        ase.layer(),
        ase.cel(0, numbered(12, 8)),
        ase.piece("icon", [(0, -1, 6, 3, 3)], pivot=(1, 3)),
        ase.piece("panel", [(0, 2, 1, 8, 6)], centre=(1, 2, 4, 3)),
    ],
    size=(12, 8),
)


def test_the_centre_of_a_slice_gives_the_frame_its_borders(load):
    assert load("a.aseprite", PANELS).frames[0].borders == (3, 3, 5, 2)


def test_a_description_can_make_a_frame_of_each_slice(load, save):
    save("a.aseprite", PANELS)
    sheet = load("a.sheet.toml", 'source = "a.aseprite"\nslices = true')
    facts = [(frame.name, frame.pivot, frame.borders) for frame in sheet.frames]
    assert facts == [("icon", (1, 3), None), ("panel", (4, 3), (1, 2, 3, 1))]
    assert np.array_equal(sheet.image(0), np.pad(numbered(12, 8)[6:, :2], [(0, 1), (1, 0), (0, 0)]))
    assert np.array_equal(sheet.image(1), numbered(12, 8)[1:7, 2:10])
    with pytest.raises(AssetError, match=r"slices is true, but hero\.png has no Aseprite slices"):
        load("a.sheet.toml", 'source = "hero.png"\nslices = true')

"""SpriteSize: nine-slice, stretched and repeated sprites, against pictures put together with numpy."""

from dataclasses import replace

import numpy as np
import pytest

from ecs_engine import EntityError, make_sheet
from ecs_engine.components import Animator, Pivot, Sprite, SpriteSize, Transform
from ecs_engine.loaders.sheet import Rect
from tests.drawing import BLUE, RED, covered, solid

ART = np.random.default_rng(0).integers(1, 256, (7, 8, 4), np.uint8) | np.uint8([0, 0, 0, 255])
BORDERS = 2, 1, 3, 4


def picked(size, before, after, length, repeat, scroll=0):
    """The frame's pixel for each pixel along one axis."""
    at, middle = np.arange(length - before - after), size - before - after
    inner = (at - scroll) % middle if repeat else (at + 0.5) * middle // len(at)
    return np.concatenate([np.arange(before), before + inner, np.arange(size - after, size)]).astype(int)


def shown(s, size, **settings):
    """What a sprite with its top left at the picture's draws, top row first."""
    entity = s.world.spawn(Transform(0, 48), Sprite("a", pivot=Pivot.TOP_LEFT, **settings), size)
    pixels = s.draw()[::-1, :, :3].copy()
    s.world.despawn(entity)
    assert not pixels[int(size.height) :].any() and not pixels[:, int(size.width) :].any()
    return pixels[: int(size.height), : int(size.width)]


@pytest.mark.parametrize(("repeat", "width", "height"), [(False, 20, 13), (True, 21, 12), (True, 6, 6)])
@pytest.mark.parametrize("packing", ["plain", "trimmed", "turned"])
def test_borders_keep_their_size_however_an_atlas_packed_the_frame(stage, repeat, width, height, packing):
    s, art = stage(), ART.copy()
    sheet = make_sheet(art, borders=list(BORDERS))
    if packing != "plain":
        art[:2], art[:, :1], art[:, -1:] = 0, 0, 0
        page = np.rot90(art[2:, 1:-1], -1 if packing == "turned" else 0)
        frame = replace(
            sheet.frames[0], rect=Rect(3, 1, *page.shape[1::-1]), offset=(1, 2), rotated=packing == "turned"
        )
        sheet = replace(sheet, frames=(frame,), pages=(np.pad(page, ((1, 0), (3, 0), (0, 0))),))
    s.world.assets.add_sheet("a", sheet)
    rows, columns = picked(7, 1, 4, height, repeat), picked(8, 2, 3, width, repeat)
    assert np.array_equal(shown(s, SpriteSize(width, height, repeat=repeat)), art[rows][:, columns, :3])


@pytest.mark.parametrize("scroll", [0, 3, -11])
def test_a_frame_without_borders_repeats_whole_and_scrolls(stage, scroll):
    s = stage()
    s.sheet("a", ART)
    expected = ART[picked(7, 0, 0, 17, True, -scroll)][:, picked(8, 0, 0, 30, True, scroll), :3]
    assert np.array_equal(
        shown(s, SpriteSize(30, 17, repeat=True, scroll_x=scroll, scroll_y=scroll)), expected
    )


def test_border_makes_a_nine_slice_of_any_picture_and_shrinks_where_there_is_no_room(stage):
    s = stage()
    s.sheet("a", ART)
    expected = ART[picked(7, 2, 2, 13, False)][:, picked(8, 2, 2, 16, False), :3]
    assert np.array_equal(shown(s, SpriteSize(16, 13, border=2)), expected)
    assert shown(s, SpriteSize(2, 4, border=99)).any(axis=2).all()
    assert not shown(s, SpriteSize(0, 9, border=2)).size


def test_every_slice_follows_the_sprite(stage):
    s = stage()
    world, place = s.world, Transform(20, 20)
    panel = world.spawn(
        place, sprite := Sprite(s.sheet("a", solid(4, 4))), size := SpriteSize(20, 10, border=1)
    )
    world.spawn(Transform(20, 20), Sprite(s.sheet("b", solid(2, 2, BLUE))))
    assert covered(s.draw(), BLUE)
    place.x, place.rotation, sprite.tint, sprite.layer = 22, 90, RED, 1
    pixels = s.draw()
    assert covered(pixels) == covered(pixels, RED) == (17, 10, 27, 30) and not covered(pixels, BLUE)
    size.width, size.repeat = 30, True
    assert covered(s.draw()) == (17, 5, 27, 35)
    sprite.visible = False
    assert not covered(s.draw(), RED)
    sprite.visible = True
    world.remove(panel, SpriteSize)
    assert covered(s.draw(), RED) == (20, 18, 24, 22)


@pytest.mark.parametrize("rotation", [0, 17, 45])
@pytest.mark.parametrize("x", [32, 32.5, 32.3])
def test_slices_neither_part_nor_overlap(stage, rotation, x):
    s, place = stage(), Transform(x, 24.4, rotation=rotation, scale_x=1.3, scale_y=1.1)
    s.world.spawn(
        place, Sprite(s.sheet("a", solid(6, 6)), alpha=0.5), SpriteSize(31, 31, border=1, repeat=True)
    )
    assert np.ptp(s.draw()[14:34, 22:42, 0]) == 0


def test_a_new_sprite_is_cut_from_its_clips_first_frame(stage):
    s = stage()
    s.sheet("a", np.hstack([solid(4, 4, RED), solid(4, 4, BLUE)]), grid=[4, 4], clips={"on": {"frames": [1]}})
    s.world.spawn(Transform(20, 20), Sprite("a"), Animator("on"), SpriteSize(10, 10, border=1))
    assert covered(s.draw(), BLUE) == (15, 15, 25, 25)


@pytest.mark.parametrize(
    ("size", "message"),
    [
        (SpriteSize(np.nan, 4), r"entity 1 has SpriteSize\.width = nan"),
        (SpriteSize(1e300, 1e300, repeat=True), "entity 1 has a SpriteSize that repeats .* 262,144 times"),
    ],
)
def test_a_wild_size_is_refused_and_can_be_mended(stage, size, message):
    s = stage()
    s.world.spawn(Transform(8, 8), Sprite(s.sheet("a", solid(2, 2))), size := replace(size))
    with pytest.raises(EntityError, match=message):
        s.draw()
    size.width = size.height = 4
    assert covered(s.draw()) == (6, 6, 10, 10)

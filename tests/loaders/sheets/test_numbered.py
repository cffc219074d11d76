"""Patterns of numbered pictures."""

import numpy as np
import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.assets import Assets
from tests.loaders.sheets.samples import numbered


@pytest.fixture
def assets(tmp_path, save):
    for number in (10, 2, 1):
        save(f"hero/walk_{number}.png", numbered(number, 3))
    return Assets(tmp_path)


def widths(sheet, clip=""):
    return [sheet.frames[index].size[0] for index in sheet.clip(clip).frames]


@pytest.mark.parametrize("name", ["hero/walk_*.png", "HERO\\Walk_*.PNG", "hero/*", "./hero/*_*.png"])
def test_pictures_come_in_natural_order_and_make_a_clip(assets, save, name):
    save("hero/._walk_1.png", b"what macOS leaves")
    save("hero/Thumbs.db", b"what Windows leaves")
    sheet = assets.sheet(name)
    assert widths(sheet) == widths(sheet, "walk") == [1, 2, 10]
    assert np.array_equal(sheet.image(sheet.frame_index("walk_10.png")), numbered(10, 3))


def test_each_run_of_names_is_a_clip(assets, save):
    for name in "Walk_3.PNG", "Jump (1).png", "Jump (2).png", "portrait.png", "7.png":
        save(f"hero/{name}", numbered(3, 3))
    clips = assets.sheet("hero/*.png").clips
    assert {name: len(clip.frames) for name, clip in clips.items()} == {"Jump": 2, "walk": 4}


def test_folders_may_name_the_clips(assets, save):
    for name in "run/2", "run/10", "idle/1":
        save(f"bat [old]/{name}.png", numbered(len(name), 1))
    sheet = assets.sheet("bat [old]/*/*.png")
    assert (list(sheet.clips), widths(sheet, "run")) == (["idle", "run"], [5, 6])


def test_pictures_of_any_size_stay_whole_across_pages(assets, save):
    sizes = [(1500, 2), (600, 3), (2100, 1), (1, 2047), (2048, 2), (5, 5)]
    for index, size in enumerate(sizes):
        save(f"big{index}.png", numbered(*size))
    sheet = assets.sheet("big*.png")
    assert all(np.array_equal(sheet.image(index), numbered(*size)) for index, size in enumerate(sizes))
    assert [page.shape[:2] for page in sheet.pages] == [(5, 1500), (1, 2100), (2047, 1), (7, 2048)]


@pytest.mark.parametrize("name", ["hero/walk_*.png", "hero/walk.sheet.toml"])
def test_a_file_that_is_added_saved_or_removed_reloads_the_sheet(assets, save, tmp_path, name):
    save("hero/walk.sheet.toml", 'source = "walk_*.png"')
    assets.sheet(name)
    save("hero/jump_1.png", numbered(1, 1))
    assert assets.reload_changed() == []
    for change, expected in [
        (lambda: save("hero/walk_3.png", numbered(3, 3)), [1, 2, 3, 10]),
        (lambda: save("hero/walk_3.png", numbered(4, 3)), [1, 2, 4, 10]),
        ((tmp_path / "hero/walk_1.png").unlink, [2, 4, 10]),
    ]:
        change()
        assert assets.reload_changed() == [name]
        assert widths(assets.sheet(name), "walk") == expected


def test_errors_name_the_pattern_or_the_picture(assets, save):
    with pytest.raises(AssetError, match=r"^hero/run_\*.png: no picture in .* matches"):
        assets.sheet("hero/run_*.png")
    save("hero/walk_3.png", b"")
    with pytest.raises(AssetError, match=r"^hero/walk_3\.png is empty"):
        assets.sheet("hero/walk_*.png")

"""Hot reload."""

import os
from pathlib import Path

import numpy as np
import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders import files
from ecs_engine.loaders.assets import Assets
from tests.loaders.sheets.samples import BLUE, DESCRIPTION, GREEN, RED, atlas, png

NAME = "hero.sheet.toml"


def flat(colour):
    return png(np.full((8, 16, 4), colour))


def colour_of(assets, name=NAME):
    return assets.sheet(name).image(0)[0, 0].tolist()


def poll(assets):
    """What a few polls in a row reload."""
    return [name for _ in range(3) for name in assets.reload_changed()]


@pytest.fixture
def assets(save, tmp_path):
    """With a red sheet loaded."""
    save("hero.png", flat(RED))
    save(NAME, DESCRIPTION)
    assets = Assets(tmp_path)
    assets.sheet(NAME)
    return assets


def test_nothing_is_reloaded_while_nothing_changes(assets, save):
    sheet = assets.sheet(NAME)
    save("other.png", flat(BLUE))
    assert (poll(assets), assets.version) == ([], 0)
    assert assets.sheet(NAME) is sheet


def test_a_file_renamed_in_with_equal_size_and_an_older_date_reloads_once(assets, save, tmp_path):
    save("hero.tmp", flat(BLUE))
    os.utime(tmp_path / "hero.tmp", (1e9, 1e9))
    assert (tmp_path / "hero.tmp").stat().st_size == (tmp_path / "hero.png").stat().st_size
    (tmp_path / "hero.png").unlink()
    assert (poll(assets), colour_of(assets)) == ([], RED)
    (tmp_path / "hero.tmp").rename(tmp_path / "hero.png")
    assert (poll(assets), colour_of(assets)) == ([NAME], BLUE)


def test_half_written_files_keep_the_last_good_art_and_warn_once_each(assets, save, caplog):
    whole = flat(BLUE)
    for part in (b"", whole[: len(whole) // 2]):
        save("hero.png", part)
        assert (poll(assets), colour_of(assets), assets.version) == ([], RED, 0)
    save("hero.png", whole)
    assert (poll(assets), colour_of(assets), assets.version) == ([NAME], BLUE, 1)
    assert caplog.messages == [
        f"Keeping the last good version of {NAME}: hero.png is empty",
        f"Keeping the last good version of {NAME}: hero.png is cut off. Save it again.",
    ]


def test_editing_only_the_png_reloads_every_sheet_made_from_it(assets, save):
    save("hero.json", atlas())
    save("extra.sheet.toml", 'source = "hero.json"')
    names = [NAME, "hero.png", "extra.sheet.toml"]
    assert [colour_of(assets, name) for name in names] == [RED] * 3
    save("hero.png", flat(BLUE))
    assert poll(assets) == names
    assert [colour_of(assets, name) for name in names] == [BLUE] * 3


def test_a_save_within_one_tick_of_a_coarse_file_clock_is_noticed(save, tmp_path, monkeypatch):
    stamp = files._stamp(tmp_path / "hero.png")
    monkeypatch.setattr(files, "_stamp", lambda path: stamp)
    monkeypatch.setattr(files.time, "time_ns", lambda: stamp.modified)
    assets = Assets(tmp_path)
    assets.sheet("hero.png")
    save("hero.png", flat(BLUE))
    assert (poll(assets), colour_of(assets, "hero.png")) == (["hero.png"], BLUE)


def test_a_sheet_saved_before_its_new_image_waits_for_it_and_then_watches_it(assets, save):
    save(NAME, DESCRIPTION.replace("hero.png", "new.png"))
    assert (poll(assets), colour_of(assets)) == ([], RED)
    for colour in (GREEN, BLUE):
        save("new.png", flat(colour))
        assert (poll(assets), colour_of(assets)) == ([NAME], colour)
    save("hero.png", flat(GREEN))
    assert poll(assets) == []


def test_a_file_locked_by_the_editor_loads_once_it_is_let_go(assets, save, monkeypatch, caplog):
    def locked(path):
        raise PermissionError(13, "Permission denied")

    save("hero.png", flat(BLUE))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", locked)
        assert (poll(assets), len(caplog.messages)) == ([], 1)
    assert (poll(assets), colour_of(assets)) == ([NAME], BLUE)


def test_a_first_load_that_failed_is_tried_afresh(assets, save):
    with pytest.raises(AssetError):
        assets.sheet("late.png")
    save("late.png", flat(BLUE))
    assert colour_of(assets, "late.png") == BLUE


def test_a_games_own_reader_is_reloaded_and_may_raise_anything(assets, save, caplog):
    def read_number(path, files):
        return int(files.read_text(path))

    save("speed.txt", "1")
    assert assets.load("speed.txt", read_number) == 1
    save("speed.txt", "fast")
    assert (poll(assets), assets.load("speed.txt", read_number), len(caplog.messages)) == ([], 1, 1)
    save("speed.txt", "2")
    assert (poll(assets), assets.load("speed.txt", read_number)) == (["speed.txt"], 2)


def test_a_loaded_sheet_cannot_be_changed_by_accident(assets):
    assets.sheet(NAME).image(0)[:] = 0
    assert colour_of(assets) == RED
    with pytest.raises(ValueError, match="read-only"):
        assets.sheet(NAME).pages[0][:] = 0

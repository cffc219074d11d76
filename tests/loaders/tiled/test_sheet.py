import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.assets import Assets
from tests.loaders.tiled.maps import BLUE, RED, load_map, save_map, tileset

FLICKER = [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 50}]


@pytest.mark.parametrize("name", ["level.tmj", "level.json"])
def test_a_map_is_a_sheet_of_gids_with_a_clip_for_each_animated_tile(tmp_path, name):
    tiles = tileset({"id": 0, "type": "torch", "animation": FLICKER}, firstgid=5)
    save_map(tmp_path, name=name, tilesets=[tiles])
    sheet = Assets(tmp_path).sheet(name)
    assert [tuple(sheet.image(gid)[0, 0]) for gid in (4, 5, 7)] == [(0, 0, 0, 0), RED, BLUE]
    assert sheet.clips["torch"] == sheet.clips["5"]
    assert (sheet.clips["5"].frames, sheet.clips["5"].durations) == ((6, 7), (0.1, 0.05))


def test_gids_too_high_for_a_sheet_are_refused(tmp_path):
    save_map(tmp_path, tilesets=[tileset(firstgid=10**8)])
    with pytest.raises(AssetError, match="its gids go up to 100,000,003"):
        Assets(tmp_path).sheet("level.tmj")


def test_an_animation_stops_at_a_frame_without_a_duration(tmp_path):
    animation = [FLICKER[0], {"tileid": 3, "duration": 0}, FLICKER[1]]
    frames = load_map(tmp_path, tilesets=[tileset({"id": 0, "animation": animation})]).tile(1).frames
    assert [number for number, _ in frames] == [1, 3]
    assert frames[1][1] > 365 * 24 * 3600

"""Public art files, against the counts and the reference pictures that come with them."""

import json

import numpy as np
import pytest

from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.files import Files


def expected_under(corpus, folder):
    everything = json.loads((corpus / "expected.json").read_text(encoding="utf-8"))
    return {name: facts for name, facts in everything.items() if name.startswith(folder)}


def cycle_of(tag):
    frames = list(range(tag["from"], tag["to"] + 1))
    if tag["direction"].endswith("reverse"):
        frames.reverse()
    return tuple(frames + frames[::-1][1:-1] if tag["direction"].startswith("pingpong") else frames)


def visible(pixels):
    return pixels * (pixels[..., 3:] > 0)


def test_json_sheets_have_their_frames_clips_durations_and_slices(corpus):
    expected = expected_under(corpus, "sheets/")
    assert len(expected) >= 13
    for name, facts in expected.items():
        sheet = Assets(corpus).sheet(name)
        animations = json.loads((corpus / name).read_bytes()).get("animations", {})
        tags = {tag: clip.frames for tag, clip in sheet.clips.items() if tag not in animations}
        assert len(sheet.frames) == facts["frames"], name
        assert tags == {tag: cycle_of(span) for tag, span in facts["clips"].items()}, name
        assert list(sheet.marker_names) == facts["slices"], name
        if facts["durations_ms"]:
            assert [frame.duration * 1000 for frame in sheet.frames] == pytest.approx(
                facts["durations_ms"]
            ), name
        for animation, frames in animations.items():
            assert [sheet.frames[index].name for index in sheet.clips[animation].frames] == frames, name


def test_native_files_match_their_reference_pictures(corpus):
    expected = expected_under(corpus, "aseprite/")
    assert len(expected) >= 16
    for name, facts in expected.items():
        sheet = Assets(corpus).sheet(name)
        assert [list(frame.size) for frame in sheet.frames] == [facts["size"]] * facts["frames"], name
        assert list(sheet.clips) == facts["clips"], name
        for index, picture in enumerate(facts["reference_pngs"]):
            reference = Files().read_image(corpus / picture)
            assert np.array_equal(visible(sheet.image(index)), visible(reference)), picture


@pytest.mark.parametrize("name", ["man", "countAndColours"])
def test_a_native_file_and_its_json_export_are_the_same_sheet(corpus, name):
    native = Assets(corpus).sheet(f"aseprite/peachy/{name}.aseprite")
    exported = Assets(corpus).sheet(f"sheets/peachy/{name}.json")
    assert native.clips == exported.clips
    for index in range(len(native.frames)):
        assert np.array_equal(visible(native.image(index)), visible(exported.image(index)))


def test_rotated_trimmed_frames_look_like_the_same_art_packed_upright(corpus):
    packed = Assets(corpus).sheet("sheets/pixijs-tests/building1.json")
    upright = Assets(corpus).sheet("sheets/pixijs-tests/multi-pack-0.json")
    rotated = [frame.name for frame in packed.frames if frame.rotated]
    assert rotated
    for name in rotated:
        found = visible(packed.image(packed.frame_index(name))).astype(float)
        halved = visible(upright.image(upright.frame_index(name))).reshape(32, 2, 32, 2, 4).mean(axis=(1, 3))
        errors = [np.abs(np.rot90(found, turns) - halved).mean() for turns in range(4)]
        assert np.argmin(errors) == 0, name


@pytest.mark.parametrize(
    ("name", "frames", "clip", "length"),
    [
        ("gif/arcade/anim.gif", 8, "", 8),
        ("gif/image-gif/anim-gr.gif", 2, "", 2),
        ("libgdx/flame_texturepacker/FlameAtlasMap.atlas", 12, "robot_walk", 8),
        ("libgdx/gdx-ai/uiskin.atlas", 30, "", 30),
        ("libgdx/libgdx-demo-pax-britannica/pack.atlas", 71, "", 71),
        ("starling/kenney-enemies/spritesheet_enemies.xml", 24, "enemyFloating", 4),
        ("starling/kenney-robot/character_robot_sheet.xml", 45, "walk", 8),
        ("starling/starling-framework/atlas.xml", 23, "flight", 14),
        ("aseprite/asefile/layers_and_tags_*.png", 4, "layers_and_tags", 4),
    ],
)
def test_other_formats_have_their_frames_and_clips(corpus, name, frames, clip, length):
    sheet = Assets(corpus).sheet(name)
    assert (len(sheet.frames), len(sheet.clip(clip).frames)) == (frames, length)


def test_the_robot_that_libgdx_turned_looks_like_the_robot_in_xml(corpus):
    packed = Assets(corpus).sheet("libgdx/flame_texturepacker/FlameAtlasMap.atlas")
    upright = Assets(corpus).sheet("starling/kenney-robot/character_robot_sheet.xml")
    assert any(packed.frames[index].rotated for index in packed.clips["robot_walk"].frames)
    for large, small in zip(packed.clips["robot_walk"].frames, upright.clips["walk"].frames, strict=True):
        halved = packed.image(large)[..., 3].reshape(128, 2, 96, 2).mean(axis=(1, 3))
        assert np.abs(halved - upright.image(small)[..., 3]).mean() < 3

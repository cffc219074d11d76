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

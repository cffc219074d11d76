"""Which frames Aseprite's tags play."""

import pytest

from tests.loaders.sheets import ase
from tests.loaders.sheets.samples import box, tag


def export(names, *tags, **meta):
    frames = [{"filename": f"{name}.aseprite", "frame": box(0, 0, 1, 1), "duration": 100} for name in names]
    return {"frames": frames, "meta": {"image": "hero.png", "frameTags": list(tags), **meta}}


SIX = [f"a {number}" for number in range(6)]


@pytest.mark.parametrize(
    ("names", "spans", "expected"),
    [
        (["hero 0", "hero 1", "bat 0", "bat 1"], [(0, 1), (0, 1)], [(0, 1), (2, 3)]),
        (["a #x 0", "a #x 1", "a #y 0", "a #y 1"], [(0, 1), (1, 2)], [(0, 1), (2, 3)]),
        (["a #x", "a #y 0", "a #y 1"], [(3, 3), (7, 8)], [(0,), (1, 2)]),
        (["a 1", "a 2", "a 4", "a 5"], [(1, 2), (3, 5)], [(0, 1), (2, 3)]),
        (["a (top) 0", "a (top) 1", "a (low) 0", "a (low) 1"], [(0, 0), (1, 1)], [(0,), (1,)]),
        (["a 1", "a 2", "a 3", "a 4"], [(0, 0), (1, 2)], [(0,), (1, 2)]),
        (["x 0", "x 1", "y 0", "y 1", " 0"], [(0, 1), (2, 3)], [(0, 1), (2, 3)]),
    ],
    ids=["sprites", "split tags", "lone frame", "ignore empty", "split layers", "from one", "named by tag"],
)
def test_from_and_to_count_in_the_tags_own_sprite(load, names, spans, expected):
    sheet = load("a.json", export(names, tag("x", *spans[0]), tag("y", *spans[1])))
    assert [sheet.clips[name].frames for name in "xy"] == expected


def test_tags_that_could_be_any_sprites_count_in_the_sheet_with_a_warning(load, caplog):
    sheet = load("a.json", export(["hero 0", "hero 1", "bat 0", "bat 1"], tag("x", 0, 1)))
    assert sheet.clips["x"].frames == (0, 1)
    assert "a.json: meta.frameTags does not say which of the 2 sprites" in caplog.text


def test_slices_and_triggers_follow_their_frames_when_empty_ones_are_left_out(load):
    slices = [{"name": "hit", "keys": [{"frame": 2, "bounds": box(0, 0, 1, 1)}]}]
    layers = [{"cels": [{"frame": 3, "data": "step"}]}]
    sheet = load("a.json", export(["a 0", "a 3", "a 4"], tag("x", 0, 4), slices=slices, layers=layers))
    assert [(len(frame.markers), len(frame.triggers)) for frame in sheet.frames] == [(0, 0), (1, 1), (1, 0)]


@pytest.mark.parametrize(
    ("direction", "inner", "expected"),
    [
        ("forward", [tag("in", 1, 2)], "01234"),
        ("forward", [tag("in", 1, 2, repeat="2")], "0121234"),
        ("forward", [tag("in", 1, 3, "reverse")], "03214"),
        ("forward", [tag("in", 1, 3, "pingpong")], "0123214"),
        ("forward", [tag("in", 1, 3, "pingpong_reverse", repeat=3)], "032123214"),
        ("reverse", [tag("in", 1, 3, "pingpong")], "4321230"),
        ("pingpong", [tag("in", 1, 2, repeat=2)], "012123432121"),
        ("forward", [tag("in", 0, 2, repeat=2), tag("core", 0, 0, repeat=2)], "0012001234"),
        ("forward", [tag("same", 0, 4, "reverse"), tag("overlaps", 3, 5, repeat=2)], "01234"),
    ],
)
def test_a_tag_inside_a_tag_plays_with_its_direction_and_repeats(load, direction, inner, expected):
    clip = load("a.json", export(SIX, tag("out", 0, 4, direction), *inner)).clips["out"]
    assert "".join(map(str, clip.frames)) == expected


def test_a_description_counts_a_clips_frames_without_the_repeats_inside_it(load, save):
    save("a.aseprite", ase.document([ase.tags(("out", 0, 2, 0, 1), ("in", 1, 1, 0, 2))], [], []))
    more = 'durations = [1, 2, 3]\ntriggers = [{ name = "a", frame = 1 }, { name = "b", frame = 2 }]'
    clip = load("a.sheet.toml", f'source = "a.aseprite"\n[clips.out]\n{more}').clips["out"]
    assert (clip.durations, clip.length) == ((1, 2, 2, 3), 4)
    assert [[each.name for each in fired] for fired in clip.triggers] == [[], ["a"], ["a"], ["b"]]


@pytest.mark.parametrize("inner", [[2], range(5)], ids=["one", "nested"])
def test_repeats_that_are_too_long_to_unroll_are_left_out_with_a_warning(load, caplog, inner):
    tags = [tag("in", 0, last, repeat=60_000) for last in inner]
    sheet = load("a.json", export(SIX, tag("out", 0, 5), *tags))
    assert (sheet.clips["out"].frames, sheet.clips["in"].repeat) == ((0, 1, 2, 3, 4, 5), 60_000)
    assert "tags inside tags: a.json" in caplog.text

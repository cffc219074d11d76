"""Whatever is done to a file, it gives an AssetError or a sheet that can be used."""

import copy
import functools
import operator
import random
import tomllib

import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.sheets import make_sheet
from tests.loaders.sheets import ase
from tests.loaders.sheets.samples import (
    BLINK,
    DESCRIPTION,
    LIBGDX,
    OLD_LIBGDX,
    STARLING,
    as_bytes,
    atlas,
    box,
    numbered,
    png,
    tag,
)

TRIALS = 300

EXPORT = atlas(
    2,
    frameTags=[tag("walk", 0, 1, "pingpong", repeat="2"), tag("hold", 1, 1, repeat=2)],
    slices=[
        {
            "name": "foot",
            "keys": [
                {"frame": 0, "bounds": box(0, 0, 2, 2), "pivot": {"x": 1, "y": 1}, "center": box(0, 0, 1, 1)}
            ],
        }
    ],
    layers=[{"name": "art", "cels": [{"frame": 1, "data": "step"}]}],
)
PACKED = {
    "textures": [
        {
            "image": "hero.png",
            "frames": [
                {**frame, "rotated": True, "pivot": {"x": 0, "y": 1}, "vertices": [[0, 0]]}
                for frame in atlas(2, array=True)["frames"]
            ],
        }
    ],
    "animations": {"run": ["hero 1", "hero 0.png"]},
    "meta": {"related_multi_packs": ["packed.json"]},
}
FILES = {
    "plain.png": png(numbered(4, 4)),
    "hero.aseprite": ase.everything(),
    "blink.gif": BLINK,
    "hero.xml": as_bytes(STARLING),
    "new.atlas": as_bytes(LIBGDX),
    "old.atlas": as_bytes(OLD_LIBGDX),
    "export.json": as_bytes(EXPORT),
    "packed.json": as_bytes(PACKED),
    "hero.sheet.toml": as_bytes(DESCRIPTION),
}
WRONG_VALUES = [
    None,
    True,
    -1,
    0,
    0.5,
    7,
    10**400,
    float("inf"),
    "",
    "\0",
    "\ud800",
    [],
    [[]],
    [0, 0],
    {},
    {"x": 1},
]


def use_unless_refused(make, *arguments, **options):
    """Return whether the sheet loaded. An error must name the file."""
    try:
        sheet = make(*arguments, **options)
    except AssetError as error:
        assert make is make_sheet or arguments[0] in str(error)
        return False
    for index, frame in enumerate(sheet.frames):
        assert sheet.image(index).shape == (frame.size[1], frame.size[0], 4)
        left, top, right, bottom = frame.borders or (0, 0, 0, 0)
        assert 0 <= left <= frame.size[0] - right and 0 <= top <= frame.size[1] - bottom
    for clip in [*sheet.clips.values(), sheet.clip("")]:
        assert 0 < len(clip.frames) == len(clip.durations) == len(clip.markers) == len(clip.triggers)
        assert all(0 <= index < len(sheet.frames) for index in clip.frames)
        assert min(clip.durations) > 0
    return True


def places(tree, path=()):
    yield path
    if isinstance(tree, dict | list):
        for key in tree if isinstance(tree, dict) else range(len(tree)):
            yield from places(tree[key], (*path, key))


def with_each_value_wrong(tree):
    for *parents, key in filter(None, places(tree)):
        for value in WRONG_VALUES:
            changed = copy.deepcopy(tree)
            functools.reduce(operator.getitem, parents, changed)[key] = value
            yield changed


@pytest.mark.parametrize("name", FILES)
def test_a_cut_file_is_refused(load, name):
    whole = FILES[name]
    assert use_unless_refused(load, name, whole)
    loaded = [whole[:end] for end in range(len(whole)) if use_unless_refused(load, name, whole[:end])]
    # TOML and libGDX have no closing mark, so a cut after a whole value leaves a shorter, sound file.
    # A GIF keeps its whole frames.
    assert not loaded or name.endswith((".toml", ".atlas", ".gif"))


@pytest.mark.parametrize("name", FILES)
def test_corrupted_bytes(load, name):
    chance, refused = random.Random(name), 0
    for _ in range(TRIALS):
        data = bytearray(FILES[name])
        for _ in range(chance.randint(1, 3)):
            at, byte = chance.randrange(len(data)), chance.choice([0, 1, 255, chance.randrange(256)])
            data[at : at + chance.choice([1, 1, 1, 0, 4])] = [byte]
        refused += not use_unless_refused(load, name, bytes(data))
    assert refused


@pytest.mark.parametrize("content", [EXPORT, PACKED], ids=["export", "packed"])
def test_a_wrong_value_anywhere_in_an_atlas(load, content):
    outcomes = {use_unless_refused(load, "packed.json", each) for each in with_each_value_wrong(content)}
    assert outcomes == {True, False}


def test_a_wrong_value_anywhere_in_a_description():
    keys = {key: value for key, value in tomllib.loads(DESCRIPTION).items() if key != "image"}
    keys |= {"borders": {"0": [1, 1, 1, 1]}, "color_key": [255, 0, 255]}
    outcomes = {
        use_unless_refused(make_sheet, numbered(16, 8), **each) for each in with_each_value_wrong(keys)
    }
    assert outcomes == {True, False}

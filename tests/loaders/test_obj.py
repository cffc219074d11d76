import math
import re

import pytest

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.assets import Assets

BLENDER = """\
# Blender 4.2
mtllib floor.mtl
o Floor
v 0.000000 0.000000 0.000000
v 4.000000 0.000000 0.000000
v 4.000000 0.000000 -2.000000
v 0.000000 0.000000 -2.000000
v 8.000000 1.000000 0.000000
v 8.000000 1.000000 -2.000000
vn -0.0000 1.0000 -0.0000
vt 0.000000 0.000000
s 0
usemtl Carpet
f 1/1/1 2/1/1 3/1/1 4/1/1
f 2//1 5//1 6//1 3//1
"""
Z_UP = "v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nf -4 -3 -2 -1\nv 8 0 1\nv 8 2 1\nf 2 -2 -1\nf 2/1 6/1 3/1\nl 1 2"
CELLS = [[(0, 0, 0), (0, 2, 0), (4, 0, 0), (4, 2, 0)], [(4, 0, 0), (4, 2, 0), (8, 0, 1), (8, 2, 1)]]


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        (tmp_path / "floor.obj").write_bytes(content.encode() if isinstance(content, str) else content)
        return Assets(tmp_path).navmesh("floor.obj", **options)

    return load


@pytest.mark.parametrize(
    "content",
    [
        BLENDER,
        Z_UP,
        BLENDER.replace("\n", "\r\n").encode("utf-8-sig"),
        BLENDER.encode("utf-16"),
        BLENDER.replace("Floor", "Büro").encode("cp1252"),
        BLENDER.replace(" ", " \t").replace("\n", " # note\n\n  "),
        BLENDER.replace(".000000", ",000000"),
        BLENDER.replace("4.000000", "+0.4E+01"),
        BLENDER.replace("00\nv ", "00 0.5 0.5 0.5\nv "),
        BLENDER.replace(" 3/1/1", " \\\n3/1/1"),
        BLENDER.replace("usemtl Carpet", "usemtl C:\\art\\"),
    ],
    ids=range(11),
)
def test_one_floor_written_many_ways(load, content):
    assert sorted(map(sorted, load(content).cells)) == CELLS


def test_scale_turns_units_into_pixels(load):
    assert load(BLENDER, scale=32).height((192, 32)) == 16


def test_up_overrules_the_guess_for_a_floor_that_is_all_steep(load):
    steep = "v 0 0 0\nv 1 0 0\nv 0 1 2\nf 1 2 3"
    assert load(steep, up="z").height((0, 1)) == 2


def test_a_concave_n_gon_keeps_its_notch(load):
    mesh = load("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6")
    assert [mesh.height(point) for point in [(1.2, 1.2), (0.5, 1.5)]] == [None, 0]


def test_the_same_request_gives_the_same_mesh(tmp_path):
    (tmp_path / "floor.obj").write_text(BLENDER, "utf-8")
    assets = Assets(tmp_path)
    assert (
        assets.navmesh("floor.obj") is assets.navmesh("floor.obj") is not assets.navmesh("floor.obj", scale=2)
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no faces"),
        ("v 0 0 0", "no faces"),
        ('{"asset": 1}', "line 1 starts with"),
        ("v 0 0", "line 1: a vertex needs three numbers"),
        ("v 0 nan 0", "line 1: a vertex needs three finite numbers"),
        (BLENDER + "f 1 2", "the face on line 16 has 2 corners"),
        (BLENDER + "f 1 2 7", "the face on line 16 uses vertex 7, but there are 6"),
        (BLENDER + "f 0 1 2", "the face on line 16 uses vertex 0"),
        (BLENDER + "f -7 1 2", "the face on line 16 uses vertex -7"),
        (BLENDER + "f 1 2 x", "line 16: a face's corner"),
        (BLENDER + "f 1 2 2", "the face on line 16, with corners"),
        (BLENDER + "f 1 2 3 4", "the face on line 14 and the face on line 16 overlap"),
        (BLENDER + "v 0 3 0\nf 1 2 7", "stands upright"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_named_with_the_line_at_fault(load, content, message):
    with pytest.raises(AssetError, match=f"floor.obj: .*{re.escape(message)}"):
        load(content)


@pytest.mark.parametrize("options", [{"up": "x"}, {"scale": 0}, {"scale": math.nan}])
def test_bad_options_are_refused(load, options):
    with pytest.raises(AssetError, match=f"floor.obj: {next(iter(options))} must be"):
        load(BLENDER, **options)

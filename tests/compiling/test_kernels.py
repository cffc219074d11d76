"""The compiled kernels against the Python that they were translated from."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from ecs_engine.core.extension import ROOT, SOURCE_FOLDERS
from ecs_engine.core.kernels import COMPILED, Record
from ecs_engine.geometry.grid import Entry, empty_grid, sort_items

compiled = pytest.mark.skipif(COMPILED is None, reason="the kernels run uncompiled")
in_a_checkout = pytest.mark.skipif(not (ROOT / "components").is_dir(), reason="needs the source")

PILE = """
from ecs_engine import World
from ecs_engine.components import *
from ecs_engine.systems import standard_systems
world = World(standard_systems())
world.spawn(Transform(y=-8), AABB(400, 16))
world.spawn(Transform(30, 0), Polygon([(0, 0), (60, 0), (60, 30)]))
for i in range(12):
    shape = (AABB(8, 8), Sphere(4), Capsule(3, 5))[i % 3]
    world.spawn(Transform(i * 5, 40 + i * 9), Velocity(), Gravity(), shape, Body())
for _ in range(60):
    world.step()
print(world.state_hash())
"""


def python(code, *, jit="", cwd=None):
    environment = os.environ | {"ECS_ENGINE_JIT": jit}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, cwd=cwd, capture_output=True, encoding="utf-8")


def test_compiled_checked_and_uncompiled_kernels_agree_to_the_bit():
    hashes = [python(PILE, jit=jit).stdout for jit in ("", "checked", "0")]
    assert hashes[0].strip() and hashes == hashes[:1] * 3


def test_an_uncompiled_kernel_is_a_function_that_a_debugger_can_enter():
    code = "from ecs_engine.geometry.sweep import sweep; print(type(sweep) is type(lambda: 0))"
    assert (python(code, jit="0").stdout.strip(), python(code).stdout.strip()) == ("True", "False")


@compiled
@pytest.mark.parametrize("items", [np.zeros(4), Entry.zeros(8)[::2]], ids=["wrong items", "with gaps"])
def test_an_array_of_the_wrong_layout_is_refused(items):
    with pytest.raises((TypeError, ValueError), match=r"expected|contiguous"):
        sort_items(empty_grid(4)._replace(items=items), 4, 0.0)


@pytest.mark.skipif(os.environ.get("ECS_ENGINE_JIT") not in ("checked", "0"), reason="unchecked")
def test_an_index_out_of_bounds_is_an_error_when_checked():
    with pytest.raises(IndexError):
        sort_items(empty_grid(3), 4, 0.0)


def test_a_record_may_not_use_a_name_that_numpy_would_hide():
    with pytest.raises(TypeError, match="size"):

        class Tile(Record):
            size: float


@pytest.fixture
def checkout(tmp_path):
    for folder in SOURCE_FOLDERS:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@in_a_checkout
def test_an_extension_older_than_a_constant_that_it_uses_is_refused(checkout):
    edit(checkout / "ecs_engine/geometry/tolerances.py", "TOUCH = 1e-3", "TOUCH = 2e-3")
    assert "older than its source" in python("from ecs_engine import World", cwd=checkout).stderr
    assert python("from ecs_engine import World", cwd=checkout, jit="0").returncode == 0


@in_a_checkout
def test_an_edit_outside_the_kernels_needs_no_new_build(checkout):
    edit(checkout / "ecs_engine/geometry/tolerances.py", "How close", "How near")
    assert python("from ecs_engine import World", cwd=checkout).returncode == 0


@in_a_checkout
def test_the_build_imports_only_what_it_requires():
    code = """
import sys
sys.modules |= dict.fromkeys(["OpenGL", "PIL", "msgspec", "pygame", "zstandard"])
from ecs_engine.compiling.__main__ import source_of
print(len(source_of("ecs_engine._native")))
"""
    result = python(code)
    assert (result.stderr, int(result.stdout or 0) > 0) == ("", True)

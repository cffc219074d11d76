"""Kernels across processes: what is compiled, what is read from disk, and what runs when neither works."""

import os
import subprocess
import sys

import pytest

CALLEE = """
from ecs_engine.core import jit

FACTOR = {factor}

@jit.kernel
def scaled(number):
    return FACTOR * number + {addend}
"""

PROGRAM = """
import sys
from callee import scaled
from ecs_engine.core import jit

@jit.kernel
def answer(number):
    return scaled(number)

print(answer(20), "compiled" if "numba" in sys.modules else "read")
"""


def run(folder, factor=2, addend=2, program=PROGRAM, **environment):
    (folder / "callee.py").write_text(CALLEE.format(factor=factor, addend=addend))
    (folder / "program.py").write_text(program)
    environment = os.environ | {"ECS_ENGINE_JIT": "", "ECS_ENGINE_CACHE": str(folder / "cache")} | environment
    done = subprocess.run(
        [sys.executable, "-B", "program.py"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), done.stderr


def test_a_kernel_is_compiled_once_until_a_callee_or_a_constant_in_another_file_is_edited(tmp_path):
    pytest.importorskip("numba")
    assert run(tmp_path, PYTHONHASHSEED="1") == ("42 compiled", "")
    assert run(tmp_path, PYTHONHASHSEED="2") == ("42 read", "")
    assert run(tmp_path, addend=3) == ("43 compiled", "")
    assert run(tmp_path, factor=3) == ("62 compiled", "")


def test_a_damaged_cache_costs_one_compile(tmp_path):
    pytest.importorskip("numba")
    run(tmp_path)
    [path] = (tmp_path / "cache").iterdir()
    whole = path.read_bytes()
    for damaged in (b"", whole[:-1], whole[:-200] + bytes([whole[-200] ^ 1]) + whole[-199:]):
        path.write_bytes(damaged)
        assert run(tmp_path) == ("42 compiled", "")
    assert run(tmp_path) == ("42 read", "")


def test_code_for_another_processor_is_not_used(tmp_path):
    pytest.importorskip("numba")
    elsewhere = "from ecs_engine.core.native import machine\nmachine._processor = lambda: ('generic', '')"
    assert run(tmp_path, program=elsewhere + PROGRAM) == ("42 compiled", "")
    assert run(tmp_path) == ("42 compiled", "")


def test_a_numba_whose_internals_are_untried_compiles_too(tmp_path):
    pytest.importorskip("numba")
    untried = "from ecs_engine.core.native import translator\ntranslator.TRIED_WITH = ()"
    assert run(tmp_path, program=untried + PROGRAM) == ("42 compiled", "")
    assert run(tmp_path) == ("42 read", "")


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    output, warnings = run(tmp_path)
    assert (output.split()[0], warnings) == ("42", "")


@pytest.mark.parametrize("library", ["numba", "llvmlite"])
def test_a_library_that_cannot_be_imported_costs_one_warning(tmp_path, library):
    pytest.importorskip("numba")
    (tmp_path / f"{library}.py").write_text("raise ImportError('needs an older numpy')")
    output, warnings = run(tmp_path)
    assert output == "42 read" and warnings.count("needs an older numpy") == 1


def test_an_index_out_of_bounds_raises_when_checked(tmp_path):
    pytest.importorskip("numba")
    program = """
import numpy as np
from ecs_engine.core import jit

@jit.kernel
def third(numbers):
    return numbers[2]

try:
    third(np.zeros(2))
except RuntimeError as error:
    print(error)
"""
    assert run(tmp_path, program=program, ECS_ENGINE_JIT="checked")[0].startswith("the kernel third failed")


def test_a_game_with_collision_starts_again_without_numba(tmp_path):
    pytest.importorskip("numba")
    program = """
import sys
from ecs_engine import World
from ecs_engine.components import AABB, Body, Transform, Velocity
from ecs_engine.systems import standard_systems
world = World(standard_systems())
world.spawn(Transform(0, -1), AABB(10, 2))
body = world.spawn(Transform(0, 2), Velocity(y=-600), AABB(2, 2), Body())
world.step()
print(round(world.get(body, Transform).y), "numba" in sys.modules)
"""
    usual = {"ECS_ENGINE_CACHE": os.environ.get("ECS_ENGINE_CACHE", "")}
    run(tmp_path, program=program, **usual)
    assert run(tmp_path, program=program, **usual) == ("1 False", "")

import os
import subprocess
import sys

import pytest

PROGRAM = """
from ecs_engine.core import jit

@jit.kernel
def twice(number):
    return 2 * number

@jit.kernel
def answer(number):
    return twice(number) + {}

jit.compile_listeners.append(print)
print(answer(20))
"""


def run(folder, addend=2, **environment):
    (folder / "program.py").write_text(PROGRAM.format(addend))
    environment = os.environ | {"ECS_ENGINE_JIT": "", "ECS_ENGINE_CACHE": str(folder / "cache")} | environment
    done = subprocess.run(
        [sys.executable, "program.py"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split(), done.stderr


def test_a_kernel_is_compiled_once_until_it_is_edited_or_its_cache_damaged(tmp_path):
    pytest.importorskip("numba")
    assert run(tmp_path)[0] == ["answer", "42"]
    assert run(tmp_path)[0] == ["42"]
    assert run(tmp_path, 3)[0] == ["answer", "43"]
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(b"damaged")
    assert run(tmp_path, 3)[0] == ["answer", "43"]


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert run(tmp_path)[0][-1] == "42"


def test_a_numba_that_cannot_be_imported_costs_one_warning(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError('needs an older numpy')")
    output, warnings = run(tmp_path)
    assert output == ["42"] and warnings.count("needs an older numpy") == 1

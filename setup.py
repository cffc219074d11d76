"""Builds the extension from the kernels. With ECS_ENGINE_JIT=checked it builds the checked one too."""

import os
import subprocess
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

ROOT = Path(__file__).parent


def extension(name: str) -> Extension:
    command = [sys.executable, "-m", "ecs_engine.compiling", name]
    text = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    source = Path("build", f"{name.rpartition('.')[2]}.pyx")
    source.parent.mkdir(exist_ok=True)
    if not source.exists() or source.read_bytes() != text:
        source.write_bytes(text)
    return Extension(
        name,
        [source.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=["-ffp-contract=off", "-fno-math-errno", "-g0"],
    )


names = ["ecs_engine._native"]
if os.environ.get("ECS_ENGINE_JIT") == "checked":
    names.append("ecs_engine._native_checked")
setup(
    ext_modules=cythonize(list(map(extension, names))), options={"bdist_wheel": {"py_limited_api": "cp311"}}
)

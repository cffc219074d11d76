"""Finds the packages, and builds the kernels into one extension for every Python from 3.11.

With ECS_ENGINE_JIT=checked it also builds a second extension, with bounds checks.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext

from build_backend import INNER_FOLDERS, ROOT, TARGET, link_checkout, needs_zig, python_headers, target_python

LIMITED_API = "0x030B0000"
C_FLAGS = ["-ffp-contract=off", "-fno-math-errno", "-g0"]
"""For all compilers but MSVC. A fused multiply and add would change last bits between platforms."""
if sys.platform == "linux" and not TARGET:
    C_FLAGS.append("-fno-plt")  # Under the limited API, nearly all that a handle does is a call into Python.
ZIG_TARGETS = {"win_amd64": "x86_64-windows-gnu", "manylinux2014_aarch64": "aarch64-linux-gnu.2.17"}
FOR_WINDOWS = (TARGET or sys.platform).startswith("win")


class BuildKernels(build_ext):
    def run(self) -> None:
        python_headers()
        super().run()
        if self.inplace:
            link_checkout()

    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + (".pyd" if FOR_WINDOWS else ".abi3.so")

    def build_extension(self, extension: Extension) -> None:
        source = self._write_c(extension.name)
        if needs_zig():
            self._build_with_zig(source, Path(self.get_ext_fullpath(extension.name)))
        else:
            msvc = self.compiler.compiler_type == "msvc"
            extension.sources = [str(source)]
            extension.extra_compile_args = ["/fp:precise"] if msvc else C_FLAGS
            super().build_extension(extension)

    def _write_c(self, name: str) -> Path:
        command = [sys.executable, "-m", "ecs_engine.compiling", name]
        text = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
        pyx = Path(self.build_temp, f"{name.rpartition('.')[2]}.pyx")
        # An unchanged file keeps its date, so nothing is built again.
        if not pyx.exists() or pyx.read_bytes() != text:
            pyx.parent.mkdir(parents=True, exist_ok=True)
            pyx.write_bytes(text)
        return Path(cythonize(Extension(name, [str(pyx)]))[0].sources[0])

    def _build_with_zig(self, source: Path, output: Path) -> None:
        # Left alone, zig tunes for this very processor.
        flags = ["-shared", "-fPIC", "-s", "-O2", "-mcpu=baseline", "-fwrapv", *C_FLAGS]
        flags += [f"-DPy_LIMITED_API={LIMITED_API}"]
        flags += ["-I", str(python_headers())]
        if TARGET:
            flags += ["-target", ZIG_TARGETS[TARGET]]
        if FOR_WINDOWS:
            flags.append(str(target_python() / "libs" / "python3.lib"))
        elif sys.platform == "darwin" and not TARGET:
            flags += ["-undefined", "dynamic_lookup"]
        # zig leaves other files beside its output.
        built = source.with_name(output.name)
        subprocess.run([sys.executable, "-m", "ziglang", "cc", source, *flags, "-o", built], check=True)
        output.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built, output)


folders = {"ecs_engine": "ecs_engine"} | {f"ecs_engine.{name}": name for name in INNER_FOLDERS}
packages = [
    name
    for package, folder in folders.items()
    for name in [package, *(f"{package}.{inner}" for inner in find_namespace_packages(folder))]
]
names = ["_native", "_native_checked"] if os.environ.get("ECS_ENGINE_JIT") == "checked" else ["_native"]

setup(
    packages=packages,
    package_dir=folders,
    ext_modules=[
        Extension(
            f"ecs_engine.{name}", [], define_macros=[("Py_LIMITED_API", LIMITED_API)], py_limited_api=True
        )
        for name in names
    ],
    cmdclass={"build_ext": BuildKernels},
    options={"bdist_wheel": {"py_limited_api": "cp311"} | ({"plat_name": TARGET} if TARGET else {})},
)

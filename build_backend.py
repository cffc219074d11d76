"""setuptools' build backend, with a compiler where there is none and an editable install that is typed."""

import base64
import hashlib
import locale
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from setuptools import Distribution, Extension, build_meta
from setuptools.build_meta import build_sdist, get_requires_for_build_sdist
from setuptools.errors import BaseError, CCompilerError

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

ROOT = Path(__file__).resolve().parent
INNER_FOLDERS = ("assets", "components", "demos", "systems")
"""These install inside ecs_engine."""
LINKS = ROOT / ".editable"

TARGET = os.environ.get("ECS_ENGINE_TARGET")
"""The platform tag of a wheel to cross-build, against the Python in the folder ECS_ENGINE_TARGET_PYTHON."""


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    python_headers()
    return ["ziglang>=0.17,<0.18"] if needs_zig() else []


get_requires_for_build_editable = get_requires_for_build_wheel


def target_python() -> Path:
    return Path(os.environ["ECS_ENGINE_TARGET_PYTHON"] if TARGET else sys.base_prefix)


def python_headers() -> Path:
    """The folder of Python.h, or an exit that says how to get it."""
    include = target_python() / "include"
    for folder in [include, *include.glob("python3*")] if TARGET else [Path(sysconfig.get_path("include"))]:
        if (folder / "Python.h").exists():
            return folder
    version = sysconfig.get_python_version()
    raise SystemExit(
        f"Building ecs-engine needs Python's headers, but {folder} has no Python.h.\n"
        f"  Debian or Ubuntu: sudo apt install python{version}-dev\n"
        f"  Fedora:           sudo dnf install python{version}-devel\n"
        "  Elsewhere:        install Python from python.org, which includes them"
    )


@cache
def needs_zig() -> bool:
    """Whether this is a cross-build, or the system's compiler fails to build a trial extension."""
    if TARGET:
        return True
    with TemporaryDirectory() as folder:
        source = Path(folder, "trial.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_trial(void) { return 0; }\n", "utf-8")
        trial = Distribution({"ext_modules": [Extension("trial", [str(source)])]})
        command = trial.get_command_obj("build_ext")
        command.build_lib = command.build_temp = folder
        try:
            trial.run_command("build_ext")
        except (BaseError, CCompilerError):
            return True
    return False


def build_wheel(wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None) -> str:
    # setuptools would pack whatever an earlier build left here, such as modules that have since moved.
    for stale in ROOT.glob("build/lib*"):
        shutil.rmtree(stale)
    return build_meta.build_wheel(wheel_directory, config_settings, metadata_directory)


def build_editable(wheel_directory: str, config_settings: Any = None, metadata_directory: Any = None) -> str:
    """setuptools' editable wheel, with plain paths for its import hook, which no type checker runs."""
    name = build_meta.build_editable(wheel_directory, config_settings, metadata_directory)
    with zipfile.ZipFile(Path(wheel_directory, name)) as wheel:
        files = {member: wheel.read(member) for member in wheel.namelist() if ".dist-info/" in member}
    record = next(member for member in files if member.endswith("/RECORD"))
    del files[record]
    # Python reads this file in the locale's encoding.
    paths = f"{LINKS / 'outer'}\n{LINKS / 'inner'}\n"
    files["ecs_engine.pth"] = paths.encode(locale.getencoding())
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        rows = [f"{record},,\n"]
        for member, data in files.items():
            wheel.writestr(member, data)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            rows.append(f"{member},sha256={digest},{len(data)}\n")
        wheel.writestr(record, "".join(rows))
    return name


def link_checkout() -> None:
    """Give the checkout its installed shape, in two trees that type checkers merge.

    Only folders are linked, so new files show at once, and Windows needs no right to make symbolic links.
    """
    _link(LINKS / "outer" / "ecs_engine", ROOT / "ecs_engine")
    for name in INNER_FOLDERS:
        _link(LINKS / "inner" / "ecs_engine" / name, ROOT / name)
    # pyright would pass over a namespace package. Python itself stops at the outer tree, which comes first.
    for name in ("__init__.py", "py.typed"):
        (LINKS / "inner" / "ecs_engine" / name).touch()


def _link(link: Path, folder: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    if sys.platform == "win32":
        subprocess.run(["cmd", "/c", "mklink", "/J", link, folder], check=True)
    else:
        link.symlink_to(os.path.relpath(folder, link.parent))

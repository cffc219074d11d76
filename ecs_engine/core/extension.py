"""Imports a compiled extension and, in a checkout, refuses one that is older than its source."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[2]
SOURCE_FOLDERS = ("ecs_engine", "components", "systems")


@cache
def load(name: str) -> ModuleType:
    try:
        module = import_module(f"ecs_engine.{name}")
    except ModuleNotFoundError as error:
        if error.name != f"ecs_engine.{name}":
            raise
        raise ImportError(f"the engine's extension is not built: run `pip install -e .` in {ROOT}") from None
    in_checkout = (ROOT / "components").is_dir() and (ROOT / "ecs_engine" / "compiling").is_dir()
    if in_checkout and module.__file__ and _is_stale(module, Path(module.__file__)):
        raise ImportError(
            f"{module.__file__} is older than its source: run `pip install -e .` in {ROOT} to build it "
            "again, or set ECS_ENGINE_JIT=0 to run edited kernels uncompiled"
        )
    return module


def _is_stale(module: ModuleType, path: Path) -> bool:
    """File times tell whether anything was edited. Translating again tells whether the edit matters."""
    uncompiled = os.environ.get("ECS_ENGINE_JIT") == "0"
    if max(_edit_times((".pyx",) if uncompiled else (".py", ".pyx"))) <= path.stat().st_mtime:
        return False
    import subprocess

    command = [sys.executable, "-m", "ecs_engine.compiling", module.__name__]
    text = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False).stdout
    if module.DIGEST.encode() not in text:
        return True
    with suppress(OSError):  # Where the file's time cannot be set, the next import translates again.
        path.touch()
    return False


def _edit_times(suffixes: tuple[str, ...]) -> Iterator[float]:
    for top in SOURCE_FOLDERS:
        for folder, _, names in os.walk(ROOT / top):
            yield from (os.path.getmtime(f"{folder}/{name}") for name in names if name.endswith(suffixes))

"""Prints the Cython source of an extension: `python -m ecs_engine.compiling ecs_engine._native`."""

import hashlib
import os
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

IN_CYTHON = "core/cells.pyx", "core/rows.pyx", "core/entities.pyx", "audio/voices.pyx"
"""The parts of the extension that are written in Cython, since they handle Python objects or pointers."""


class Unbuilt:
    """Stands in for the extension's classes, so that the engine can be imported before it is built."""

    def __init__(self, *_: object) -> None:
        pass


class UnbuiltModule(SimpleNamespace):
    __file__ = None

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (Unbuilt,), {})


def source_of(extension: str) -> str:
    os.environ["ECS_ENGINE_JIT"] = "0"
    sys.modules["ecs_engine._native"] = UnbuiltModule()  # type: ignore[assignment]
    from ecs_engine.compiling.translate import Translator
    from ecs_engine.core.extension import ROOT, SOURCE_FOLDERS

    checked = extension.endswith("_checked")
    translator = Translator(checked)
    for file in sorted(
        file.as_posix() for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*.py")
    ):
        if "\n@kernel\n" in Path(file).read_text("utf-8"):
            parts = Path(file).relative_to(ROOT).with_suffix("").parts
            module = import_module(f"ecs_engine.{'.'.join(parts).removeprefix('ecs_engine.')}")
            for member in vars(module).values():
                if getattr(member, "is_kernel", False) and member.__module__ == module.__name__:
                    translator.export(member)
    written = ["compiling/prelude.pyx", *(() if checked else IN_CYTHON)]
    text = "\n".join(
        [*((ROOT / "ecs_engine" / name).read_text("utf-8") for name in written), *translator.lines]
    )
    return f"{text}\nDIGEST = {hashlib.sha256(text.encode()).hexdigest()!r}\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(source_of(sys.argv[1]).encode())

"""Keeps machine code on disk, under a name that changes with any edit to what it was made from.

numba's own cache misses edits to a callee in another file, raises when no folder is writable, needs source
files, which a frozen game lacks, and cannot be read without importing numba, which takes a third of a second.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ecs_engine.core.atomic import write_atomically
from ecs_engine.core.errors import SaveError
from ecs_engine.core.jit import Kernel, mode
from ecs_engine.core.native import machine
from ecs_engine.core.native.signature import Form, spelled

_TOOLS = ("binding", "cpython", "descriptors", "machine", "signature", "translator", "wrapper")
"""The modules beside this one that decide what code is made."""


def name_for(kernel: Kernel, forms: tuple[Form, ...]) -> str:
    """The name of both the file and the function in it."""
    parts, queue = [mode(), *map(spelled, forms)], [kernel]
    for current in queue:
        text, callees = _summary(current)
        parts.append(text)
        queue += [callee for callee in callees if callee not in queue]
    return name_from(kernel.function.__name__, *parts)


def name_from(title: str, *parts: str) -> str:
    text = " ".join([machine.description(), _tools(), *parts])
    return f"{title}_{_digest(text.encode())[:24].decode()}"


def read(name: str) -> machine.Code | None:
    """None for a file that is missing or damaged, which costs a compile and never an error."""
    with suppress(OSError):
        checksum, _, content = (_folder() / name).read_bytes().partition(b"\n")
        if checksum == _digest(content):
            imports, _, object_file = content.partition(b"\n")
            return machine.Code(object_file, tuple(imports.decode().split()))
    return None


def write(name: str, code: machine.Code) -> None:
    content = b"%b\n%b" % (" ".join(code.imports).encode(), code.object_file)
    with suppress(SaveError):
        write_atomically(_folder() / name, b"%b\n%b" % (_digest(content), content))


def _folder() -> Path:
    """ECS_ENGINE_CACHE, or the platform's usual place for a user's caches."""
    if chosen := os.environ.get("ECS_ENGINE_CACHE"):
        return Path(chosen)
    home = Path(os.path.expanduser("~"))
    variable, fallback = {
        "win32": ("LOCALAPPDATA", home / "AppData" / "Local"),
        "darwin": ("", home / "Library" / "Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", home / ".cache"))
    return Path(os.environ.get(variable) or fallback) / "ecs-engine"


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


@cache
def _tools() -> str:
    """Their text, or in a frozen game their bytecode. None is run, since some import numba."""
    with suppress(OSError):
        return " ".join(Path(__file__).with_name(f"{name}.py").read_text("utf-8") for name in _TOOLS)
    specs: list[Any] = [find_spec(f"{__package__}.{name}") for name in _TOOLS]
    return " ".join(_spelled(code) for spec in specs for code in _nested(spec.loader.get_code(spec.name)))


@cache
def _summary(kernel: Kernel) -> tuple[str, tuple[Kernel, ...]]:
    """A kernel's bytecode and the constants that it reads, as text, and the kernels that it calls."""
    function = kernel.function
    codes = list(_nested(function.__code__))
    used = [value for code in codes for value in _globals_used(code, function.__globals__)]
    parts = [repr((function.__defaults__, kernel.inline)), *map(_spelled, codes), *map(_describe, used)]
    return " ".join(parts), tuple(dict.fromkeys(value for value in used if isinstance(value, Kernel)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _spelled(code: CodeType) -> str:
    constants = [_describe(constant) for constant in code.co_consts if not isinstance(constant, CodeType)]
    return repr((code.co_code.hex(), constants, code.co_names, code.co_varnames))


def _globals_used(code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
    for value in (scope[name] for name in code.co_names if name in scope):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.startswith("ecs_engine"):
            yield from (vars(value)[name] for name in code.co_names if name in vars(value))


def _describe(value: object) -> str:
    if isinstance(value, type):
        return repr((value.__name__, getattr(value, "_fields", None), getattr(value, "__members__", None)))
    if isinstance(value, frozenset):
        return repr(sorted(map(repr, value)))
    if isinstance(value, ModuleType) or callable(value):
        return str(getattr(value, "__name__", ""))
    return repr(value)

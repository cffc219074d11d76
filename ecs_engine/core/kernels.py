"""Kernels: typed Python functions that are compiled into the engine's extension when it is installed.

docs/architecture.md says what a kernel may contain. With ECS_ENGINE_JIT=0 they run as written, so a debugger
can step into them. With ECS_ENGINE_JIT=checked every array access is checked.
"""

import os
from collections.abc import Callable
from importlib.util import find_spec
from types import ModuleType
from typing import Annotated, Any, ClassVar, TypeVar

import numpy as np

from ecs_engine.core.extension import load
from ecs_engine.core.fields import Array, own_annotations

F = TypeVar("F", bound=Callable[..., Any])

Floats = Annotated[Array, np.float64]
Float32s = Annotated[Array, np.float32]
Ints = Annotated[Array, np.int64]
Int32s = Annotated[Array, np.int32]
Int8s = Annotated[Array, np.int8]
UInt32s = Annotated[Array, np.uint32]
Bytes = Annotated[Array, np.uint8]
Bools = Annotated[Array, np.bool_]

I32 = Annotated[int, np.int32]
I8 = Annotated[int, np.int8]
U32 = Annotated[int, np.uint32]
F32 = Annotated[float, np.float32]


class Record:
    """Declares the elements of a structured array. Its fields make both `dtype` and the C struct.

    An element is a view of its array, so a write to one of its fields changes the array.
    """

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        hints = own_annotations(cls)
        if taken := [name for name in hints if hasattr(np.record, name)]:
            raise TypeError(f"uncompiled, numpy's own attributes would hide these fields: {taken}")
        fields = [(name, getattr(hint, "__metadata__", [hint])[0]) for name, hint in hints.items()]
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def zeros(cls, count: int) -> Array:
        return np.zeros(count, cls.dtype)


def _extension() -> ModuleType | None:
    setting = os.environ.get("ECS_ENGINE_JIT")
    if setting == "checked":
        # Python checks every index too, so it stands in where the checked extension was not built.
        return load("_native_checked") if find_spec("ecs_engine._native_checked") else None
    return None if setting == "0" else load("_native")


COMPILED = _extension()
"""The extension that holds the kernels, or None if they run uncompiled."""


def symbol(thing: Any) -> str:
    """The name of a function or a class inside the extension."""
    return f"{thing.__module__.removeprefix('ecs_engine.').replace('.', '_')}_{thing.__name__}"


def kernel(function: F) -> F:
    """Compile a function for Python to call, by position. It cannot create arrays or raise errors."""
    if COMPILED is None:
        function.is_kernel = True  # type: ignore[attr-defined]
        return function
    COMPILED.RESULTS[symbol(function)] = function.__annotations__["return"]
    compiled: F = getattr(COMPILED, symbol(function))
    return compiled


def helper(function: F) -> F:
    """Mark a function that kernels call. It is compiled for them, and runs as written if Python calls it."""
    return function


def inline(function: F) -> F:
    """Mark a helper that is worth copying into each of its callers."""
    return function


def prefetch(record: Record) -> None:
    """In a kernel: ask the processor to fetch a record that will be read soon. It changes no result."""

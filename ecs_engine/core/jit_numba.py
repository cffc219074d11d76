"""Compiles kernels with numba, and caches them on disk.

numba's own cache misses edits to a callee in another file, raises when no folder is writable, and needs
source files, which a frozen game lacks. This one is keyed by the bytecode of all that a kernel reaches.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from ecs_engine.core.jit import Kernel, compile_hosts, compile_listeners
from ecs_engine.core.jit_callees import TRIED_WITH, jit


def cache_folder() -> Path:
    """ECS_ENGINE_CACHE, or the platform's usual place for a user's caches."""
    if chosen := os.environ.get("ECS_ENGINE_CACHE"):
        return Path(chosen)
    home = Path(os.path.expanduser("~"))
    variable, fallback = {
        "win32": ("LOCALAPPDATA", home / "AppData" / "Local"),
        "darwin": ("", home / "Library" / "Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", home / ".cache"))
    return Path(os.environ.get(variable) or fallback) / "ecs-engine"


def dispatcher_for(kernel: Kernel, *, checked: bool) -> Any:
    options = {"_nrt": kernel.allocates, "forceinline": kernel.inline, "boundscheck": checked}
    kernel.function.kernel_options = options
    dispatcher = jit(
        kernel.function, {"error_model": "numpy", "no_cfunc_wrapper": True, "nogil": True, **options}
    )
    if hasattr(dispatcher, "_cache"):
        dispatcher._cache = _LazyCache(kernel.function)
        dispatcher._compile_for_args = partial(_hosted, dispatcher._compile_for_args)
    return dispatcher


def _hosted(compile_for: Callable[..., object], *arguments: object, **keywords: object) -> object:
    job = partial(compile_for, *arguments, **keywords)
    return compile_hosts[-1](job) if compile_hosts else job()


def fingerprint(function: FunctionType) -> str:
    """A digest of a kernel's bytecode, and of every kernel and constant that it reaches."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    queue, seen = [function], {function}
    for current in queue:
        digest.update(repr((current.__defaults__, getattr(current, "kernel_options", None))).encode())
        for code in _code_objects(current.__code__):
            constants = [constant for constant in code.co_consts if not isinstance(constant, CodeType)]
            digest.update(code.co_code + repr((constants, code.co_names, code.co_varnames)).encode())
            for value in _globals_used(code, current.__globals__):
                callee = getattr(value, "py_func", None)
                if callee is None:
                    digest.update(_describe(value).encode())
                elif callee not in seen:
                    seen.add(callee)
                    queue.append(callee)
    return digest.hexdigest()[:20]


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _globals_used(code: CodeType, scope: dict[str, Any]) -> Iterator[object]:
    for value in (scope[name] for name in code.co_names if name in scope):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.startswith("ecs_engine"):
            yield from (vars(value)[name] for name in code.co_names if name in vars(value))


def _describe(value: object) -> str:
    if isinstance(value, type):
        return repr((value.__name__, getattr(value, "_fields", None), getattr(value, "__members__", None)))
    if isinstance(value, ModuleType) or callable(value):
        return str(getattr(value, "__name__", ""))
    return repr(value)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: FunctionType) -> None:
        self._py_file = function.__code__.co_filename
        self._stamp = fingerprint(function)

    @classmethod
    def from_function(cls, function: FunctionType, _: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> str:
        return self._stamp

    get_disambiguator = get_source_stamp


class _Format(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _DiskCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Format

    def load_overload(self, signature: object, context: Any) -> object:
        """numba would first import its whole compiler, of which finished code needs only the runtime."""
        if numba.version_info.short not in TRIED_WITH:
            return super().load_overload(signature, context)
        rtsys.initialize(context)
        return self._load_overload(signature, context)


class _LazyCache(caching.NullCache):  # type: ignore[misc]
    """A cache that is unwritable, or holds a damaged file, costs a compile and never an error."""

    def __init__(self, function: FunctionType) -> None:
        self._function = function

    def load_overload(self, signature: object, context: Any) -> object:
        with suppress(Exception):
            if (found := _DiskCache(self._function).load_overload(signature, context)) is not None:
                return found
        context.refresh()
        for listener in compile_listeners:
            listener(self._function.__name__)
        return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(Exception):
            cache = _DiskCache(self._function)
            try:
                cache.save_overload(signature, result)
            except Exception:
                cache.flush()
                cache.save_overload(signature, result)

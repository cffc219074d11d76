"""`@kernel`: scalar Python that numba compiles on first use, and that runs as it is without numba.

numba is imported only to compile. A kernel that any earlier process has compiled is read from disk.
ECS_ENGINE_JIT=0 runs kernels uncompiled; ECS_ENGINE_JIT=checked compiles them with bounds checks.
"""

import logging
import os
from collections.abc import Callable
from functools import cache, partial, update_wrapper
from importlib.util import find_spec
from typing import Any, TypeVar, overload

F = TypeVar("F", bound=Callable[..., Any])

compile_hosts: list[Callable[[Callable[[], Any]], Any]] = []
"""The last of these is handed each compile to run, so that an app can keep its window alive meanwhile."""


class Kernel:
    broken = False
    """Whether compiling has turned out not to work on this computer."""

    def __init__(self, function: Any, inline: bool) -> None:
        update_wrapper(self, function)
        self.function = function
        self.inline = inline
        self._versions: list[Callable[..., Any]] = []

    def __call__(self, *arguments: Any) -> Any:
        for version in self._versions:
            if (result := version(*arguments)) is not NotImplemented:
                return result
        version = self._version_for(arguments)
        self._versions.append(version)
        return version(*arguments)

    def _version_for(self, arguments: tuple[Any, ...]) -> Any:
        if not Kernel.broken:
            try:
                from ecs_engine.core.native.binding import bound_to

                return bound_to(self, arguments)
            except (ImportError, OSError) as error:
                Kernel.broken = True
                logging.getLogger("ecs_engine").warning("Physics runs uncompiled and slowly: %s", error)
        return self.function


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, inline: bool) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, *, inline: bool = False) -> Any:
    """Mark a function for compilation. Python calls it with numbers, arrays and tuples of them, by position.

    It is compiled without reference counting, which makes passing arrays free, so it cannot create one.
    To Python it returns numbers, or a tuple of them. `inline` forces a small function into its callers.
    """
    if function is None:
        return partial(kernel, inline=inline)
    return function if mode() == "plain" else Kernel(function, inline)


@cache
def mode() -> str:
    """One of "compiled", "checked" and "plain"."""
    setting = os.environ.get("ECS_ENGINE_JIT", "")
    if setting == "0" or find_spec("numba") is None:
        return "plain"
    return "checked" if setting == "checked" else "compiled"

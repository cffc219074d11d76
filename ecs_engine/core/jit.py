"""`@kernel`: scalar Python that numba compiles on first use, and that runs as it is without numba.

numba is imported when the first kernel is called, so a game without physics never pays for it.
ECS_ENGINE_JIT=0 runs kernels uncompiled; ECS_ENGINE_JIT=checked compiles them with bounds checks.
"""

import logging
import os
from collections.abc import Callable
from functools import cache, update_wrapper
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar, cast, overload

F = TypeVar("F", bound=Callable[..., Any])

compile_listeners: list[Callable[[str], None]] = []
"""Each is called with a kernel's name just before it is compiled, which may take seconds."""

compile_hosts: list[Callable[[Callable[[], object]], object]] = []
"""The last of these is handed each compile to run, so that an app can keep its window alive meanwhile."""

_waiting: list["Kernel"] = []


class Kernel:
    def __init__(self, function: Any, allocates: bool, inline: bool) -> None:
        update_wrapper(self, function)
        self.function = function
        self.allocates = allocates
        self.inline = inline
        self.compiled: Callable[..., Any] | None = None
        _waiting.append(self)

    def __call__(self, *arguments: Any) -> Any:
        if self.compiled is None:
            _link_waiting()
        return self.compiled(*arguments)  # type: ignore[misc]


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, allocates: bool = False, inline: bool = False) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, *, allocates: bool = False, inline: bool = False) -> Any:
    """Mark a function for compilation. Call it with positional arguments.

    Unless it `allocates`, a kernel is compiled without reference counting, which makes passing arrays
    free; it can then neither create nor return one, nor call a kernel that does. `inline` forces a small
    function into its callers.
    """
    if function is None:
        return lambda function: Kernel(function, allocates, inline)
    return Kernel(function, allocates, inline)


@cache
def mode() -> str:
    """One of "compiled", "checked" and "plain"."""
    setting = os.environ.get("ECS_ENGINE_JIT", "")
    if setting == "0" or find_spec("numba") is None:
        return "plain"
    try:
        import_module("numba")
    except (ImportError, OSError) as error:
        logging.getLogger("ecs_engine").warning("Physics runs uncompiled and slowly: numba failed: %s", error)
        return "plain"
    return "checked" if setting == "checked" else "compiled"


def _link_waiting() -> None:
    """Give every kernel its dispatcher, and rebind the globals through which kernels call each other."""
    kernels = _waiting.copy()
    _waiting.clear()
    for waiting in kernels:
        if mode() == "plain":
            waiting.compiled = waiting.function
        else:
            from ecs_engine.core.jit_numba import dispatcher_for

            waiting.compiled = dispatcher_for(waiting, checked=mode() == "checked")
    for scope in {id(k.function.__globals__): k.function.__globals__ for k in kernels}.values():
        scope.update(
            {name: cast(Any, value.compiled) for name, value in scope.items() if isinstance(value, Kernel)}
        )

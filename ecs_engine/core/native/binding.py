"""Makes a kernel's machine code for some arguments into a function that Python can call."""

import ctypes
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Any, NoReturn

from ecs_engine.core.garbage import collecting_rarely
from ecs_engine.core.jit import Kernel, compile_hosts
from ecs_engine.core.native import cache, machine
from ecs_engine.core.native.cpython import python_function
from ecs_engine.core.native.signature import Form, form_of, landmarks

_METH_FASTCALL = 0x80


class Bound(IntEnum):
    """Places in the tuple of Python objects that a kernel's wrapper needs."""

    NONE = 0
    NOT_IMPLEMENTED = 1
    FAIL = 2
    RESULT_CLASS = 3
    LANDMARKS = 4


class _MethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_new_function = python_function(
    "PyCFunction_NewEx", ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
)

_loaded: dict[str, _MethodDef] = {}
"""Never shrinks, since Python's functions point into these without owning them."""


def bound_to(kernel: Kernel, arguments: tuple[object, ...]) -> Callable[..., Any]:
    """The kernel as a built-in function, which answers NotImplemented to arguments of other types."""
    forms = tuple(map(form_of, arguments))
    name = cache.name_for(kernel, forms)
    if name not in _loaded:
        [address] = machine.load(cache.read(name) or _hosted(partial(_compile, kernel, forms, name)), name)
        _loaded.setdefault(name, _MethodDef(kernel.function.__name__.encode(), address, _METH_FASTCALL))
    result_class = kernel.function.__annotations__.get("return")
    needs = [None, NotImplemented, partial(_fail, kernel), result_class]
    needs += [mark for argument in arguments for mark in landmarks(argument)]
    made: Callable[..., Any] = _new_function(ctypes.addressof(_loaded[name]), tuple(needs), None)
    return made


def _hosted(job: Callable[[], machine.Code]) -> machine.Code:
    return compile_hosts[-1](job) if compile_hosts else job()


@collecting_rarely()
def _compile(kernel: Kernel, forms: tuple[Form, ...], name: str) -> machine.Code:
    from ecs_engine.core.native.translator import translate
    from ecs_engine.core.native.wrapper import wrapper_source

    translation, sources = translate(kernel, forms)
    code = machine.assemble([wrapper_source(name, translation, forms), *sources], {name})
    cache.write(name, code)
    return code


def _fail(kernel: Kernel) -> NoReturn:
    raise RuntimeError(
        f"the kernel {kernel.function.__name__} failed, as it does on an index out of bounds. "
        "Run it with ECS_ENGINE_JIT=0 to see where"
    )

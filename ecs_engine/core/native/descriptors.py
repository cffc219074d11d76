"""A component's plain accessors in machine code, which spares each access a Python call.

They do what `_PLAIN_ACCESSOR` in core/accessors.py does, and hand whatever is unusual to that property.
"""

import ctypes
import functools
from typing import Any

from llvmlite import ir

from ecs_engine.core.native import cache, machine
from ecs_engine.core.native.cpython import (
    HEAD,
    INT,
    LONG,
    NULL,
    POINTER,
    WORD,
    Value,
    Writer,
    python_function,
)

_CELLS, _ROW = HEAD, HEAD + WORD
"""Offsets of an instance's two slots."""

_GET, _SET = "ecs_engine_get_field", "ecs_engine_set_field"


class _Definition(ctypes.Structure):
    """CPython's PyGetSetDef, followed by what our two functions read through its `closure`."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("get", ctypes.c_void_p),
        ("set", ctypes.c_void_p),
        ("doc", ctypes.c_char_p),
        ("closure", ctypes.c_void_p),
        ("index", ctypes.c_int64),
        ("writes", ctypes.c_int64),
        ("property", ctypes.py_object),
        ("property_get", ctypes.c_void_p),
        ("property_set", ctypes.c_void_p),
        ("exception", ctypes.py_object),
    )


_TP_DESCR_GET, _TP_DESCR_SET = 54, 55

_slot_of = python_function("PyType_GetSlot", ctypes.c_void_p, ctypes.py_object, ctypes.c_int)
_new_descriptor = python_function("PyDescr_NewGetSet", ctypes.py_object, ctypes.py_object, ctypes.c_void_p)

_definitions: list[_Definition] = []
"""Never shrinks, since descriptors point into these without owning them."""


def descriptor(kind: type, name: str, index: int, original: property, *, writes: bool) -> object:
    """To stand in for `original`, which still takes every assignment unless this one `writes`."""
    made = _Definition(name.encode(), *_functions(), index=index, writes=writes, exception=Exception)
    made.closure, made.property = ctypes.addressof(made), original
    made.property_get, made.property_set = (
        _slot_of(property, slot) for slot in (_TP_DESCR_GET, _TP_DESCR_SET)
    )
    _definitions.append(made)
    return _new_descriptor(kind, made.closure)


@functools.cache
def _functions() -> list[int]:
    name = cache.name_from("accessors")
    if (code := cache.read(name)) is None:
        code = _compile()
        cache.write(name, code)
    return machine.load(code, _GET, _SET)


def _compile() -> machine.Code:
    module = ir.Module()
    _write_get(Writer(module, _GET, POINTER, POINTER, POINTER))
    _write_set(Writer(module, _SET, INT, POINTER, POINTER, POINTER))
    return machine.assemble([str(module)], {_GET, _SET})


def _write_get(out: Writer) -> None:
    (instance, definition), unusual = out.function.args, out.append_basic_block()
    out.ret(_on_cell(out, instance, definition, unusual, "PyObject_GetItem"))
    out.position_at_end(unusual)
    out.ret(_on_property(out, definition, _Definition.property_get, instance, NULL))


def _write_set(out: Writer) -> None:
    (instance, value, definition), unusual = out.function.args, out.append_basic_block()
    out.require(out.equal(out.read(LONG, definition, _Definition.writes.offset), LONG(1)), unusual)
    out.require(out.present(value), unusual)
    status = _on_cell(out, instance, definition, unusual, "PyObject_SetItem", value)
    with out.if_then(out.equal(status, INT(0))):
        out.ret(status)
    exception = out.read(POINTER, definition, _Definition.exception.offset)
    with out.if_then(out.equal(out.api("PyErr_ExceptionMatches", exception), INT(0))):
        out.ret(status)
    # The property fails again, and says which entity and field.
    out.api("PyErr_Clear")
    out.branch(unusual)
    out.position_at_end(unusual)
    out.ret(_on_property(out, definition, _Definition.property_set, instance, value))


def _on_cell(
    out: Writer, instance: Value, definition: Value, unusual: Any, call: str, *extra: Value
) -> Value:
    """`call(instance._cells[index], instance._row, *extra)`."""
    cells, row = out.read(POINTER, instance, _CELLS), out.read(POINTER, instance, _ROW)
    out.require(out.and_(out.present(cells), out.present(row)), unusual)
    column = out.api("PyList_GetItem", cells, out.read(LONG, definition, _Definition.index.offset))
    with out.if_then(out.not_(out.present(column))):
        out.api("PyErr_Clear")
        out.branch(unusual)
    # A value's `__float__` may despawn the entity or grow the table, which would free these.
    for held in (column, row):
        out.api("Py_IncRef", held)
    result = out.api(call, column, row, *extra)
    for held in (column, row):
        out.api("Py_DecRef", held)
    return result


def _on_property(out: Writer, definition: Value, slot: Any, instance: Value, argument: Value) -> Value:
    kind = ir.FunctionType(out.function.function_type.return_type, 3 * [POINTER])
    original = out.read(POINTER, definition, _Definition.property.offset)
    return out.call(out.read(kind.as_pointer(), definition, slot.offset), [original, instance, argument])

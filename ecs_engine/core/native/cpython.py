"""Writes functions in LLVM's language that handle Python objects through CPython's C API."""

import ctypes
from typing import Any

from llvmlite import ir

Value = Any
"""A value in the function being written. llvmlite has no type hints."""

POINTER = ir.IntType(8).as_pointer()
INT, LONG, DOUBLE, VOID = ir.IntType(32), ir.IntType(64), ir.DoubleType(), ir.VoidType()
NULL = POINTER(None)

WORD = 8
"""Bytes in a pointer. llvmlite exists only for 64-bit systems."""

HEAD = object.__basicsize__
"""Bytes before an object's own fields. The last word of them points to its class."""

_RESULTS = {
    "PyErr_Clear": VOID,
    "PyErr_ExceptionMatches": INT,
    "PyEval_RestoreThread": VOID,
    "PyFloat_AsDouble": DOUBLE,
    "PyLong_AsLongLong": LONG,
    "PyObject_IsTrue": INT,
    "PyObject_RichCompareBool": INT,
    "PyObject_SetItem": INT,
    "PyTuple_SetItem": INT,
    "PyTuple_Size": LONG,
    "Py_DecRef": VOID,
    "Py_IncRef": VOID,
}
"""What the API's functions return, where that is not a pointer."""


def python_function(name: str, result: Any, *parameters: Any) -> Any:
    """One of the API's functions, to call now. Setting types on `ctypes.pythonapi` would affect others."""
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


class Writer(ir.IRBuilder):  # type: ignore[misc]
    """Starts a function in a module, and appends instructions to it."""

    def __init__(self, module: Any, name: str, result: Any, *parameters: Any) -> None:
        function = ir.Function(module, ir.FunctionType(result, parameters), name)
        super().__init__(function.append_basic_block())

    def api(self, name: str, *arguments: Value) -> Value:
        if name not in self.module.globals:
            kind = ir.FunctionType(_RESULTS.get(name, POINTER), [argument.type for argument in arguments])
            ir.Function(self.module, kind, name)
        return self.call(self.module.globals[name], arguments)

    def read(self, kind: Any, pointer: Value, offset: int) -> Value:
        """What lies `offset` bytes past a pointer."""
        place = self.gep(pointer, [LONG(offset)])
        return self.load(self.bitcast(place, kind.as_pointer()))

    def equal(self, left: Value, right: Value) -> Value:
        return self.icmp_signed("==", left, right)

    def present(self, pointer: Value) -> Value:
        return self.icmp_unsigned("!=", pointer, NULL)

    def require(self, condition: Value, otherwise: Any) -> None:
        """Go on if the condition holds, and else jump to the block `otherwise`."""
        following = self.append_basic_block()
        self.cbranch(condition, following, otherwise)
        self.position_at_end(following)

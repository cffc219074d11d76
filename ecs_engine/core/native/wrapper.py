"""Writes the function through which Python calls a kernel, so that running one needs nothing of numba.

It has the C signature of a built-in method whose `self` is the tuple that `bound_to` makes. It checks that
its arguments are like those that it was bound to, and answers NotImplemented if they are not.
"""

from itertools import count
from typing import Any

from llvmlite import ir
from numba import types
from numba.np.arrayobj import populate_array

from ecs_engine.core.native.binding import Bound
from ecs_engine.core.native.cpython import DOUBLE, HEAD, INT, LONG, NULL, POINTER, WORD, Value, Writer
from ecs_engine.core.native.signature import FLAGS, ArrayForm, Form, TupleForm

_DATA, _DIMENSIONS, _SHAPE, _STRIDES, _BASE, _DTYPE, _FLAGS = range(HEAD, HEAD + 7 * WORD, WORD)
"""Offsets in numpy's PyArrayObject, which are part of its binary interface."""

_PY_EQ = INT(2)


def wrapper_source(name: str, translation: Any, forms: tuple[Form, ...]) -> str:
    """LLVM assembly for a function called `name`. `translation` is numba's result for these forms."""
    return str(_Wrapper(name, translation).write(forms))


class _Wrapper:
    def __init__(self, name: str, translation: Any) -> None:
        self._context, self._translation = translation.target_context, translation
        self._out = Writer(ir.Module(), name, POINTER, POINTER, POINTER, LONG)
        self._self, self._arguments, self._count = self._out.function.args
        self._mismatch = self._out.append_basic_block()
        self._failure = self._out.append_basic_block()
        self._landmarks = count(Bound.LANDMARKS)

    def write(self, forms: tuple[Form, ...]) -> Any:
        out, context, signature = self._out, self._context, self._translation.signature
        out.require(out.equal(self._count, LONG(len(forms))), self._mismatch)
        values = [
            self._unboxed(out.read(POINTER, self._arguments, WORD * index), form, kind)
            for index, (form, kind) in enumerate(zip(forms, signature.args, strict=True))
        ]
        out.require(out.equal(out.api("PyErr_Occurred"), NULL), self._failure)
        kernel = context.declare_function(out.module, self._translation.fndesc)
        thread = out.api("PyEval_SaveThread")
        status, result = context.call_conv.call_function(
            out, kernel, signature.return_type, signature.args, values
        )
        out.api("PyEval_RestoreThread", thread)
        with out.if_then(status.is_error, likely=False):
            out.ret(out.api("PyObject_CallNoArgs", self._bound(Bound.FAIL)))
        out.ret(self._boxed_result(result, signature.return_type))
        with out.goto_block(self._mismatch):
            out.api("PyErr_Clear")
            out.ret(self._owned(Bound.NOT_IMPLEMENTED))
        with out.goto_block(self._failure):
            out.ret(NULL)
        return out.module

    def _bound(self, index: int) -> Value:
        return self._out.api("PyTuple_GetItem", self._self, LONG(index))

    def _owned(self, index: int) -> Value:
        value = self._bound(index)
        self._out.api("Py_IncRef", value)
        return value

    def _expect(self, found: Value, expected: Value) -> None:
        self._out.require(self._out.equal(found, expected), self._mismatch)

    def _unboxed(self, box: Value, form: Form, kind: Any) -> Value:
        out = self._out
        self._expect(out.read(POINTER, box, HEAD - WORD), self._bound(next(self._landmarks)))
        if isinstance(form, ArrayForm):
            return self._unboxed_array(box, form, kind)
        if isinstance(form, TupleForm):
            self._expect(out.api("PyTuple_Size", box), LONG(len(form.items)))
            items = [
                self._unboxed(out.api("PyTuple_GetItem", box, LONG(index)), item, kind[index])
                for index, item in enumerate(form.items)
            ]
            return self._context.make_tuple(out, kind, items)
        if form is bool:
            return out.equal(out.api("PyObject_IsTrue", box), INT(1))
        return out.api("PyLong_AsLongLong" if form is int else "PyFloat_AsDouble", box)

    def _unboxed_array(self, box: Value, form: ArrayForm, kind: Any) -> Value:
        out, dtype = self._out, self._bound(next(self._landmarks))
        self._expect(
            out.api("PyObject_RichCompareBool", out.read(POINTER, box, _DTYPE), dtype, _PY_EQ), INT(1)
        )
        self._expect(out.read(INT, box, _DIMENSIONS), INT(form.dimensions))
        self._expect(out.and_(out.read(INT, box, _FLAGS), INT(FLAGS)), INT(form.flags))
        shape, strides = (
            [out.read(LONG, numbers, WORD * axis) for axis in range(form.dimensions)]
            for numbers in (out.read(POINTER, box, _SHAPE), out.read(POINTER, box, _STRIDES))
        )
        array = self._context.make_array(kind)(self._context, out)
        data = out.read(array.data.type, box, _DATA)
        populate_array(array, data, shape, strides, form.dtype.itemsize, meminfo=None)
        return array._getvalue()

    def _boxed_result(self, value: Value, kind: Any) -> Value:
        box = self._boxed(value, kind)
        if not isinstance(kind, types.BaseNamedTuple):
            return box
        named = self._out.api("PyObject_CallObject", self._bound(Bound.RESULT_CLASS), box)
        self._out.api("Py_DecRef", box)
        return named

    def _boxed(self, value: Value, kind: Any) -> Value:
        out = self._out
        if kind == types.none:
            return self._owned(Bound.NONE)
        if isinstance(kind, types.BaseTuple):
            box = out.api("PyTuple_New", LONG(len(kind)))
            out.require(out.present(box), self._failure)
            for index, item in enumerate(kind):
                out.api(
                    "PyTuple_SetItem", box, LONG(index), self._boxed(out.extract_value(value, index), item)
                )
            return box
        if isinstance(kind, types.Boolean):
            box = out.api("PyBool_FromLong", out.zext(value, LONG))
        elif isinstance(kind, types.Integer):
            box = out.api("PyLong_FromLongLong", self._context.cast(out, value, kind, types.int64))
        elif isinstance(kind, types.Float):
            box = out.api("PyFloat_FromDouble", out.fpext(value, DOUBLE))
        else:
            raise TypeError(
                f"a kernel returns numbers and tuples of them to Python, but this one returns {kind}"
            )
        out.require(out.present(box), self._failure)
        return box

"""What a kernel's machine code assumes about its arguments."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

CONTIGUOUS, ALIGNED, WRITABLE = 0x1, 0x100, 0x400
"""Bits of an array's flags, from numpy's C API."""

FLAGS = CONTIGUOUS | ALIGNED | WRITABLE


class ArrayForm(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int
    flags: int


class TupleForm(NamedTuple):
    kind: type
    items: tuple["Form", ...]


Form: TypeAlias = ArrayForm | TupleForm | type[bool] | type[int] | type[float]

_NUMBERS = {bool: bool | np.bool_, int: int | np.integer, float: float | np.floating}


def form_of(value: object) -> Form:
    """Numbers of every width have one form, so that a kernel is not compiled again for each."""
    if isinstance(value, np.ndarray):
        return ArrayForm(value.dtype, value.ndim, value.flags.num & FLAGS)
    if isinstance(value, tuple):
        return TupleForm(type(value), tuple(map(form_of, value)))
    for form, kinds in _NUMBERS.items():
        if isinstance(value, kinds):
            return form
    raise TypeError(f"a kernel takes numbers, arrays and tuples of them, but was given {value!r}")


def landmarks(value: object) -> Iterator[object]:
    """The classes and dtypes that later arguments must have too, in the order that they are checked."""
    yield type(value)
    if isinstance(value, np.ndarray):
        yield value.dtype
    elif isinstance(value, tuple):
        for item in value:
            yield from landmarks(item)


def spelled(form: Form) -> str:
    """The same text in every process, and another for any other form."""
    if isinstance(form, TupleForm):
        return f"{getattr(form.kind, '_fields', '')}({', '.join(map(spelled, form.items))})"
    if isinstance(form, ArrayForm):
        return f"{_spelled_dtype(form.dtype)} {form.dimensions} {form.flags}"
    return form.__name__


_spelled_dtype = cache(repr)
"""numpy takes long over a dtype with fields, and kernels share a few."""

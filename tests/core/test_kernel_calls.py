"""A compiled kernel gives what its Python function gives, whatever it was called with before."""

import sys
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pytest

from ecs_engine.core.jit import kernel, mode

pytestmark = pytest.mark.skipif(mode() == "plain", reason="kernels are not compiled here")


class Span(NamedTuple):
    low: float
    high: float


class Backwards(NamedTuple):
    high: float
    low: float


class Size(IntEnum):
    BIG = 7


@kernel
def weighted(numbers):
    total = 0.0
    for index in range(len(numbers)):
        total += (index + 1) * numbers[index]
    return total


@kernel
def corner(grid):
    return grid[0, 1] if grid.ndim == 2 else 0


@kernel
def first_x(records):
    return records[0]["x"]


@kernel
def width(span):
    return span.high - span.low


@kernel
def same(value):
    return value


@kernel
def widened(span, by) -> Span:
    return Span(span.low - by, span.high + by)


@kernel
def fill(numbers, value):
    for index in range(len(numbers)):
        numbers[index] = value


def test_arrays_of_each_type_and_layout_are_read_as_what_they_are():
    numbers = np.arange(1.0, 7.0)
    frozen = np.frombuffer(numbers.tobytes())
    unaligned = np.frombuffer(bytearray(b"." + numbers.tobytes()), offset=1)
    arrays = [numbers, numbers[::2], numbers[::-1], numbers[:0], frozen, unaligned]
    arrays += [numbers.astype(dtype) for dtype in (np.int64, np.int32, np.float32, bool)]
    for array in 2 * arrays:
        assert weighted(array) == weighted.function(array)


def test_rows_and_columns_are_told_apart():
    grid = np.arange(4).reshape(2, 2)
    assert [corner(grid), corner(grid.T), corner(grid)] == [1, 2, 1]


def test_records_of_one_size_are_told_apart_by_their_fields():
    made = [np.array([(1, 2)], [(name, float) for name in names]) for names in ("xy", "yx", "xy")]
    assert [first_x(records) for records in made] == [1, 2, 1]


def test_named_tuples_are_told_apart_by_their_fields():
    assert [width(Span(1.0, 3.0)), width(Backwards(1.0, 3.0)), width(Span(1, 3.5))] == [2, -2, 2.5]


@pytest.mark.parametrize(
    "given, expected",
    [
        (True, True),
        (np.False_, False),
        (-(2**63), -(2**63)),
        (np.uint8(200), 200),
        (Size.BIG, 7),
        (np.float32(0.5), 0.5),
        ((1, 2), (1, 2)),
        ((1, 2, 3), (1, 2, 3)),
        ((1, (2.5, True)), (1, (2.5, True))),
    ],
)
def test_numbers_and_tuples_come_back_as_pythons_own(given, expected):
    assert repr(same(given)) == repr(expected)


def test_a_named_tuple_comes_back_with_its_class():
    assert repr(widened(Span(1.0, 2.0), 1.0)) == "Span(low=0.0, high=3.0)"


def test_what_a_kernel_cannot_take_is_refused():
    assert same(1) == 1
    with pytest.raises(OverflowError):
        same(2**63)
    with pytest.raises(TypeError, match="was given 'text'"):
        same("text")
    with pytest.raises(TypeError):
        same(1, 2)


def test_a_read_only_array_is_never_written():
    numbers = np.zeros(2)
    assert fill(numbers, 1.0) is None
    numbers.flags.writeable = False
    with pytest.raises(Exception, match="readonly"):
        fill(numbers, 2.0)
    assert numbers.tolist() == [1, 1]


def test_calls_leave_every_reference_count_as_it_was():
    numbers, span = np.zeros(2), Span(1.0, 2.0)

    def call():
        return fill(numbers[::2], 1.0), fill(numbers, 1.0), widened(span, 1.0), same((1.5, 2))

    def counts():
        return [sys.getrefcount(value) for value in (numbers, numbers.dtype, span, Span, NotImplemented)]

    call()
    before, blocks, nones = counts(), sys.getallocatedblocks(), sys.getrefcount(None)
    for _ in range(5000):
        call()
    assert counts() == before
    assert abs(sys.getallocatedblocks() - blocks) < 500 and abs(sys.getrefcount(None) - nones) < 500

# The parts of the storage that run once for each field, component or row. _native.pyi has their types.

from cpython.bool cimport PyBool_Check
from cpython.float cimport PyFloat_AsDouble, PyFloat_CheckExact
from cpython.list cimport PyList_GetItem, PyList_New
from cpython.long cimport PyLong_AsLongLongAndOverflow, PyLong_CheckExact
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.object cimport PyObject_GenericGetAttr, PyObject_GenericSetAttr
from cpython.ref cimport Py_INCREF
from libc.string cimport memcmp, memcpy, memset

from sys import intern

import numpy as np

cdef object new_array = np.empty, as_contiguous = np.ascontiguousarray, ROW = np.dtype(np.int64), FLAG = np.dtype(bool)
cdef object NO_ROWS = np.zeros(0, ROW)
NO_ROWS.flags.writeable = False
cdef object VALUES = intern("_cells")
cdef tuple VALUE_ERRORS = (TypeError, ValueError, OverflowError)

cdef extern from "Python.h":
    # A new reference, and the call that takes one over.
    PyObject* new_float "PyFloat_FromDouble"(double value) except NULL
    int give_item "PyList_SetItem"(object items, Py_ssize_t index, PyObject* value) except -1

cdef enum:
    BLOCK_BITS = 6
    BLOCK = 64


cdef inline int64_t* ints_of(array) except? NULL:
    return <int64_t*>buffer_of(array, 8).data


cdef inline object item(list items, Py_ssize_t index):
    """`items[index]`, which under the limited API would go the long way, through the sequence protocol."""
    return <object>PyList_GetItem(items, index)


cdef inline int set_item(list items, Py_ssize_t index, value) except -1:
    Py_INCREF(value)
    return give_item(items, index, <PyObject*>value)


@cython.final
cdef class Clock:
    """Orders the changes in one world."""

    cdef readonly int64_t now
    # How many components have come or gone.
    cdef readonly int64_t version

    def __init__(self):
        self.now = 1

    cpdef int64_t advance(self) noexcept:
        """Return a time that no change so far is after, and every later change is."""
        self.now += 1
        return self.now - 1


@cython.final
cdef class Stamps:
    """When each row last changed. Rows are grouped in blocks, so that a search can skip unchanged ones."""

    cdef Clock clock
    cdef readonly int64_t latest
    cdef Py_ssize_t blocks
    cdef int64_t[::1] of_row, of_any_in_block, of_all_in_block

    def __init__(self, Clock clock):
        self.clock = clock
        self.of_row = self.of_any_in_block = self.of_all_in_block = np.zeros(0, ROW)

    cdef reserve(self, Py_ssize_t rows):
        cdef Py_ssize_t more = (rows + BLOCK - 1) // BLOCK - self.blocks
        if not more:
            return
        self.of_row = np.concatenate((self.of_row, np.zeros(more * BLOCK, ROW)))
        self.of_any_in_block = np.concatenate((self.of_any_in_block, np.zeros(more, ROW)))
        self.of_all_in_block = np.concatenate((self.of_all_in_block, np.zeros(more, ROW)))
        self.blocks += more

    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    cdef inline void mark(self, Py_ssize_t row) noexcept:
        self.of_row[row] = self.of_any_in_block[row >> BLOCK_BITS] = self.latest = self.clock.now

    def mark_rows(self, rows):
        if rows.dtype is not ROW and rows.dtype.kind != "i":
            raise TypeError(f"expected rows, which are whole numbers, but got {rows!r}")
        rows = as_contiguous(rows, ROW)
        cdef Buffer listed = buffer_of(rows, 8)
        for place in range(listed.length * listed.width):
            self.mark(checked_index((<int64_t*>listed.data)[place], self.blocks * BLOCK, True))

    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.initializedcheck(False)
    def mark_span(self, Py_ssize_t start, Py_ssize_t stop):
        if start >= stop:
            return
        checked_index(start, stop, True)
        checked_index(stop - 1, self.blocks * BLOCK, True)
        cdef Py_ssize_t first = min((start + BLOCK - 1) & -BLOCK, stop), last = max(stop & -BLOCK, first), index
        for index in range(start, first):
            self.mark(index)
        for index in range(last, stop):
            self.mark(index)
        if first < last:
            self.latest = self.clock.now
        for index in range(first >> BLOCK_BITS, last >> BLOCK_BITS):
            self.of_any_in_block[index] = self.of_all_in_block[index] = self.latest


@cython.boundscheck(False)
@cython.wraparound(False)
@cython.initializedcheck(False)
def rows_changed(tuple records, int64_t since):
    """The rows that any of some Stamps has marked after a time, in rising order."""
    cdef Stamps stamps
    cdef PyObject* record
    cdef Py_ssize_t blocks = 0, place, block, bit, row, count = 0
    for place in range(len(records)):
        record = field_of(<PyObject*>records, place)
        if (<Stamps>record).latest > since:
            blocks = max(blocks, (<Stamps>record).blocks)
    if not blocks:
        return NO_ROWS
    masks = bytearray(8 * blocks)
    cdef unsigned long long* changed = <unsigned long long*>buffer_of(masks, 1).data
    cdef unsigned long long mask
    for place in range(len(records)):
        stamps = <Stamps>field_of(<PyObject*>records, place)
        for block in range(stamps.blocks if stamps.latest > since else 0):
            if stamps.of_any_in_block[block] > since:
                mask = ~0ULL if stamps.of_all_in_block[block] > since else 0
                for bit in range(0 if mask else BLOCK):
                    mask |= <unsigned long long>(stamps.of_row[block * BLOCK + bit] > since) << bit
                changed[block] |= mask
    for block in range(blocks):
        mask = changed[block]
        if mask == ~0ULL:
            count, mask = count + BLOCK, 0
        while mask:
            count, mask = count + 1, mask & (mask - 1)
    rows = new_array(count, ROW)
    cdef int64_t* out = ints_of(rows)
    for block in range(blocks):
        mask, row = changed[block], block * BLOCK
        if mask == ~0ULL:
            for bit in range(BLOCK):
                out[bit] = row + bit
            out, mask = out + BLOCK, 0
        # No branch depends on a bit, since scattered changes cannot be predicted.
        while mask:
            out[0] = row
            out, mask, row = out + (mask & 1), mask >> 1, row + 1
    return rows


cdef enum Kind:
    FLOAT, INT, BOOL, OTHER


cdef dict KINDS = {np.dtype(float): FLOAT, ROW: INT, FLAG: BOOL}


cdef struct Column:
    PyObject* name
    void* data
    Kind kind


cdef class Cells:
    """Reads and writes one row of a table at a time. The base class of `Storage`."""

    cdef readonly Clock clock
    cdef readonly Stamps writes, presence
    cdef readonly Py_ssize_t count
    # The object in each row. A handle from `spawn_many` is None until someone asks for it.
    cdef list handles
    cdef readonly object kind
    cdef readonly Py_ssize_t capacity
    cdef readonly bint columnar
    cdef Column* layout
    cdef Py_ssize_t field_count, object_count
    cdef bool_t* held
    cdef list cells, encoders, decoders, names, object_columns
    cdef object held_array

    def __init__(self, Clock clock, kind, bint columnar, fields):
        self.kind = kind
        self.clock, self.columnar, self.handles = clock, columnar, []
        self.writes, self.presence = Stamps(clock), Stamps(clock)
        self.describe(fields)

    def describe(self, fields):
        """Take these fields. A call to `bind` must follow."""
        self.field_count = 0
        self.names = [intern(field.name) for field in fields]
        self.encoders = [field.stored and field.stored.encode for field in fields]
        self.decoders = [field.stored and field.stored.decode for field in fields]
        self.layout = <Column*>PyMem_Realloc(self.layout, sizeof(Column) * (len(fields) + 1))
        if self.layout == NULL:
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.layout)

    def __len__(self):
        return self.count

    def bind(self, held, list columns):
        """Use these arrays from now on. `columns` has an array or a list for each field."""
        self.capacity, self.held_array, self.held = len(held), held, <bool_t*>buffer_of(held, 1).data
        self.handles += [None] * (self.capacity - len(self.handles))
        self.writes.reserve(self.capacity)
        self.presence.reserve(self.capacity)
        self.cells, self.object_columns = [], [column for column in columns if isinstance(column, list)]
        for index, column in enumerate(columns):
            flat = not isinstance(column, list) and column.ndim == 1
            # A memoryview reads and writes Python numbers, and refuses those that do not fit.
            self.cells.append(column.data if flat else column)
            plain = flat and not (self.encoders[index] or self.decoders[index])
            self.layout[index].name = <PyObject*>self.names[index]
            self.layout[index].data = buffer_of(column, column.itemsize).data if plain else NULL
            self.layout[index].kind = KINDS.get(column.dtype, OTHER) if plain else OTHER
        self.field_count, self.object_count = len(columns), len(self.object_columns)

    cdef inline bint holds(self, int64_t row) noexcept:
        return 0 <= row < self.capacity and self.held[row]

    def has(self, rows):
        rows = as_contiguous(rows, ROW)
        answers = new_array(rows.shape, FLAG)
        cdef Buffer asked = buffer_of(rows, 8)
        cdef bool_t* out = <bool_t*>buffer_of(answers, 1).data
        cdef Py_ssize_t count = asked.length * asked.width, place
        if not self.count:
            memset(out, 0, count)
            return answers
        for place in range(count):
            out[place] = self.holds((<int64_t*>asked.data)[place])
        return answers

    cdef inline object read(self, Py_ssize_t index, Py_ssize_t row):
        cdef Column* column = &self.layout[index]
        if column.kind == FLOAT:
            return (<double*>column.data)[row]
        if column.kind == INT:
            return (<int64_t*>column.data)[row]
        if column.kind == BOOL:
            return <bint>(<bool_t*>column.data)[row]
        return self.decoded(index, row)

    cdef object decoded(self, Py_ssize_t index, Py_ssize_t row):
        value, decode = item(self.cells, index)[row], item(self.decoders, index)
        return value if decode is None else decode(value)

    cdef inline int write(self, Py_ssize_t index, Py_ssize_t row, PyObject* value) except -1:
        cdef Column* column = &self.layout[index]
        cdef int overflow = 0
        if column.kind == FLOAT and PyFloat_CheckExact(<object>value):
            (<double*>column.data)[row] = PyFloat_AsDouble(<object>value)
            return 0
        if column.kind == BOOL and PyBool_Check(<object>value):
            (<bool_t*>column.data)[row] = <object>value is True
            return 0
        if column.kind == FLOAT and PyLong_CheckExact(<object>value):
            number = PyLong_AsLongLongAndOverflow(<object>value, &overflow)
            if not overflow:
                (<double*>column.data)[row] = number
                return 0
        return self.write_or_refuse(index, row, <object>value)

    cdef int write_or_refuse(self, Py_ssize_t index, Py_ssize_t row, value) except -1:
        encode = item(self.encoders, index)
        try:
            item(self.cells, index)[row] = value if encode is None else encode(value)
        except VALUE_ERRORS as error:
            self.refuse(index, value, error, self.entity_at(row))
        return 0

    cdef inline int assign(self, Py_ssize_t index, Py_ssize_t row, value) except -1:
        self.write(index, row, <PyObject*>value)
        self.writes.mark(row)
        return 0

    cpdef prepare(self, Py_ssize_t row, instance):
        """Write a component's values to a row, and return the instance to `attach`. May raise."""
        if row >= self.capacity:
            self.reserve(row + 1)
        if not self.columnar:
            return instance
        cdef Handle handle = handle_of(instance)
        if handle.table is not None:
            instance = instance.__copy__()
            handle = handle_of(instance)
        if handle._cells is None:
            handle._cells = instance._defaults()
        cdef Py_ssize_t index
        for index in range(self.field_count):
            self.write(index, row, PyList_GetItem(handle._cells, index))
        return instance

    cpdef attach(self, Py_ssize_t row, instance):
        set_item(self.handles, row, instance)
        cdef Handle handle
        if self.columnar:
            handle = handle_of(instance)
            handle.table, handle.row, handle._cells = self, row, None
        self.set_held(row, True)

    cpdef detach(self, Py_ssize_t row):
        """Take a component out, and return its object, if it has one. That keeps its last values."""
        instance = item(self.handles, row)
        cdef Handle handle
        cdef Py_ssize_t index
        if self.columnar and instance is not None:
            handle = handle_of(instance)
            values = PyList_New(self.field_count)
            for index in range(self.field_count):
                if self.layout[index].kind == FLOAT:
                    give_item(values, index, new_float((<double*>self.layout[index].data)[row]))
                else:
                    set_item(values, index, self.read(index, row))
            handle.table, handle._cells = None, values
        for index in range(self.object_count):
            set_item(item(self.object_columns, index), row, None)
        set_item(self.handles, row, None)
        self.set_held(row, False)
        return instance

    def attach_many(self, rows):
        """Give these rows a component whose values are already written."""
        cdef Buffer listed = buffer_of(rows, 8)
        for place in range(listed.length):
            self.set_held(checked_index((<int64_t*>listed.data)[place], self.capacity, True), True)

    cpdef instance_at(self, Py_ssize_t row):
        instance = item(self.handles, checked_index(row, self.capacity, True))
        cdef Handle handle
        if instance is None and self.held[row]:
            instance = self.kind.__new__(self.kind)
            handle = handle_of(instance)
            handle.table, handle.row = self, row
            set_item(self.handles, row, instance)
        return instance

    def instances_at(self, rows):
        return [Cells.instance_at(self, row) for row in rows.tolist()]

    cdef inline void set_held(self, Py_ssize_t row, bint held) noexcept:
        self.held[row] = held
        self.count += 1 if held else -1
        self.clock.version += 1
        self.writes.mark(row)
        self.presence.mark(row)


cdef class Handle:
    """The base class of components. In a world a handle names a row; outside one it holds the values."""

    cdef Cells table
    cdef Py_ssize_t row
    cdef public list _cells

    def __getattribute__(self, name):
        """A shortcut to the fields, by their interned names. What it does not find is left to `Accessor`."""
        cdef Py_ssize_t index
        cdef Column* column
        if self.table is not None:
            for index in range(self.table.field_count):
                column = &self.table.layout[index]
                if column.name == <PyObject*>name:
                    if column.kind == FLOAT:
                        return (<double*>column.data)[self.row]
                    return self.table.read(index, self.row)
        return PyObject_GenericGetAttr(self, name)


cdef class QuickHandle(Handle):
    """With the same shortcut for assignments. Before Python 3.13, `object.__setattr__` refuses such a class."""

    def __setattr__(self, name, value):
        cdef Py_ssize_t index
        if self.table is not None:
            for index in range(self.table.field_count):
                if self.table.layout[index].name == <PyObject*>name:
                    self.table.assign(index, self.row, value)
                    return
        elif name is VALUES:
            self._cells = value
            return
        PyObject_GenericSetAttr(self, name, value)


cdef inline Handle handle_of(instance):
    """A class with slots of its own cannot extend Handle, so it holds one in a slot."""
    return <Handle>instance if isinstance(instance, Handle) else instance._row


def location_of(instance):
    """The table that holds a component, or None, and its row there."""
    cdef Handle handle = handle_of(instance)
    return handle.table, handle.row


@cython.final
cdef class Accessor:
    """The class attribute for one field of a component."""

    cdef Py_ssize_t index

    def __init__(self, Py_ssize_t index):
        self.index = index

    def __get__(self, instance, owner):
        if instance is None:
            return self
        cdef Handle handle = handle_of(instance)
        if handle.table is not None:
            return handle.table.read(checked_index(self.index, handle.table.field_count, True), handle.row)
        if handle._cells is None:
            raise AttributeError(f"this {type(instance).__name__} has no values yet")
        return handle._cells[self.index]

    def __set__(self, instance, value):
        cdef Handle handle = handle_of(instance)
        if handle.table is not None:
            handle.table.assign(checked_index(self.index, handle.table.field_count, True), handle.row, value)
            return
        if handle._cells is None:
            handle._cells = instance._defaults()
        handle._cells[self.index] = value

    def __delete__(self, instance):
        raise AttributeError("a component's field cannot be deleted")

# cython: language_level=3, infer_types=True, cdivision=True, cpow=True, auto_pickle=False
# What the translated kernels and the storage are built on.

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release
from cpython.object cimport PyObject
from libc cimport math
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t

cdef extern from *:
    """
    /* Make @inline an order. Left as a hint, it is ignored for the larger helpers. */
    #if defined(__GNUC__)
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline))
    #define prefetch_line __builtin_prefetch
    #else
    #define prefetch_line(address)
    #endif
    """
    ctypedef bint bool_t "_Bool"
    void prefetch_line(const void* address) nogil

# Under the limited API, each change to a count of references is a call, and `items[place]` goes the long way,
# through the mapping protocol. So what runs often passes borrowed references, as `PyObject*`.
cdef extern from "Python.h":
    PyObject* field_of "PyTuple_GetItem"(PyObject* items, Py_ssize_t place) except NULL
    int get_buffer "PyObject_GetBuffer"(PyObject* array, Py_buffer* view, int flags) except -1

# The class that each kernel returns, by the kernel's symbol.
RESULTS = {}
cdef object new_tuple = tuple.__new__


cdef struct Buffer:
    void* data
    Py_ssize_t length
    Py_ssize_t width
    bint writable


cdef inline Buffer buffer_of(object array, Py_ssize_t item_size) except *:
    cdef Buffer found
    read_buffer(<PyObject*>array, item_size, &found)
    return found


cdef int read_buffer(PyObject* array, Py_ssize_t item_size, Buffer* found) except -1:
    """The memory of a contiguous array, which stays valid for as long as someone holds the array."""
    cdef Py_buffer view
    get_buffer(array, &view, PyBUF_C_CONTIGUOUS)
    found.data, found.writable = view.buf, not view.readonly
    found.length = view.shape[0] if view.ndim > 0 else 1
    found.width = view.shape[1] if view.ndim > 1 else 1
    cdef bint fits = view.itemsize == item_size and view.ndim <= 2
    PyBuffer_Release(&view)
    if not fits:
        raise TypeError(f"expected up to two axes of {item_size}-byte items, but got {<object>array!r}")
    return 0


cdef inline void* record_at(PyObject* record, Py_ssize_t size) except NULL:
    cdef Buffer found
    read_buffer(record, size, &found)
    return found.data


cdef inline void prefetch(const void* record, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t offset
    for offset in range(0, size, 64):
        prefetch_line(<const char*>record + offset)
    prefetch_line(<const char*>record + size - 1)


cdef inline int64_t modulo(int64_t a, int64_t b) noexcept nogil:
    """Python's `%`, whose result has the sign of `b`."""
    cdef int64_t rest = a % b
    return rest + b if rest != 0 and (rest < 0) != (b < 0) else rest


cdef inline int64_t floor_divide(int64_t a, int64_t b) noexcept nogil:
    return (a - modulo(a, b)) // b


cdef inline int64_t checked_index(int64_t index, Py_ssize_t length, bint allowed) except -1:
    if not 0 <= index < length:
        raise IndexError(f"index {index} is out of bounds for size {length}")
    if not allowed:
        raise ValueError("assignment destination is read-only")
    return index

# Loops over many rows. _native.pyi has their types.

from cpython.tuple cimport PyTuple_Size


def merge_rows(rows, touched, members, tuple tables, tuple excluded, entities):
    """Update a query's rows after components came or went in the `touched` ones. None if they still hold.

    `members` flags the rows that match, and is updated too.
    """
    cdef Buffer old = buffer_of(rows, 8), news = buffer_of(touched, 8), flags = buffer_of(members, 1)
    cdef bool_t* member = <bool_t*>flags.data
    cdef int64_t* ids = ints_of(entities)
    cdef Py_ssize_t place, left = 0, count = 0, taken = 0, filled = 0
    cdef int64_t row
    cdef bint matches, ordered = True
    joined = new_array(news.length, ROW)
    cdef int64_t* new = ints_of(joined)
    for place in range(news.length):
        row = (<int64_t*>news.data)[place]
        if row >= flags.length:
            break
        matches = True
        for table in tables:
            matches &= (<Cells>table).holds(row)
        for table in excluded:
            matches &= not (<Cells>table).holds(row)
        left += member[row]
        member[row] = False
        if matches:
            ordered &= count == 0 or ids[new[count - 1]] < ids[row]
            new[count] = row
            count += 1
    if not left and not count:
        return None
    if not ordered:
        joined = joined[entities[joined[:count]].argsort()]
        new = ints_of(joined)
    merged = new_array(old.length - left + count, ROW)
    cdef int64_t* out = ints_of(merged)
    # Newcomers mostly come last, which spares looking up the entity of every row that stays.
    cdef bint at_end = True
    for place in range(old.length - 1, -1, -1):
        row = (<int64_t*>old.data)[place]
        if member[row]:
            at_end = count == 0 or ids[row] < ids[new[0]]
            break
    for place in range(old.length):
        row = (<int64_t*>old.data)[place]
        if member[row]:
            while not at_end and taken < count and ids[new[taken]] < ids[row]:
                out[filled] = new[taken]
                filled, taken = filled + 1, taken + 1
            out[filled] = row
            filled += 1
    memcpy(out + filled, new + taken, 8 * (count - taken))
    for place in range(count):
        member[new[place]] = True
    merged.flags.writeable = False
    return merged


def first_busy(list needs, Py_ssize_t start, /):
    """The first place from `start` on whose tables are none, or not all empty. Else the length of `needs`."""
    cdef PyObject* tables
    cdef Py_ssize_t place, index, count
    for place in range(start, len(needs)):
        tables = PyList_GetItem(needs, place)
        count = PyTuple_Size(<object>tables)
        if not count:
            return place
        for index in range(count):
            if (<Cells>field_of(tables, index)).count:
                return place
    return len(needs)


def span_of(rows):
    """The lowest of some rows, one more than the highest, and whether they rise."""
    cdef Buffer listed = buffer_of(rows, 8)
    cdef int64_t* row = <int64_t*>listed.data
    if not listed.length:
        return 0, 0, True
    cdef int64_t low = row[0], high = row[0]
    cdef bint rising = True
    for place in range(1, listed.length):
        low, high = min(low, row[place]), max(high, row[place])
        rising &= row[place - 1] < row[place]
    return low, high + 1, rising


def rows_of(dict row_of, entities):
    entities = as_contiguous(entities, ROW)
    rows = new_array(entities.shape, ROW)
    cdef int64_t* ids = ints_of(entities)
    cdef int64_t* out = ints_of(rows)
    for place in range(<Py_ssize_t>rows.size):
        out[place] = out[place - 1] if place and ids[place] == ids[place - 1] else row_of.get(ids[place], -1)
    return rows


def write_back(lent, as_lent, column, rows, Stamps stamps):
    """Copy to a column, and mark, the elements of `lent` whose bits differ from `as_lent`. Updates that."""
    cdef Buffer listed = buffer_of(rows, 8), source = buffer_of(lent, lent.itemsize)
    cdef Py_ssize_t size = source.width * lent.itemsize, first, place
    cdef char* new = <char*>source.data
    cdef char* old = <char*>buffer_of(as_lent, lent.itemsize).data
    cdef char* cells = <char*>buffer_of(column, lent.itemsize).data
    cdef int64_t* row = <int64_t*>listed.data
    cdef Py_ssize_t count = min(listed.length, source.length), run
    for first in range(0, count, 1024):
        run = min(1024, count - first)
        if memcmp(new + first * size, old + first * size, run * size) == 0:
            continue
        for place in range(first, first + run):
            if size == 8:
                if (<int64_t*>new)[place] != (<int64_t*>old)[place]:
                    (<int64_t*>cells)[row[place]] = (<int64_t*>old)[place] = (<int64_t*>new)[place]
                    stamps.mark(row[place])
            elif memcmp(new + place * size, old + place * size, size):
                memcpy(old + place * size, new + place * size, size)
                memcpy(cells + row[place] * size, old + place * size, size)
                stamps.mark(row[place])


def list_matches(rows, entities, tuple tables):
    """What a query yields for each row: the entity, and a tuple of its components."""
    return list(zip(entities.tolist(), zip(*[table.instances_at(rows) for table in tables])))


@cython.final
cdef class Loop:
    """Iterates over a query's matches. If components come or go meanwhile, it looks at each entity again."""

    cdef list matches
    cdef tuple kinds, without
    cdef object records
    cdef Clock clock
    cdef int64_t version
    cdef Py_ssize_t place, count

    def __init__(self, list matches, tuple kinds, tuple without, records, Clock clock):
        self.matches, self.kinds, self.without, self.records = matches, kinds, without, records
        self.clock, self.version, self.count = clock, clock.version, len(matches)

    def __iter__(self):
        return self

    def __next__(self):
        cdef PyObject* match
        while self.place < self.count:
            match = PyList_GetItem(self.matches, self.place)
            self.place += 1
            if self.clock.version == self.version:
                return <object>match
            if (revised := self.revised((<object>match)[0])) is not None:
                return revised
        raise StopIteration

    cdef revised(self, entity):
        cdef dict record = self.records.get(entity, {})
        for kind in self.without:
            if kind in record:
                return None
        components = [record[kind] for kind in self.kinds if kind in record]
        return (entity, tuple(components)) if len(components) == len(self.kinds) else None

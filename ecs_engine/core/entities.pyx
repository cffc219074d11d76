# Spawning and despawning. _native.pyi has the types.
# Calls name the class, which spares Cython from looking for an override in Python. `binding(False)`
# makes a plain built-in method, which is quicker to call.

from cpython.dict cimport PyDict_DelItem, PyDict_Next, PyDict_SetItem
from libc.string cimport memchr


cdef class Entities:
    """Which entity has which row and which components. The base class of `Store`."""

    cdef readonly dict row_of, tables
    # Each entity's components by type. For one from `create_many` there is only a tuple of tables, in
    # `deferred` by row, until someone asks.
    cdef object records
    cdef list deferred
    # The entity in each row, or 0, and a read-only view of that.
    cdef readonly object entities, row_entities
    cdef readonly list open_blocks
    # Rises when any entity or component comes or goes.
    cdef public int64_t version
    cdef int64_t* ids
    # A flag for each free row. None lies below `lowest_free`.
    cdef object free_array
    cdef char* is_free
    cdef Py_ssize_t capacity, free_count, lowest_free
    # Rows that were freed while a `columns` block was open stay on loan, since it may still write to them.
    cdef list rows_on_loan

    def __init__(self, records):
        self.records, self.row_of, self.tables = records, {}, {}
        self.open_blocks, self.rows_on_loan, self.deferred = [], [], []
        self.entities = self.row_entities = NO_ROWS

    cdef Py_ssize_t take_row(self) except -1:
        while self.rows_on_loan and not self.open_blocks:
            self.mark_free(self.rows_on_loan.pop())
        if not self.free_count:
            self.grow(self.capacity // 4 + 16)
        cdef void* found = memchr(self.is_free + self.lowest_free, 1, self.capacity - self.lowest_free)
        cdef Py_ssize_t row = <char*>found - self.is_free
        self.is_free[row], self.lowest_free, self.free_count = 0, row + 1, self.free_count - 1
        return row

    cdef inline void mark_free(self, Py_ssize_t row) noexcept:
        self.is_free[row] = 1
        self.lowest_free = min(self.lowest_free, row) if self.free_count else row
        self.free_count += 1

    cdef grow(self, Py_ssize_t more):
        """Add free rows, when there are none."""
        self.entities = np.append(self.entities, np.zeros(more, ROW))
        self.row_entities = self.entities.view()
        self.row_entities.flags.writeable = False
        self.free_array = np.arange(self.capacity + more) >= self.capacity
        self.ids, self.is_free = ints_of(self.entities), <char*>buffer_of(self.free_array, 1).data
        self.deferred += [None] * more
        self.lowest_free, self.free_count, self.capacity = self.capacity, more, self.capacity + more

    cpdef give_row(self, entity):
        """Make an entity alive, and return its row."""
        cdef Py_ssize_t row = self.take_row()
        self.ids[row] = entity
        self.version += 1
        self.row_of[entity] = number = row
        return number

    cpdef free_row(self, entity):
        self.release(entity, self.row_of[entity])

    cdef int release(self, entity, Py_ssize_t row) except -1:
        PyDict_DelItem(self.row_of, entity)
        self.ids[row] = 0
        self.version += 1
        if self.open_blocks:
            self.rows_on_loan.append(row)
        else:
            self.mark_free(row)
        return 0

    @cython.binding(False)
    def create(self, entity, tuple instances, /):
        """Give an entity a row and components, and return those by type. If one is refused, nothing changes."""
        cdef dict record = {}
        cdef Py_ssize_t row = Entities.give_row(self, entity), place
        try:
            for place in range(len(instances)):
                instance = <object>field_of(<PyObject*>instances, place)
                kind = type(instance)
                table = self.tables.get(kind)
                if table is None or kind in record:
                    table = self.table_for(entity, instance, record)
                record[kind] = Cells.prepare(<Cells>table, row, instance)
        except BaseException:
            Entities.free_row(self, entity)
            raise
        place = 0
        cdef PyObject* key
        cdef PyObject* value
        while PyDict_Next(record, &place, &key, &value):
            Cells.attach(<Cells>self.tables[<object>key], row, <object>value)
        PyDict_SetItem(self.records, entity, record)
        return record

    def give_rows(self, list entities):
        rows = new_array(len(entities), ROW)
        cdef int64_t* out = ints_of(rows)
        for place in range(len(entities)):
            out[place] = Entities.give_row(self, item(entities, place))
        return rows

    def defer_records(self, rows, tuple tables):
        for row in rows.tolist():
            self.deferred[row] = tables

    cpdef dict record_of(self, entity):
        """Make the record that was deferred. Raises KeyError if there is none."""
        cdef Py_ssize_t row = self.row_of[entity]
        if (tables := item(self.deferred, row)) is None:
            raise KeyError(entity)
        record = {(<Cells>table).kind: Cells.instance_at(<Cells>table, row) for table in tables}
        set_item(self.deferred, row, None)
        PyDict_SetItem(self.records, entity, record)
        return record

    def make_records(self):
        for row in range(self.capacity):
            if item(self.deferred, row) is not None:
                Entities.record_of(self, self.ids[row])

    @cython.binding(False)
    def delete(self, entity, wanted, /):
        return self.take_out(entity, wanted)

    cdef dict take_out(self, entity, wanted):
        """Take an entity out, and return its components by type. That may be None if none is `wanted`."""
        cdef Py_ssize_t row = self.row_of[entity], place = 0
        cdef PyObject* kind
        cdef dict record = None
        tables = item(self.deferred, row)
        if tables is not None and wanted and any([(<Cells>table).kind in wanted for table in tables]):
            Entities.record_of(self, entity)
            tables = None
        if tables is None:
            record = self.records[entity]
            PyDict_DelItem(self.records, entity)
            while PyDict_Next(record, &place, &kind, NULL):
                Cells.detach(<Cells>self.tables[<object>kind], row)
        else:
            set_item(self.deferred, row, None)
            for table in tables:
                Cells.detach(<Cells>table, row)
        self.release(entity, row)
        return record

    def delete_many(self, list entities, wanted):
        return {entity: self.take_out(entity, wanted) for entity in entities if entity in self.row_of}

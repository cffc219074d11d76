# Spawning and despawning. _native.pyi has the types.
# Calls name the class, which spares Cython from looking for an override in Python.

from cpython.dict cimport PyDict_Next

from heapq import heappop, heappush

cdef object pop_lowest = heappop, push = heappush


cdef class Entities:
    """Which entity has which row and which components. The base class of `Store`."""

    cdef readonly dict row_of, tables, records
    # The entity in each row, or 0, and a read-only view of that.
    cdef readonly object entities, row_entities
    cdef readonly list open_blocks
    # Rises when any entity or component comes or goes.
    cdef public int64_t version
    cdef int64_t* ids
    cdef Py_ssize_t used, capacity
    # Rows that were freed while a `columns` block was open stay on loan, since it may still write to them.
    cdef list free_rows, rows_on_loan

    def __init__(self, dict records):
        self.records, self.row_of, self.tables = records, {}, {}
        self.open_blocks, self.free_rows, self.rows_on_loan = [], [], []
        self.entities = self.row_entities = NO_ROWS

    cdef Py_ssize_t take_row(self) except -1:
        while self.rows_on_loan and not self.open_blocks:
            push(self.free_rows, self.rows_on_loan.pop())
        if self.free_rows:
            return pop_lowest(self.free_rows)
        if self.used == self.capacity:
            self.entities = np.append(self.entities, np.zeros(self.capacity // 4 + 16, ROW))
            self.ids, self.capacity = ints_of(self.entities), len(self.entities)
            self.row_entities = self.entities.view()
            self.row_entities.flags.writeable = False
        self.used += 1
        return self.used - 1

    cpdef give_row(self, entity):
        """Make an entity alive, and return its row."""
        cdef Py_ssize_t row = self.take_row()
        self.ids[row] = entity
        self.version += 1
        self.row_of[entity] = number = row
        return number

    cpdef free_row(self, entity):
        row = self.row_of.pop(entity)
        self.ids[<Py_ssize_t>row] = 0
        self.version += 1
        if self.open_blocks:
            self.rows_on_loan.append(row)
        else:
            push(self.free_rows, row)

    def create(self, entity, tuple instances):
        """Give an entity a row and components, and return those by type. If one is refused, nothing changes."""
        cdef dict record = {}
        cdef Py_ssize_t row = Entities.give_row(self, entity)
        try:
            for instance in instances:
                kind = type(instance)
                table = self.tables.get(kind)
                if table is None or kind in record:
                    table = self.table_for(entity, instance, record)
                record[kind] = Cells.prepare(<Cells>table, row, instance, entity)
        except BaseException:
            Entities.free_row(self, entity)
            raise
        cdef Py_ssize_t place = 0
        cdef PyObject* key
        cdef PyObject* value
        while PyDict_Next(record, &place, &key, &value):
            Cells.attach(<Cells>self.tables[<object>key], row, <object>value)
        self.records[entity] = record
        return record

    cpdef dict delete(self, entity):
        """Take an entity out, and return its components by type."""
        cdef Py_ssize_t row = self.row_of[entity]
        cdef dict record = self.records.pop(entity)
        cdef Py_ssize_t place = 0
        cdef PyObject* kind
        while PyDict_Next(record, &place, &kind, NULL):
            Cells.detach(<Cells>self.tables[<object>kind], row)
        Entities.free_row(self, entity)
        return record

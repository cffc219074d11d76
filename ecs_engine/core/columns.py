"""The arrays that `World.columns` lends out."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from ecs_engine._native import write_back
from ecs_engine.core.coded import coded
from ecs_engine.core.errors import did_you_mean
from ecs_engine.core.fields import Array
from ecs_engine.core.selection import Selection
from ecs_engine.core.storage import Storage


class Columns:
    """One component type's numeric fields as numpy arrays, with an element for each matching entity."""

    __slots__ = ("__dict__", "_loan")
    _loan: "Loan"

    def __init__(self, loan: "Loan") -> None:
        object.__setattr__(self, "_loan", loan)

    def __len__(self) -> int:
        return len(self._loan.selection)

    def __getattr__(self, field: str) -> Array:
        array = self.__dict__[field] = self._loan.borrow(field)
        return array

    def __setattr__(self, field: str, value: ArrayLike | str) -> None:
        array = getattr(self, field)
        if value is not array:
            array[...] = value


class Loan:
    """Lends views where the rows are neighbours, and otherwise copies whose changes are written back."""

    def __init__(self, storage: Storage, selection: Selection, writable: bool) -> None:
        self.selection = selection
        self._storage, self._writable, self._open = storage, writable, True
        self._lent: dict[str, Array] = {}
        self._as_lent: dict[str, Array] = {}

    def borrow(self, field: str) -> Array:
        storage, index = self._storage, self.selection.index
        kind, columns = storage.kind, storage.columns
        if field not in columns:
            hint = did_you_mean(field, columns)
            raise AttributeError(f"{kind.__name__} has no numeric field {field!r}.{hint}")
        if not self._open:
            raise RuntimeError(f"the columns of {kind.__name__} were used after their `with` block")
        if isinstance(index, slice):
            array = columns[field][index]
        else:
            array = columns[field].take(index, axis=0, mode="clip")
            if self._writable:
                self._as_lent[field] = array.copy()
        if field in storage.encoded:
            array = coded(array, storage.encoded[field])
        if self._writable:
            self._lent[field] = array
        else:
            array.setflags(write=False)
        return array

    def publish(self) -> None:
        """Put what was written so far in the table and in the record of changes."""
        storage, selection = self._storage, self.selection
        for field, before in self._as_lent.items():
            write_back(self._lent[field], before, storage.columns[field], selection.rows, storage.writes)
        if len(self._as_lent) < len(self._lent) and isinstance(index := selection.index, slice):
            storage.writes.mark_span(index.start, index.stop)

    def compare_from_now_on(self) -> None:
        """Keep a copy of each view, which tells the writes from here on, even if the column moves."""
        self.publish()
        for field, array in self._lent.items():
            if field not in self._as_lent:
                self._as_lent[field] = array.copy()

    def give_back(self) -> None:
        self._open = False
        if self._lent:
            self.publish()
            for array in self._lent.values():
                array.setflags(write=False)


class ColumnBlock:
    """The context manager behind `World.columns`."""

    def __init__(self, lend: Callable[[], list[Loan]], take_back: Callable[[list[Loan]], None]) -> None:
        self._lend, self._take_back = lend, take_back

    def __enter__(self) -> tuple[Columns, ...]:
        self._loans = self._lend()
        self._columns = [Columns(loan) for loan in self._loans]
        return tuple(self._columns)

    def __exit__(self, *_: object) -> None:
        self._take_back(self._loans)
        for columns in self._columns:
            vars(columns).clear()

"""The arrays that `World.columns` lends out."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.core.errors import did_you_mean
from ecs_engine.core.fields import Array
from ecs_engine.core.selection import Selection
from ecs_engine.core.table import Table

if TYPE_CHECKING:
    from ecs_engine.core.store import Store


class Columns:
    """One component type's numeric fields as numpy arrays, with an element for each matching entity."""

    __slots__ = ("__dict__", "_loan")
    _loan: "_Loan"

    def __init__(self, loan: "_Loan") -> None:
        object.__setattr__(self, "_loan", loan)

    def __len__(self) -> int:
        return len(self._loan.selection)

    def __getattr__(self, field: str) -> Array:
        array = self.__dict__[field] = self._loan.borrow(field)
        return array

    def __setattr__(self, field: str, value: ArrayLike) -> None:
        array = getattr(self, field)
        if value is not array:
            array[...] = value


class _Loan:
    """Lends views where the rows are neighbours, and otherwise copies whose changes are written back."""

    def __init__(self, table: Table, selection: Selection) -> None:
        self.table = table
        self.selection = selection
        self.open = True
        self._lent: dict[str, Array] = {}
        self._as_lent: dict[str, Array] = {}

    def borrow(self, field: str) -> Array:
        kind, columns = self.table.kind.__name__, self.table.columns
        if field not in columns:
            raise AttributeError(f"{kind} has no numeric field {field!r}.{did_you_mean(field, columns)}")
        if not self.open:
            raise RuntimeError(f"the columns of {kind} were used after their `with` block")
        column, runs = columns[field], self.selection.runs
        if runs and len(runs) == 1:
            array = column[runs[0]]
        else:
            array = np.concatenate([column[run] for run in runs]) if runs else column[self.selection.rows]
            self._as_lent[field] = array.copy()
        self._lent[field] = array
        return array

    def stop_viewing(self) -> None:
        """The columns are about to move, which turns each view into a copy."""
        for field, array in self._lent.items():
            if field not in self._as_lent:
                self._as_lent[field] = array.copy()

    def give_back(self) -> None:
        self.open = False
        self.table.edits += 1
        rows, runs = self.selection.rows, self.selection.runs
        for field, before in self._as_lent.items():
            array, column = self._lent[field], self.table[field]
            changed = array != before
            if changed.ndim > 1:
                changed = changed.any(axis=1)
            if not changed.all():
                column[rows[changed]] = array[changed]
            elif runs:
                start = 0
                for run in runs:
                    column[run] = array[start : start + run.stop - run.start]
                    start += run.stop - run.start
            else:
                column[rows] = array


class ColumnBlock:
    """The context manager behind `World.columns`."""

    def __init__(self, store: "Store", kinds: tuple[type, ...], without: tuple[type, ...]) -> None:
        self._store, self._kinds, self._without = store, kinds, without
        self._loans: list[_Loan] = []

    def __enter__(self) -> tuple[Columns, ...]:
        selection = self._store.select(*self._kinds, without=self._without)
        self._loans = [_Loan(table, selection) for table in selection.tables]
        self._store.open_blocks.append(self)
        self._columns = tuple(Columns(loan) for loan in self._loans)
        return self._columns

    def __exit__(self, *_: object) -> None:
        self._store.open_blocks.remove(self)
        for loan, columns in zip(self._loans, self._columns, strict=True):
            loan.give_back()
            vars(columns).clear()

    def stop_viewing(self) -> None:
        for loan in self._loans:
            loan.stop_viewing()

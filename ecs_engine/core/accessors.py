"""The properties through which a component object reaches its fields.

An instance has two slots, and a field is `_cells[index][_row]`. Inside a world, `_cells` is its table's list
of columns, followed by the table itself. Outside one, `_cells` is `LOOSE` and `_row` is the list of values.
"""

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import CodeType
from typing import Any, NoReturn

from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Field, per_class
from ecs_engine.core.garbage import collecting_rarely
from ecs_engine.core.jit import mode

VALUE_ERRORS = (TypeError, ValueError, OverflowError)
"""What a column raises for a value that does not fit it."""


SLOTS = ("_cells", "_row")


class Slotted:
    """The one base that holds the slots, so that a component can inherit from several others."""

    __slots__ = SLOTS


_plain: dict[property, tuple[int, bool]] = {}
"""The accessors that only read a cell: each one's index, and whether assigning only writes the cell."""

LOOSE: list["_LooseColumn"] = []
"""Stands in for a table's columns, so that reading a field need not ask whether there is a table."""


class _LooseColumn:
    """One field of every instance outside a world, whose row is its list of values."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self.index = index

    def __getitem__(self, values: list[Any]) -> Any:
        return values[self.index]

    def __setitem__(self, values: list[Any], value: object) -> None:
        values[self.index] = value


# Where `quicken` cannot help, these set the speed of a query loop. Even a local variable is slower.
_PLAIN_ACCESSOR = """
def get(self):
    return self._cells[{index}][self._row]

def set(self, value):
    try:
        self._cells[{index}][self._row] = value
    except (AttributeError, *VALUE_ERRORS):
        set_with_care(self, value)
"""


_CAREFUL_ACCESSOR = """
def get(self):
    if self._cells is LOOSE:
        return self._row[index]
    return {decode}(self._cells[index][self._row])

def set(self, value):
    try:
        row = self._row
    except AttributeError:
        begin(self)
        row = self._row
    if self._cells is LOOSE:
        row[index] = value
        return
    try:
        self._cells[index][row] = {encode}(value)
        {count_edit}
    except VALUE_ERRORS as error:
        refuse(type(self), field, value, error, self._cells[-1].entity_at(row))
"""


def accessor(index: int, field: Field, watched: bool) -> property:
    LOOSE.extend(map(_LooseColumn, range(len(LOOSE), index + 1)))
    encode, decode = (field.stored.encode, field.stored.decode) if field.stored else (None, None)
    counted = watched or not field.stored
    scope: dict[str, Any] = {"encode": encode, "decode": decode, "field": field, "LOOSE": LOOSE}
    scope |= {"index": index, "begin": _begin, "refuse": refuse, "VALUE_ERRORS": VALUE_ERRORS}
    source = _CAREFUL_ACCESSOR.format(
        encode="encode" if encode else "",
        decode="decode" if decode else "",
        count_edit="self._cells[-1].edits += 1" if counted else "",
    )
    careful = _define_accessor(source, scope)
    if encode or decode:
        return careful
    scope = {"set_with_care": careful.fset, "VALUE_ERRORS": VALUE_ERRORS}
    plain = _define_accessor(_PLAIN_ACCESSOR.format(index=index), scope)
    made = property(plain.fget, careful.fset) if counted else plain
    _plain[made] = index, not counted
    return made


@per_class
def quicken(kind: type) -> None:
    """Replace the plain accessors of a class with machine code, where that can be made."""
    if mode() == "plain" or not issubclass(kind, Slotted):
        return
    with suppress(ImportError, OSError):
        descriptor = _descriptor_maker()
        for owner in (base for base in kind.__mro__ if issubclass(base, Slotted)):
            for name, member in list(vars(owner).items()):
                if type(member) is property and member in _plain:
                    index, writes = _plain[member]
                    setattr(owner, name, descriptor(owner, name, index, member, writes=writes))


@cache
@collecting_rarely()
def _descriptor_maker() -> Callable[..., object]:
    from ecs_engine.core.native.descriptors import descriptor

    return descriptor


def refuse(kind: type, field: Field, value: object, cause: Exception, entity: int | None) -> NoReturn:
    owner = "" if entity is None else f"entity {entity}: "
    expected = {float: "a number", int: "a whole number"}.get(
        getattr(field.annotation, "__origin__", field.annotation)
    )
    reason = f"it must be {expected}" if expected and not isinstance(cause, OverflowError) else cause
    raise EntityError(f"{owner}{kind.__name__}.{field.name} cannot be {value!r}: {reason}") from None


def _begin(instance: Any) -> None:
    """Give an instance its defaults, when it is first assigned to by an `__init__` that is not ours."""
    instance._cells = LOOSE
    instance._row = [
        field.default_factory()
        if field.default_factory is not dataclasses.MISSING
        else (0 if field.default is dataclasses.MISSING else field.default)
        for field in dataclasses.fields(instance)
    ]


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<component>", "exec")


def _define_accessor(source: str, scope: dict[str, Any]) -> property:
    exec(_compiled(source), scope)
    for function in (scope["get"], scope["set"]):
        # The interpreter specialises a code object for one class, so classes must not share one.
        function.__code__ = function.__code__.replace()
    return property(scope["get"], scope["set"])

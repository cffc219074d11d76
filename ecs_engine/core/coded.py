"""Columns of names and colours, which hold codes but compare with and take the values themselves."""

from enum import Enum
from os import PathLike
from typing import Any

import numpy as np

from ecs_engine.core.fields import Array, Stored


class Coded(np.ndarray[Any, Any]):
    """`animator.clip == "idle"` and `sprite.tint[hurt] = (255, 0, 0)` work. Numbers count as codes."""

    stored: Stored | None = None

    def __array_finalize__(self, source: Any) -> None:
        self.stored = getattr(source, "stored", None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """The result of a sum on codes is not a code."""
        return array[()] if return_scalar else array

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == codes_of(self.stored, other)

    def __ne__(self, other: object) -> Any:
        return np.asarray(self) != codes_of(self.stored, other)

    def __setitem__(self, index: Any, value: Any) -> None:
        np.asarray(self)[index] = codes_of(self.stored, value)

    def values(self) -> list[Any]:
        """The names or colours themselves."""
        assert self.stored and self.stored.decode
        return list(map(self.stored.decode, self.tolist()))


def coded(array: Array, stored: Stored | None) -> Array:
    """A view as `Coded`, if the field is one that holds codes."""
    if not (stored and stored.encode and stored.decode) or array.ndim > 1:
        return array
    view = array.view(Coded)
    view.stored = stored
    return view


def codes_of(stored: Stored | None, value: Any) -> Any:
    """The code of a name or a colour, or those of a list of them. Numbers are left as they are."""
    if not (stored and stored.encode):
        return value
    if isinstance(value, np.ndarray):
        return value if value.dtype.kind not in "OU" else codes_of(stored, value.tolist())
    if isinstance(value, int | np.integer) and not isinstance(value, Enum):
        return value
    if isinstance(value, list) or (
        isinstance(value, tuple) and any(isinstance(v, str | PathLike) for v in value)
    ):
        return [codes_of(stored, each) for each in value]
    return stored.encode(value)

"""Small integer codes for names, so that a column can hold a sheet's or a clip's name.

Codes last as long as the process and depend on the order in which names were first seen, so they are
never stored or hashed. Only names from a bounded set belong here: not a score line, not a chat message.
"""

import os

import numpy as np
from numpy.typing import NDArray

NO_NAME = 0
"""The code of None."""

_names: list[str | None] = [None]
_codes: dict[str | None, int] = {None: NO_NAME}


def code_of(name: str | os.PathLike[str] | None) -> int:
    """The number that stands for a name in a column, for as long as this process lasts."""
    text = name if name is None else os.fspath(name)
    code = _codes.get(text)
    if code is None:
        code = _codes[text] = len(_names)
        _names.append(text)
    return code


def name_of(code: int) -> str | None:
    """The name that a code stands for."""
    return _names[code]


def text_of(code: int) -> str:
    """Like `name_of`, with "" for None."""
    return _names[code] or ""


def name_count() -> int:
    """One more than the highest code so far: the length of an array indexed by code."""
    return len(_names)


_hashes = np.zeros(0, np.uint64)


def name_hashes() -> NDArray[np.uint64]:
    """For each code, a number that stands for its name in every process."""
    global _hashes
    if len(_hashes) < len(_names):
        import hashlib

        digests = [hashlib.sha256(ascii(name).encode()).digest()[:8] for name in _names[len(_hashes) :]]
        _hashes = np.concatenate([_hashes, np.frombuffer(b"".join(digests), "<u8")])
    return _hashes

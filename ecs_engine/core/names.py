"""Small integer codes for names, so that a column can hold a sheet's or a clip's name.

Codes last as long as the process and depend on the order in which names were first seen, so they are
never stored or hashed. Only names from a bounded set belong here: not a score line, not a chat message.
"""

import os

NO_NAME = 0
"""The code of None."""

_names: list[str | None] = [None]
_codes: dict[str | None, int] = {None: NO_NAME}


def code_of(name: str | os.PathLike[str] | None) -> int:
    text = name if name is None else os.fspath(name)
    code = _codes.get(text)
    if code is None:
        code = _codes[text] = len(_names)
        _names.append(text)
    return code


def name_of(code: int) -> str | None:
    return _names[code]


def text_of(code: int) -> str:
    """Like `name_of`, with "" for None."""
    return _names[code] or ""


def name_count() -> int:
    """One more than the highest code so far: the length of an array indexed by code."""
    return len(_names)

"""The errors that the engine raises for bad input."""

from collections.abc import Iterable
from difflib import get_close_matches


class AssetError(Exception):
    """A file is missing or unreadable, or lacks what was asked of it."""


class EntityError(ValueError):
    """An entity's components cannot be processed as they are."""


class MissingError(KeyError):
    """An entity, component or system that was asked for is not in the world."""

    def __str__(self) -> str:
        return str(self.args[0])


class SaveError(Exception):
    """A save or a replay cannot be written or read."""


def check_class(kind: object) -> None:
    if not isinstance(kind, type):
        hint = "unpack it with *" if isinstance(kind, list | tuple) else "leave out the parentheses"
        raise TypeError(
            f"expected a class, but got {kind!r}" + ("" if isinstance(kind, str) else f": {hint}")
        )


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean 'walk'?" for the closest known name, or "" if none is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    closest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {by_folded[closest[0]]!r}?" if closest else ""

"""What sequences and dialogue report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class SequenceFinished:
    """`entity` held the Sequence, and is gone if it held nothing else. `values` has its answers."""

    entity: int
    values: dict[str, object]


@dataclass(frozen=True, slots=True)
class Said:
    """The player has left a Say's last page. `answer` is what was typed, or the words of `choice`."""

    entity: int
    name: str
    answer: str = ""
    choice: int | None = None

"""Events that a game emits to be heard."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class PlaySound:
    """Play a file once. `volume` runs from 0 to 1, and `pan` from -1 (left) to 1 (right)."""

    file: str
    _: KW_ONLY
    volume: float = 1
    pan: float = 0

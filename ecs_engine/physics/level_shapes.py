"""Static geometry in bulk, for scenery that would be too many entities."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from ecs_engine.components.shapes import ALL_LAYERS
from ecs_engine.tables import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Pieces:
    """2D shapes with the same settings, in world pixels. The arrays must not change afterwards."""

    boxes: Array | None = None
    """(n, 4): left, bottom, right, top."""
    outline: Array | None = None
    """(k, 2): a convex polygon in either winding, of which a copy is placed at each of `origins`."""
    origins: Array | None = None
    """(m, 2)."""
    sensor: bool = False
    one_way: bool = False
    ladder: bool = False
    layer: int = 1
    mask: int = ALL_LAYERS


class LevelShapes:
    """A world resource. It is not state: whoever fills it keeps it true, also after a restore.

    Events and queries name the owner for any of its pieces.
    """

    def __init__(self) -> None:
        self.chunks: dict[tuple[int, Hashable], tuple[Pieces, ...]] = {}
        self.changed: set[tuple[int, Hashable]] = set()
        """The chunks that physics has yet to take in."""
        self.refreshers: list[Callable[[], None]] = []
        """Called before each look at the chunks, so that their owners can bring them up to date."""

    def replace(self, owner: int, chunk: Hashable, pieces: Iterable[Pieces]) -> None:
        """Set what one of an entity's chunks holds. No pieces removes the chunk."""
        key = owner, chunk
        if kept := tuple(pieces):
            self.chunks[key] = kept
        elif self.chunks.pop(key, None) is None:
            return
        self.changed.add(key)

    def remove(self, owner: int) -> None:
        """Remove all of an entity's chunks."""
        for key in [key for key in self.chunks if key[0] == owner]:
            self.replace(*key, ())

"""Static geometry in bulk, for scenery that would be too many entities."""

from collections.abc import Callable, Hashable, Iterable, Mapping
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
        self._by_owner: dict[int, dict[Hashable, tuple[Pieces, ...]]] = {}
        self.changed: set[tuple[int, Hashable]] = set()
        """The chunks that physics has yet to take in."""
        self.refreshers: list[Callable[[], None]] = []
        """Called before each look at the chunks, so that their owners can bring them up to date."""

    def chunks_of(self, owner: int) -> Mapping[Hashable, tuple[Pieces, ...]]:
        """One entity's chunks."""
        return self._by_owner.get(owner, {})

    def replace(self, owner: int, chunk: Hashable, pieces: Iterable[Pieces]) -> None:
        """Set what one of an entity's chunks holds. No pieces removes the chunk."""
        key = owner, chunk
        if kept := tuple(pieces):
            self.chunks[key] = self._by_owner.setdefault(owner, {})[chunk] = kept
        elif key in self.chunks:
            del self.chunks[key], self._by_owner[owner][chunk]
            if not self._by_owner[owner]:
                del self._by_owner[owner]
        else:
            return
        self.changed.add(key)

    def remove(self, owner: int) -> None:
        """Remove all of an entity's chunks."""
        for chunk in list(self.chunks_of(owner)):
            self.replace(owner, chunk, ())

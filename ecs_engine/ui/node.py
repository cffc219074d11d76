"""What is worked out for one widget. None of it is state."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ecs_engine.components.widgets import Button, Label, Toggle


class Area(NamedTuple):
    """A rectangle of whole pixels. As everywhere in layout, y is down."""

    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def center(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def inset(self, across: int, down: int) -> "Area":
        width, height = max(self.width - 2 * across, 0), max(self.height - 2 * down, 0)
        return Area(self.left + across, self.top + down, width, height)

    def centered(self, width: int, height: int) -> "Area":
        left, top = self.left + (self.width - width) // 2, self.top + (self.height - height + 1) // 2
        return Area(left, top, width, height)


class Span(NamedTuple):
    """The pixels that a widget can make do with along one axis, and those that it would like."""

    least: int
    wanted: int


class Node:
    def __init__(self, entity: int) -> None:
        self.entity = entity
        self.widget: Any = None
        self.parent: Node | None = None
        self.children: list[Node] = []
        """Those that are not hidden, in spawn order."""
        self.hidden = True
        self.shape: tuple[object, ...] = ()
        self.looks: tuple[object, ...] = ()
        """The values of the fields that the layout was worked out from, and of the others."""
        self.area = Area(0, 0, 0, 0)
        """From the parent's top left, before any scrolling."""
        self.content_height = 0
        self.edited = self.revision = 0
        """When it last changed, and when anything in it did, by the tree's count of updates."""
        self.forget_layout()

    def forget_layout(self) -> None:
        self.cells: list[list[Node]] | None = None
        self.widths: Span | None = None
        self.heights: dict[int, Span] = {}
        """By width."""
        self.arranged = False

    @property
    def name(self) -> str:
        widget = self.widget
        return widget.name or (str(widget.text) if isinstance(widget, Button | Label | Toggle) else "")

    @property
    def own_area(self) -> Area:
        """From its own top left."""
        return Area(0, 0, self.area.width, self.area.height)

    @property
    def root(self) -> "Node":
        return self.parent.root if self.parent else self

    def lineage(self) -> Iterator["Node"]:
        """Itself, and then each ancestor."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def descent(self) -> Iterator["Node"]:
        """Itself, and then all that shows in it, in reading order."""
        yield self
        for child in self.children:
            yield from child.descent()

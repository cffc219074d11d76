"""Frames of reference. A Transform stays local, and world poses are worked out when they are needed."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import World, store_of
from ecs_engine.spatial.teleports import announce_teleport
from ecs_engine.spatial.tree import cycle_of_parents, missing_parent, tree_of


class HierarchySystem(System):
    """Reads Parent, and raises on a cycle or a missing parent during the step that made it."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._parents = store_of(self.world).table(Parent)

    def process(self, dt: float) -> None:
        if self._parents.count:
            tree_of(self.world)


def world_position(world: World, entity: int) -> tuple[float, ...]:
    """Where an entity is once all its parents are applied: (x, y), or (x, y, z) in a 3D world."""
    return to_world(world, entity, (0, 0))


def to_world(world: World, entity: int, point: Sequence[float]) -> tuple[float, ...]:
    """Convert a point from an entity's own frame, the one that its children are placed in, to the world's."""
    return _frame_of(world, entity).apply(*point)[: world.dimensions]


def to_local(world: World, entity: int, point: Sequence[float]) -> tuple[float, ...]:
    """Convert a point from the world's frame to an entity's own."""
    return _frame_of(world, entity).inverse(entity).apply(*point)[: world.dimensions]


def reparent(world: World, entity: int, parent: int | None, *, keep_world_pose: bool = True) -> None:
    """Give an entity another parent, or none. It keeps its place in the world, or else its Transform.

    A Transform cannot shear, so under a parent that is both stretched and turned only the position, the
    local x axis and the area are kept.
    """
    transform = world.get(entity, Transform)
    lineage = [] if parent is None else [ancestor for ancestor, _ in _lineage(world, parent)]
    if entity in lineage:
        raise cycle_of_parents([entity, *lineage[: lineage.index(entity)]])
    if keep_world_pose:
        frame = _frame_of(world, entity)
        if parent is not None:
            frame = _frame_of(world, parent).inverse(parent).compose(frame)
        frame.write_to(transform)
    if parent is not None:
        world.add(entity, Parent(parent))
    elif world.try_get(entity, Parent):
        world.remove(entity, Parent)
    announce_teleport(world, entity)


class _Frame(NamedTuple):
    """One entity's `Poses`, in Python numbers, which are much quicker than arrays of one element."""

    x: float = 0
    y: float = 0
    z: float = 0
    xx: float = 1
    xy: float = 0
    yx: float = 0
    yy: float = 1

    @classmethod
    def of(cls, transform: Transform) -> "_Frame":
        radians, across, up = math.radians(transform.rotation), transform.scale_x, transform.scale_y
        cos, sin = (math.cos(radians), math.sin(radians)) if math.isfinite(radians) else (math.nan, math.nan)
        return cls(transform.x, transform.y, transform.z, cos * across, -sin * up, sin * across, cos * up)

    @property
    def area(self) -> float:
        """What it multiplies areas by: negative if it mirrors."""
        return self.xx * self.yy - self.xy * self.yx

    def apply(self, x: float, y: float, z: float = 0) -> tuple[float, float, float]:
        return self.x + self.xx * x + self.xy * y, self.y + self.yx * x + self.yy * y, self.z + z

    def compose(self, inner: "_Frame") -> "_Frame":
        return _Frame(
            *self.apply(inner.x, inner.y, inner.z),
            self.xx * inner.xx + self.xy * inner.yx,
            self.xx * inner.xy + self.xy * inner.yy,
            self.yx * inner.xx + self.yy * inner.yx,
            self.yx * inner.xy + self.yy * inner.yy,
        )

    def inverse(self, entity: int) -> "_Frame":
        area = self.area
        if not area:
            raise EntityError(f"entity {entity} is scaled to zero, so nothing can be placed relative to it")
        axes = _Frame(0, 0, 0, self.yy / area, -self.xy / area, -self.yx / area, self.xx / area)
        return axes.compose(_Frame(-self.x, -self.y, -self.z))

    def write_to(self, transform: Transform) -> None:
        """A mirror goes on the x axis, as for a character who has turned round, unless y has it already."""
        upside_down = transform.scale_y < 0
        side = -1 if (self.area < 0) != upside_down else 1
        scale_x = side * math.hypot(self.xx, self.yx)
        transform.x, transform.y, transform.z = self.x, self.y, self.z
        transform.rotation = math.degrees(math.atan2(side * self.yx, side * self.xx))
        transform.scale_x = scale_x
        transform.scale_y = self.area / scale_x if scale_x else math.hypot(self.xy, self.yy)


def _frame_of(world: World, entity: int) -> _Frame:
    own, *ancestors = (_Frame.of(transform) for _, transform in _lineage(world, entity))
    for ancestor in ancestors:
        own = ancestor.compose(own)
    return own


def _lineage(world: World, entity: int) -> Iterator[tuple[int, Transform]]:
    """The entity, then each of its ancestors."""
    seen = {entity: None}
    yield entity, world.get(entity, Transform)
    while link := world.try_get(entity, Parent):
        child, entity = entity, link.entity
        if entity in seen:
            raise cycle_of_parents(list(seen)[list(seen).index(entity) :])
        if not (transform := world.try_get(entity, Transform)):
            raise missing_parent(store_of(world), child, entity)
        seen[entity] = None
        yield entity, transform

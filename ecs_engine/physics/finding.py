"""What a kernel calls to find the shapes that matter to it."""

from ecs_engine.core.kernels import inline
from ecs_engine.geometry.shape import Rectangle, Shapes
from ecs_engine.geometry.spatial_hash import search
from ecs_engine.physics.records import DYNAMIC, NO_ROW, Colliders

EVERY_SHAPE = DYNAMIC

MAX_CARRIERS = 16
"""How far up a chain of attachments a shape is known to belong to another. Such a chain may be a loop."""


@inline
def find_shapes(colliders: Colliders, last_role: int, box: Rectangle) -> int:
    """Fill `colliders.found` with the shapes whose proxies touch a box, in no fixed order. Returns how many.

    Only the roles up to `last_role` are searched, so MOVING finds all that a body cannot push.
    """
    return search(colliders.broadphase, last_role, box, (0.0, 0.0), colliders.found)


@inline
def is_carried_by(shapes: Shapes, index: int, carrier: int) -> bool:
    above = shapes[index].carrier
    for _ in range(MAX_CARRIERS):
        if above == NO_ROW:
            return False
        if above == carrier:
            return True
        above = shapes[above].carrier
    return False

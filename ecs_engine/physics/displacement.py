"""How far motion and collision have taken each Transform in this step, for kernels."""

from typing import NamedTuple

from ecs_engine.components.crowd import Separation
from ecs_engine.components.shapes import SHAPES
from ecs_engine.core.kernels import Ints, inline
from ecs_engine.core.world import World
from ecs_engine.geometry.vectors import Vector
from ecs_engine.physics.sweeps import Sweeps, sweeps_of

DEFLECTORS = (*SHAPES, Separation)
"""What can turn a move aside. Motion keeps a record only in a world that has one of these."""


class Displacements(NamedTuple):
    entities: Ints
    sweeps: Sweeps
    has_height: bool


def displacements_of(world: World) -> Displacements:
    """They are all zero in a world without DEFLECTORS."""
    return Displacements(world.row_entities, sweeps_of(world), world.dimensions == 3)


@inline
def displacement_at(moved: Displacements, row: int) -> Vector:
    if moved.sweeps.entity[row] != moved.entities[row]:
        return 0.0, 0.0, 0.0
    start, end = moved.sweeps.start, moved.sweeps.end
    rise: float = end[2, row] - start[2, row] if moved.has_height else 0.0
    return end[0, row] - start[0, row], end[1, row] - start[1, row], rise

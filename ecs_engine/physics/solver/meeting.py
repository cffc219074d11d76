"""Where two dynamic bodies meet, each having made its move alone."""

from ecs_engine.core.kernels import helper, inline
from ecs_engine.geometry.shape import Corners, Shape, center_of, extent_along, height_of, joint_halves
from ecs_engine.geometry.sweep import MISS, Strike, sweep, sweep_balls, sweep_one_way
from ecs_engine.geometry.tolerances import SLOP, TOUCH
from ecs_engine.geometry.vectors import ZERO, dot, scale, sub
from ecs_engine.physics.solver.context import SolverBody, place_of, up_of


@inline
def meet(shape: Shape, other: Shape, a: SolverBody, b: SolverBody, corners: Corners) -> Strike:
    """Where two bodies meet on their ways so far. The strike's depth is how far they end up past that."""
    offset = sub(center_of(shape), center_of(other))
    move = sub(sub(place_of(a), place_of(b)), offset)
    if shape.ball and other.ball and not (shape.one_way or other.one_way):
        strike = sweep_balls(shape.radius + other.radius, offset, move)
    else:
        strike = _meet_any(shape, other, a, b, corners)
    depth = strike.depth - dot(move, strike.normal) * (1 - strike.time)
    return Strike(strike.time if depth > SLOP else MISS, strike.normal, depth, strike.depth > 0)


@helper
def _meet_any(shape: Shape, other: Shape, a: SolverBody, b: SolverBody, corners: Corners) -> Strike:
    offset = sub(center_of(shape), center_of(other))
    move = sub(sub(place_of(a), place_of(b)), offset)
    if shape.one_way or other.one_way:
        if other.one_way and not a.dropping and height_of(shape, offset) > 0:
            return sweep_one_way(shape, other, offset, move, corners)
        if shape.one_way and not b.dropping:
            back = sweep_one_way(other, shape, scale(offset, -1.0), scale(move, -1.0), corners)
            return Strike(back.time, scale(back.normal, -1.0), back.depth, False)
        return Strike(MISS, ZERO, 0.0, False)
    strike = sweep(shape, other, offset, move, corners, SLOP)
    if strike.time < MISS and a.gravity > 0 and abs(dot(strike.normal, up_of(a))) < SLOP:
        height = dot(offset, up_of(a))
        if abs(abs(height) - extent_along(joint_halves(shape, other), up_of(a))) < TOUCH:
            # One is crossing on to the other's top, and has sunk only because it is not yet held up.
            return Strike(0.0, scale(up_of(a), 1.0 if height > 0 else -1.0), 0.0, False)
    return strike

"""Quick ways to tell that a body meets nothing, which in a crowd is true of most."""

import math

from ecs_engine.core.kernels import Bools, Int32s, helper, inline, kernel
from ecs_engine.geometry.grid import Grid, Rectangle
from ecs_engine.geometry.shape import Shape, Shapes, center_of, move_of
from ecs_engine.geometry.tolerances import CONVERGED, TOUCH
from ecs_engine.geometry.vectors import along, dot, sub
from ecs_engine.physics.records import Pairs
from ecs_engine.physics.solver.casting import LOOK_AROUND
from ecs_engine.physics.solver.context import BOUNCE

FEW_SOLIDS = 32
"""Among more solids than this, one empty rectangle would hold too few of the bodies to be worth finding."""

GENTLE = 0.75
"""In radii a step. However a ball this slow is deflected, it cannot pass through another within the step."""


@kernel
def drop_near_misses(shapes: Shapes, responses: Int32s, pairs: Pairs, struck: Bools) -> int:
    """Remove the pairs of gently bouncing balls of which neither touches any body. Returns how many are left.

    `struck` is scratch space, a flag for each row.
    """
    for pair in pairs:
        struck[pair.a] = struck[pair.b] = False
    for pair in pairs:
        first, second = pair.a, pair.b
        a, b = shapes[first], shapes[second]
        offset, move = sub(center_of(a), center_of(b)), sub(move_of(a), move_of(b))
        time = min(max(-dot(offset, move) / (dot(move, move) + CONVERGED), 0.0), 1.0)
        nearest, reach = along(offset, move, time), a.radius + b.radius + TOUCH
        bouncing = responses[first] == BOUNCE and responses[second] == BOUNCE
        gentle = bouncing and _is_gentle_ball(a) and _is_gentle_ball(b)
        meets = (dot(nearest, nearest) < reach * reach) | (not gentle)
        struck[first] |= meets
        struck[second] |= meets
    count = 0
    for pair in pairs:
        first, second = pair.a, pair.b
        pairs[count].a, pairs[count].b = first, second
        count += int(struck[first] | struck[second])
    return count


@inline
def _is_gentle_ball(shape: Shape) -> bool:
    return bool(shape.ball and dot(move_of(shape), move_of(shape)) < (GENTLE * shape.radius) ** 2)


@helper
def clearing_around(grid: Grid, level_count: int, x: float, y: float) -> Rectangle:
    """A rectangle with no solid in or near it, reaching as far from a point as it can. It may be empty."""
    left, bottom, right, top = -math.inf, -math.inf, math.inf, math.inf
    count = (
        grid.levels[level_count - 1].first_entry + grid.levels[level_count - 1].count if level_count else 0
    )
    if count > FEW_SOLIDS:
        return right, top, left, bottom
    for index in range(count):
        solid = grid.entries[index]
        widest = max(x - solid.right, solid.left - x, y - solid.top, solid.bottom - y)
        if widest == x - solid.right:
            left = max(left, solid.right)
        elif widest == solid.left - x:
            right = min(right, solid.left)
        elif widest == y - solid.top:
            bottom = max(bottom, solid.top)
        else:
            top = min(top, solid.bottom)
    margin = LOOK_AROUND + TOUCH
    return left + margin, bottom + margin, right - margin, top - margin


@inline
def stays_within(shape: Shape, clearing: Rectangle) -> bool:
    reach_x, reach_y = shape.half_x + abs(shape.move_x), shape.half_y + abs(shape.move_y)
    return bool(
        (shape.x - reach_x > clearing[0])
        & (shape.y - reach_y > clearing[1])
        & (shape.x + reach_x < clearing[2])
        & (shape.y + reach_y < clearing[3])
    )

"""The queue of bodies whose pairs have to be looked at again."""

from ecs_engine.core.kernels import helper, inline
from ecs_engine.physics.records import NO_ROW
from ecs_engine.physics.solver.context import SolverBodies, Status

MAX_VISITS = 8
"""How often one body's pairs are gone over in a step. Any overlap left is taken up in the next."""


@helper
def wake(status: Status, bodies: SolverBodies, index: int) -> None:
    """Queue a body that has moved, to have its pairs looked at again."""
    body = bodies[index]
    if body.waiting or body.visits == MAX_VISITS or body.first_pair == NO_ROW:
        return
    body.waiting, body.next_waiting = True, NO_ROW
    if status.first_waiting == NO_ROW:
        status.first_waiting = index
    else:
        bodies[status.last_waiting].next_waiting = index
    status.last_waiting = index


@inline
def next_awake(status: Status, bodies: SolverBodies) -> int:
    """Take the first body off the queue, which must not be empty."""
    index = status.first_waiting
    body = bodies[index]
    status.first_waiting, body.waiting = body.next_waiting, False
    body.visits += 1
    return int(index)

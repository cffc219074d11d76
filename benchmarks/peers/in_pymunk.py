"""pymunk's side of the crowd and the heap."""

import math

import pymunk

from benchmarks.trial import DT, Numbers, Trial


def crowd(discs: Numbers, walls: Numbers) -> Trial:
    """With a spatial hash, at the best of the sizes that were tried. It beats the default tree here."""
    space = pymunk.Space()
    space.use_spatial_hash(20, 3 * len(discs))
    return _discs_in(space, discs, walls, elasticity=1)


def heap(discs: Numbers, walls: Numbers, gravity: float, settling: int) -> Trial:
    """With a spatial hash too, of smaller cells."""
    space = pymunk.Space()
    space.use_spatial_hash(10, 10 * len(discs))
    space.gravity = 0, gravity
    return _discs_in(space, discs, walls, elasticity=0).after(settling)


def _discs_in(space: pymunk.Space, discs: Numbers, walls: Numbers, elasticity: float) -> Trial:
    shapes: list[pymunk.Shape] = []
    for x, y, width, height in walls:
        corners = [(x + u * width / 2, y + v * height / 2) for u in (-1, 1) for v in (-1, 1)]
        shapes.append(pymunk.Poly(space.static_body, corners))
    bodies = [pymunk.Body(mass=1, moment=math.inf) for _ in discs]
    for body, (x, y, vx, vy, radius) in zip(bodies, discs, strict=True):
        body.position, body.velocity = (x, y), (vx, vy)
        shapes.append(pymunk.Circle(body, radius))
    for shape in shapes:
        shape.elasticity = elasticity
    space.add(*bodies, *shapes)
    return Trial(lambda: space.step(DT), lambda: [[*body.position, *body.velocity] for body in bodies])

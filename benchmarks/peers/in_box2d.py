"""Box2D 3's side of the crowd and the heap, in metres of 16 pixels."""

import pyb2d3 as box2d

from benchmarks.trial import DT, Numbers, Trial

METRE = 16


def crowd(discs: Numbers, walls: Numbers) -> Trial:
    """One substep is enough here. A thread pool was slower on two cores."""
    return _discs_in(discs, walls, gravity=0, restitution=1, substeps=1, sleep=False)


def heap(discs: Numbers, walls: Numbers, gravity: float, settling: int) -> Trial:
    """With fewer than its usual four substeps, the heap sinks into itself."""
    return _discs_in(discs, walls, gravity, restitution=0, substeps=4, sleep=False).after(settling)


def sleeping_heap(discs: Numbers, walls: Numbers, gravity: float, settling: int) -> Trial:
    return _discs_in(discs, walls, gravity, restitution=0, substeps=4, sleep=True).after(settling)


def _discs_in(
    discs: Numbers, walls: Numbers, gravity: float, restitution: float, substeps: int, sleep: bool
) -> Trial:
    world = box2d.World(gravity=(0, gravity / METRE), restitution_threshold=0)
    shape = box2d.shape_def(material=box2d.surface_material(friction=0, restitution=restitution))
    for x, y, width, height in _in_metres(walls):
        world.create_static_body(position=(x, y)).create_shape(shape, box2d.box(width / 2, height / 2))
    bodies = []
    for x, y, vx, vy, radius in _in_metres(discs):
        body = world.create_dynamic_body(
            position=(x, y), linear_velocity=(vx, vy), fixed_rotation=True, enable_sleep=sleep
        )
        body.create_shape(shape, box2d.circle(radius=radius))
        bodies.append(body)

    def outcome() -> Numbers:
        vectors = [(body.position, body.linear_velocity) for body in bodies]
        return [[METRE * n for n in (p.x, p.y, v.x, v.y)] for p, v in vectors]

    return Trial(lambda: world.step(DT, substeps), outcome)


def _in_metres(rows: Numbers) -> Numbers:
    return [[value / METRE for value in row] for row in rows]

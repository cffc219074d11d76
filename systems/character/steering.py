"""One step of one character: from what it wants and what it touches to its velocity."""

import math
from typing import Annotated

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import I32, Record, helper, inline, kernel
from ecs_engine.physics.records import ATOP_LADDER, NO_LADDER, ON_LADDER

SETTINGS = """speed jump_height acceleration deceleration air_control jump_cut coyote_time jump_buffer
step_height corner_correction wall_slide_speed wall_jump_speed climb_speed crouch_height crouch_speed"""


class Character(Record):
    """A Controller, its Intent and its velocity: `run` along x, `side` along y in 3D, and `rise` upward."""

    speed: float
    jump_height: float
    acceleration: float
    deceleration: float
    air_control: float
    jump_cut: float
    coyote_time: float
    jump_buffer: float
    step_height: float
    corner_correction: float
    wall_slide_speed: float
    wall_jump_speed: float
    climb_speed: float
    crouch_height: float
    crouch_speed: float
    coyote_left: float
    buffer_left: float
    drop_left: float
    kick_left: float
    ladder_x: float
    lift_speed: float
    want_x: float
    want_y: float
    x: float
    run: float
    side: float
    rise: float
    gravity: float
    facing: I32
    wall: I32
    ladder: I32
    wall_sliding: bool
    climbing: bool
    crouching: bool
    just_jumped: bool
    jump_held: bool
    rising: bool
    weightless: bool
    want_jump: bool
    want_drop: bool
    grounded: bool
    on_one_way: bool


Characters = Annotated[Array, Character]


FIRM_PRESS = 0.5
"""How far a stick must lean to take a ladder or cling to a wall, so that a slight tilt does neither."""

DROP_TIME = 0.05
"""Seconds for which one-way platforms stay open after a drop: long enough to sink in at any step rate."""

KICK_TIME = 0.15
"""Seconds after a wall jump in which steering is ignored, or holding toward the wall would undo the jump."""


@kernel
def steer(characters: Characters, flat: bool, dt: float) -> None:
    for hero in characters:
        pressed = hero.want_jump and not hero.jump_held
        hero.jump_held, hero.just_jumped, hero.wall_sliding = hero.want_jump, False, False
        if hero.want_x != 0 and hero.kick_left <= TIME_TOLERANCE:
            hero.facing = 1 if hero.want_x > 0 else -1
        if hero.gravity == 0:
            hero.climbing = hero.weightless = False
            side = hero.side if not flat else hero.rise
            hero.run, side = _walk(hero, side, hero.want_y, 1.0, dt)
            hero.side, hero.rise = (hero.side, side) if flat else (side, hero.rise)
            continue
        _count_down(hero, pressed, dt)
        _take_ladder(hero)
        if hero.climbing:
            _climb(hero, dt)
        elif hero.kick_left <= TIME_TOLERANCE:
            grip = 1.0 if hero.grounded else hero.air_control
            hero.run, side = _walk(hero, 0.0 if flat else hero.side, 0.0 if flat else hero.want_y, grip, dt)
            hero.side = hero.side if flat else side
        _leave_ground(hero, pressed)
        _slide_down_wall(hero, dt)


@inline
def _count_down(hero: Character, pressed: bool, dt: float) -> None:
    hero.buffer_left = hero.jump_buffer if pressed else max(hero.buffer_left - dt, -1.0)
    hero.coyote_left = (
        hero.coyote_time if hero.grounded or hero.climbing else max(hero.coyote_left - dt, -1.0)
    )
    hero.drop_left = DROP_TIME if hero.want_drop else max(hero.drop_left - dt, 0.0)
    hero.kick_left = 0.0 if hero.grounded else max(hero.kick_left - dt, 0.0)


@helper
def _walk(hero: Character, side: float, want_side: float, grip: float, dt: float) -> tuple[float, float]:
    """The velocity along the ground, a step nearer to the wanted one. Diagonals are no quicker."""
    lean = math.hypot(hero.want_x, want_side)
    top = (hero.crouch_speed if hero.crouching else hero.speed) / max(lean, 1.0)
    goal_run, goal_side = hero.want_x * top, want_side * top
    lack_run, lack_side = goal_run - hero.run, goal_side - side
    braking = lack_run * hero.run + lack_side * side < 0
    rate, lack = hero.deceleration if braking else hero.acceleration, math.hypot(lack_run, lack_side)
    change = (rate * grip * dt if rate < math.inf else math.inf) if grip > 0 else 0.0
    if lack <= change:
        return goal_run, goal_side
    return hero.run + lack_run * change / lack, side + lack_side * change / lack


@inline
def _take_ladder(hero: Character) -> None:
    up, down = hero.want_y >= FIRM_PRESS, hero.want_y <= -FIRM_PRESS
    if hero.climbing:
        at_bottom = hero.grounded and not up
        if hero.ladder == NO_LADDER or at_bottom or (hero.ladder == ATOP_LADDER and not down):
            hero.climbing, hero.rise = False, min(hero.rise, 0.0)
    elif hero.climb_speed > 0 and not (hero.rising and hero.rise > hero.climb_speed):
        in_reach = hero.ladder == ON_LADDER and (up or (down and not hero.grounded))
        hero.climbing = in_reach or (hero.ladder == ATOP_LADDER and down)


@inline
def _climb(hero: Character, dt: float) -> None:
    hero.rising, hero.rise = False, min(max(hero.want_y, -1.0), 1.0) * hero.climb_speed
    hero.run = min(max(hero.want_x, -1.0), 1.0) * hero.climb_speed
    if hero.want_x == 0 and hero.want_y != 0 and dt > 0:
        # Drawn to the middle, so that it fits through a hatch no wider than the ladder.
        hero.run = min(max((hero.ladder_x - hero.x) / dt, -hero.speed), hero.speed)
    if hero.want_y < 0:
        hero.drop_left = max(hero.drop_left, TIME_TOLERANCE)


@inline
def _leave_ground(hero: Character, pressed: bool) -> None:
    footing = hero.grounded or hero.climbing or hero.coyote_left > TIME_TOLERANCE
    kick = not footing and hero.wall != 0 and hero.wall_jump_speed > 0
    if hero.want_drop and hero.on_one_way and hero.rise <= 0:
        hero.rise, hero.coyote_left, hero.buffer_left = min(hero.rise, hero.lift_speed), 0.0, 0.0
    elif (pressed or hero.buffer_left > TIME_TOLERANCE) and (footing or kick) and hero.jump_height > 0:
        hero.rise = math.sqrt(2 * hero.gravity * hero.jump_height) + max(hero.lift_speed, 0.0)
        hero.just_jumped = hero.rising = True
        hero.climbing, hero.coyote_left, hero.buffer_left = False, 0.0, 0.0
        if kick:
            hero.run, hero.facing, hero.kick_left = -hero.wall * hero.wall_jump_speed, -hero.wall, KICK_TIME
    if hero.rising and (hero.rise <= 0 or not hero.want_jump):
        hero.rise *= 1 - hero.jump_cut if hero.rise > 0 else 1.0
        hero.rising = False


@inline
def _slide_down_wall(hero: Character, dt: float) -> None:
    clinging = hero.wall_slide_speed > 0 and hero.want_x * hero.wall >= FIRM_PRESS
    hero.wall_sliding = clinging and hero.rise < 0 and not hero.grounded and not hero.climbing
    hero.weightless = hero.climbing
    if hero.wall_sliding and hero.rise - hero.gravity * dt < -hero.wall_slide_speed:
        hero.rise, hero.weightless = -hero.wall_slide_speed, True

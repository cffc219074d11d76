"""Turns what each character wants, and what it touches, into its velocity."""

import math
from typing import NamedTuple

from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, inline, kernel
from ecs_engine.physics.mover.character import ATOP_LADDER, NO_LADDER, ON_LADDER

FIRM_PRESS = 0.5
"""How far a stick must lean to take a ladder or cling to a wall, so that a slight tilt does neither."""

DROP_TIME = 0.05
"""Seconds for which one-way platforms stay open after a drop: long enough to sink in at any step rate."""

KICK_TIME = 0.15
"""Seconds after a wall jump in which steering is ignored, or holding toward the wall would undo the jump."""


class Settings(NamedTuple):
    """The columns of Controller that a game sets."""

    speed: Floats
    jump_height: Floats
    acceleration: Floats
    deceleration: Floats
    air_control: Floats
    jump_cut: Floats
    coyote_time: Floats
    jump_buffer: Floats
    step_height: Floats
    corner_correction: Floats
    wall_slide_speed: Floats
    wall_jump_speed: Floats
    climb_speed: Floats
    crouch_height: Floats
    crouch_speed: Floats


class State(NamedTuple):
    """The columns of Controller that the engine keeps."""

    facing: Int32s
    wall: Int32s
    wall_sliding: Bools
    climbing: Bools
    crouching: Bools
    just_jumped: Bools
    jump_held: Bools
    rising: Bools
    weightless: Bools
    coyote_left: Floats
    buffer_left: Floats
    drop_left: Floats
    kick_left: Floats
    on_one_way: Bools
    ladder: Int32s
    ladder_x: Floats
    lift_speed: Floats


class Intents(NamedTuple):
    x: Floats
    y: Floats
    jump: Bools
    drop: Bools
    aim_x: Floats
    aim_y: Floats


class Bodies(NamedTuple):
    """Columns of Transform, Body, Velocity and Gravity. In 2D `velocity_y` is also `velocity_up`."""

    x: Floats
    grounded: Bools
    velocity_x: Floats
    velocity_y: Floats
    velocity_up: Floats
    gravity_up: Floats


class _Character(NamedTuple):
    """What steering reads of one entity besides its Controller."""

    row: int
    want_x: float
    want_y: float
    want_jump: bool
    want_drop: bool
    grounded: bool
    gravity: float


@kernel
def are_valid(rows: Ints, settings: Settings, intents: Intents) -> bool:
    """Whether every setting and Intent is in range. It is a quick test: the system finds which is not."""
    for row in rows:
        valid = settings.acceleration[row] >= 0 and settings.deceleration[row] >= 0
        valid = valid and _in_range(settings.speed[row], settings.jump_height[row], settings.air_control[row])
        valid = valid and _in_range(settings.jump_cut[row], 1 - settings.jump_cut[row], 0.0)
        valid = valid and _in_range(settings.coyote_time[row], settings.jump_buffer[row], 0.0)
        valid = valid and _in_range(settings.step_height[row], settings.corner_correction[row], 0.0)
        valid = valid and _in_range(settings.wall_slide_speed[row], settings.wall_jump_speed[row], 0.0)
        valid = valid and _in_range(settings.crouch_height[row], settings.crouch_speed[row], 0.0)
        valid = valid and _in_range(abs(intents.aim_x[row]), abs(intents.aim_y[row]), 0.0)
        if not (valid and _in_range(settings.climb_speed[row], abs(intents.x[row]), abs(intents.y[row]))):
            return False
    return True


@inline
def _in_range(a: float, b: float, c: float) -> bool:
    return min(a, b, c) >= 0 and a + b + c < math.inf


@kernel
def steer(
    rows: Ints,
    has_gravity: Bools,
    settings: Settings,
    state: State,
    intents: Intents,
    bodies: Bodies,
    flat: bool,
    dt: float,
) -> None:
    """Advance each Controller by one step. `has_gravity` has a flag for each of `rows`."""
    for place in range(len(rows)):
        row = rows[place]
        pull: float = bodies.gravity_up[row] if has_gravity[place] else 0.0
        x, y, jump = intents.x[row], intents.y[row], intents.jump[row]
        hero = _Character(row, x, y, jump, intents.drop[row], bodies.grounded[row], abs(pull))
        pressed = jump and not state.jump_held[row]
        state.jump_held[row], state.just_jumped[row], state.wall_sliding[row] = jump, False, False
        toward: float = intents.aim_x[row] if intents.aim_x[row] != 0 else x
        if toward != 0 and state.kick_left[row] <= TIME_TOLERANCE:
            state.facing[row] = 1 if toward > 0 else -1
        if pull == 0:
            state.climbing[row] = state.weightless[row] = False
            _walk(hero, settings, state, bodies, True, 1.0, dt)
            continue
        up = -1.0 if pull > 0 else 1.0
        _count_down(hero, settings, state, pressed, dt)
        rise = _take_ladder(hero, settings, state, bodies.velocity_up[row] * up)
        if state.climbing[row]:
            rise = _climb(hero, settings, state, bodies, dt)
        elif state.kick_left[row] <= TIME_TOLERANCE:
            grip: float = 1.0 if hero.grounded else settings.air_control[row]
            _walk(hero, settings, state, bodies, not flat, grip, dt)
        rise = _jump_or_drop(hero, settings, state, bodies, pressed, rise)
        bodies.velocity_up[row] = _slide_down_wall(hero, settings, state, rise, dt) * up


@inline
def _count_down(hero: _Character, settings: Settings, state: State, pressed: bool, dt: float) -> None:
    row = hero.row
    held_up = hero.grounded or state.climbing[row]
    state.buffer_left[row] = settings.jump_buffer[row] if pressed else max(state.buffer_left[row] - dt, -1.0)
    state.coyote_left[row] = settings.coyote_time[row] if held_up else max(state.coyote_left[row] - dt, -1.0)
    state.drop_left[row] = DROP_TIME if hero.want_drop else max(state.drop_left[row] - dt, 0.0)
    state.kick_left[row] = 0.0 if hero.grounded else max(state.kick_left[row] - dt, 0.0)


@inline
def _walk(
    hero: _Character, settings: Settings, state: State, bodies: Bodies, along_y: bool, grip: float, dt: float
) -> None:
    """Bring the velocity along the ground nearer to the wanted one. Diagonals are no quicker."""
    row = hero.row
    x, y = bodies.velocity_x[row], bodies.velocity_y[row] if along_y else 0.0
    want_y = hero.want_y if along_y else 0.0
    speed = settings.crouch_speed[row] if state.crouching[row] else settings.speed[row]
    top = speed / max(math.hypot(hero.want_x, want_y), 1.0)
    goal_x, goal_y = hero.want_x * top, want_y * top
    lack_x, lack_y = goal_x - x, goal_y - y
    rate = settings.deceleration[row] if lack_x * x + lack_y * y < 0 else settings.acceleration[row]
    change = (rate * grip * dt if rate < math.inf else math.inf) if grip > 0 else 0.0
    lack = math.hypot(lack_x, lack_y)
    bodies.velocity_x[row] = goal_x if lack <= change else x + lack_x * change / lack
    if along_y:
        bodies.velocity_y[row] = goal_y if lack <= change else y + lack_y * change / lack


@inline
def _take_ladder(hero: _Character, settings: Settings, state: State, rise: float) -> float:
    """Start or stop climbing. This and the functions below return the new upward speed."""
    row, ladder = hero.row, state.ladder[hero.row]
    up, down = hero.want_y >= FIRM_PRESS, hero.want_y <= -FIRM_PRESS
    if state.climbing[row]:
        if ladder == NO_LADDER or (hero.grounded and not up) or (ladder == ATOP_LADDER and not down):
            state.climbing[row] = False
            return min(rise, 0.0)
    elif settings.climb_speed[row] > 0 and not (state.rising[row] and rise > settings.climb_speed[row]):
        in_reach = ladder == ON_LADDER and (up or (down and not hero.grounded))
        state.climbing[row] = in_reach or (ladder == ATOP_LADDER and down)
    return rise


@inline
def _climb(hero: _Character, settings: Settings, state: State, bodies: Bodies, dt: float) -> float:
    row, speed = hero.row, settings.speed[hero.row]
    state.rising[row] = False
    bodies.velocity_x[row] = min(max(hero.want_x, -1.0), 1.0) * settings.climb_speed[row]
    if hero.want_x == 0 and hero.want_y != 0 and dt > 0:
        # Drawn to the middle, so that it fits through a hatch no wider than the ladder.
        bodies.velocity_x[row] = min(max((state.ladder_x[row] - bodies.x[row]) / dt, -speed), speed)
    if hero.want_y < 0:
        state.drop_left[row] = max(state.drop_left[row], TIME_TOLERANCE)
    return float(min(max(hero.want_y, -1.0), 1.0) * settings.climb_speed[row])


@inline
def _jump_or_drop(
    hero: _Character, settings: Settings, state: State, bodies: Bodies, pressed: bool, rise: float
) -> float:
    row, wall, height = hero.row, state.wall[hero.row], settings.jump_height[hero.row]
    footing = hero.grounded or state.climbing[row] or state.coyote_left[row] > TIME_TOLERANCE
    kick = not footing and wall != 0 and settings.wall_jump_speed[row] > 0
    if hero.want_drop and state.on_one_way[row] and rise <= 0:
        rise = min(rise, state.lift_speed[row])
        state.coyote_left[row] = state.buffer_left[row] = 0.0
    elif (pressed or state.buffer_left[row] > TIME_TOLERANCE) and (footing or kick) and height > 0:
        rise = math.sqrt(2 * hero.gravity * height) + max(state.lift_speed[row], 0.0)
        state.just_jumped[row], state.rising[row], state.climbing[row] = True, True, False
        state.coyote_left[row] = state.buffer_left[row] = 0.0
        if kick:
            bodies.velocity_x[row] = -wall * settings.wall_jump_speed[row]
            state.facing[row], state.kick_left[row] = -wall, KICK_TIME
    if state.rising[row] and (rise <= 0 or not hero.want_jump):
        rise *= 1 - settings.jump_cut[row] if rise > 0 else 1.0
        state.rising[row] = False
    return rise


@inline
def _slide_down_wall(hero: _Character, settings: Settings, state: State, rise: float, dt: float) -> float:
    row, limit = hero.row, settings.wall_slide_speed[hero.row]
    clinging = limit > 0 and hero.want_x * state.wall[row] >= FIRM_PRESS
    state.wall_sliding[row] = clinging and rise < 0 and not hero.grounded and not state.climbing[row]
    at_limit = state.wall_sliding[row] and rise - hero.gravity * dt < -limit
    state.weightless[row] = state.climbing[row] or at_limit
    return float(-limit) if at_limit else rise

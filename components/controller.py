"""A character that runs, jumps and climbs."""

from dataclasses import KW_ONLY, field
from math import inf

from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32, Name


@component
class Intent:
    """What a player, an AI or a test wants a `Controller` to do. Set each as a held button: it stays set.

    `x` and `y` run from -1 to 1. In a side view `y` climbs ladders; in 3D, or with no Gravity, it walks.
    A jump starts when `jump` turns true, and is cut short when it turns false. `drop` falls through
    one-way platforms. `aim_x` and `aim_y` are a direction to face, or zero to face where it goes.
    """

    x: float = 0
    y: float = 0
    jump: bool = False
    crouch: bool = False
    drop: bool = False
    aim_x: float = 0
    aim_y: float = 0


@component
class Controller:
    """Turns an `Intent` into the Velocity of a `Body`. Pixels and seconds; a 0 turns a feature off."""

    speed: float = 120
    jump_height: float = 48
    _: KW_ONLY
    acceleration: float = 1200
    deceleration: float = 1600
    air_control: float = 0.65
    """The share of acceleration and deceleration left in the air."""
    jump_cut: float = 0.5
    """The share of upward speed that letting go of jump takes away."""
    coyote_time: float = 0.1
    """How long after leaving a ledge a jump still works."""
    jump_buffer: float = 0.1
    """How long before landing a press still counts."""
    step_height: float = 4
    """It walks up ledges this high, and keeps to the ground down them."""
    corner_correction: float = 4
    """How far it is nudged sideways past the corner of a ceiling."""
    wall_slide_speed: float = 0
    """The top falling speed while pressing against a wall."""
    wall_jump_speed: float = 0
    """The speed away from the wall in a wall jump."""
    climb_speed: float = 60
    crouch_height: float = 0
    """The height of its box or capsule while crouching."""
    crouch_speed: float = 50

    facing: Int32 = field(default=1, init=False)
    """1 if it last aimed or steered toward +x, -1 if toward -x."""
    wall: Int32 = field(default=0, init=False)
    """1 while it touches a wall on its +x side, -1 on its -x side, otherwise 0."""
    wall_sliding: bool = field(default=False, init=False)
    climbing: bool = field(default=False, init=False)
    crouching: bool = field(default=False, init=False)
    just_jumped: bool = field(default=False, init=False)
    """True for the one step in which a jump began."""
    just_landed: bool = field(default=False, init=False)

    _jump_held: bool = False
    _rising: bool = False
    """In a jump that can still be cut short."""
    _weightless: bool = False
    _coyote_left: float = 0
    _buffer_left: float = 0
    _drop_left: float = 0
    _kick_left: float = 0
    _on_one_way: bool = False
    _ladder: Int32 = 0
    _ladder_x: float = 0
    _lift_speed: float = 0
    """How fast the ground under it rises."""
    _standing_top: float = 0
    """How far above the Transform its shape reached when the crouch began."""


@component
class Heading:
    """The way that an entity faces, seen from above: toward its `Intent`'s aim, or else where that steers.

    `angle` is in degrees counter-clockwise from +x, from -180 to 180, and turns by at most `turn_speed` a
    second. If it `rotates`, it is written to the Transform's rotation, so the art should point along +x.
    """

    angle: float = 0
    _: KW_ONLY
    turn_speed: float = inf
    rotates: bool = True


@component
class MarkerBox:
    """Makes the entity's AABB follow a rectangle marker of its sprite. It grows taller only where it fits.

    `cramped` is true while a ceiling keeps the box lower than the marker.
    """

    marker: Name
    cramped: bool = field(default=False, init=False)

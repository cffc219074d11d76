"""Characters made of separate parts, and what moves the parts."""

from dataclasses import KW_ONLY
from typing import NamedTuple

from ecs_engine.core.component import component
from ecs_engine.core.fields import Entity, Name


@component
class RigPart:
    """A part of a rig, and its pose at rest in its `Parent`'s frame, facing right. It sets the Transform.

    The rig is the nearest ancestor that is not a part. A walk swings the parts named "left_leg",
    "right_leg", "left_arm" and "right_arm". `swing` scales what the walk does to this one.
    """

    name: Name
    x: float = 0
    y: float = 0
    rotation: float = 0
    _: KW_ONLY
    swing: float = 1


@component
class WalkCycle:
    """How a rig walks. `phase`, from 0 up to 1, advances with the distance that the entity covers.

    Each foot swings `stride` pixels either way and lifts by `lift`. Each arm swings `arm_swing` degrees
    either way. What is not a leg dips by `bob` pixels as the legs spread. With a `leg_length`, legs turn
    about their pivots to put the feet there; without one, they slide.

    A cycle covers `length` pixels. The default, 0, means four strides, so that the planted foot keeps pace
    with the ground. `weight` goes from 0 at rest to 1 in full walk, in `blend` seconds. `turns` mirrors the
    rig to face the way it goes; otherwise going backwards runs the cycle backwards.
    """

    stride: float = 6
    lift: float = 3
    arm_swing: float = 30
    _: KW_ONLY
    bob: float = 0
    leg_length: float = 0
    length: float = 0
    blend: float = 0.15
    turns: bool = True
    phase: float = 0
    weight: float = 0
    _tracked: bool = False
    _was_grounded: bool = False
    _frame: Entity = 0
    _x: float = 0
    _y: float = 0


@component
class Gesture:
    """Plays a gesture, named by `define_gesture`, once over a rig's walk. Removed when it is done.

    `time` is the seconds of it played so far.
    """

    name: Name
    speed: float = 1
    _: KW_ONLY
    time: float = 0
    _begun: bool = False


@component
class FadingGesture:
    """A gesture that was cut short, held where it was while it fades out. The engine adds and removes it."""

    name: Name
    time: float
    weight: float


class Pose(NamedTuple):
    """Where a gesture puts a part: moved `x` and `y` pixels from its rest, and turned to `rotation`."""

    x: float = 0
    y: float = 0
    rotation: float = 0

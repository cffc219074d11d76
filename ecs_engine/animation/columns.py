"""The columns of Sprite and Animator, as kernels take them."""

from typing import NamedTuple

from ecs_engine.core.kernels import Bools, Float32s, Floats, Int8s, Int32s, Ints, UInt32s


class SpriteColumns(NamedTuple):
    sheet: Int32s
    frame: Int32s
    pivot: Float32s
    flip_x: Bools
    flip_y: Bools
    layer: Int32s
    tint: UInt32s
    alpha: Floats
    visible: Bools
    smooth: Bools
    face_camera: Bools
    blend: Int8s
    flash: Floats


class AnimatorColumns(NamedTuple):
    clip: Int32s
    speed: Floats
    paused: Bools
    playing: Int32s
    sheet: Int32s
    seek: Int32s
    plays: Int32s
    position: Ints
    previous_position: Ints
    frame: Int32s
    sheet_frame: Int32s
    elapsed: Floats
    duration: Floats
    ended: Int8s

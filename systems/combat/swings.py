"""Kernels that work out which hit spheres are live in a step, and where they go."""

import math
from typing import Annotated, NamedTuple

from ecs_engine.animation.clips import NO_NAME, ClipIndex, ClipRecords, MarkerRecords, Slots, find_clip
from ecs_engine.components.combat import FRAME_BITS
from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET
from ecs_engine.core.kernels import Bools, Float32s, Floats, Int8s, Int32s, Ints, Record, helper, kernel
from ecs_engine.geometry.vectors import Vector
from ecs_engine.physics.displacement import Displacements, displacement_at
from ecs_engine.spatial.poses import Poses, pose_at
from ecs_engine.systems.combat.spheres import Mount, Mounts, Spheres
from ecs_engine.tables import Array

NO_CLIP = -1


class Playback(Record):
    """The frames on which a sphere may be live in this step: `frames` of them, ending at `position`."""

    row: int
    clip_name: int
    clip_index: int
    """Its number in the clip library, or NO_CLIP for a sphere that does not depend on frames."""
    frames: int
    position: int
    direction: int
    play: int
    flip_x: bool
    flip_y: bool


class SphereSweep(Record):
    """A live sphere's move during one frame. `root_x` and `root_y` are where its root started from."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float
    root_x: float
    root_y: float
    row: int
    fighter: int
    """An entity."""
    swing: int


Playbacks = Annotated[Array, Playback]
SphereSweeps = Annotated[Array, SphereSweep]


class Sprites(NamedTuple):
    sheet: Int32s
    frame: Int32s
    pivot: Float32s
    flip_x: Bools
    flip_y: Bools


class Animators(NamedTuple):
    sheet: Int32s
    playing: Int32s
    position: Ints
    previous_position: Ints
    plays: Int32s
    ended: Int8s


class Animation(NamedTuple):
    """The columns that say what each entity shows, and the clip library's arrays."""

    sprites: Sprites
    animators: Animators
    lookup: ClipIndex
    clips: ClipRecords
    slots: Slots
    markers: MarkerRecords
    every_frame: int
    """The code of the clip that a Sprite without an Animator shows."""


class WorldSpace(NamedTuple):
    poses: Poses
    scale_y: Floats
    moved: Displacements


@kernel
def list_playbacks(
    rows: Ints, mounts: Mounts, spheres: Spheres, frames: Ints, animation: Animation, found: Playbacks
) -> tuple[int, bool]:
    """List the spheres that may be live, or were. `frames` is that column as four words a row.

    Returns how many, and whether it stopped at the next one, which cannot work or whose clip is not loaded.
    """
    count = 0
    for row in rows:
        mount, playback, marker, clip = mounts[row], found[count], spheres.marker[row], spheres.clip[row]
        is_timed = clip != NO_NAME or frames[row, 0] & frames[row, 1] & frames[row, 2] & frames[row, 3] != -1
        playback.row, playback.clip_index, playback.frames = row, NO_CLIP, int(spheres.active[row])
        playback.position, playback.direction, playback.play = 0, 0, 0
        playback.flip_x, playback.flip_y = False, False
        is_lacking = (is_timed and not mount.is_animated) or (marker != NO_NAME and not mount.has_markers)
        if is_lacking or not spheres.radius[row] >= 0:
            return count, True
        if playback.frames and (is_timed or marker != NO_NAME):
            sheet = animation.sprites.sheet[mount.sprite]
            is_played = mount.is_animated and animation.animators.sheet[mount.sprite] == sheet
            playback.clip_name = (
                animation.animators.playing[mount.sprite] if is_played else animation.every_frame
            )
            if is_timed and not (is_played and (clip == NO_NAME or clip == playback.clip_name)):
                playback.frames = 0
            else:
                playback.clip_index = find_clip(animation.lookup, int(sheet), int(playback.clip_name))
                if playback.clip_index == NO_CLIP:
                    return count, True
                _read_frames(playback, animation, mount.sprite, is_played)
        count += int(playback.frames > 0 or spheres.swing[row] != 0)
    return count, False


@helper
def _read_frames(playback: Playback, animation: Animation, row: int, is_played: bool) -> None:
    sprites, animators, length = (
        animation.sprites,
        animation.animators,
        animation.clips[playback.clip_index].count,
    )
    playback.flip_x, playback.flip_y = sprites.flip_x[row], sprites.flip_y[row]
    if not is_played:
        playback.position = min(max(int(sprites.frame[row]), 0), length - 1)
        return
    entered = animators.position[row] - animators.previous_position[row]
    playback.position, playback.play = animators.position[row], animators.plays[row]
    playback.direction = 1 if entered > 0 else -1
    # A step that spans several loops of a clip counts as one.
    playback.frames = min(entered * playback.direction, length) if entered else int(animators.ended[row] == 0)


@kernel
def sweep_spheres(
    playbacks: Playbacks,
    mounts: Mounts,
    spheres: Spheres,
    animation: Animation,
    space: WorldSpace,
    tick: int,
    sweeps: SphereSweeps,
) -> tuple[int, int]:
    """Fill `sweeps`. Returns how many there are, and the number of the latest swing.

    A swing that begins on a sphere's nth frame of this step is numbered tick + n.
    """
    count, latest = 0, tick
    for playback in playbacks:
        row = playback.row
        mount, marker = mounts[row], spheres.marker[row]
        if not playback.frames:
            spheres.swing[row] = 0
        for nth in range(playback.frames):
            is_live, right, up, cycle = True, 0.0, 0.0, 0
            if playback.clip_index != NO_CLIP:
                clip = animation.clips[playback.clip_index]
                position = playback.position - (playback.frames - 1 - nth) * playback.direction
                cycle, frame = position // clip.count, position % clip.count
                if marker != NO_NAME:
                    is_live, right, up = _find_marker(
                        animation, mount.sprite, clip.first_slot + frame, marker
                    )
                bit = frame if frame < FRAME_BITS else FRAME_BITS - 1
                if not is_live or not spheres.frames[row, bit >> 3] >> (bit & 7) & 1:
                    spheres.swing[row] = 0
                    continue
            goes_on = spheres.swing[row] != 0 and spheres.play[row] == playback.play
            goes_on = goes_on and spheres.cycle[row] == cycle
            if not goes_on:
                spheres.swing[row], spheres.play[row], spheres.cycle[row] = (
                    tick + nth + 1,
                    playback.play,
                    cycle,
                )
            anchor = mount.transform if marker == NO_NAME else mount.sprite
            end = _to_world(
                space, anchor, -right if playback.flip_x else right, -up if playback.flip_y else up
            )
            is_swept = goes_on and spheres.flipped[row] == playback.flip_x
            # Only the first frame of a step includes the step's motion.
            _sweep_to(sweeps[count], end, space, mount, spheres, row, is_swept, 0.0 if nth else 1.0)
            spheres.flipped[row] = playback.flip_x
            count, latest = count + 1, max(latest, spheres.swing[row])
    return count, latest


@helper
def _find_marker(animation: Animation, row: int, slot: int, name: int) -> tuple[bool, float, float]:
    """Whether a frame has a marker, and how far it is right of and above a Sprite's pivot, before flips."""
    frame, pivot = animation.slots[slot], animation.sprites.pivot
    x, y = float(pivot[row, 1]), float(pivot[row, 2])
    if pivot[row, 0] == PIVOT_OF_SHEET:
        x, y = frame.pivot_x, frame.pivot_y
    elif pivot[row, 0] == PIVOT_FRACTION:
        x, y = x * frame.width, y * frame.height
    for number in range(frame.first_marker, frame.first_marker + frame.markers):
        if animation.markers[number].name == name:
            return True, animation.markers[number].x - x, y - animation.markers[number].y
    return False, 0.0, 0.0


@helper
def _to_world(space: WorldSpace, row: int, right: float, up: float) -> Vector:
    """`sprite_points`, for one point."""
    pose = pose_at(space.poses, row)
    x, y = pose.x + pose.xx * right, pose.y + pose.yx * right
    if space.moved.has_height:
        return x, y, pose.z + math.copysign(math.hypot(pose.xy, pose.yy), space.scale_y[row]) * up
    return x + pose.xy * up, y + pose.yy * up, pose.z


@helper
def _sweep_to(
    sweep: SphereSweep,
    end: Vector,
    space: WorldSpace,
    mount: Mount,
    spheres: Spheres,
    row: int,
    is_swept: bool,
    motion: float,
) -> None:
    """Sweep a sphere from where it last was, relative to its root, and remember where it is now."""
    root, reach = pose_at(space.poses, mount.root), spheres.reach
    move = displacement_at(space.moved, mount.root)
    x, y, z = end[0] - root.x, end[1] - root.y, end[2] - root.z
    before = (reach[row, 0], reach[row, 1], reach[row, 2]) if is_swept else (x, y, z)
    sweep.row, sweep.fighter, sweep.swing = row, space.moved.entities[mount.fighter], spheres.swing[row]
    sweep.root_x, sweep.root_y = root.x - move[0] * motion, root.y - move[1] * motion
    sweep.x0, sweep.y0 = sweep.root_x + before[0], sweep.root_y + before[1]
    sweep.z0 = root.z - move[2] * motion + before[2]
    sweep.x1, sweep.y1, sweep.z1 = end
    reach[row, 0], reach[row, 1], reach[row, 2] = x, y, z
    spheres.center[row, 0], spheres.center[row, 1], spheres.center[row, 2] = end

"""Kernels that work out which hit spheres are live in a step, and where they go."""

import math
from typing import Annotated, NamedTuple

from ecs_engine.animation.clips import NO_NAME, Clips, find_clip
from ecs_engine.animation.columns import AnimatorColumns, SpriteColumns
from ecs_engine.animation.markers import find_marker, sprite_pivot
from ecs_engine.components.combat import FRAME_BITS
from ecs_engine.core.kernels import Floats, Ints, Record, helper, kernel
from ecs_engine.geometry.vectors import Vector
from ecs_engine.physics.displacement import Displacements, displacement_at
from ecs_engine.spatial.poses import WorldTransforms, pose_at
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
    nth: int
    """Which of the sphere's frames in this step it is, from 0."""
    is_shot: bool


Playbacks = Annotated[Array, Playback]
SphereSweeps = Annotated[Array, SphereSweep]


class Animation(NamedTuple):
    """The columns that say what each entity shows, and the clip library's arrays."""

    sprites: SpriteColumns
    animators: AnimatorColumns
    clips: Clips
    every_frame: int
    """The code of the clip that a Sprite without an Animator shows."""


class WorldSpace(NamedTuple):
    poses: WorldTransforms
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
        if is_lacking or not (
            spheres.radius[row] >= 0 and spheres.pierce[row] >= 0 and spheres.rehit[row] >= 0
        ):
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
                playback.clip_index = find_clip(animation.clips, int(sheet), int(playback.clip_name))
                if playback.clip_index == NO_CLIP:
                    return count, True
                _read_frames(playback, animation, mount.sprite, is_played)
        count += int(playback.frames > 0 or spheres.swing[row] != 0)
    return count, False


@helper
def _read_frames(playback: Playback, animation: Animation, row: int, is_played: bool) -> None:
    length = animation.clips.records[playback.clip_index].count
    playback.flip_x, playback.flip_y = animation.sprites.flip_x[row], animation.sprites.flip_y[row]
    if not is_played:
        playback.position = min(max(int(animation.sprites.frame[row]), 0), length - 1)
        return
    animators = animation.animators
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
                clip = animation.clips.records[playback.clip_index]
                position = playback.position - (playback.frames - 1 - nth) * playback.direction
                cycle, frame = position // clip.count, position % clip.count
                if marker != NO_NAME:
                    is_live, right, up = _marker_at(animation, mount.sprite, clip.first_slot + frame, marker)
                bit = frame if frame < FRAME_BITS else FRAME_BITS - 1
                if not is_live or not spheres.frames[row, bit >> 3] >> (bit & 7) & 1:
                    spheres.swing[row] = 0
                    continue
            goes_on = spheres.swing[row] != 0 and spheres.play[row] == playback.play
            goes_on = goes_on and spheres.cycle[row] == cycle
            if not goes_on:
                spheres.swing[row] = tick + nth + 1
                spheres.play[row], spheres.cycle[row] = playback.play, cycle
            anchor = mount.transform if marker == NO_NAME else mount.sprite
            end = _to_world(
                space, anchor, -right if playback.flip_x else right, -up if playback.flip_y else up
            )
            is_swept = goes_on and spheres.flipped[row] == playback.flip_x
            # Only the first frame of a step includes the step's motion.
            _sweep_to(sweeps[count], end, space, mount, spheres, row, is_swept, 0.0 if nth else 1.0)
            sweeps[count].nth, sweeps[count].is_shot = nth, mount.is_shot and marker == NO_NAME
            spheres.flipped[row] = playback.flip_x
            count, latest = count + 1, max(latest, spheres.swing[row])
    return count, latest


@helper
def _marker_at(animation: Animation, row: int, slot: int, name: int) -> tuple[bool, float, float]:
    """Whether a frame has a marker, and how far it is right of and above a Sprite's pivot, before flips."""
    number = find_marker(animation.clips, slot, name)
    if number < 0:
        return False, 0.0, 0.0
    x, y = sprite_pivot(animation.sprites, row, animation.clips.slots[slot])
    return True, animation.clips.markers[number].x - x, y - animation.clips.markers[number].y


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

"""Kernels that work out which hit spheres are live in a step, and where they go."""

import math
from typing import Annotated, NamedTuple

from ecs_engine.components.combat import FRAME_BITS
from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import (
    Bools,
    Bytes,
    Float32s,
    Floats,
    Int8s,
    Int32s,
    Ints,
    Record,
    helper,
    kernel,
)
from ecs_engine.core.names import NO_NAME
from ecs_engine.systems.combat.lineage import Lines
from ecs_engine.systems.combat.tracks import TrackRecords, find_track


class Cue(Record):
    """What a step holds for a sphere: `moments` frames of a track, ending on `position`. It rides on
    `anchor`.
    """

    anchor: int
    clip_name: int
    track: int
    moments: int
    position: int
    direction: int
    play: int
    flip_x: bool
    flip_y: bool


Cues = Annotated[Array, Cue]


class Sweep(Record):
    """A live sphere's way during one moment. `base` is where its topmost parent started from."""

    x0: float
    y0: float
    z0: float
    x1: float
    y1: float
    z1: float
    base_x: float
    base_y: float
    sphere: int
    swing: int


Sweeps = Annotated[Array, Sweep]


NO_TRACK = -1


class Settings(NamedTuple):
    """HitSphere columns."""

    radius: Floats
    marker: Int32s
    clip: Int32s
    frames: Ints
    """As four words a row."""
    active: Bools


class Shown(NamedTuple):
    """Sprite and Animator columns."""

    sheet: Int32s
    frame: Int32s
    pivot: Float32s
    flip_x: Bools
    flip_y: Bools
    animated_sheet: Int32s
    playing: Int32s
    position: Ints
    previous_position: Ints
    plays: Int32s
    ended: Int8s


class Memory(NamedTuple):
    """HitSphere's private columns."""

    swing: Ints
    play: Int32s
    cycle: Ints
    flipped: Bools
    centre: Floats
    reach: Floats


class Places(NamedTuple):
    """An element for each sphere."""

    poses: Floats
    """Its anchor's `Poses`, with the sign of its scale_y as an eighth row."""
    bases: Floats
    moves: Floats


@kernel
def write_cues(
    lineage: Lines, spheres: Settings, shown: Shown, tracks: TrackRecords, every_frame: int, cues: Cues
) -> int:
    """Returns the moments in all, or -1 - i for a sphere i that cannot work or lacks its track."""
    total = 0
    for i in range(len(lineage)):
        line, cue = lineage[i], cues[i]
        row, actor, frames = line.row, line.performer, spheres.frames
        marker, clip = spheres.marker[row], spheres.clip[row]
        is_timed = clip != NO_NAME or frames[row, 0] & frames[row, 1] & frames[row, 2] & frames[row, 3] != -1
        if (
            not spheres.radius[row] >= 0
            or (is_timed and not line.is_animated)
            or (marker and not line.is_drawn)
        ):
            return -1 - i
        cue.anchor, cue.track, cue.moments = (
            actor if marker else line.place,
            NO_TRACK,
            int(spheres.active[row]),
        )
        cue.position, cue.direction, cue.play, cue.flip_x, cue.flip_y = 0, 0, 0, False, False
        if cue.moments and (is_timed or marker):
            is_played = line.is_animated and shown.animated_sheet[actor] == shown.sheet[actor]
            cue.clip_name = shown.playing[actor] if is_played else every_frame
            if is_timed and not (is_played and (clip == NO_NAME or clip == cue.clip_name)):
                cue.moments = 0
                continue
            cue.track = find_track(tracks, shown.sheet[actor], cue.clip_name, marker, shown.pivot, actor)
            if cue.track == NO_TRACK:
                return -1 - i
            _follow(cue, shown, actor, is_played, tracks[cue.track].length)
        total += cue.moments
    return total


@helper
def _follow(cue: Cue, shown: Shown, actor: int, is_played: bool, length: int) -> None:
    cue.flip_x, cue.flip_y = shown.flip_x[actor], shown.flip_y[actor]
    if not is_played:
        cue.position = 0 if shown.frame[actor] < 0 else min(int(shown.frame[actor]), length - 1)
        return
    entered = shown.position[actor] - shown.previous_position[actor]
    cue.position, cue.play, cue.direction = (
        shown.position[actor],
        shown.plays[actor],
        1 if entered > 0 else -1,
    )
    # A step that spans several loops of a clip counts as one.
    cue.moments = min(entered * cue.direction, length) if entered else int(shown.ended[actor] == 0)


@kernel
def write_sweeps(
    lineage: Lines,
    cues: Cues,
    frames: Bytes,
    tracks: TrackRecords,
    marks: Floats,
    places: Places,
    memory: Memory,
    tick: int,
    has_height: bool,
    sweeps: Sweeps,
) -> int:
    """Fill `sweeps` and return how many there are. A swing that begins on the nth moment gets tick + n."""
    count = 0
    for i in range(len(lineage)):
        row, cue = lineage[i].row, cues[i]
        if not cue.moments:
            memory.swing[row] = 0
        for moment in range(cue.moments):
            right, up, cycle = 0.0, 0.0, 0
            if cue.track != NO_TRACK:
                track = tracks[cue.track]
                position = cue.position - (cue.moments - 1 - moment) * cue.direction
                cycle, frame = position // track.length, position % track.length
                if track.marker:
                    right, up = marks[track.first + frame, 0], marks[track.first + frame, 1]
                bit = frame if frame < FRAME_BITS else FRAME_BITS - 1
                if math.isnan(right) or not frames[row, bit >> 3] >> (bit & 7) & 1:
                    memory.swing[row] = 0
                    continue
            goes_on = memory.swing[row] != 0 and memory.play[row] == cue.play and memory.cycle[row] == cycle
            if not goes_on:
                memory.swing[row], memory.play[row], memory.cycle[row] = tick + moment + 1, cue.play, cycle
            point = _in_world(
                places.poses, i, -right if cue.flip_x else right, -up if cue.flip_y else up, has_height
            )
            is_swept = goes_on and memory.flipped[row] == cue.flip_x
            # Only the first moment of a step includes its motion.
            _sweep_to(sweeps[count], point, places, i, memory, row, is_swept, 0.0 if moment else 1.0)
            memory.flipped[row] = cue.flip_x
            count += 1
    return count


@helper
def _in_world(poses: Floats, i: int, right: float, up: float, has_height: bool) -> tuple[float, float, float]:
    """`sprite_points`, for one point."""
    x, y = poses[0, i] + poses[3, i] * right, poses[1, i] + poses[5, i] * right
    if has_height:
        return x, y, poses[2, i] + math.copysign(math.hypot(poses[4, i], poses[6, i]), poses[7, i]) * up
    return x + poses[4, i] * up, y + poses[6, i] * up, poses[2, i]


@helper
def _sweep_to(
    sweep: Sweep,
    point: tuple[float, float, float],
    places: Places,
    i: int,
    memory: Memory,
    row: int,
    is_swept: bool,
    motion: float,
) -> None:
    bases, moves, reach = places.bases, places.moves, memory.reach
    x, y, z = point[0] - bases[i, 0], point[1] - bases[i, 1], point[2] - bases[i, 2]
    before = (reach[row, 0], reach[row, 1], reach[row, 2]) if is_swept else (x, y, z)
    sweep.sphere, sweep.swing = i, memory.swing[row]
    sweep.base_x, sweep.base_y = bases[i, 0] - moves[i, 0] * motion, bases[i, 1] - moves[i, 1] * motion
    sweep.x0, sweep.y0 = sweep.base_x + before[0], sweep.base_y + before[1]
    sweep.z0 = bases[i, 2] - moves[i, 2] * motion + before[2]
    sweep.x1, sweep.y1, sweep.z1 = point
    reach[row, 0], reach[row, 1], reach[row, 2] = x, y, z
    memory.centre[row, 0], memory.centre[row, 1], memory.centre[row, 2] = point

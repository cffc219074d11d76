"""The kernel that moves playheads. A position counts frames from a clip's start, on through its loops."""

import math
from typing import NamedTuple

from ecs_engine.animation.clips import ClipRecord, Clips, Slots, find_clip
from ecs_engine.animation.columns import AnimatorColumns, SpriteColumns
from ecs_engine.components.animation import NO_SEEK
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.kernels import Int32s, Ints, Record, helper, inline, kernel

MAX_SPEED = 1e6
"""Times normal speed. Far beyond any use, and low enough that a count of frames never overflows."""


class Progress(Record):
    """How far a step has got. The kernel can stop, and carry on from here."""

    ticked: int
    advanced: int
    # The lengths of the `RowLists`.
    due: int
    animators: int
    sprites: int
    finished: int


class RowLists(NamedTuple):
    """The rows whose frame ran out, whose Animator or Sprite was written, and whose clip finished."""

    due: Int32s
    animators: Int32s
    sprites: Int32s
    finished: Int32s


@kernel
def play(
    rows: Ints,
    heads: AnimatorColumns,
    sprites: SpriteColumns,
    clips: Clips,
    dt: float,
    refit: bool,
    out: RowLists,
    work: Progress,
) -> int:
    """Play on by `dt`. Returns -1, or a row whose clip is not loaded or whose speed or seek is bad."""
    due, written, stuck = work.due, work.animators, -1
    for place in range(work.ticked, len(rows)):
        row = rows[place]
        speed, sheet, name = heads.speed[row], int(sprites.sheet[row]), int(heads.clip[row])
        starting = name != heads.playing[row] or heads.seek[row] != NO_SEEK
        changed = starting or refit or sheet != heads.sheet[row]
        previous = heads.position[row]
        if changed or not -MAX_SPEED <= speed <= MAX_SPEED:
            number = find_clip(clips, sheet, name)
            if not abs(speed) <= MAX_SPEED or number < 0 or heads.seek[row] >= clips.records[number].count:
                stuck, work.ticked = row, place
                break
            if starting:
                previous = _start(heads, row, clips.records[number], clips.slots)
            else:
                previous = _refit(heads, row, clips.records[number], clips.slots)
            heads.sheet[row] = sheet
        if heads.ended[row] != 0 and heads.ended[row] * speed < 0:
            heads.ended[row], changed = 0, True
        rate = 0.0 if heads.ended[row] != 0 or heads.paused[row] else speed * dt
        if changed or rate != 0 or heads.previous_position[row] != previous:
            elapsed = heads.elapsed[row] + rate
            heads.elapsed[row], heads.previous_position[row], out.animators[written] = elapsed, previous, row
            written += 1
            # A processor cannot predict which frames end, so they are listed without a branch.
            out.due[due] = row
            if rate > 0:
                due += int(elapsed + TIME_TOLERANCE >= heads.duration[row])
            elif rate < 0:
                due += int(elapsed <= TIME_TOLERANCE)
        _update_sprite(heads, sprites, row, out, work)
    work.due, work.animators = due, written
    if stuck >= 0:
        return stuck
    work.ticked = len(rows)

    for place in range(work.advanced, due):
        row = int(out.due[place])
        number = find_clip(clips, int(heads.sheet[row]), int(heads.playing[row]))
        if number < 0:
            work.advanced = place
            return int(row)
        if _advance(heads, row, clips.records[number], clips.slots):
            out.finished[work.finished] = row
            work.finished += 1
        _update_sprite(heads, sprites, row, out, work)
    return -1


@inline
def _update_sprite(
    heads: AnimatorColumns, sprites: SpriteColumns, row: int, out: RowLists, work: Progress
) -> None:
    if sprites.frame[row] != heads.sheet_frame[row]:
        sprites.frame[row], out.sprites[work.sprites] = heads.sheet_frame[row], row
        work.sprites += 1


@helper
def _start(heads: AnimatorColumns, row: int, clip: ClipRecord, slots: Slots) -> int:
    """Begin a clip, or jump within it. Returns the position before its first, so that that is entered."""
    seek, backwards = int(heads.seek[row]), heads.speed[row] < 0
    last = (clip.length if clip.length > 0 else clip.count) - 1
    position = min(seek, last) if seek >= 0 else (last if backwards else 0)
    duration = _show(heads, row, clip, slots, position, position)
    heads.elapsed[row] = duration if backwards else 0.0
    heads.playing[row], heads.seek[row], heads.ended[row] = heads.clip[row], NO_SEEK, 0
    heads.plays[row] += 1
    return position + 1 if backwards else position - 1


@helper
def _refit(heads: AnimatorColumns, row: int, clip: ClipRecord, slots: Slots) -> int:
    """Carry a playhead over to a clip whose frames may have changed. Returns its position there."""
    position, frame, before = int(heads.position[row]), int(heads.frame[row]), heads.duration[row]
    if position % clip.count != frame or (clip.length > 0 and not 0 <= position < clip.length):
        position = min(frame, (min(clip.count, clip.length) if clip.length > 0 else clip.count) - 1)
    if clip.length == 0:
        heads.ended[row] = 0
    elif heads.ended[row] > 0:
        position = clip.length - 1
    duration = _show(heads, row, clip, slots, position, position)
    # A restore comes here too, and must not even round a playhead whose frame is as it was.
    if duration < before:
        heads.elapsed[row] = min(heads.elapsed[row], duration)
    return position


@inline
def _advance(heads: AnimatorColumns, row: int, clip: ClipRecord, slots: Slots) -> bool:
    """Move on a playhead that has used up its frame. Returns whether its clip finished."""
    elapsed = heads.elapsed[row]
    step: int = 1 if heads.speed[row] > 0 else -1
    spare = elapsed - heads.duration[row] if step > 0 else -elapsed
    position, frame = heads.position[row] + step, heads.frame[row] + step
    if spare >= clip.seconds:
        cycles = int((spare - math.fmod(spare, clip.seconds)) / clip.seconds + 0.5)
        spare -= cycles * clip.seconds
        position += cycles * clip.count * step
    duration = _show(heads, row, clip, slots, position, frame)
    while spare + TIME_TOLERANCE >= duration:
        spare -= duration
        position += step
        duration = _show(heads, row, clip, slots, position, heads.frame[row] + step)
    finished = clip.length > 0 and not 0 <= position < clip.length
    if finished:
        position = clip.length - 1 if step > 0 else 0
        spare = duration = _show(heads, row, clip, slots, position, position)
        heads.ended[row] = step
    heads.elapsed[row] = spare if step > 0 else duration - spare
    return finished


@inline
def _show(
    heads: AnimatorColumns, row: int, clip: ClipRecord, slots: Slots, position: int, frame: int
) -> float:
    """Put a playhead at a position and its frame, which may need wrapping. Returns the frame's duration."""
    if not 0 <= frame < clip.count:  # Dividing every time would be a large part of a step.
        frame = frame % clip.count
    slot = slots[clip.first_slot + frame]
    heads.position[row], heads.frame[row] = position, frame
    heads.sheet_frame[row], heads.duration[row] = slot.sheet_frame, slot.duration
    return float(slot.duration)

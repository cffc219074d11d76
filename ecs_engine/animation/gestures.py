"""A world's gestures, by name. Each function is sampled once, so playing it for a crowd calls no Python."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecs_engine.components.rig import Pose
from ecs_engine.core.errors import EntityError, did_you_mean
from ecs_engine.core.world import World
from ecs_engine.tables import Array, Rows, Table, entity_of, name_of

SAMPLE_RATE = 240
"""Samples a second. Steps at 30, 60, 120 and 240 Hz land on samples; other times are interpolated."""

MAX_DURATION = 120
"""Seconds. Far longer than any gesture, and it catches a duration given in milliseconds."""

PoseFunction = Callable[[float], Mapping[str, Pose]]


@dataclass(frozen=True)
class SampledGesture:
    name: str
    duration: float
    fade: float
    cues: tuple[tuple[str, float], ...]
    """Names and seconds, earliest first."""
    parts: tuple[str, ...]
    samples: Array
    """By part and sample: x, y, rotation, and 1. All four are 0 where the function leaves the part out."""

    def weight(self, time: Array) -> Array:
        """How much of the pose is the gesture's, from 0 to 1."""
        if not self.fade:
            return np.ones(len(time))
        return np.clip(np.minimum(time, self.duration - time) / self.fade, 0, 1)

    def at(self, part: int, time: Array) -> Array:
        last = self.samples.shape[1] - 1
        place = np.clip(time / self.duration, 0, 1) * last
        before = np.minimum(place.astype(np.intp), last - 1)
        start, end = self.samples[part, before], self.samples[part, before + 1]
        between: Array = start + (end - start) * (place - before)[:, None]
        return between


class Gestures:
    """The resource that holds gestures. They are code, not state, so components refer to them by name."""

    def __init__(self) -> None:
        self.by_name: dict[str, SampledGesture] = {}

    def playing(self, table: Table[Any]) -> Iterator[tuple[SampledGesture, Rows]]:
        """Each gesture that a table's `name` column holds, in order of name, with the rows that play it."""
        rows = table.rows
        codes = table["name"][rows]
        for name, code in sorted((name_of(code) or "", code) for code in set(codes.tolist())):
            players = rows[codes == code]
            if name not in self.by_name:
                known = ", ".join(sorted(self.by_name)) or "none (add one with define_gesture)"
                entity = entity_of(table.component(players[0]))
                raise EntityError(
                    f"entity {entity} plays the gesture {name!r}, but this world has: "
                    f"{known}.{did_you_mean(name, self.by_name)}"
                )
            yield self.by_name[name], players


def define_gesture(
    world: World,
    name: str,
    pose_at: PoseFunction,
    duration: float,
    *,
    fade: float = 0.12,
    cues: Mapping[str, float] | None = None,
) -> None:
    """Let `Gesture(name)` play a function in this world, in place of any gesture of that name.

    `pose_at(t)` gives a `Pose` for each part that it moves, as `t` runs from 0 to 1 in `duration` seconds.
    It is called here, and must depend on `t` alone. The gesture takes over from the walk in `fade`
    seconds, and hands back as gradually. `cues` names values of `t` at which to emit a `GestureCue`.
    """
    if not 0 < duration <= MAX_DURATION:
        raise ValueError(
            f"gesture {name!r}: duration is in seconds, above 0 and up to {MAX_DURATION}, not {duration!r}"
        )
    if not fade >= 0:
        raise ValueError(f"gesture {name!r}: fade must be 0 seconds or more, not {fade!r}")
    moments = []
    for cue, t in (cues or {}).items():
        if not 0 <= t <= 1:
            raise ValueError(f"gesture {name!r}: cue {cue!r} must be at a t from 0 to 1, not {t!r}")
        moments.append((cue, t * duration))
    moments.sort(key=lambda moment: moment[1])
    parts, samples = _sample(name, pose_at, max(round(duration * SAMPLE_RATE), 1))
    world.resource(Gestures).by_name[name] = SampledGesture(
        name, duration, min(fade, duration / 2), tuple(moments), parts, samples
    )


def _sample(name: str, pose_at: PoseFunction, steps: int) -> tuple[tuple[str, ...], Array]:
    tracks: dict[str, Array] = {}
    for step in range(steps + 1):
        t = step / steps
        poses = pose_at(t)
        if not isinstance(poses, Mapping):
            raise TypeError(
                f"gesture {name!r} must return {{part name: Pose}}, but at t={t:g} gave {poses!r}"
            )
        for part, pose in poses.items():
            if not (isinstance(part, str) and isinstance(pose, Pose) and all(map(math.isfinite, pose))):
                raise ValueError(
                    f"gesture {name!r} must give each part's name a Pose of finite numbers, "
                    f"but at t={t:g} gave {part!r}: {pose!r}"
                )
            if part not in tracks:
                tracks[part] = np.zeros((steps + 1, 4))
            tracks[part][step] = *pose, 1
    return tuple(tracks), np.array(list(tracks.values())).reshape(len(tracks), steps + 1, 4)

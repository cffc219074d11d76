"""Replays: the input of every step, and the hash of the state that it led to."""

import os
from typing import Annotated

import msgspec

from ecs_engine.core.container import read_document, write_document
from ecs_engine.core.errors import SaveError
from ecs_engine.input.feed import Reading
from ecs_engine.input.typing import Keystroke

KIND = "replay"
VERSION = 2
"""Replays of version N hold state hashes of version N. Version 1 has no typing, settings or saves."""

Count = Annotated[int, msgspec.Meta(ge=0)]
Level = Annotated[float, msgspec.Meta(ge=0, le=1)]
FileName = Annotated[str, msgspec.Meta(pattern=r"^(settings\.json|slot-[^/\\:\x00]*\.save)$")]


class _Change(msgspec.Struct, omit_defaults=True):
    """The whole input from this step until the next change."""

    step: Count
    values: list[tuple[str, Count, Level]]
    mouse: tuple[float, float]
    wheel: float
    pads: Count
    keystrokes: tuple[Keystroke, ...] = ()
    composition: str = ""


class Replay(msgspec.Struct):
    """A recorded run. Steps count from 1. A last step that raised has its input but no hash."""

    title: str
    size: tuple[Count, Count]
    step_rate: float
    steps: Count = 0
    inputs: list[_Change] = []
    hashes: list[str] = []
    hash_version: int = VERSION
    files: dict[FileName, bytes] = {}
    """What the player's folder held at the start."""
    times: list[float] = []
    """When each slot was saved."""
    fullscreen_toggles: list[Count] = []
    """The steps that began with full screen the other way than the step before."""

    def add_input(self, reading: Reading, fullscreen: bool = False) -> None:
        self.steps += 1
        if fullscreen != len(self.fullscreen_toggles) % 2:
            self.fullscreen_toggles.append(self.steps)
        if reading != (_reading(self.inputs[-1]) if self.inputs else Reading()):
            values = [(*source, level) for source, level in reading.values.items()]
            rest = reading.mouse, reading.wheel, reading.pads, reading.keystrokes, reading.composition
            self.inputs.append(_Change(self.steps, values, *rest))

    def changes(self) -> dict[int, Reading]:
        return {1: Reading()} | {change.step: _reading(change) for change in self.inputs}


def write_replay(path: str | os.PathLike[str], replay: Replay) -> None:
    fields = msgspec.to_builtins(replay, builtin_types=[bytes])
    write_document(path, KIND, fields.pop("hash_version"), fields)


def read_replay(path: str | os.PathLike[str]) -> Replay:
    version, payload = read_document(path, KIND, VERSION)
    try:
        replay = msgspec.convert(payload, Replay)
    except msgspec.ValidationError as error:
        raise SaveError(f"{os.fspath(path)} is damaged: {error}") from None
    replay.hash_version = version
    if replay.steps - len(replay.hashes) not in (0, 1):
        raise SaveError(
            f"{os.fspath(path)} is damaged: it has {replay.steps} steps but {len(replay.hashes)} hashes"
        )
    return replay


def _reading(change: _Change) -> Reading:
    values = {(name, player): level for name, player, level in change.values}
    return Reading(values, change.mouse, change.wheel, change.pads, change.keystrokes, change.composition)

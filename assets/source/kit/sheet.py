"""Lays clips out as a PNG and the .sheet.toml that describes it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ecs_engine.assets.source.kit.canvas import Canvas, contact_sheet
from ecs_engine.assets.source.kit.noise import Point

Files = dict[str, Canvas | str]
Rect = tuple[int, int, int, int]

COLUMNS = 8


@dataclass
class Frame:
    """A picture with its markers, in pixels from its top left, and its triggers, each naming a marker."""

    picture: Canvas
    points: dict[str, Point] = field(default_factory=dict)
    rects: dict[str, Rect] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)


@dataclass
class Clip:
    frames: Sequence[Frame | Canvas]
    fps: float = 10
    loop: bool = True

    def cells(self) -> list[Frame]:
        return [frame if isinstance(frame, Frame) else Frame(frame) for frame in self.frames]


def sheet(name: str, pivot: str | Point = "", **clips: Clip) -> Files:
    """The two files of a sheet. With no pivot it is the centre."""
    pictures = list(dict.fromkeys(frame.picture for clip in clips.values() for frame in clip.cells()))
    lines = ["version = 1", f'image = "{name}.png"', f"grid = [{pictures[0].width}, {pictures[0].height}]"]
    if pivot:
        lines.append(f"pivot = {json.dumps(pivot)}")
    for clip_name, clip in clips.items():
        lines += ["", f"[clips.{clip_name}]", *_clip_lines(clip, pictures)]
    return {f"{name}.png": contact_sheet(pictures, COLUMNS), f"{name}.sheet.toml": "\n".join(lines) + "\n"}


def _clip_lines(clip: Clip, pictures: list[Canvas]) -> Iterator[str]:
    yield f"frames = {[pictures.index(frame.picture) for frame in clip.cells()]}"
    yield f"fps = {clip.fps}"
    yield f"loop = {json.dumps(clip.loop)}"
    markers, triggers = [], []
    for index, frame in enumerate(clip.cells()):
        markers += [_entry(name, index, at=[round(x), round(y)]) for name, (x, y) in frame.points.items()]
        markers += [_entry(name, index, rect=rect) for name, rect in frame.rects.items()]
        triggers += [_entry(name, index, marker=marker) for name, marker in frame.triggers.items()]
    for key, entries in (("markers", markers), ("triggers", triggers)):
        if entries:
            yield from (f"{key} = [", *entries, "]")


def _entry(name: str, frame: int, **rest: object) -> str:
    pairs = {"name": name, "frame": frame, **rest}.items()
    return "    { " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in pairs) + " },"

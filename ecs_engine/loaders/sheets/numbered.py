"""Numbered names: a run of picture files as a sheet, and the clips that such names make in any sheet."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.limits import MAX_FRAMES, MAX_PIXELS, check_count
from ecs_engine.loaders.sheets.draft import Draft, Tag
from ecs_engine.loaders.sheets.pages import add_blank_frames

PICTURE_EXTENSION = re.compile(r"\.(png|jpe?g|gif|bmp|webp|qoi|tga)$", re.IGNORECASE)

_LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,18})\)?$")

Place = tuple[str, int]
"""A clip's name, and a frame's number in it."""


def place_of(name: str) -> Place | None:
    """Return ("walk", 2) for "walk2", "walk_02.png", "walk (2)" or "walk/2"."""
    stem = PICTURE_EXTENSION.sub("", name)
    number = _LAST_NUMBER.search(stem)
    clip = stem[: number.start()].rstrip(" _-./(") if number else ""
    return (clip, int(number[1])) if number and clip else None


def add_numbered_clips(draft: Draft, places: Iterable[Place | None]) -> None:
    """Add a looping clip for each name among the frames' places, in the order of their numbers."""
    clips: dict[str, list[tuple[int, int]]] = {}
    for index, place in enumerate(places):
        if place:
            clips.setdefault(place[0], []).append((place[1], index))
    for name, numbered in clips.items():
        draft.add_tag(name, Tag([index for _, index in sorted(numbered)]))


def is_pattern(path: Path) -> bool:
    return "*" in str(path) and not os.path.exists(path)


def read_pattern(pattern: Path, files: Files) -> Draft:
    """Read every picture that a path with * in it matches. Frames are named from the first * on."""
    draft = Draft(files.label(pattern))
    paths = {
        name: path for name, path in files.matching(pattern).items() if PICTURE_EXTENSION.search(path.name)
    }
    if not paths:
        raise AssetError(f"{draft.label}: no picture in {pattern.parent} matches {pattern.name}")
    check_count(draft.label, len(paths), "frames", MAX_FRAMES)
    check_count(draft.label, sum(map(files.count_pixels, paths.values())), "pixels", MAX_PIXELS)
    names = sorted(paths, key=_natural_order)
    pictures = [files.read_image(paths[name]) for name in names]
    canvases = add_blank_frames(draft, [(picture.shape[1], picture.shape[0]) for picture in pictures])
    for canvas, picture in zip(canvases, pictures, strict=True):
        canvas[:] = picture
    draft.frames = [replace(frame, name=name) for frame, name in zip(draft.frames, names, strict=True)]
    add_numbered_clips(draft, _in_one_case(map(place_of, names)))
    return draft


def _natural_order(name: str) -> tuple[list[str | int], str]:
    parts = re.split("([0-9]+)", PICTURE_EXTENSION.sub("", name).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def _in_one_case(places: Iterable[Place | None]) -> list[Place | None]:
    """Spell each clip as its first file does, so that "Walk_2.png" joins "walk_1.png"."""
    first: dict[str, str] = {}
    return [place and (first.setdefault(place[0].casefold(), place[0]), place[1]) for place in places]

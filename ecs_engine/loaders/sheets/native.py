"""An .aseprite file as a sheet: its frames flattened and laid out on pages, its tags, slices and triggers."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.aseprite.document import Document
from ecs_engine.loaders.aseprite.flatten import Flattener
from ecs_engine.loaders.aseprite.parse import parse_document
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.sheet import DEFAULT_DURATION, Rect
from ecs_engine.loaders.sheets.draft import DIRECTIONS, Draft, SliceKey, Tag, plain_frame

_PAGE_SIDE = 2048
"""Pixels. Any graphics card takes a texture of this size. A larger frame gets a page to itself."""


def read_aseprite(path: Path, files: Files) -> Draft:
    """Read an .aseprite or .ase file."""
    document = parse_document(files.read_bytes(path), files.label(path))
    draft = Draft(document.name)
    _lay_out(draft, document)
    for name, first, last, direction, repeat in document.tags:
        if direction >= len(DIRECTIONS):
            raise AssetError(f"{document.name}: tag {name!r} has an unknown direction ({direction})")
        # Aseprite itself keeps a tag that hangs over the last frame, and plays the part that exists.
        if frames := range(first, min(last + 1, len(document.frames))):
            draft.add_tag(name, Tag(frames, DIRECTIONS[direction], repeat))
    for name, keys in document.slices:
        draft.add_slice(name, [SliceKey(*key) for key in keys])
    for index, frame in enumerate(document.frames):
        for _, cel in sorted(frame.cels.items()):
            draft.add_cel_text(index, cel.text)
    return draft


def _lay_out(draft: Draft, document: Document) -> None:
    flattener = Flattener(document)
    width, height, count = document.width, document.height, len(document.frames)
    columns, rows = max(_PAGE_SIDE // width, 1), max(_PAGE_SIDE // height, 1)
    for index, frame in enumerate(document.frames):
        row, column = divmod(index % (columns * rows), columns)
        if row == column == 0:
            remaining = count - index
            shape = min(rows, -(-remaining // columns)) * height, min(columns, remaining) * width, 4
            draft.pages.append(np.zeros(shape, np.uint8))
        rect = Rect(column * width, row * height, width, height)
        flattener.paint(index, draft.pages[-1][rect.top : rect.top + height, rect.left : rect.left + width])
        duration = frame.milliseconds / 1000 or DEFAULT_DURATION
        draft.frames.append(replace(plain_frame(rect, len(draft.pages) - 1), duration=duration))

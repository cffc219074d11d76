"""An .aseprite file as a sheet: its frames flattened and laid out on pages, its tags, slices and triggers."""

from dataclasses import replace
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.aseprite.document import Document
from ecs_engine.loaders.aseprite.flatten import Flattener
from ecs_engine.loaders.aseprite.parse import parse_document
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.sheet import DEFAULT_DURATION
from ecs_engine.loaders.sheets.draft import DIRECTIONS, Draft, SliceKey
from ecs_engine.loaders.sheets.pages import add_blank_frames
from ecs_engine.loaders.sheets.tags import Span, add_tags


def read_aseprite(path: Path, files: Files) -> Draft:
    """Read an .aseprite or .ase file."""
    document = parse_document(files.read_bytes(path), files.label(path))
    draft = Draft(document.name)
    _lay_out(draft, document)
    spans, end = [], len(document.frames) - 1
    for name, first, last, direction, repeat in document.tags:
        if direction >= len(DIRECTIONS):
            raise AssetError(f"{document.name}: tag {name!r} has an unknown direction ({direction})")
        # Aseprite itself keeps a tag that hangs over the last frame, and plays the part that exists.
        if first <= min(last, end):
            spans.append(Span(name, first, min(last, end), DIRECTIONS[direction], repeat))
    add_tags(draft, spans)
    for name, keys in document.slices:
        draft.add_slice(name, [SliceKey(*key) for key in keys])
    for index, frame in enumerate(document.frames):
        for _, cel in sorted(frame.cels.items()):
            draft.add_cel_text(index, cel.text)
    return draft


def _lay_out(draft: Draft, document: Document) -> None:
    flattener = Flattener(document)
    canvases = add_blank_frames(draft, [(document.width, document.height)] * len(document.frames))
    for index, frame in enumerate(document.frames):
        flattener.paint(index, canvases[index])
        duration = frame.milliseconds / 1000 or DEFAULT_DURATION
        draft.frames[index] = replace(draft.frames[index], duration=duration)

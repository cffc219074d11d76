"""Edits a TextField: its text, its caret and its selection."""

import re
import unicodedata
from bisect import bisect_left

from ecs_engine.components.widgets import TextField
from ecs_engine.graphics.fonts.clusters import reads_right_to_left
from ecs_engine.input.state import Input
from ecs_engine.input.typing import Keystroke
from ecs_engine.ui.skin import Skin

_JOINER = "\N{ZERO WIDTH JOINER}"
_ONE_EMOJI = re.compile("[\U0001f1e6-\U0001f1ff]{2}|.[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]+")
"""A flag's two letters, or a character with its skin tone or its tags."""


def selection(field: TextField) -> tuple[int, int]:
    """Its start and its end. The game may have shortened the text since they were set."""
    start, end = sorted(min(place, len(field.text)) for place in (field._anchor, field._caret))
    return start, end


def move_caret(field: TextField, place: int, extend: bool = False) -> None:
    field._caret = place
    if not extend:
        field._anchor = place


def insert(field: TextField, text: str) -> None:
    """Replace the selection with as much of a text as fits, on one line."""
    start, end = selection(field)
    room = max(field.max_length - len(field.text) + end - start, 0)
    line = " ".join(text[: 4 * field.max_length].replace("\t", " ").splitlines())
    line = "".join(each for each in line if unicodedata.category(each) not in ("Cc", "Cs"))
    line = unicodedata.normalize("NFC", line)
    line = line[: max(place for place in _letter_edges(line) if place <= room)]
    field.text = field.text[:start] + line + field.text[end:]
    move_caret(field, start + len(line))


def apply(field: TextField, stroke: Keystroke, controls: Input) -> None:
    """Do what a keystroke does in any program's text field."""
    text, (start, end) = field.text, selection(field)
    caret = min(field._caret, len(text))
    backwards = stroke.key in ("right" if reads_right_to_left([*text]) else "left", "backspace")
    reach = _word_edge if stroke.ctrl else _letter_edge
    match stroke.key:
        case _ if stroke.text:
            insert(field, stroke.text)
        case "left" | "right" if start < end and not (stroke.shift or stroke.ctrl):
            move_caret(field, start if backwards else end)
        case "left" | "right":
            move_caret(field, reach(text, caret, backwards), stroke.shift)
        case "home" | "end":
            move_caret(field, 0 if stroke.key == "home" else len(text), stroke.shift)
        case "backspace" | "delete":
            if start == end:
                move_caret(field, reach(text, caret, backwards), extend=True)
            insert(field, "")
        case "a" if stroke.ctrl:
            field._anchor, field._caret = 0, len(text)
        case "c" | "x" if stroke.ctrl and start < end:
            controls.copy_text(text[start:end])
            if stroke.key == "x":
                insert(field, "")


def select_word(field: TextField) -> None:
    text, caret = field.text, field._caret
    field._anchor, field._caret = text.rfind(" ", 0, caret) + 1, f"{text} ".index(" ", caret)


def displayed(field: TextField) -> tuple[str, int, int, int]:
    """The text to draw, with any composition in it; the start and end of what is marked; and the caret."""
    text, (start, end) = field.text.replace("\n", " "), selection(field)
    if not field._composition:
        return text, start, end, min(field._caret, len(text))
    after = start + len(field._composition)
    return text[:start] + field._composition + text[end:], start, after, after


def offset_of(skin: Skin, text: str, place: int) -> int:
    """The pixels from the left of a text to a place in it."""
    width = skin.measure(text[:place]).width
    return skin.measure(text).width - width if reads_right_to_left([*text]) else width


def place_at(skin: Skin, text: str, x: float) -> int:
    """The place between two letters that is nearest to so many pixels from the left."""
    places = _letter_edges(text)[:: -1 if reads_right_to_left([*text]) else 1]
    after = bisect_left(places, x, key=lambda place: offset_of(skin, text, place))
    return min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(offset_of(skin, text, place) - x))


def scroll_to_caret(field: TextField, skin: Skin, width: int) -> None:
    text, _, _, caret = displayed(field)
    x, reach = offset_of(skin, text, caret), max(skin.measure(text).width - width, 0)
    if field._scroll != (scroll := min(max(field._scroll, x - width), x, reach)):
        field._scroll = scroll


def _letter_edges(text: str) -> list[int]:
    """The places where the caret may be: not before a mark, beside a joiner or inside an emoji."""
    inside = {place for emoji in _ONE_EMOJI.finditer(text) for place in range(emoji.start() + 1, emoji.end())}
    inside |= {
        place
        for place in range(1, len(text))
        if unicodedata.category(text[place])[0] == "M" or _JOINER in text[place - 1 : place + 1]
    }
    return [place for place in range(len(text) + 1) if place not in inside]


def _letter_edge(text: str, place: int, backwards: bool) -> int:
    if backwards:
        return max((edge for edge in _letter_edges(text) if edge < place), default=0)
    return min((edge for edge in _letter_edges(text) if edge > place), default=len(text))


def _word_edge(text: str, place: int, backwards: bool) -> int:
    if backwards:
        return text[:place].rstrip().rfind(" ") + 1
    return f"{text} ".index(" ", len(text) - len(text[place:].lstrip()))

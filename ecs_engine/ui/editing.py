"""Edits a TextField: its text, its caret and its selection."""

import unicodedata
from bisect import bisect_left

from ecs_engine.components.widgets import TextField
from ecs_engine.input.state import Input
from ecs_engine.input.typing import Keystroke
from ecs_engine.ui.skin import Skin

_JOINER = "\N{ZERO WIDTH JOINER}"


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
    line = unicodedata.normalize("NFC", line)[:room]
    field.text = field.text[:start] + line + field.text[end:]
    move_caret(field, start + len(line))


def apply(field: TextField, stroke: Keystroke, controls: Input) -> None:
    """Do what a keystroke does in any program's text field."""
    text, (start, end) = field.text, selection(field)
    caret, backwards = min(field._caret, len(text)), stroke.key in ("left", "backspace")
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
    """The pixels from the start of a text to a place in it."""
    return skin.measure(text[:place]).width


def place_at(skin: Skin, text: str, x: float) -> int:
    """The place between two letters that is nearest to so many pixels from the start."""
    places = [place for place in range(len(text) + 1) if not _is_inside_letter(text, place)]
    after = bisect_left(places, x, key=lambda place: offset_of(skin, text, place))
    return min(places[max(after - 1, 0) : after + 1], key=lambda place: abs(offset_of(skin, text, place) - x))


def scroll_to_caret(field: TextField, skin: Skin, width: int) -> None:
    text, _, _, caret = displayed(field)
    x, reach = offset_of(skin, text, caret), max(offset_of(skin, text, len(text)) - width, 0)
    if field._scroll != (scroll := min(max(field._scroll, x - width), x, reach)):
        field._scroll = scroll


def _is_inside_letter(text: str, place: int) -> bool:
    """Whether a place parts a letter from its marks, or two that are joined."""
    if not 0 < place < len(text):
        return False
    return unicodedata.category(text[place])[0] == "M" or _JOINER in text[place - 1 : place + 1]


def _letter_edge(text: str, place: int, backwards: bool) -> int:
    step = -1 if backwards else 1
    place += step
    while _is_inside_letter(text, place):
        place += step
    return min(max(place, 0), len(text))


def _word_edge(text: str, place: int, backwards: bool) -> int:
    if backwards:
        return text[:place].rstrip().rfind(" ") + 1
    return f"{text} ".index(" ", len(text) - len(text[place:].lstrip()))

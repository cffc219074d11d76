"""Cuts text into what is drawn as one picture, and orders a line that holds right-to-left writing."""

import unicodedata
from functools import lru_cache
from itertools import groupby

TAB = "    "

_JOINED_SCRIPTS = {
    "ARABIC": "Arab",
    "BENGALI": "Beng",
    "DEVANAGARI": "Deva",
    "GUJARATI": "Gujr",
    "GURMUKHI": "Guru",
    "HEBREW": "Hebr",
    "KANNADA": "Knda",
    "MALAYALAM": "Mlym",
    "ORIYA": "Orya",
    "SINHALA": "Sinh",
    "SYRIAC": "Syrc",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
}
"""Scripts whose letters change shape or place within a word: the first word of their names, and ISO 15924."""

_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


@lru_cache(maxsize=4096)
def joined_script(character: str) -> str | None:
    if unicodedata.category(character)[0] not in "LM":
        return None
    return _JOINED_SCRIPTS.get(unicodedata.name(character, "?").split()[0])


def is_right_to_left(cluster: str) -> bool:
    return unicodedata.bidirectional(cluster[0]) in ("R", "AL")


def clusters_of(paragraph: str) -> list[str]:
    """Control and format characters are left out."""
    paragraph = paragraph.replace("\t", TAB)
    if paragraph.isascii() and paragraph.isprintable():
        return list(paragraph)
    clusters: list[str] = []
    for character in unicodedata.normalize("NFC", paragraph):
        category = unicodedata.category(character)
        script = joined_script(clusters[-1][0]) if clusters else None
        if script and (joined_script(character) == script or character in _JOINERS):
            clusters[-1] += character
        elif category in ("Cc", "Cf") or "VARIATION SELECTOR" in unicodedata.name(character, ""):
            continue
        elif category[0] == "M" and clusters:
            clusters[-1] += character
        else:
            clusters.append("\N{REPLACEMENT CHARACTER}" if category == "Cs" else character)
    return clusters


def reads_right_to_left(clusters: list[str]) -> bool:
    """A paragraph takes the direction of its first letter."""
    return next((is_right_to_left(cluster) for cluster in clusters if cluster[0].isalpha()), False)


def left_to_right(line: list[str], right_to_left: bool) -> list[tuple[int, str]]:
    """The clusters of a line, each with its index, in the order that they are seen. Runs do not nest."""
    turned = _turned(line, right_to_left)
    runs = []
    for is_turned, members in groupby(enumerate(line), key=lambda pair: turned[pair[0]]):
        run = list(members)
        if is_turned != right_to_left:
            run = [(index, cluster.translate(_MIRRORED)) for index, cluster in run[::-1]]
        runs.append(run)
    return [pair for run in (runs[::-1] if right_to_left else runs) for pair in run]


def _turned(line: list[str], right_to_left: bool) -> list[bool]:
    """Which clusters run against the paragraph: its foreign words, and the signs and brackets among them."""
    turned = [False] * len(line)
    run_end: int | None = None
    opened: list[int] = []
    for place, cluster in enumerate(line):
        if cluster in "([{":
            opened.append(place)
            continue
        if cluster in ")]}" and opened:
            against = turned[opened.pop()]
        elif cluster[0].isalnum():
            against = is_right_to_left(cluster) != right_to_left
        else:
            continue
        if against:
            start = place if run_end is None else run_end
            turned[start : place + 1] = [True] * (place + 1 - start)
        run_end = place if against else None
    return turned

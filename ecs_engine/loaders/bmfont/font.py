"""Cuts a BMFont's characters from its pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.bmfont.records import Record, records_of
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.limits import MAX_IMAGE_SIDE, MAX_PIXELS, check_count
from ecs_engine.loaders.sheet import Pixels

MAX_FONT_BYTES = 16 * 2**20
"""Twice the text form of all 65,536 characters of Unicode's basic plane."""

MAX_GLYPH_SIDE = 1024
"""Pixels, for a character's sides and offsets, and for a line's height."""

FALLBACK = -1
"""The id of the picture for characters that the font lacks."""

_LAST_ID, _LAST_PAGE = 2**32 - 1, 255
_CHANNELS = {1: 2, 2: 1, 4: 0, 8: 3}
"""A packed character's `chnl`, and that channel's place in RGBA."""
_GLYPH_AND_OUTLINE = 2
_CODE_PAGES = {
    key: f"cp{page}"
    for name, number, page in [
        ("ANSI", 0, 1252),
        ("GREEK", 161, 1253),
        ("TURKISH", 162, 1254),
        ("HEBREW", 177, 1255),
        ("BALTIC", 186, 1257),
        ("RUSSIAN", 204, 1251),
        ("EASTEUROPE", 238, 1250),
    ]
    for key in (name, str(number))
}
"""Windows' character sets, in which the ids of a font that is not Unicode are given."""


class BitmapChar(NamedTuple):
    """A picture, its place from the pen at the top of the line, and how far the pen moves on."""

    pixels: Pixels
    left: int
    top: int
    advance: int


@dataclass(frozen=True, eq=False)
class BitmapFont:
    size: int
    line_height: int
    base: int
    chars: Mapping[int, BitmapChar]
    kernings: Mapping[tuple[int, int], int]
    smooth: bool
    """Whether it has soft edges, and so is not pixel art."""
    reach: int
    """The longest side of any character."""


def read_bitmap_font(path: Path, files: Files) -> BitmapFont:
    """Read a font in any of the three forms, with the pages that its characters use."""
    name, data = files.label(path), files.read_bytes(path)
    check_count(name, len(data), "bytes", MAX_FONT_BYTES)
    reader = _Reader(path, files)
    for record in records_of(data, name):
        reader.read(record)
    return reader.font(name)


class _Reader:
    def __init__(self, path: Path, files: Files) -> None:
        self._path, self._files = path, files
        self._headers = {"info": Record("info", {}, "")}
        self._pages: dict[int, Record] = {}
        self._pictures: dict[tuple[int, int | None], Pixels] = {}
        """By page and channel, once a character uses them."""
        self._chars: dict[int, BitmapChar] = {}
        self._kernings: dict[tuple[int, int], int] = {}
        self._pixels = self._char_pixels = self._char_count = 0

    def read(self, record: Record) -> None:
        if record.tag in ("info", "common", "chars"):
            self._headers[record.tag] = record
        elif record.tag == "page":
            self._pages[record.number("id", 0, _LAST_PAGE, 0)] = record
        elif record.tag == "char":
            self._chars[self._code(record, "id")] = self._char(record)
            self._char_count += 1
        elif record.tag == "kerning":
            pair = self._code(record, "first"), self._code(record, "second")
            self._kernings[pair] = record.number("amount", -MAX_GLYPH_SIDE, MAX_GLYPH_SIDE)

    def font(self, name: str) -> BitmapFont:
        if not self._chars:
            raise AssetError(f"{name} has no characters: it is not a BMFont file, or is cut off")
        # Hiero may write one more character than it counts.
        if (chars := self._headers.get("chars")) and chars.number(
            "count", -1, _LAST_ID, 0
        ) > self._char_count:
            raise AssetError(
                f"{chars.place}: chars has count={chars.values['count']}, but there are {self._char_count}. "
                "The file is cut off, or the count needs correcting."
            )
        common, side = self._headers["common"], MAX_GLYPH_SIDE
        line_height = common.number("lineheight", 1, side)
        # BMFont writes a negative size for one that matches the height of the characters.
        size = abs(self._headers["info"].number("size", -side, side, 0)) or line_height
        pictures = [char.pixels for char in self._chars.values()]
        smooth = any(((pixels[..., 3] > 0) & (pixels[..., 3] < 255)).any() for pixels in pictures)
        reach = max(size, *(max(pixels.shape[:2]) for pixels in pictures))
        base = common.number("base", -side, side, line_height)
        return BitmapFont(size, line_height, base, self._chars, self._kernings, smooth, reach)

    def _code(self, record: Record, key: str) -> int:
        code = record.number(key, FALLBACK, _LAST_ID)
        info = self._headers["info"].values
        code_page = _CODE_PAGES.get(str(info.get("charset")).upper())
        if code_page and 128 <= code < 256 and info.get("unicode") != "1":
            return ord(bytes([code]).decode(code_page, "ignore") or chr(code))
        return FALLBACK if code == _LAST_ID else code

    def _char(self, record: Record) -> BitmapChar:
        if "common" not in self._headers:
            raise AssetError(f"{record.place}: a char comes before any common, which gives the line height")
        x, y = (record.number(key, 0, MAX_IMAGE_SIDE) for key in "xy")
        width, height = (record.number(key, 0, MAX_GLYPH_SIDE) for key in ("width", "height"))
        metrics = [
            record.number(key, -MAX_GLYPH_SIDE, MAX_GLYPH_SIDE) for key in ("xoffset", "yoffset", "xadvance")
        ]
        if not width * height:
            return BitmapChar(np.zeros((0, 0, 4), np.uint8), *metrics)
        self._char_pixels += width * height
        check_count(record.place, self._char_pixels, "pixels in its characters so far", 4 * MAX_PIXELS)
        page = self._picture(record)
        pixels = page[y : y + height, x : x + width]
        if not pixels.size or (x + width > page.shape[1] + 1 or y + height > page.shape[0] + 1):
            raise AssetError(
                f"{record.place}: char {record.values.get('id')} is {width}x{height} at ({x}, {y}), "
                f"but its page is {page.shape[1]}x{page.shape[0]}"
            )
        return BitmapChar(pixels, *metrics)

    def _picture(self, char: Record) -> Pixels:
        common, page = self._headers["common"], char.number("page", 0, _LAST_PAGE, 0)
        packed = common.number("packed", 0, 255, 0)
        channel = _CHANNELS.get(char.number("chnl", 0, 255, 0)) if packed else None
        if (page, channel) not in self._pictures:
            pixels, outlined = self._page(page, char), self._headers["info"].number("outline", 0, 255, 0)
            has_outline = outlined > 0 and common.number("alphachnl", 0, 255, 0) == _GLYPH_AND_OUTLINE
            holder = _coverage_channel(pixels, has_outline) if channel is None else channel
            self._pictures[page, channel] = (
                pixels if holder is None else _from_channel(pixels[..., holder], has_outline)
            )
        return self._pictures[page, channel]

    def _page(self, page: int, char: Record) -> Pixels:
        if page not in self._pages:
            raise AssetError(
                f"{char.place}: char {char.values.get('id')} is on page {page}, but there is none"
            )
        record = self._pages[page]
        try:
            image = self._files.locate(str(record.values.get("file", "")), self._path)
            self._pixels += self._files.count_pixels(image)
            check_count("the font", self._pixels, "pixels in its pages so far", MAX_PIXELS)
            return self._files.read_image(image)
        except AssetError as error:
            raise AssetError(f"{record.place}: {error}") from error


def _coverage_channel(pixels: Pixels, has_outline: bool) -> int | None:
    """The channel that says how much of each pixel is covered, or None for a page that is drawn as it is.

    BMFont's 8-bit pages are opaque greys, and its 32-bit pages by default repeat the alpha in each colour.
    """
    red, alpha = pixels[..., 0], pixels[..., 3]
    if (pixels[..., :2] != pixels[..., 1:3]).any():
        return None
    if (alpha == 255).all():
        return 0
    return 3 if has_outline or (alpha == red).all() else None


def _from_channel(values: Pixels, has_outline: bool) -> Pixels:
    """White letters. With an outline, the lower half of the range is its coverage, in black."""
    level = np.arange(256)
    gray, alpha = (2 * level - 255, 2 * level) if has_outline else (np.full(256, 255), level)
    pixels: Pixels = np.column_stack([gray, gray, gray, alpha]).clip(0, 255).astype(np.uint8)[values]
    return pixels

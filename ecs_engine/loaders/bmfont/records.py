"""Reads each form of a BMFont file as the same records."""

import re
import struct
from collections.abc import Iterator, Mapping
from io import StringIO
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import decode_text
from ecs_engine.loaders.markup import parse_xml

_MAX_ELEMENTS = 2**19
"""More characters and kerning pairs than fit in the largest file."""

_WORD = re.compile(r'([^\s=]+)(?:\s*=(?:\s*"(.*?)"(?=\s|$)|(-?[0-9]+(?=[a-z]+=)|"?[^\s"]*)))?')
"""A key and its value, quoted or bare. Hiero leaves no space after a long number: id=128512x=704."""

_BLOCKS = {
    1: ("info", struct.Struct("<hxB9xB"), "size charset outline"),
    2: ("common", struct.Struct("<HH6xBB3x"), "lineheight base packed alphachnl"),
    4: ("char", struct.Struct("<iHHHHhhhBB"), "id x y width height xoffset yoffset xadvance page chnl"),
    5: ("kerning", struct.Struct("<iih"), "first second amount"),
}
"""The binary form's blocks by their number, with the fields that are used."""
_PAGES = 3


class Record(NamedTuple):
    """A line, an element or an entry of a block. Its tag and keys are in lower case."""

    tag: str
    values: Mapping[str, str | int]
    place: str

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.values.get(key, default)
        if value is None:
            raise AssetError(f"{self.place}: {self.tag} has no {key}. Is the file cut off?")
        try:
            # Some generators write fractions.
            number = round(float(value))
        except (ValueError, OverflowError):
            number = high + 1
        if not low <= number <= high:
            raise AssetError(
                f"{self.place}: {self.tag} has {key}={str(value)[:20]}, but the range is {low:,} to {high:,}"
            )
        return number


def records_of(data: bytes, name: str) -> Iterator[Record]:
    if data.startswith(b"BMF"):
        return _binary(data, name)
    text = decode_text(data, name)
    return _xml(text, name) if text.lstrip().startswith("<") else _text(text, name)


def _text(text: str, name: str) -> Iterator[Record]:
    for number, line in enumerate(StringIO(text), 1):
        # Hiero and others add each character itself, so a line may end in letter=""".
        if words := _WORD.findall(line[:4096]):
            values = {key.lower(): quoted or bare for key, quoted, bare in words[1:]}
            yield Record(words[0][0].lower(), values, f"{name}, line {number}")


def _xml(text: str, name: str) -> Iterator[Record]:
    lines: dict[Element, int] = {}
    for element in parse_xml(text, name, _MAX_ELEMENTS, lines).iter():
        values = {key.lower(): value for key, value in element.attrib.items()}
        yield Record(element.tag.lower(), values, f"{name}, line {lines[element]}")


def _binary(data: bytes, name: str) -> Iterator[Record]:
    if data[3:4] != b"\3":
        raise AssetError(f"{name}, byte 3: only version 3 of the binary form is read. Export it again.")
    end = 4
    while end < len(data):
        place, kind, start = f"{name}, byte {end}", data[end], end + 5
        end = start + int.from_bytes(data[end + 1 : start], "little")
        if end > len(data):
            raise AssetError(f"{place}: the file is cut off in block {kind}")
        if kind == _PAGES:
            for page, file in enumerate(data[start:end].rstrip(b"\0").split(b"\0", 256)):
                yield Record("page", {"id": page, "file": file.decode("utf-8", "replace")}, place)
            continue
        if kind not in _BLOCKS:
            raise AssetError(f"{place}: the format has no block {kind}")
        tag, layout, keys = _BLOCKS[kind]
        size = end - start if kind > _PAGES else layout.size
        if size % layout.size or start + size > end:
            raise AssetError(f"{place}: {end - start} bytes is not the size of a {tag} block")
        for at in range(start, start + size, layout.size):
            values = dict(zip(keys.split(), layout.unpack_from(data, at), strict=True))
            yield Record(tag, values, f"{name}, byte {at}")

"""Parsed JSON or TOML that knows where it came from, so that an error can name the file and the place."""

import re
import reprlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from ecs_engine.core.errors import AssetError, did_you_mean

LARGEST = 10**6
"""No number in a sheet needs more, and pixels stay exact below it in the renderer's 32-bit floats."""

_NUMERAL = re.compile(r"\s*-?[0-9]{1,15}(\.[0-9]*)?\s*")

_QUOTED_PATH = re.compile(r'((?:\b(?:image|source)[ \t]*=|"image"\s*:)\s*")([^"\n]*)')
_SEPARATOR = re.compile(r"\\[\\/]|\\(?!u[0-9a-fA-F]{4})")


def with_slashes_in_paths(text: str) -> str:
    """Make folders of backslashes in image = "art\\new.png", which TOML and JSON take for escapes."""
    return _QUOTED_PATH.sub(lambda found: found[1] + _SEPARATOR.sub("/", found[2]), text)


@dataclass(frozen=True, slots=True)
class Value:
    """One value of a file. It is false when its key was left out or null."""

    raw: object
    file: str
    place: str = ""

    def __bool__(self) -> bool:
        return self.raw is not None

    def __getitem__(self, key: str) -> "Value":
        """Return an entry of this table. A table that was left out has no entries."""
        return self._entry(key, self._mapping().get(key))

    def need(self, key: str) -> "Value":
        """Return an entry of this table that may not be left out."""
        if not self[key]:
            others = [name for name in self.entries() if name != key]
            raise self[key].error(f"is missing. The keys here are: {', '.join(others) or 'none'}.")
        return self[key]

    def error(self, cause: str) -> AssetError:
        """Return an error whose message goes on from this place: "hero.json: frames[3] <cause>"."""
        return AssetError(f"{self.file}: {self.place or 'the top level'} {cause}")

    def unexpected(self, wanted: str, hint: str = "") -> AssetError:
        """Return an error that says what this value is and what it must be."""
        found = reprlib.repr(self.raw) if self else "missing"
        return self.error(f"is {found}, but it must be {wanted}.{hint}")

    @property
    def is_table(self) -> bool:
        return isinstance(self.raw, Mapping)

    @property
    def is_list(self) -> bool:
        return isinstance(self.raw, Sequence | np.ndarray) and not isinstance(self.raw, str | bytes)

    def only(self, *keys: str) -> "Value":
        """Refuse any key of this table but these."""
        for key, entry in self.entries().items():
            if key not in keys:
                raise entry.error(
                    f"is not a known key. The keys here are: {', '.join(keys)}.{did_you_mean(key, keys)}"
                )
        return self

    def at_most_one(self, *keys: str) -> None:
        """Refuse a table that has two of these keys."""
        given = [key for key in keys if self[key]]
        if len(given) > 1:
            raise self.error(f"has both {given[0]} and {given[1]}. Keep one of them.")

    def entries(self) -> dict[str, "Value"]:
        return {str(key): self._entry(str(key), raw) for key, raw in self._mapping().items()}

    def elements(self) -> list["Value"]:
        """Return the items of this list. A list that was left out has none."""
        if not self:
            return []
        if not (self.is_list and isinstance(self.raw, Sequence | np.ndarray)):
            raise self.unexpected("a list")
        return [Value(raw, self.file, f"{self.place}[{index}]") for index, raw in enumerate(self.raw)]

    def one_or_many(self) -> list["Value"]:
        return self.elements() if self.is_list or not self else [self]

    def exactly(self, *parts: str) -> list["Value"]:
        """Return the items of a short list such as [x, y]."""
        if not self.is_list or len(elements := self.elements()) != len(parts):
            raise self.unexpected(f"[{', '.join(parts)}]")
        return elements

    def text(self) -> str:
        if not isinstance(self.raw, str):
            raise self.unexpected("text in quotes")
        return self.raw

    def choice(self, options: Collection[str]) -> str:
        """Return the option that this names, whatever its case and word separators."""
        by_letters = {_letters(option): option for option in options}
        if _letters(self.text()) not in by_letters:
            raise self.unexpected(f"one of: {', '.join(options)}", did_you_mean(self.text(), options))
        return by_letters[_letters(self.text())]

    def frame_named(self, indices: Mapping[str, int]) -> int:
        """Return the index of the frame that this value names."""
        if (name := self.text()) not in indices:
            raise self.error(f"is {name!r}, but no frame has that name.{did_you_mean(name, indices)}")
        return indices[name]

    def flag(self) -> bool:
        # Some home-made exporters put these in quotes too.
        if isinstance(self.raw, str) and self.raw.lower() in ("true", "false"):
            return self.raw.lower() == "true"
        if not isinstance(self.raw, int) or self.raw not in (0, 1):
            raise self.unexpected("true or false")
        return bool(self.raw)

    def number(self, least: float = -LARGEST, most: float = LARGEST) -> float:
        number = self._as_number(least, most)
        if number is None:
            raise self.unexpected(f"a number from {least:,} to {most:,}")
        return number

    def whole(self, least: int = -LARGEST, most: int = LARGEST) -> int:
        number = self._as_number(least, most)
        if number is None or not number.is_integer():
            raise self.unexpected(f"a whole number from {least:,} to {most:,}")
        return int(number)

    def _as_number(self, least: float, most: float) -> float | None:
        # Exporters put some numbers in quotes, as Aseprite does with a tag's repeat.
        raw = float(self.raw) if isinstance(self.raw, str) and _NUMERAL.fullmatch(self.raw) else self.raw
        if not isinstance(raw, Real) or isinstance(raw, bool):
            return None
        return float(raw) if raw <= most and not raw < least else None

    def _mapping(self) -> Mapping[object, object]:
        if not self:
            return {}
        if not isinstance(self.raw, Mapping):
            raise self.unexpected("a table of keys and values")
        return self.raw

    def _entry(self, key: str, raw: object) -> "Value":
        step = f".{key}" if key.isidentifier() else f"[{key!r}]"
        return Value(raw, self.file, (self.place + step).removeprefix("."))


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()

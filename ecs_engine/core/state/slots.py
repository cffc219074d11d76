"""Saves by name, in the player's folder."""

import logging
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from ecs_engine.core.atomic import past_locks
from ecs_engine.core.errors import SaveError
from ecs_engine.core.settings import Option, Profile

if TYPE_CHECKING:
    from ecs_engine.core.world import World

PATTERN = "slot-*.save"
MAX_NAME = 50
"""Characters. Four bytes of each still fit in a file's name."""


class Slot(NamedTuple):
    """A save slot, as `Saves.slots` lists it."""

    name: str
    time: float
    """When it was saved, as `time.time` gives it."""
    details: dict[str, Option]
    damaged: bool = False
    """If so, loading it raises a SaveError that says why."""


class Saves:
    """A resource: the player's save slots. A name is any text, and its case does not count."""

    def __init__(self) -> None:
        self._profile = Profile.running or Profile()

    def __contains__(self, name: str) -> bool:
        return self._path(name).is_file()

    def save(self, world: "World", name: str, details: Mapping[str, Option] | None = None) -> None:
        """Write a world to a slot. `details`, such as its level, can be read without loading it."""
        path, profile, details = self._path(name), self._profile, dict(details or {})
        if not all(isinstance(key, str) and isinstance(value, Option) for key, value in details.items()):
            raise TypeError(f"details are names with bools, numbers or text, not {details!r}")
        if profile.warning:
            logging.getLogger("ecs_engine.app").warning(profile.warning)
            profile.warning = ""
        plain = {key: float(value) if isinstance(value, float) else value for key, value in details.items()}
        world._save(path, {"name": name, "time": profile.clock(), "details": plain})

    def load(self, world: "World", name: str) -> None:
        world.load(self._path(name))

    def slots(self) -> list[Slot]:
        """Every slot, the newest first."""
        found = map(_read_slot, self._profile.folder.glob(PATTERN))
        return sorted(found, key=lambda slot: (-slot.time, slot.name.lower()))

    def delete(self, name: str) -> None:
        """Harmless if there is no such slot."""
        path = self._path(name)
        try:
            past_locks(lambda: path.unlink(missing_ok=True))
        except OSError as error:
            raise SaveError(f"{path} could not be deleted: {error.strerror or error}") from error

    def _path(self, name: str) -> Path:
        if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME:
            raise ValueError(f"a slot's name is text of 1 to {MAX_NAME} characters, not {name!r}")
        folded = unicodedata.normalize("NFC", name.lower())
        escaped = re.sub(r'[\0-\x1f"%*/:<>?\\|]', lambda found: f"%{ord(found[0]):02x}", folded)
        path = self._profile.folder / PATTERN.replace("*", escaped)
        # A file that the player renamed may have capitals, which some file systems tell apart.
        return next((each for each in path.parent.glob(PATTERN) if each.name.lower() == path.name), path)


def _read_slot(path: Path) -> Slot:
    import msgspec

    from ecs_engine.core.container import read_document
    from ecs_engine.core.state.saves import VERSION

    name = unquote(path.stem.removeprefix("slot-"))
    try:
        about = msgspec.convert(read_document(path, "save", VERSION)[1], dict).get("slot") or {}
        fields = about.get("name", name), about.get("time", 0), about.get("details", {})
        slot = msgspec.convert(fields, Slot)
    except (SaveError, msgspec.ValidationError, AttributeError):
        return Slot(name, 0.0, {}, damaged=True)
    # A file that was copied or renamed goes by its new name.
    return slot if unicodedata.normalize("NFC", slot.name.lower()) == name else slot._replace(name=name)

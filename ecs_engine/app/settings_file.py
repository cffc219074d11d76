"""Reads the player's settings when a game starts, and writes what they change."""

import logging
from itertools import count
from math import isfinite
from pathlib import Path
from typing import Any

from ecs_engine.app.stack import SceneStack
from ecs_engine.components.audio import Volumes
from ecs_engine.core.atomic import past_locks, write_atomically
from ecs_engine.core.errors import SaveError
from ecs_engine.core.settings import Option, Profile
from ecs_engine.input.controls import check_control

NAME = "settings.json"
MAX_BYTES = 1_000_000

QUIET = 0.5
"""Seconds without a change before the file is written, so that dragging a slider does not stutter."""

Entries = dict[tuple[str, str], Any]
"""Values by section and name."""

_SECTIONS = {"window": bool, "volumes": float, "options": Option}
_BINDINGS = "bindings"
"""The section of a lone player. That of one of several has their number after a space."""

_log = logging.getLogger("ecs_engine.app")


class SettingsFile:
    """It holds only what has changed while the game ran, so all else follows the game's defaults."""

    def __init__(self, profile: Profile, stack: SceneStack) -> None:
        self._path, self._profile, self._stack = profile.folder / NAME, profile, stack
        self._stored: dict[str, Any] = {}
        self._writable = True
        self._unsaved_for: float | None = None
        self._read()
        self._apply()
        self.take_as_given()

    def take_as_given(self) -> None:
        """Do not count what has changed so far as the player's choice."""
        self._seen = self._entries()

    def update(self, elapsed: float) -> None:
        entries = self._entries()
        if entries != self._seen:
            for section, name in self._seen.keys() - entries.keys():
                self._stored.get(section, {}).pop(name, None)
            for (section, name), value in entries.items():
                if value != self._seen.get((section, name)):
                    self._stored.setdefault(section, {})[name] = value
            self._seen, self._unsaved_for = entries, 0.0
        elif self._unsaved_for is not None:
            self._unsaved_for += elapsed
            if self._unsaved_for >= QUIET:
                self._write()

    def close(self) -> None:
        self.update(0)
        if self._unsaved_for is not None:
            self._write()

    def _entries(self) -> Entries:
        entries: Entries = {("window", "fullscreen"): self._profile.fullscreen}
        for name, level in vars(self._stack.top.resource(Volumes)).items():
            entries["volumes", name] = min(float(level), 1.0) if level > 0 else 0.0
        for (action, seat), controls in self._stack.feed.bindings.rebound.items():
            entries[f"{_BINDINGS} {seat}" if seat else _BINDINGS, action] = controls
        return entries | {("options", name): value for name, value in self._profile.options.items()}

    def _apply(self) -> None:
        stored, profile, volumes = self._stored, self._profile, self._stack.top.resource(Volumes)
        profile.fullscreen = stored.get("window", {}).get("fullscreen", profile.fullscreen)
        profile.options |= stored.get("options", {})
        for name in vars(volumes).keys() & stored.get("volumes", {}).keys():
            setattr(volumes, name, float(min(max(stored["volumes"][name], 0), 1)))
        for section, actions in stored.items():
            if (seat := _seat_of(section)) is not None:
                self._stack.feed.bindings.rebound |= {(name, seat): tuple(actions[name]) for name in actions}

    def _read(self) -> None:
        try:
            if self._path.exists():
                self._stored = _parse(self._path)
        except OSError as error:
            self._writable = False
            _log.warning("%s cannot be read, so settings will not be kept: %s", self._path, error.strerror)
        except (ValueError, RecursionError) as error:
            self._set_aside(error)

    def _set_aside(self, cause: Exception) -> None:
        places = (self._path.with_stem(f"settings.damaged-{number}") for number in count(1))
        aside = next(place for place in places if not place.exists())
        try:
            past_locks(lambda: self._path.rename(aside))
            outcome = f"It is now {aside.name}"
        except OSError:
            self._writable, outcome = False, "It is left as it is"
        _log.warning("%s is damaged: %s. %s, and the defaults are used.", self._path, cause, outcome)

    def _write(self) -> None:
        import json

        self._unsaved_for = None
        try:
            if self._writable:
                text = json.dumps(self._stored, indent=2, ensure_ascii=False)
                write_atomically(self._path, f"{text}\n".encode(errors="backslashreplace"))
        except SaveError as error:
            _log.warning("%s", error)


def _seat_of(section: str) -> int | None:
    title, _, number = section.partition(" ")
    return int(number or 0) if title == _BINDINGS and (number or "0").isdecimal() else None


def _parse(path: Path) -> dict[str, Any]:
    """Raises ValueError. Sections that a later version wrote are kept as they are."""
    import json

    import msgspec

    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
    stored = json.loads(past_locks(path.read_bytes), parse_constant=_finite, parse_float=_finite)
    if not isinstance(stored, dict):
        raise ValueError("it is not a JSON object")
    for section, values in stored.items():
        try:
            if section in _SECTIONS:
                msgspec.convert(values, dict[str, _SECTIONS[section]])  # type: ignore[valid-type]
            elif _seat_of(section) is not None:
                for controls in msgspec.convert(values, dict[str, list[str]]).values():
                    for control in controls:
                        check_control(control)
        except (ValueError, msgspec.ValidationError) as error:
            raise ValueError(f"in {section!r}, {str(error).rstrip('.')}") from None
    return stored


def _finite(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError(f"{text:.40} is not a finite number")
    return number

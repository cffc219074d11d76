"""What belongs to the player and not to a world: their options, and the folder that holds their files."""

import weakref
from collections.abc import Callable
from itertools import count
from math import isfinite
from pathlib import Path
from typing import ClassVar, TypeVar, cast

Option = bool | int | float | str
T = TypeVar("T", bool, int, float, str)


class Profile:
    """Shared by the scenes of a game. By default its folder is temporary, and its clock only counts."""

    running: ClassVar["Profile | None"] = None
    """That of the App that is running, so that a scene has it while it is being built."""

    def __init__(self, folder: Path | None = None, clock: Callable[[], float] | None = None) -> None:
        self.options: dict[str, Option] = {}
        self.fullscreen = False
        self.clock = clock or map(float, count()).__next__
        self.warning = ""
        """What to say when a slot is first saved."""
        self._folder = folder

    @property
    def folder(self) -> Path:
        if self._folder is None:
            import shutil
            import tempfile

            self._folder = Path(tempfile.mkdtemp(prefix="ecs-engine-"))
            weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        return self._folder


class Settings:
    """A resource: full screen, and the game's own options. It is not part of the state."""

    def __init__(self) -> None:
        self._profile = Profile.running or Profile()

    @property
    def fullscreen(self) -> bool:
        return self._profile.fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        self._profile.fullscreen = bool(on)

    def get(self, name: str, default: T) -> T:
        """An option, or `default` if the player has not set it to a value of that kind."""
        value = self._profile.options.get(name, default)
        if isinstance(value, float) and value.is_integer() and isinstance(default, int):
            value = int(value)  # JSON does not tell 3.0 from 3.
        alike = all(isinstance(value, kind) == isinstance(default, kind) for kind in (bool, str))
        return cast(T, value) if alike else default

    def set(self, name: str, value: Option) -> None:
        if not isinstance(name, str) or not isinstance(value, Option):
            raise TypeError(f"an option is a name with a bool, a number or text, not {name!r} with {value!r}")
        if isinstance(value, float) and not isfinite(value):
            raise ValueError(f"the option {name!r} must be a finite number, not {value}")
        f"{name}{value}".encode()  # A lone surrogate would fail much later, when the file is written.
        self._profile.options[name] = value

"""Which folder a run keeps settings and save slots in, and how a replay does without it."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING

from ecs_engine.app import settings_file
from ecs_engine.app.options import Config, Options
from ecs_engine.core.atomic import write_atomically
from ecs_engine.core.settings import Profile, Settings
from ecs_engine.core.state import slots
from ecs_engine.core.world import World

if TYPE_CHECKING:
    from ecs_engine.app.replay import Replay


def lasting_folder(config: Config, options: Options, *, bot: bool) -> Path | None:
    """The player's own is only for a run that a person plays."""
    if options.user_folder and not options.replay:
        return options.user_folder.absolute()
    if options.headless or bot or "PYTEST_CURRENT_TEST" in os.environ or not config.user_folder:
        return None
    import platformdirs

    return platformdirs.user_data_path(config.user_folder, appauthor=False, roaming=True)


@contextmanager
def running(profile: Profile) -> Iterator[Profile]:
    before, Profile.running = Profile.running, profile
    try:
        yield profile
    finally:
        Profile.running = before


def share_profile(world: World, profile: Profile) -> None:
    """Connect a world that was built before the App ran. The options that it set become defaults."""
    settings = world.resource(Settings)
    profile.options = settings._profile.options | profile.options
    settings._profile = world.resource(slots.Saves)._profile = profile


def record_profile(profile: Profile, folder: Path | None, recording: "Replay") -> None:
    """Put in a recording all that the game could read: the files as they are now, and the clock."""
    clock = profile.clock

    def read_clock() -> float:
        recording.times.append(clock())
        return recording.times[-1]

    profile.clock = read_clock
    for path in [folder / settings_file.NAME, *sorted(folder.glob(slots.PATTERN))] if folder else ():
        with suppress(OSError):
            recording.files[path.name] = path.read_bytes()


def new_profile(folder: Path | None, replay: "Replay | None", *, headless: bool) -> Profile:
    if replay is None:
        return Profile(folder, None if headless and not folder else time.time)
    profile = Profile(None, chain(replay.times, repeat(0.0)).__next__)
    for name, data in replay.files.items():
        write_atomically(profile.folder / name, data)
    return profile

"""How an App is to run: what the game chose, and the command line that every App understands."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ecs_engine.graphics.renderer import Backend


class Config(NamedTuple):
    """What the game gave to `App`."""

    title: str
    size: tuple[int, int]
    pixel_perfect: bool
    fullscreen: bool
    step_rate: float
    debug: bool
    user_folder: str | None


class Options(NamedTuple):
    headless: bool
    frames: int | None
    screenshot: Path | None
    record: Path | None
    replay: Path | None
    renderer: Backend
    fullscreen: bool
    mute: bool
    user_folder: Path | None


def parse_options(args: Sequence[str] | None, title: str) -> Options:
    if isinstance(args, str):
        raise TypeError(f"pass the arguments as a list, such as {args.split()!r}")
    parser = argparse.ArgumentParser(description=title, allow_abbrev=False)
    add = parser.add_argument
    add("--headless", action="store_true", help="no window and no sound: one step a frame, at full speed")
    add("--frames", type=_count, metavar="N", help="stop after N frames")
    add(
        "--screenshot", type=_picture, metavar="FILE", help="save the last frame, as .png, .jpg, .bmp or .tga"
    )
    add("--record", type=_output, metavar="FILE", help="save the input of every step as a replay")
    add(
        "--replay",
        type=Path,
        metavar="FILE",
        help="run a replay headless, and fail at the first step that differs",
    )
    add(
        "--renderer",
        choices=("auto", "gl", "software"),
        default="auto",
        help="auto: OpenGL where there is any",
    )
    add("--fullscreen", action="store_true", help="start on the whole screen")
    add("--mute", action="store_true", help="play no sound")
    add("--user-folder", type=Path, metavar="FOLDER", help="keep settings and save slots here")
    parsed = parser.parse_args(None if args is None else list(map(str, args)))
    parsed.headless |= parsed.replay is not None
    return Options(**vars(parsed))


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, zero or more")
    return int(text)


def _output(text: str) -> Path:
    """Make the folder of a file to write, so that a bad path fails before the game starts."""
    path = Path(text)
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"{text} is a folder: name a file")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{text} cannot be written: {error.strerror}") from None
    return path


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".jpg", ".jpeg", ".bmp", ".tga"):
        raise argparse.ArgumentTypeError(f"{text} must end in .png, .jpg, .bmp or .tga")
    return _output(text)

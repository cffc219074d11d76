"""The `ecs-engine` command."""

import argparse
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from ecs_engine.app.console import escape_unprintable
from ecs_engine.core.errors import AssetError, did_you_mean

__all__ = ["main"]

DEMOS = {
    "platformer": "a level with slopes, lifts, ladders, enemies and a grappling hook",
    "flappy": "a one-button game",
    "brawler": "a 2.5D fight through an office",
    "planet": "point and click around a small planet",
    "horde": "one witch against two thousand of the dead, seen from above",
}


def main(args: Sequence[str] | None = None) -> None:
    escape_unprintable()
    parser = _parser()
    options, game_args = parser.parse_known_args(args)
    copying = options.command == "example" and options.copy
    if (options.command == "new" or copying) and game_args:
        parser.error(f"unrecognized arguments: {' '.join(game_args)}")
    if copying and options.name is None:
        parser.error("name the example first: ecs-engine example NAME --copy [FOLDER]")
    try:
        if options.command == "demo":
            _demo(options.name, game_args)
        elif options.command == "example":
            _example(options.name, options.copy, game_args)
        elif options.command == "view":
            from ecs_engine.cli.viewer import make_app

            make_app(options.file).run(game_args)
        elif options.command == "new":
            from ecs_engine.cli.scaffold import write_game

            print(write_game(options.folder))
        else:
            parser.print_help()
    except AssetError as error:
        raise SystemExit(f"ecs-engine: {error}") from None


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ecs-engine", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=version("ecs-engine-2d"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    flags = (
        "The flags of any game may follow: --headless, --frames N, --screenshot FILE, --record FILE, "
        "--replay FILE, --renderer auto|gl|software, --fullscreen, --mute, --user-folder FOLDER."
    )
    demo = commands.add_parser(
        "demo",
        help="play a demo (with --headless, a bot does), or list them",
        epilog=flags,
        allow_abbrev=False,
    )
    demo.add_argument("name", nargs="?", metavar="NAME", help=", ".join(DEMOS))
    example = commands.add_parser(
        "example", help="run or copy a short example, or list them", epilog=flags, allow_abbrev=False
    )
    example.add_argument("name", nargs="?", metavar="NAME")
    example.add_argument(
        "--copy", nargs="?", const=Path(), type=Path, metavar="FOLDER", help="copy it here, or into FOLDER"
    )
    view = commands.add_parser(
        "view", help="play a sprite sheet, reloading live", epilog=flags, allow_abbrev=False
    )
    view.add_argument("file", type=Path, metavar="FILE", help='a sheet, or a pattern in quotes: "walk_*.png"')
    new = commands.add_parser("new", help="write a small game to start from")
    new.add_argument("folder", type=Path, metavar="FOLDER")
    return parser


def _demo(name: str | None, game_args: list[str]) -> None:
    listing = "\n".join(f"  {demo:<12}{about}" for demo, about in DEMOS.items())
    if name is None:
        print(f"Play one with `ecs-engine demo NAME`:\n{listing}")
    elif name in DEMOS:
        from ecs_engine.demos.screens import autoplay

        demo = import_module(f"ecs_engine.demos.{name}")
        demo.make_app().run(game_args, bot=autoplay(demo.bot) if "--headless" in game_args else None)
    else:
        raise SystemExit(f"ecs-engine: there is no demo {name!r}.{did_you_mean(name, DEMOS)}\n{listing}")


def _example(name: str | None, folder: Path | None, game_args: list[str]) -> None:
    from ecs_engine.cli import examples

    if name is None:
        print(examples.listing())
    elif folder:
        print(examples.copy(name, folder))
    else:
        examples.run(name, game_args)

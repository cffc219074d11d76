import argparse
from pathlib import Path

from ecs_engine.assets import FOLDER
from ecs_engine.assets.source.build import build


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m ecs_engine.assets.source", description="Draw and synthesise the demos' assets."
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, default=FOLDER, help="default: the package's own assets"
    )
    folder = parser.parse_args().folder
    print(f"Wrote {len(build(folder))} files under {folder}")


if __name__ == "__main__":
    main()

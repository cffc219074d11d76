"""`ecs-engine new`: a small game to start from."""

import os
import shlex
from pathlib import Path

from ecs_engine.assets import FOLDER

STARTER = Path(__file__).parent / "starter"
SOURCES = ("README.md", "game.py", "test_game.py")
ART = (
    *(f"platformer/{name}.{kind}" for name in ("hero", "coin") for kind in ("png", "sheet.toml")),
    *(f"platformer/{name}.png" for name in ("sky", "mountains", "forest", "tiles")),
    *(f"sounds/{name}.wav" for name in ("coin", "jump", "win")),
)
TILES_SHEET = 'version = 1\nimage = "tiles.png"\ngrid = [16, 16]\n'


def write_game(folder: Path) -> str:
    """Write the files, and return what to tell the user. Hidden files, such as .git, may be there already."""
    files = {folder / name: (STARTER / name).read_bytes() for name in SOURCES}
    files |= {folder / "art" / Path(name).name: (FOLDER / name).read_bytes() for name in ART}
    files[folder / "art" / "tiles.sheet.toml"] = TILES_SHEET.encode()
    try:
        present = sorted(path.name for path in folder.iterdir()) if folder.exists() else []
        if visible := [name for name in present if not name.startswith(".")]:
            raise SystemExit(
                f"ecs-engine: {folder} already holds {visible[0]}, so nothing was written. Name a new folder."
            )
        (folder / "art").mkdir(parents=True)
        for path, content in files.items():
            with path.open("xb") as file:
                file.write(content)
    except OSError as error:
        raise SystemExit(f"ecs-engine: cannot write a game into {folder}: {error.strerror}") from None
    quoted = f'"{folder}"' if os.name == "nt" else shlex.quote(str(folder))
    return f"Wrote a game into {folder}. To play it, and to test it:\n" + "\n".join(
        f"  {command}" for command in (f"cd {quoted}", "python game.py", "python -m pytest")
    )

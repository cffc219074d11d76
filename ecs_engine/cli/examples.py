"""`ecs-engine example`: lists, runs and copies the examples."""

import ast
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from ecs_engine.core.errors import did_you_mean

FOLDER = Path(__file__).parents[1] / "examples"


def descriptions() -> dict[str, str]:
    """Each example's docstring, by its name. The first line says what it shows, and the rest its controls."""
    paths = sorted(FOLDER.glob("[a-z]*.py"))
    return {path.stem: ast.get_docstring(ast.parse(path.read_text("utf-8"))) or "" for path in paths}


def listing() -> str:
    lines = "\n".join(f"  {name:<17}{about.splitlines()[0]}" for name, about in descriptions().items())
    return f"Run one with `ecs-engine example NAME`, or add `--copy` to get its source:\n{lines}"


def run(name: str, game_args: Sequence[str]) -> None:
    """Run it as `python NAME.py` would."""
    path, command_line = _source(name), sys.argv
    sys.argv = [str(path), *game_args]
    try:
        runpy.run_path(str(path), run_name="__main__")
    finally:
        sys.argv = command_line


def copy(name: str, folder: Path) -> str:
    """Copy its source and the files that share its name, and return what to tell the user."""
    copies = {folder / path.name: path for path in sorted(FOLDER.glob(f"{_source(name).stem}.*"))}
    try:
        if taken := [path for path in copies if path.exists() or path.is_symlink()]:
            raise SystemExit(f"ecs-engine: {taken[0]} exists, so nothing was written. Name another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for path, original in copies.items():
            with path.open("xb") as file:
                file.write(original.read_bytes())
    except OSError as error:
        raise SystemExit(f"ecs-engine: cannot copy {name} into {folder}: {error.strerror}") from None
    return f"Wrote {' and '.join(map(str, copies))}. Run {name}.py with Python."


def _source(name: str) -> Path:
    names = descriptions()
    if name not in names:
        raise SystemExit(f"ecs-engine: there is no example {name!r}.{did_you_mean(name, names)}\n{listing()}")
    return FOLDER / f"{name}.py"

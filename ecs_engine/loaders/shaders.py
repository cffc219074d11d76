"""Reads a shader's file: a game's own, or one of the effects that come with the engine."""

from functools import cache
from pathlib import Path

from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.graphics.materials import Shader
from ecs_engine.loaders.files import Files

EFFECTS = Path(__file__).parents[1] / "graphics" / "effects"


def read_shader(path: Path, files: Files) -> Shader:
    """A reader for `Assets.load`."""
    return Shader(path, files.label(path), files.read_text(path))


@cache
def built_in_shader(name: str) -> Shader:
    names = sorted(path.stem for path in EFFECTS.glob("*.glsl"))
    if name not in names:
        raise AssetError(
            f"a shader is a file, such as 'wave.glsl', or one of {', '.join(names)}."
            f"{did_you_mean(name, names)}"
        )
    path = EFFECTS / f"{name}.glsl"
    return Shader(path, path.name, path.read_text("utf-8"))

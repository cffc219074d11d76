"""Gathers what each subject makes and writes it to disk."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pygame

from ecs_engine.assets.source import flappy, ui
from ecs_engine.assets.source.brawler import building, fighters, office
from ecs_engine.assets.source.horde import creatures
from ecs_engine.assets.source.horde import level as graveyard
from ecs_engine.assets.source.horde import things as horde_things
from ecs_engine.assets.source.kit.canvas import Canvas
from ecs_engine.assets.source.planet import things as planet_things
from ecs_engine.assets.source.planet import worlds
from ecs_engine.assets.source.platformer import backdrops, hero, level, things, tiles
from ecs_engine.assets.source.sounds import effects, music
from ecs_engine.assets.source.sounds.synth import Sound

Content = Canvas | Sound | str

SUBJECTS: dict[str, list[Callable[[], Mapping[str, Content]]]] = {
    "platformer": [hero.files, things.files, tiles.files, backdrops.files, level.files],
    "flappy": [flappy.files],
    "brawler": [building.files, fighters.files, office.files],
    "planet": [planet_things.files, worlds.files],
    "horde": [creatures.files, horde_things.files, graveyard.files],
    "ui": [ui.files],
    "sounds": [effects.files, music.files],
}


def build(root: Path) -> list[Path]:
    """Write every asset under `root`, and return the paths written."""
    contents = {
        root / folder / name: content
        for folder, subjects in SUBJECTS.items()
        for files in subjects
        for name, content in files().items()
    }
    for path, content in contents.items():
        _write(path, content)
    return list(contents)


def _write(path: Path, content: Content) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Canvas):
        size = content.width, content.height
        pygame.image.save(pygame.image.frombytes(content.rgba().tobytes(), size, "RGBA"), path)
    else:
        path.write_bytes(content.wav() if isinstance(content, Sound) else content.encode())

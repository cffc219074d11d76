"""Bundles the demos' art, for a game that imports it."""

from ecs_engine.assets import FOLDER

datas = [
    (str(path), f"ecs_engine/assets/{path.name}") for path in FOLDER.glob("[a-z]*/") if path.name != "source"
]

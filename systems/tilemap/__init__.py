"""Tiled maps in a world."""

from ecs_engine.systems.tilemap.objects import object_sprite, register_object
from ecs_engine.systems.tilemap.system import TileMapSystem
from ecs_engine.systems.tilemap.tiles import Tiles

__all__ = ["TileMapSystem", "Tiles", "object_sprite", "register_object"]

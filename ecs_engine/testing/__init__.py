"""Helpers for testing a game's systems, with no window and no files. They work with or without pytest."""

from ecs_engine.testing.pictures import assert_same_picture
from ecs_engine.testing.sandbox import Sandbox

__all__ = ["Sandbox", "assert_same_picture"]

"""The world, its storage, events, schedule and state."""

from ecs_engine.core.extension import load

load("_native")

"""Posing the parts of rigs."""

from ecs_engine.systems.animation.rig.system import RigSystem

__all__ = ["RigSystem"]

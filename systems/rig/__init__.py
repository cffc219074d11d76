"""Posing the parts of rigs."""

from ecs_engine.systems.rig.system import RigSystem

__all__ = ["RigSystem"]

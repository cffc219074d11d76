"""Tweens."""

from ecs_engine.systems.tween.system import TweenSystem

__all__ = ["TweenSystem"]

"""Tweens."""

from ecs_engine.systems.animation.tween.system import TweenSystem

__all__ = ["TweenSystem"]

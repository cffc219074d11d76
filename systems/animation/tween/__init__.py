"""Tweens: fields that move to a value over time."""

"""Keeping a crowd apart."""

from dataclasses import KW_ONLY

from ecs_engine.core.component import component


@component
class Separation:
    """Keeps a disc of `radius` round the entity clear of the others' discs, softly and with no events.

    It changes how far the entity moves in a step, and never its Velocity. One without a Velocity stands its
    ground. Two keep apart only if their `layer`s share a bit.
    """

    radius: float
    _: KW_ONLY
    layer: int = 1

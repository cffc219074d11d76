"""Particles: what they look like, and what gives them off."""

import math
from dataclasses import KW_ONLY, dataclass, field

from ecs_engine.components.color import WHITE, pack_color
from ecs_engine.core.component import component
from ecs_engine.graphics.batches import Blend

Range = float | tuple[float, float]
"""One value for all particles, or the lowest and highest of a value that each draws at random."""

Curve = float | tuple[float, ...]
"""One value, or values that each particle passes through at an even pace over its life."""


@dataclass(frozen=True)
class ParticleEffect:
    """How particles start, move and look. With no `sheet` they are squares, `size` pixels wide."""

    sheet: str | None = None
    _: KW_ONLY
    life: Range = 1
    speed: Range = 50
    angle: Range = (0, 360)
    """The direction in the xy plane, in degrees, added to the emitter's rotation."""
    pitch: Range = 0
    """In 3D: degrees above the xy plane."""
    area: tuple[float, ...] = (0, 0)
    """The extents of a box around the emitter, in which they start."""
    gravity: tuple[float, ...] = (0, 0)
    drag: float = 0
    """Speed falls by a factor of e every 1 / drag seconds."""
    size: Range = 1
    rotation: Range = 0
    spin: Range = 0
    scale: Curve = 1
    """Multiplies `size`."""
    alpha: Curve = 1
    colors: tuple[tuple[int, ...], ...] = (WHITE,)
    """Tints that each passes through over its life."""
    frames: tuple[int, ...] = (0,)
    """Frames of the sheet, of which each keeps one at random."""
    clip: str | None = None
    """A clip to stretch over each one's life, in place of `frames`."""
    layer: int = 0
    blend: Blend = field(default=Blend.NORMAL, metadata={"after_hash_1": True})

    def __post_init__(self) -> None:
        for name in ("life", "speed", "angle", "pitch", "size", "rotation", "spin"):
            self._normalize(name, range(1, 3), "a finite number, or (lowest, highest)")
        for name in ("area", "gravity"):
            self._normalize(name, range(2, 4), "(x, y) or (x, y, z)")
        for name in ("scale", "alpha"):
            self._normalize(name, range(1, 256), "a finite number, or a tuple of them")
        self._require("life", min(as_numbers(self.life)) > 0, "above zero")
        self._require("drag", 0 <= self.drag < math.inf, "finite, and zero or more")
        self._require("frames", len(self.frames) > 0, "a tuple of one frame or more")
        self._require(
            "clip", self.clip is None or self.sheet is not None, "a clip of a sheet, and there is none"
        )
        self._require("colors", _are_colors(self.colors), "a tuple of colours, like ((255, 128, 0),)")
        self._require("blend", self.blend in list(Blend), "a Blend, such as Blend.ADD")
        object.__setattr__(self, "blend", Blend(self.blend))
        object.__setattr__(self, "frames", tuple(map(int, self.frames)))
        object.__setattr__(self, "colors", tuple(tuple(map(round, color)) for color in self.colors))
        object.__setattr__(self, "drag", float(self.drag))

    def _normalize(self, name: str, lengths: range, rule: str) -> None:
        """Check a field and store it as floats, so that equal effects hash and save alike."""
        try:
            numbers = as_numbers(getattr(self, name))
        except (TypeError, ValueError):
            numbers = ()
        self._require(name, len(numbers) in lengths and all(map(math.isfinite, numbers)), rule)
        object.__setattr__(self, name, numbers if len(numbers) > 1 else numbers[0])

    def _require(self, name: str, valid: bool, rule: str) -> None:
        if not valid:
            raise ValueError(f"ParticleEffect.{name} is {getattr(self, name)!r}, but it must be {rule}")


def as_numbers(value: Curve) -> tuple[float, ...]:
    return tuple(map(float, value)) if isinstance(value, tuple | list) else (float(value),)


def _are_colors(colors: tuple[tuple[int, ...], ...]) -> bool:
    try:
        return bool([pack_color(color) for color in colors])
    except (TypeError, ValueError):
        return False


@component
class Emitter:
    """Gives off `rate` particles a second at its Transform. They stay in the world when it moves or goes."""

    effect: ParticleEffect
    rate: float
    _: KW_ONLY
    active: bool = True
    _owed: float = 0

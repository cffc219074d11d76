"""Events that a game emits to be heard, and those that tell of a sound's end."""

from dataclasses import KW_ONLY, dataclass

from ecs_engine.core.fields import Name


@dataclass(frozen=True)
class PlaySound:
    """Play a file once. `volume` runs from 0 to 1, and `pan` from -1 (left) to 1 (right).

    `position` is a point of the world, from which it carries as far as `reach`. The rest is as in `Sound`.
    """

    file: str
    _: KW_ONLY
    volume: float = 1
    pan: float = 0
    pitch: float = 1
    vary_volume: float = 0
    vary_pitch: float = 0
    position: tuple[float, ...] | None = None
    reach: float = 400


@dataclass(frozen=True, slots=True)
class SoundFinished:
    """The entity's Sound reached its end, and is no longer `playing`."""

    entity: int
    file: Name


@dataclass(frozen=True, slots=True)
class MusicFinished:
    """The entity's Music, which does not loop, reached its end."""

    entity: int
    file: Name

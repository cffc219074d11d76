"""What an entity sounds like. Sounds are WAV, Ogg, MP3 or FLAC files, named by their path in the assets."""

from dataclasses import KW_ONLY, dataclass, field

from ecs_engine.core.component import component
from ecs_engine.core.fields import Name, OptionalName

_LATER = {"after_hash_1": True}


@component
class Sound:
    """Plays while `playing`, and stops with its entity. At its end `playing` turns False and `time` 0.

    `fade` is the seconds that it takes to come in and to go out. With a `reach`, it gets quieter and moves
    aside with its distance from the Listener, and is silent from that far. Each time it starts, it is up to
    `vary_volume` quieter and up to `vary_pitch` higher or lower, both as shares.
    """

    file: Name
    _: KW_ONLY
    volume: float = 1
    pan: float = 0
    pitch: float = 1
    loop: bool = False
    playing: bool = True
    fade: float = 0
    reach: float = 0
    vary_volume: float = 0
    vary_pitch: float = 0
    time: float = 0
    """Seconds into the file. That of a loop keeps rising."""
    _file: OptionalName = None
    _looped: bool = False


@component
class Listener:
    """Sounds that have a reach are heard from this entity. With none, from the middle of the view."""


@component
class Music:
    """Plays while its entity lives. Of several, the last spawned plays.

    `fade` is the seconds over which it comes in, crossing with the track before it, and goes out again.
    With `pause_with_scene` it is silent while a scene with no music covers its own.
    """

    file: Name
    _: KW_ONLY
    volume: float = 1
    loop: bool = True
    fade: float = 0
    paused: bool = False
    pause_with_scene: bool = False
    time: float = field(default=0, metadata=_LATER)
    """Seconds into a track that does not loop. A loop only starts from here."""
    _file: OptionalName = field(default=None, metadata=_LATER)


@dataclass
class TriggerSounds:
    """The file to play for each of the entity's animation triggers, by the trigger's name."""

    files: dict[str, str]
    _: KW_ONLY
    volume: float = 1
    reach: float = field(default=0, metadata=_LATER)
    vary_volume: float = field(default=0, metadata=_LATER)
    vary_pitch: float = field(default=0, metadata=_LATER)


class Volumes:
    """A resource with the player's settings, each from 0 to 1. They are not part of a game's state."""

    def __init__(self) -> None:
        self.master = 1.0
        self.sounds = 1.0
        self.music = 1.0

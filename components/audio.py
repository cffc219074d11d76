"""What an entity sounds like. Sounds are WAV, Ogg, MP3 or FLAC files, named by their path in the assets."""

from dataclasses import KW_ONLY, dataclass

from ecs_engine.core.component import component
from ecs_engine.core.fields import Name


@component
class Music:
    """Plays while its entity lives. Of several, the last spawned plays."""

    file: Name
    _: KW_ONLY
    volume: float = 1
    loop: bool = True


@dataclass
class TriggerSounds:
    """The file to play for each of the entity's animation triggers, by the trigger's name."""

    files: dict[str, str]
    _: KW_ONLY
    volume: float = 1


class Volumes:
    """A resource with the player's settings, each from 0 to 1. They are not part of a game's state."""

    def __init__(self) -> None:
        self.master = 1.0
        self.sounds = 1.0
        self.music = 1.0

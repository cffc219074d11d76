"""What the system that advances sounds and the one that plays them both need."""

from ecs_engine.audio.recording import Recording, read_recording
from ecs_engine.components.audio import Music, Sound
from ecs_engine.core.world import World
from ecs_engine.tables import Rows

_NUMBERS = "volume", "pan", "pitch", "fade", "reach", "vary_volume", "vary_pitch", "time"


def recording_of(world: World, file: str | None) -> Recording:
    return world.assets.load(file or "", read_recording)


def current_music(world: World) -> tuple[int, Music | None]:
    """The last spawned, and its entity."""
    if not len(world.table(Music)):
        return 0, None
    entity = int(world.entities(Music)[-1])
    return entity, world.get(entity, Music)


def check_sounds(world: World, rows: Rows) -> None:
    world.table(Sound).require_finite(rows, *_NUMBERS)

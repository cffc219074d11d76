"""Sends a world's sounds and music to the mixer."""

from math import inf, isfinite

import numpy as np

from ecs_engine.audio.hearing import hear, places_of
from ecs_engine.audio.jukebox import Track
from ecs_engine.audio.mixer import VOICES, Cue, Mixer
from ecs_engine.audio.playheads import check_sounds, current_music, recording_of
from ecs_engine.components.audio import Music, Sound, TriggerSounds, Volumes
from ecs_engine.core.system import Phase, System
from ecs_engine.events.animation import MarkerTriggered
from ecs_engine.events.audio import PlaySound, SoundFinished
from ecs_engine.spatial.coordinates import world_position
from ecs_engine.tables import Array, name_of

SLACK = 0.1
"""Seconds by which a playhead may be ahead of where it was expected before that counts as a jump."""


class AudioSystem(System):
    """Reads PlaySound and MarkerTriggered events, Sound, TriggerSounds, Music and Volumes. Writes nothing.

    Files are loaded with or without a device, so a misspelt name fails in a headless test too.
    """

    phase = Phase.LATE

    def __init__(self, mixer: Mixer | None = None) -> None:
        self._mixer = mixer or Mixer(silent=True)
        self._times: dict[int, float] = {}
        """Of each Sound that was heard in the last step."""
        self._music_was = 0, 0.0
        self._playings = 0

    def setup(self) -> None:
        world = self.world
        self._trigger_sounds, self._sounds = world.table(TriggerSounds), world.table(Sound)

    def process(self, dt: float) -> None:
        world, mixer, volumes = self.world, self._mixer, self.world.resource(Volumes)
        master = _level(volumes.master, "Volumes.master")
        loudness = master * _level(volumes.sounds, "Volumes.sounds")
        # Copies of a sound that start together only add up to a louder, clipped one.
        for cue in dict.fromkeys(map(self._cue, [*world.events(PlaySound), *self._triggered()])):
            mixer.play(cue._replace(volume=cue.volume * loudness))
        ended = {event.entity for event in world.events(SoundFinished)} if self._times else ()
        mixer.keep_playing(self, self._entity_cues(loudness, dt), ended)
        entity, music = current_music(world)
        track = self._track(entity, music, dt) if music else None
        loudness = master * _level(volumes.music, "Volumes.music")
        mixer.want_music(self, track, loudness, dt, pauses=bool(music and music.pause_with_scene))
        mixer.flush()

    def close(self) -> None:
        self._mixer.forget(self)

    def _triggered(self) -> list[PlaySound]:
        if not len(self._trigger_sounds):
            return []
        return [
            PlaySound(
                sounds.files[event.name],
                volume=sounds.volume,
                vary_volume=sounds.vary_volume,
                vary_pitch=sounds.vary_pitch,
                position=world_position(self.world, event.entity) if sounds.reach else None,
                reach=sounds.reach,
            )
            for event in self.world.events(MarkerTriggered)
            if (sounds := self.world.try_get(event.entity, TriggerSounds)) and event.name in sounds.files
        ]

    def _cue(self, sound: PlaySound) -> Cue:
        def level(field: str, lowest: float = 0, highest: float = 1) -> float:
            return _level(getattr(sound, field), f"the {field} of {sound.file}", lowest, highest)

        volume, pan = level("volume"), level("pan", -1)
        if sound.position is not None and (reach := level("reach", 0, inf)):
            if len(sound.position) not in (2, 3):
                raise ValueError(
                    f"{sound.file} cannot be played at {sound.position!r}: give (x, y) or (x, y, z)"
                )
            near, side = hear(self.world, np.array([[*sound.position, 0][:3]], float), np.array([reach]))
            volume, pan = volume * near[0], min(max(pan + side[0], -1), 1)
        recording = recording_of(self.world, sound.file)
        return Cue(recording, volume, pan, level("pitch", 0, inf), level("vary_volume"), level("vary_pitch"))

    def _entity_cues(self, loudness: float, dt: float) -> dict[int, Cue]:
        """The loudest of the Sounds that play. The others run on unheard."""
        world, table, before = self.world, self._sounds, self._times
        self._times = {}
        if not len(table):
            return {}
        rows = world.select(Sound).rows
        check_sounds(world, rows)
        rows = rows[table["playing"][rows]]
        files = {code: recording_of(world, name_of(code)) for code in np.unique(table["file"][rows]).tolist()}
        volume, pan = self._heard(rows)
        loudest = np.argsort(-volume, kind="stable")[: min(VOICES, np.count_nonzero(volume))]
        rows, cues = rows[loudest], {}
        names = "file", "pitch", "vary_volume", "vary_pitch", "loop", "fade", "time"
        columns = world.row_entities[rows], volume[loudest], pan[loudest], *(table[n][rows] for n in names)
        for entity, level, side, file, pitch, softer, detune, loop, fade, time in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            self._times[entity] = time
            start, jumped = _follow(before.get(entity), time, dt * max(pitch, 0))
            varied = min(max(softer, 0), 1), min(max(detune, 0), 1)
            cues[entity] = Cue(files[file], level * loudness, side, pitch, *varied, loop, fade, start, jumped)
        return cues

    def _heard(self, rows: Array) -> tuple[Array, Array]:
        world, table = self.world, self._sounds
        volume, pan, reach = table["volume"][rows].clip(0, 1), table["pan"][rows], table["reach"][rows]
        if (placed := reach > 0).any():
            near, side = hear(world, places_of(world, world.row_entities[rows[placed]]), reach[placed])
            volume[placed] *= near
            pan[placed] += side
        return volume, pan.clip(-1, 1)

    def _track(self, entity: int, music: Music, dt: float) -> Track:
        time = _level(music.time, f"the time of {music.file}", 0, inf)
        (last_entity, last_time), self._music_was = self._music_was, (entity, time)
        start, jumped = _follow(last_time, time, 0 if music.paused or music.loop else dt)
        self._playings += jumped or entity != last_entity
        volume = _level(music.volume, f"the volume of {music.file}")
        fade = _level(music.fade, f"the fade of {music.file}", 0, inf)
        recording = recording_of(self.world, music.file)
        return Track(recording, volume, music.loop, fade, music.paused, start, self, self._playings)


def _follow(before: float | None, time: float, advance: float) -> tuple[float, bool]:
    """Where to play from, and whether the playhead was set since the last step. A start is heard whole."""
    jumped = before is not None and not before <= time <= before + advance + SLACK
    return (time if time > advance else 0), jumped


def _level(value: float, what: str, lowest: float = 0, highest: float = 1) -> float:
    """Return a number clamped to its range, since a tween may overshoot."""
    if not isfinite(value):
        limits = f"from {lowest} to {highest}" if highest < inf else f"of {lowest} or more"
        raise ValueError(f"{what} is {value}, but it must be a number {limits}")
    return min(max(value, lowest), highest)

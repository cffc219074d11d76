"""Advances sounds and music by the game's clock, so they end in the same step with any device or none."""

from contextlib import suppress

import numpy as np

from ecs_engine.audio.playheads import check_sounds, current_music, recording_of
from ecs_engine.components.audio import Music, Sound
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.errors import AssetError
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.audio import MusicFinished, SoundFinished
from ecs_engine.tables import code_of, name_of


class SoundSystem(System):
    """Reads and writes Sound and Music. Emits SoundFinished and MusicFinished."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._sounds, self._music = self.world.table(Sound), self.world.table(Music)

    @idle_without(Sound, Music)
    def process(self, dt: float) -> None:
        if len(self._sounds):
            self._advance_sounds(dt)
        if len(self._music):
            self._advance_music(dt)

    def _advance_sounds(self, dt: float) -> None:
        world, table = self.world, self._sounds
        rows = world.select(Sound).rows
        check_sounds(world, rows)
        rows = rows[table["playing"][rows]]
        files, last_files, once = table["file"][rows], table["_file"][rows], ~table["loop"][rows]
        time = np.where((files == last_files) | (last_files == code_of(None)), table["time"][rows], 0)
        codes, places = np.unique(files, return_inverse=True)
        lengths = np.array([recording_of(world, name_of(code)).seconds for code in codes.tolist()])[places]
        # A loop counts on, so that it is never taken for a jump. Once it stops looping it finishes its round.
        np.fmod(time, lengths, out=time, where=once & table["_looped"][rows] & (lengths > 0))
        time += dt * table["pitch"][rows].clip(0)
        ended = once & (time + TIME_TOLERANCE >= lengths)
        columns = table.write(rows)
        columns["time"][rows], columns["playing"][rows] = time * ~ended, ~ended
        columns["_file"][rows], columns["_looped"][rows] = files, ~once
        if ended.any():
            names = [name_of(code) for code in files[ended].tolist()]
            world.emit_many(SoundFinished, entity=world.row_entities[rows[ended]], file=names)

    def _advance_music(self, dt: float) -> None:
        entity, music = current_music(self.world)
        assert music is not None
        if music._file != music.file:
            music.time, music._file = 0 if music._file else music.time, music.file
        if music.loop or music.paused or not dt:
            return
        # A missing file is reported when it is played. A test of a scene may have no assets at all.
        with suppress(AssetError):
            end = max(recording_of(self.world, music.file).seconds, TIME_TOLERANCE)
            if music.time != end:
                music.time += dt
                if music.time + TIME_TOLERANCE >= end:
                    music.time = end
                    self.world.emit(MusicFinished(entity, music.file))

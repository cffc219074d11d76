"""A loop for each demo. Parts are written a step at a time: `-` holds the note before and `.` rests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ecs_engine.assets.source.kit.noise import Field
from ecs_engine.assets.source.sounds.synth import (
    BELL,
    FLUTE,
    REED,
    SINE,
    SQUARE,
    Sound,
    Timbre,
    hertz,
    hiss,
    mix,
    tone,
)

Notes = Iterator[tuple[float, Field]]

# Semitones above the root that the digits of a bass or arpeggio pattern stand for.
MAJOR = {"1": 0, "3": 4, "5": 7, "8": 12}
MINOR = MAJOR | {"3": 3}
ECHO_STEPS = 3


@dataclass(frozen=True)
class Song:
    step: float  # seconds
    melody: str
    lead: Timbre
    chords: str  # one a bar, as a bass note, with `m` after it if minor
    bass: str
    arpeggio: str
    drums: str  # kick, snare and hat
    ring: float = 0.95  # how long a melody note sounds, as a share of its written length

    def render(self) -> Sound:
        seconds = self.step * len(self.melody.split())
        return Sound(mix(*self._melody(), *self._backing(), *self._drums(), loop=seconds), 0.5)

    def _melody(self) -> Notes:
        for start, note, seconds in self._events(self.melody):
            samples = tone([hertz(note)], seconds * self.ring, self.lead, 1.6 * self.ring)
            yield start, samples
            yield start + ECHO_STEPS * self.step, 0.16 * samples

    def _backing(self) -> Notes:
        for bar, chord in enumerate(self.chords.split()):
            root, intervals = hertz(chord.removesuffix("m")), MINOR if chord.endswith("m") else MAJOR
            for pattern, octave, level, timbre in (
                (self.bass, 1, 0.8, REED),
                (self.arpeggio, 4, 0.36, FLUTE),
            ):
                for start, degree, seconds in self._events(pattern):
                    pitch = root * octave * 2 ** (intervals[degree] / 12)
                    yield bar * self._bar + start, level * tone([pitch], seconds, timbre, 2)

    def _drums(self) -> Notes:
        kit = {
            "k": 1.1 * tone([150, 55, 45], 0.12, SINE),
            "s": 0.55 * hiss(0.11, 2),
            "h": 0.2 * hiss(0.04, 1),
        }
        for bar in range(len(self.chords.split())):
            for start, drum, _ in self._events(self.drums):
                yield bar * self._bar + start, kit[drum]

    @property
    def _bar(self) -> float:
        return self.step * len(self.bass.split())

    def _events(self, part: str) -> Iterator[tuple[float, str, float]]:
        """Each sounded step as (start, what is written there, seconds held)."""
        for event in re.finditer(r"([^-. ]+)((?: -)*)", line := " ".join(part.split())):
            yield (
                line.count(" ", 0, event.start()) * self.step,
                event[1],
                (1 + event[2].count("-")) * self.step,
            )


SONGS = {
    "platformer": Song(
        step=0.2,
        melody="""
            E5 -  G5 E5 C5 -  D5 E5    D5 -  -  B4 G4 -  A4 B4
            C5 -  E5 C5 A4 -  C5 E5    A5 -  G5 F5 -  -  .  .
            E5 -  G5 E5 C6 -  B5 G5    A5 -  F5 A5 C6 -  A5 F5
            G5 -  F5 E5 D5 -  E5 D5    C5 -  -  -  .  G4 C5 D5
        """,
        lead=SQUARE,
        chords="C3 G2 A2m F2 C3 F2 G2 C3",
        bass="1 - . 1 5 - 1 .",
        arpeggio=". 3 5 3 . 3 5 8",
        drums="k . s h k k s h",
    ),
    "flappy": Song(
        step=0.17,
        melody="""
            A5 .  F5 .  C5 F5 A5 .     G5 A5 G5 F5 D5 -  .  .
            D5 .  F5 .  Bb5 - A5 F5    G5 -  E5 .  C5 -  .  .
            A5 .  F5 .  C5 F5 A5 C6    D6 -  A5 .  F5 -  .  .
            G5 .  Bb5 G5 E5 . G5 E5    F5 -  -  .  .  C5 F5 G5
        """,
        lead=FLUTE,
        chords="F2 D2m Bb2 C3 F2 D2m C3 F2",
        bass="1 - . . 5 - . .",
        arpeggio=". . 3 5 . . 8 5",
        drums="k . h . s . h h",
    ),
    "brawler": Song(
        step=0.18,
        melody="""
            A4 -  .  A4 C5 -  D5 E5    -  .  G5 E5 D5 C5 A4 .
            A4 -  .  A4 C5 -  F5 E5    D5 -  B4 -  G4 -  .  .
            E5 -  .  E5 A5 -  G5 E5    F5 -  E5 D5 -  .  D5 E5
            F5 -  E5 C5 -  A4 C5 D5    E5 -  -  B4 G#4 - B4 .
        """,
        lead=REED,
        chords="A2m A2m F2 G2 A2m D2m F2 E2",
        bass="1 1 8 1 1 8 1 5",
        arpeggio="5 . . 3 . . 1 .",
        drums="k h s k h k s h",
    ),
    "planet": Song(
        step=0.28,
        melody="""
            B4 -  D5 -  G5 -     F#5 - -  E5 B4 -
            C5 -  E5 -  G5 A5    F#5 - -  -  D5 -
            B5 -  -  A5 G5 -     E5 -  G5 -  B4 -
            C5 -  E5 -  D5 C5    A4 -  -  -  .  .
        """,
        lead=BELL,
        chords="G2 E2m C3 D3 G2 E2m A2m D3",
        bass="1 - - - - -",
        arpeggio="1 5 8 5 3 5",
        drums=".",
        ring=1.7,
    ),
    "horde": Song(
        step=0.19,
        melody="""
            D5 -  A4 D5 F5 -  E5 D5    C#5 - E5 -  A4 -  .  .
            D5 -  A4 D5 F5 -  G5 A5    Bb5 - A5 G5 F5 -  D5 .
            G5 -  Bb5 G5 D5 - G5 Bb5   A5 -  F5 D5 A4 -  D5 F5
            F5 -  E5 D5 Bb4 - D5 F5    E5 -  C#5 - A4 -  C#5 E5
        """,
        lead=BELL,
        chords="D2m A2 D2m Bb2 G2m D2m Bb2 A2",
        bass="1 1 8 1 5 1 8 5",
        arpeggio="1 3 5 8 5 3 5 3",
        drums="k h s h k k s h",
        ring=1.3,
    ),
}


def files() -> dict[str, Sound]:
    return {f"music_{name}.wav": song.render() for name, song in SONGS.items()}

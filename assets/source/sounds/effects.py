"""Short sounds. Those that play all the time are the quietest."""

import numpy as np

from ecs_engine.assets.source.kit.noise import Field
from ecs_engine.assets.source.sounds.synth import (
    BELL,
    FLUTE,
    REED,
    SQUARE,
    Sound,
    Timbre,
    hertz,
    hiss,
    mix,
    tone,
)


def _run(notes: str, step: float, ring: float, timbre: Timbre) -> Field:
    """Notes one after another; the last rings on."""
    *first, last = notes.split()
    lengths = [(note, step * 1.3, 1) for note in first] + [(last, ring, 4)]
    return mix(
        *(
            (i * step, tone([hertz(note)], seconds, timbre, decay))
            for i, (note, seconds, decay) in enumerate(lengths)
        )
    )


def _thud(pitch: float, seconds: float, grit: float, dullness: int) -> Field:
    return tone([pitch, pitch / 3], seconds, FLUTE, 4) + grit * hiss(seconds, dullness, 7)


def _whoosh(seconds: float, dullness: int) -> Field:
    air = hiss(seconds, dullness, 1)
    return air * np.hanning(len(air))


def files() -> dict[str, Sound]:
    return {
        "jump.wav": Sound(tone([260, 480, 700], 0.16, SQUARE, 2), 0.4),
        "land.wav": Sound(_thud(170, 0.11, 0.5, 14), 0.45),
        "footstep.wav": Sound(_thud(230, 0.05, 0.9, 7), 0.2),
        "coin.wav": Sound(_run("B5 E6", 0.06, 0.28, SQUARE), 0.35),
        "hurt.wav": Sound(tone([520, 300, 380, 190, 240, 110], 0.28, REED, 2) + 0.4 * hiss(0.28, 4), 0.55),
        "swing.wav": Sound(_whoosh(0.15, 5), 0.4),
        "hit.wav": Sound(_thud(260, 0.16, 1.1, 4), 0.7),
        "hook.wav": Sound(
            mix((0, 0.4 * tone([400, 1400], 0.1, REED, 0)), (0.09, tone([1900], 0.16, BELL, 6))), 0.4
        ),
        "flap.wav": Sound(_whoosh(0.11, 12) + 0.5 * tone([220, 420], 0.11), 0.4),
        "score.wav": Sound(_run("G5 C6 E6", 0.06, 0.3, BELL), 0.4),
        "pickup.wav": Sound(_run("C5 E5 G5 C6", 0.045, 0.2, FLUTE), 0.45),
        "drop.wav": Sound(tone([560, 330, 220], 0.13, FLUTE), 0.45),
        "shoot.wav": Sound(tone([900, 380], 0.08, FLUTE) + 0.5 * _whoosh(0.08, 3), 0.25),
        "crunch.wav": Sound(_thud(340, 0.07, 1.4, 3), 0.3),
        "gem.wav": Sound(tone([hertz("E6")], 0.09, BELL, 5), 0.22),
        "bell.wav": Sound(mix(*((0, tone([220 * n], 0.9, BELL, 5) / n) for n in (1, 2.4, 3, 4.5))), 0.45),
        "thunder.wav": Sound(mix((0, hiss(0.12, 2)), (0.03, _thud(110, 0.6, 1.2, 30))), 0.55),
        "roar.wav": Sound(tone([70, 120, 95, 110, 50], 1, REED, 1.5) + 0.5 * _whoosh(1, 16), 0.7),
        "select.wav": Sound(_run("E5 A5", 0.035, 0.08, SQUARE), 0.3),
        "win.wav": Sound(
            _run("G4 C5 E5 G5 E5 G5 C6", 0.1, 0.7, SQUARE) + _run("E4 G4 C5 E5 C5 E5 G5", 0.1, 0.7, FLUTE),
            0.55,
        ),
        "lose.wav": Sound(_run("G4 F#4 F4 E4 C4", 0.16, 0.6, REED), 0.5),
    }

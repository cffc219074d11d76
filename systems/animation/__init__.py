"""Systems that animate: clips, tweens, rigs and particles."""

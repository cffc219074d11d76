"""Whether this computer rounds sin, cos and their kin as the one that recorded the release's replays did."""

import hashlib
import math

import numpy as np

SAMPLES = np.arange(1, 5001) / 997
RECORDED_C_LIBRARY, RECORDED_NUMPY = "c30f4aa3b5dffbbd", "2d175eba4eb77441"


def fingerprint(*results):
    return hashlib.sha256(np.array(results).tobytes()).hexdigest()[:16]


def c_library():
    results = [[function(x) for x in SAMPLES] for function in (math.sin, math.cos, math.exp)]
    return fingerprint(*results, np.hypot(SAMPLES, 1.1))


def numpy_kernels():
    x, y = SAMPLES, SAMPLES[::-1].copy()
    return fingerprint(np.sin(x), np.exp(x), np.expm1(x), np.arctan2(x, y), np.hypot(x, y))


def same_bits(replay):
    """The demos' states hold results of the C library, and the planet's also some of numpy's."""
    if replay == "planet" and numpy_kernels() != RECORDED_NUMPY:
        return False
    return replay not in ("brawler", "flappy", "planet", "platformer") or c_library() == RECORDED_C_LIBRARY

import numpy as np

from ecs_engine.geometry.angles import cos_sin


def test_they_agree_with_numpy():
    turns = np.random.default_rng(0).uniform(-3, 3, 100_000)
    radians = 2 * np.pi * (turns - np.rint(turns))
    np.testing.assert_allclose(cos_sin(turns), [np.cos(radians), np.sin(radians)], rtol=0, atol=1e-15)


def test_quarter_turns_are_exact():
    cos, sin = cos_sin(np.array([0, 90, 180, 270, -90, 360_090]) / 360)
    assert (cos.tolist(), sin.tolist()) == ([1, 0, -1, 0, 0, 0], [0, 1, 0, -1, -1, 1])


def test_nan_gives_nan():
    assert np.isnan(cos_sin(np.array([np.nan]))).all()

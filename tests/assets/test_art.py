"""The demos' art against the script that makes it."""

import io
import wave

import numpy as np
import pytest

from ecs_engine.assets import FOLDER
from ecs_engine.assets.source.build import build
from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.files import Files

SHEETS = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("*/*.sheet.toml"))


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    """Each file that the script makes, by its path among the committed files."""
    root = tmp_path_factory.mktemp("art")
    return {FOLDER / path.relative_to(root): path for path in build(root)}


def samples(path):
    with wave.open(io.BytesIO(path.read_bytes())) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), f"<i{sound.getsampwidth()}").astype(int)


def test_committed_files_equal_what_the_script_makes(rebuilt):
    for committed, made in rebuilt.items():
        if made.suffix == ".png":
            assert np.array_equal(Files().read_image(committed), Files().read_image(made)), committed
        elif made.suffix == ".wav":
            # Sines differ in their last bit between maths libraries, which can tip a sample's rounding.
            assert np.abs(samples(committed) - samples(made)).max() <= 1, committed
        else:
            assert Files().read_text(committed) == Files().read_text(made), committed


def test_no_picture_or_sound_comes_from_elsewhere(rebuilt):
    assert {*FOLDER.rglob("*.png"), *FOLDER.rglob("*.wav")} <= rebuilt.keys()


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_loads_and_none_of_its_clips_is_blank(name):
    sheet = Assets(FOLDER).sheet(name)
    assert sheet.clips
    for clip_name, clip in sheet.clips.items():
        assert sheet.image(clip.frames[0])[..., 3].any(), clip_name

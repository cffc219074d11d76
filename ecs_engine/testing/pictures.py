"""Comparing pictures, and showing where they differ."""

import os
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecs_engine.loaders.files import Files
from ecs_engine.loaders.sheet import Pixels

UPDATE_VARIABLE = "ECS_ENGINE_UPDATE_PICTURES"

_HIGHLIGHT = (255, 0, 255, 255)


def assert_same_picture(
    actual: Pixels,
    expected: Pixels | str | os.PathLike[str],
    *,
    tolerance: int = 0,
    max_pixels: int = 0,
    folder: str | os.PathLike[str] | None = None,
) -> None:
    """Fail if more than `max_pixels` pixels differ by more than `tolerance` (of 255) in some channel.

    A failure writes actual.png, expected.png and difference.png into `folder`, or a new temporary one. With
    ECS_ENGINE_UPDATE_PICTURES=1 in the environment, an `expected` file that is missing or differs is written.
    """
    __tracebackhide__ = True
    actual = _as_rgba(actual, "actual")
    if not isinstance(expected, str | os.PathLike):
        fault, pictures = _compare(actual, _as_rgba(expected, "expected"), tolerance, max_pixels)
        advice = ""
    else:
        path = Path(expected)
        fault, pictures = f"there is no picture {path}", {"actual": actual}
        if path.exists():
            fault, pictures = _compare(actual, Files().read_image(path), tolerance, max_pixels)
        if fault and os.environ.get(UPDATE_VARIABLE) == "1":
            _write(path, actual)
            return
        advice = f"\nIf actual.png is right, run again with {UPDATE_VARIABLE}=1 to save it as {path}"
    if fault:
        folder = Path(folder or tempfile.mkdtemp(prefix="ecs-engine-pictures-"))
        written = [str(_write(folder / f"{name}.png", picture)) for name, picture in pictures.items()]
        raise AssertionError("\n  ".join([f"{fault}. See:", *written]) + advice)


def _as_rgba(picture: Pixels, role: str) -> Pixels:
    pixels = np.asarray(picture)
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or not pixels.size:
        raise TypeError(
            f"the {role} picture must be uint8 of shape (height, width, 3 or 4), "
            f"not {pixels.dtype} of {pixels.shape}"
        )
    return pixels if pixels.shape[2] == 4 else np.insert(pixels, 3, 255, axis=2)


def _compare(
    actual: Pixels, expected: Pixels, tolerance: int, max_pixels: int
) -> tuple[str, dict[str, Pixels]]:
    """Return what is wrong, or "", and the pictures that show it."""
    pictures = {"actual": actual, "expected": expected}
    if actual.shape != expected.shape:
        sizes = [f"{picture.shape[1]}x{picture.shape[0]}" for picture in (actual, expected)]
        return f"the picture is {sizes[0]}, but {sizes[1]} was expected", pictures
    error = np.abs(actual.astype(np.int16) - expected).max(axis=2)
    # Image editors and optimisers change the colour under a wholly transparent pixel.
    error[(actual[..., 3] == 0) & (expected[..., 3] == 0)] = 0
    wrong = error > tolerance
    if wrong.sum() <= max_pixels:
        return "", {}
    row, column = divmod(int(error.argmax()), error.shape[1])
    fault = (
        f"{wrong.sum()} of {wrong.size} pixels differ by more than {tolerance}, where {max_pixels} may. "
        f"The worst, at column {column} and row {row} from the top, is {tuple(actual[row, column].tolist())} "
        f"instead of {tuple(expected[row, column].tolist())}"
    )
    return fault, pictures | {"difference": _highlight(expected, wrong)}


def _highlight(picture: Pixels, wrong: NDArray[np.bool_]) -> Pixels:
    """Return the picture in dim grey, with the wrong pixels in magenta."""
    shown = np.full_like(picture, 255)
    shown[..., :3] = picture[..., :3].mean(axis=2, keepdims=True) * picture[..., 3:] / 255 / 2
    shown[wrong] = _HIGHLIGHT
    return shown


def _write(path: Path, picture: Pixels) -> Path:
    from PIL import Image

    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).save(path, "PNG")
    return path

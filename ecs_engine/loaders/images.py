"""Image files to RGBA arrays."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_PIXELS, check_image_size
from ecs_engine.loaders.sheet import Pixels

if TYPE_CHECKING:
    from PIL import Image

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_QOI_END = bytes(7) + b"\x01"
_TGA_RUN_LENGTH = 8
_GIF_SEQUEL = bytes(1024) + b"," + struct.pack("<4HxBx", 0, 0, 1, 1, 2)
"""Zeros that end any block that was cut short, then a frame. Only a trailer keeps Pillow from counting it."""


def decode_image(data: bytes, name: str) -> Pixels:
    """Return the picture in an image file, which is recognised by its content. `name` is for errors."""
    from PIL import UnidentifiedImageError

    with _as_asset_errors(name):
        try:
            return _decode_with_pillow(data, name)
        except UnidentifiedImageError:
            return _decode_with_sdl(data, name)


def count_pixels(data: bytes, name: str) -> int:
    """Return how many pixels an image file holds, without decoding them."""
    from PIL import UnidentifiedImageError

    with _as_asset_errors(name):
        try:
            width, height = _open(data, name).size
        except UnidentifiedImageError:
            _, width, height = _read_sdl_header(data, name)
    return width * height


def count_frames(gif: bytes, name: str) -> int:
    """Return how many frames a GIF has, without decoding any. One that is cut off counts more than it has."""
    with _as_asset_errors(name):
        return int(getattr(_open(gif + _GIF_SEQUEL, name), "n_frames", 1))


def animation_frames(gif: bytes, name: str, count: int) -> Iterator[tuple[Pixels, int]]:
    """Yield each of a GIF's frames, painted over those before it, and its delay in milliseconds."""
    image = _open(gif, name)
    size = image.size
    for index in range(count):
        with _as_asset_errors(f"{name}: frame {index}"):
            image.seek(index)
            if image.size != size:
                raise ValueError("it reaches outside the picture")
            pixels = np.array(image.convert("RGBA"))
        yield pixels, image.info.get("duration", 0)


def unpremultiplied(pixels: Pixels) -> Pixels:
    """Return a picture whose colours were multiplied by their alpha, with straight alpha."""
    from PIL import Image

    return np.array(Image.frombytes("RGBa", (pixels.shape[1], len(pixels)), pixels.tobytes()).convert("RGBA"))


def with_color_key(pixels: Pixels, color: Sequence[int]) -> Pixels:
    """Return a copy of a picture in which every pixel of this red, green and blue is clear."""
    keyed = pixels.copy()
    keyed[(pixels[..., :3] == color).all(axis=2)] = 0
    return keyed


def _without_metadata(png: bytes, name: str) -> bytes:
    """Check that a PNG is whole, and keep the chunks of its picture: Pillow refuses flawed metadata."""
    kept, start, kind = [_PNG_SIGNATURE], len(_PNG_SIGNATURE), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", png, start)
        (checksum,) = struct.unpack_from(">I", png, start + 8 + length)
        chunk = png[start : start + 12 + length]
        if kind in (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"):
            if zlib.crc32(chunk[4:-4]) != checksum:
                raise AssetError(f"{name} is damaged at byte {start}. Save it again.")
            kept.append(chunk)
        start += len(chunk)
    return b"".join(kept)


@contextmanager
def _as_asset_errors(name: str) -> Iterator[None]:
    from PIL import Image

    try:
        # Pillow warns of sizes that `check_image_size` refuses.
        with warnings.catch_warnings(action="ignore"):
            yield
    except Image.DecompressionBombError as error:
        raise AssetError(
            f"{name} is vast, but the limit is {MAX_PIXELS:,} pixels. Split it or scale it down."
        ) from error
    except (struct.error, IndexError, EOFError) as error:
        raise AssetError(f"{name} is cut off. Save it again.") from error
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:
        raise AssetError(f"{name} is cut off or damaged ({error}). Save it again.") from error


def _open(data: bytes, name: str) -> "Image.Image":
    from PIL import Image

    if not data:
        raise AssetError(f"{name} is empty")
    if data.startswith(b"version https://git-lfs"):
        raise AssetError(f"{name} is a Git LFS pointer, not the picture. Run `git lfs pull`.")
    if _PNG_SIGNATURE.startswith(data[:8]):
        data = _without_metadata(data, name)
    image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP"))
    check_image_size(name, *image.size)
    return image


def _decode_with_pillow(data: bytes, name: str) -> Pixels:
    image = _open(data, name)
    if image.format == "PNG" and image.mode in ("L", "I;16", "RGB"):
        # Pillow clips 16-bit greys, and leaves the transparent colour at the file's own bit depth.
        depth = data[24]
        if image.mode == "I;16":
            image = image.point(lambda grey: grey / 256).convert("L")
        if (key := image.info.get("transparency")) is not None:
            key = np.array(key) >> 8 if depth == 16 else np.array(key) * 255 // (2**depth - 1)
            image.info["transparency"] = tuple(key.tolist()) if key.ndim else int(key)
    return np.array(image.convert("RGBA"))


def _read_sdl_header(data: bytes, name: str) -> tuple[str, int, int]:
    """Return the format, width and height of a BMP, QOI or TGA."""
    if data.startswith(b"BM"):
        (header_size,) = struct.unpack_from("<I", data, 14)
        kind, (width, height) = "bmp", struct.unpack_from("<HH" if header_size == 12 else "<ii", data, 18)
    elif data.startswith(b"qoif"):
        kind, (width, height) = "qoi", struct.unpack_from(">II", data, 4)
    elif name.lower().endswith(".tga"):  # The format has no signature.
        kind, (width, height) = "tga", struct.unpack_from("<HH", data, 12)
    else:
        raise AssetError(
            f"{name} is not a PNG, JPEG, GIF, BMP, WebP, QOI or TGA image, or is damaged. Export it as PNG."
        )
    check_image_size(name, width, abs(height))
    return kind, width, abs(height)


def _decode_with_sdl(data: bytes, name: str) -> Pixels:
    """Decode a BMP, QOI or TGA.

    Pillow drops a 32-bit BMP's alpha, refuses some 16-bit BMPs and run-length TGAs, and is slow on QOI.
    """
    import pygame

    kind, _, _ = _read_sdl_header(data, name)
    # SDL would fill in whatever is missing from these two.
    if (kind == "qoi" and not data.endswith(_QOI_END)) or (kind == "tga" and len(data) < _tga_length(data)):
        raise EOFError
    surface = pygame.image.load(io.BytesIO(data), f"image.{kind}")
    rgba = pygame.image.tobytes(surface, "RGBA")
    return np.frombuffer(rgba, np.uint8).reshape(surface.height, surface.width, 4).copy()


def _tga_length(data: bytes) -> int:
    """Return how many bytes a TGA file needs for all of its pixels."""
    comment, kind, colours, colour_bits, width, height, bits = struct.unpack_from("<BxB2xHB4xHHB", data)
    at, missing, size = 18 + comment + colours * ((colour_bits + 7) // 8), width * height, (bits + 7) // 8
    while kind & _TGA_RUN_LENGTH and missing > 0:
        is_run, count = data[at] >> 7, (data[at] & 0x7F) + 1
        at += 1 + size * (1 if is_run else count)
        missing -= count
    return int(at + max(missing, 0) * size)

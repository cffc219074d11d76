"""Image files to RGBA arrays."""

import io
import struct
import warnings
import zlib
from collections.abc import Sequence

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_PIXELS, check_image_size
from ecs_engine.loaders.sheet import Pixels

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_QOI_END = bytes(7) + b"\x01"
_TGA_RUN_LENGTH = 8


def decode_image(data: bytes, name: str) -> Pixels:
    """Return the picture in an image file, which is recognised by its content. `name` is for errors."""
    from PIL import Image, UnidentifiedImageError

    if not data:
        raise AssetError(f"{name} is empty")
    if data.startswith(b"version https://git-lfs"):
        raise AssetError(f"{name} is a Git LFS pointer, not the picture. Run `git lfs pull`.")
    try:
        if _PNG_SIGNATURE.startswith(data[:8]):
            data = _without_metadata(data, name)
        try:
            return _decode_with_pillow(data, name)
        except UnidentifiedImageError:
            return _decode_with_sdl(data, name)
    except Image.DecompressionBombError as error:
        raise AssetError(
            f"{name} is vast, but the limit is {MAX_PIXELS:,} pixels. Split it or scale it down."
        ) from error
    except (struct.error, IndexError, EOFError) as error:
        raise AssetError(f"{name} is cut off. Save it again.") from error
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:
        raise AssetError(f"{name} is cut off or damaged ({error}). Save it again.") from error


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


def _decode_with_pillow(data: bytes, name: str) -> Pixels:
    from PIL import Image

    # Pillow warns of sizes that the next line refuses.
    with warnings.catch_warnings(action="ignore"):
        image: Image.Image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP"))
    check_image_size(name, *image.size)
    if image.format == "PNG" and image.mode in ("L", "I;16", "RGB"):
        # Pillow clips 16-bit greys, and leaves the transparent colour at the file's own bit depth.
        depth = data[24]
        if image.mode == "I;16":
            image = image.point(lambda grey: grey / 256).convert("L")
        if (key := image.info.get("transparency")) is not None:
            key = np.array(key) >> 8 if depth == 16 else np.array(key) * 255 // (2**depth - 1)
            image.info["transparency"] = tuple(key.tolist()) if key.ndim else int(key)
    return np.array(image.convert("RGBA"))


def _decode_with_sdl(data: bytes, name: str) -> Pixels:
    """Decode a BMP, QOI or TGA. Pillow drops a BMP's alpha, refuses some TGAs and is slow on QOI."""
    import pygame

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

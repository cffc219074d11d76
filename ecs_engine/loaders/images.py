"""Image files to RGBA arrays. pygame decodes; the size and completeness are checked here first."""

import io
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import check_image_size
from ecs_engine.loaders.sheet import Pixels

if TYPE_CHECKING:
    from pygame import Surface

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_GREY, _PNG_RGB, _PNG_INDEXED = 0, 2, 3
_JPEG_START_OF_FRAME = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_START_OF_SCAN = 0xDA
_TGA_RUN_LENGTH = 8


class _Damaged(Exception):
    """The file is not all there. The text completes the sentence "hero.png ..."."""

    def __init__(self, cause: str = "is cut off") -> None:
        super().__init__(cause)


def decode_image(data: bytes, name: str) -> Pixels:
    """Return the picture in an image file, which is recognised by its content. `name` is for errors."""
    if not data:
        raise AssetError(f"{name} is empty")
    try:
        if data.startswith(_PNG_SIGNATURE):
            return _decode_png(data, name)
        kind, measure = _recognise(data, name)
        check_image_size(name, *measure(data))
        if kind == "tga":
            _check_tga_is_whole(data)
        return _to_rgba(_load_surface(data, kind))
    except (struct.error, IndexError) as error:
        raise AssetError(f"{name} is cut off. Save it again.") from error
    except _Damaged as error:
        raise AssetError(f"{name} {error}. Save it again.") from error


def encode_png(pixels: Pixels) -> bytes:
    """Return the bytes of a PNG file that holds a picture. pygame would leak any buffer that it wrote to."""
    height, width, _ = pixels.shape
    unfiltered_rows = np.insert(pixels.reshape(height, width * 4), 0, 0, axis=1)
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(unfiltered_rows.tobytes()),
        b"IEND",
    )
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return _PNG_SIGNATURE + b"".join(framed)


def _load_surface(data: bytes, kind: str) -> "Surface":
    import pygame

    try:
        return pygame.image.load(io.BytesIO(data), f"image.{kind}")
    except (pygame.error, OSError, ValueError) as error:
        raise _Damaged(f"is damaged ({error})") from error


def _to_rgba(surface: "Surface") -> Pixels:
    import pygame

    width, height = surface.get_size()
    return np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8).reshape(height, width, 4).copy()


def _decode_png(data: bytes, name: str) -> Pixels:
    """Decode only the colours, and apply the tRNS chunk here, as SDL loses it in several kinds of PNG."""
    width, height, depth, colour_type = struct.unpack_from(">IIBB", data, 16)
    check_image_size(name, width, height)
    chunks = list(_png_chunks(data))
    essential = [whole for kind, whole in chunks if kind in (b"IHDR", b"PLTE", b"IDAT", b"IEND")]
    surface = _load_surface(b"".join([_PNG_SIGNATURE, *essential]), "png")
    pixels = _to_rgba(surface)
    transparency = next((bytes(whole[8:-4]) for kind, whole in chunks if kind == b"tRNS"), None)
    if transparency and colour_type == _PNG_INDEXED:
        import pygame

        alphas = np.frombuffer(transparency.ljust(256, b"\xff"), np.uint8)
        indices = np.frombuffer(pygame.image.tobytes(surface, "P"), np.uint8)
        pixels[..., 3] = alphas[indices].reshape(height, width)
    elif transparency and colour_type in (_PNG_GREY, _PNG_RGB):
        samples = np.array(struct.unpack_from(">H" if colour_type == _PNG_GREY else ">HHH", transparency))
        key = samples >> 8 if depth == 16 else samples * 255 // (2**depth - 1)
        pixels[(pixels[..., :3] == key).all(axis=2), 3] = 0
    return pixels


def _png_chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Yield the type and the whole bytes of each chunk, through to the end marker."""
    start, kind = len(_PNG_SIGNATURE), b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, start)
        (checksum,) = struct.unpack_from(">I", data, start + 8 + length)
        whole = memoryview(data)[start : start + 12 + length]
        if (kind.isupper() or kind == b"tRNS") and zlib.crc32(whole[4:-4]) != checksum:
            raise _Damaged(f"is damaged at byte {start}")
        yield kind, whole
        start += len(whole)


def _recognise(data: bytes, name: str) -> tuple[str, Callable[[bytes], tuple[int, int]]]:
    if data.startswith(b"\xff\xd8"):
        return "jpg", _measure_jpeg
    if data.startswith((b"GIF87a", b"GIF89a")):
        return "gif", _measure_gif
    if data.startswith(b"BM"):
        return "bmp", _measure_bmp
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "webp", _measure_webp
    if data.startswith(b"qoif"):
        return "qoi", _measure_qoi
    if name.lower().endswith(".tga"):  # The format has no signature.
        return "tga", _measure_tga
    if data.startswith(b"version https://git-lfs"):
        raise AssetError(f"{name} is a Git LFS pointer, not the picture. Run `git lfs pull`.")
    if _PNG_SIGNATURE.startswith(data):
        raise _Damaged
    raise AssetError(f"{name} is not a PNG, JPEG, GIF, BMP, WebP, QOI or TGA image. Export it as PNG.")


def _measure_jpeg(data: bytes) -> tuple[int, int]:
    at, size = 2, (0, 0)
    while (marker := data[at + 1]) != _JPEG_START_OF_SCAN:
        if data[at] != 0xFF or marker == 0xFF:
            at += 1
            continue
        if marker in _JPEG_START_OF_FRAME and size == (0, 0):
            height, width = struct.unpack_from(">HH", data, at + 5)
            size = width, height
        at += 2 + struct.unpack_from(">H", data, at + 2)[0]
    if data.find(b"\xff\xd9", at) < 0:
        raise _Damaged
    return size


def _measure_gif(data: bytes) -> tuple[int, int]:
    """Return the size of the first picture, which is the one that is decoded."""

    def palette_bytes(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0

    def skip_blocks(at: int) -> int:
        while data[at]:
            at += data[at] + 1
        return at + 1

    at = 13 + palette_bytes(data[10])
    while data[at] == ord("!"):
        at = skip_blocks(at + 2)
    if data[at] != ord(","):
        raise _Damaged(f"is damaged at byte {at}")
    width, height, flags = struct.unpack_from("<HHB", data, at + 5)
    skip_blocks(at + 11 + palette_bytes(flags))
    return width, height


def _measure_bmp(data: bytes) -> tuple[int, int]:
    (header_size,) = struct.unpack_from("<I", data, 14)
    width, height = struct.unpack_from("<HH" if header_size == 12 else "<ii", data, 18)
    return width, abs(height)


def _measure_webp(data: bytes) -> tuple[int, int]:
    if len(data) < 8 + struct.unpack_from("<I", data, 4)[0]:
        raise _Damaged
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def _measure_qoi(data: bytes) -> tuple[int, int]:
    if not data.endswith(bytes(7) + b"\x01"):
        raise _Damaged
    width, height = struct.unpack_from(">II", data, 4)
    return width, height


def _measure_tga(data: bytes) -> tuple[int, int]:
    width, height = struct.unpack_from("<HH", data, 12)
    return width, height


def _check_tga_is_whole(data: bytes) -> None:
    """SDL fills in whatever is missing."""
    comment, kind, colours, colour_bits, width, height, bits = struct.unpack_from("<BxB2xHB4xHHB", data)
    at, missing, size = 18 + comment + colours * ((colour_bits + 7) // 8), width * height, (bits + 7) // 8
    while kind & _TGA_RUN_LENGTH and missing > 0:
        is_run, count = data[at] >> 7, (data[at] & 0x7F) + 1
        at += 1 + size * (1 if is_run else count)
        missing -= count
    if at + max(missing, 0) * size > len(data):
        raise _Damaged

"""A sound file, read but not yet decoded, since decoding needs a device."""

from dataclasses import dataclass, field
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files

_SIGNATURES = (b"RIFF", b"OggS", b"fLaC", b"ID3", *(bytes([0xFF, second]) for second in range(0xE0, 0x100)))
"""How WAV, Ogg, FLAC, tagged MP3 and bare MP3 files begin."""


@dataclass(frozen=True)
class Recording:
    name: str
    data: bytes = field(repr=False)


def read_recording(path: Path, files: Files) -> Recording:
    data = files.read_bytes(path)
    if not data.startswith(_SIGNATURES):
        raise AssetError(f"{files.label(path)} is not a sound. Save it as WAV, Ogg, MP3 or FLAC.")
    return Recording(files.label(path), data)

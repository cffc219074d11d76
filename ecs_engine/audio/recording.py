"""A sound file, read but not yet decoded, since decoding needs a device."""

import io
from functools import cached_property
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files

_SIGNATURES = {
    "wav": (b"RIFF",),
    "ogg": (b"OggS",),
    "flac": (b"fLaC",),
    "mp3": (b"ID3", *(bytes([0xFF, second]) for second in range(0xE0, 0x100))),
}


class Recording:
    def __init__(self, name: str, kind: str, data: bytes) -> None:
        self.name, self.kind, self.data = name, kind, data

    def __eq__(self, other: object) -> bool:
        """Scenes with Assets of their own still share a track."""
        return isinstance(other, Recording) and (self.name, self.data) == (other.name, other.data)

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def seconds(self) -> float:
        """Its length, which needs no device. That of a damaged file is 0."""
        from tinytag import TinyTag, TinyTagException

        try:
            return TinyTag.get(f"sound.{self.kind}", io.BytesIO(self.data), tags=False).duration or 0.0
        except TinyTagException:
            return 0.0


def read_recording(path: Path, files: Files) -> Recording:
    data = files.read_bytes(path)
    for kind, signatures in _SIGNATURES.items():
        if data.startswith(signatures):
            return Recording(files.label(path), kind, data)
    raise AssetError(f"{files.label(path)} is not a sound. Save it as WAV, Ogg, MP3 or FLAC.")

"""The envelope around saves and replays: a line that says what the file is, then checked MessagePack."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

import msgspec

from ecs_engine.core.atomic import past_locks, write_atomically
from ecs_engine.core.errors import SaveError

_OPENING = re.compile(rb"ecs-engine ([a-z]+) (\d{1,9})\b")
_HEADER = re.compile(_OPENING.pattern + rb" (\d{1,18}) ([0-9a-f]{64})\n")


def write_document(path: str | os.PathLike[str], kind: str, version: int, payload: object) -> None:
    body = msgspec.msgpack.encode(payload)
    header = f"ecs-engine {kind} {version} {len(body)} {hashlib.sha256(body).hexdigest()}\n"
    write_atomically(path, header.encode() + body)


def read_document(path: str | os.PathLike[str], kind: str, newest: int) -> tuple[int, Any]:
    """Return the version and the payload. Every failure is a SaveError that names the file."""
    name = os.fspath(path)
    try:
        data = past_locks(Path(path).read_bytes)
    except OSError as error:
        raise SaveError(f"{name} could not be read: {error.strerror or error}") from error
    opening, header = _OPENING.match(data), _HEADER.match(data)
    if not opening:
        raise SaveError(f"{name} is {'not a ' + kind + ', or its start is damaged' if data else 'empty'}")
    if opening[1].decode() != kind:
        raise SaveError(f"{name} is a {opening[1].decode()}, not a {kind}")
    if (version := int(opening[2])) > newest:
        raise SaveError(f"{name} is a version {version} {kind}, newer than the {newest} that this game reads")
    if not header or version < 1:
        raise SaveError(f"{name} is cut off or damaged in its first line")
    body = data[header.end() :]
    if len(body) < int(header[3]):
        raise SaveError(f"{name} is cut off: it has {len(body)} of its {int(header[3])} bytes")
    if len(body) > int(header[3]) or hashlib.sha256(body).hexdigest() != header[4].decode():
        raise SaveError(f"{name} is damaged: its contents do not match their checksum")
    try:
        return version, msgspec.msgpack.decode(body)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise SaveError(f"{name} is damaged: {error}") from error

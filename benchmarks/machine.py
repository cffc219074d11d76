"""The hardware and versions that a run used."""

import os
import platform
import re
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from benchmarks.report import Row, Study
from benchmarks.workers import python_with
from ecs_engine import Renderer

PEERS = "arcade", "pybevy", "pyb2d3", "pymunk", "xecs"


def _processor() -> str:
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text("utf-8")):
            return named[1]
    return platform.processor()


def _driver() -> str:
    with Renderer.offscreen(1, 1, backend="gl"):
        from OpenGL.GL import GL_RENDERER, GL_VERSION, glGetString

        return ", ".join(glGetString(name).decode() for name in (GL_RENDERER, GL_VERSION))


def _peer_version(package: str) -> str:
    script = f"from importlib.metadata import version; print(version({package!r}))"
    return subprocess.check_output([python_with(package), "-c", script], text=True).strip()


def rows(effort: float) -> list[Row]:
    return [
        ("Machine", f"{_processor()}, {os.cpu_count()} cores, {platform.system()}"),
        ("OpenGL", _driver()),
        ("Python", f"{platform.python_implementation()} {platform.python_version()}"),
        (
            "Libraries",
            ", ".join(f"{name} {version(name)}" for name in ("esper", "numpy", "pygame-ce")),
        ),
        ("Peers", ", ".join(f"{name} {_peer_version(name)}" for name in PEERS)),
    ]


MACHINE = Study("machine", ("Measured on", ""), rows)

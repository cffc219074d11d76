"""Tells the player when kernels are compiled, and keeps the window alive meanwhile."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from ecs_engine.core import jit

MESSAGE = "Compiling for this computer. This happens only once."

POLL = 0.1
"""Seconds between looks at the window: each takes time from the compile."""


class Abandoned(BaseException):
    """The player quit during a compile. Not an Exception, so that no system's `except` swallows it."""


@contextmanager
def hosting_compiles(keep_alive: Callable[[bool], bool]) -> Iterator[None]:
    """Compile on another thread, while this one calls `keep_alive` until that returns False.

    Its argument says whether there is real compiling to announce, and not only a cache to read.
    """
    compiling, abandoned = threading.Event(), threading.Event()

    def on_kernel(name: str) -> None:
        if abandoned.is_set():
            raise Abandoned
        if not compiling.is_set():
            compiling.set()
            print(MESSAGE, file=sys.stderr)

    def host(compile_now: Callable[[], object]) -> object:
        with ThreadPoolExecutor(1, "compile") as pool:
            result = pool.submit(compile_now)
            while not wait([result], POLL).done:
                if not keep_alive(compiling.is_set()):
                    abandoned.set()
                    raise Abandoned
            return result.result()

    jit.compile_listeners.append(on_kernel)
    jit.compile_hosts.append(host)
    try:
        yield
    finally:
        jit.compile_listeners.remove(on_kernel)
        jit.compile_hosts.remove(host)

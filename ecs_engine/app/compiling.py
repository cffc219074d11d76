"""Tells the player when kernels are compiled, and keeps the window alive meanwhile."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ecs_engine.core import jit

MESSAGE = "Compiling for this computer. This happens only once."

POLL = 0.1
"""Seconds between looks at the window: each takes time from the compile."""


class Abandoned(BaseException):
    """The player quit during a compile. Not an Exception, so that no system's `except` swallows it."""


@contextmanager
def hosting_compiles(keep_alive: Callable[[], bool]) -> Iterator[None]:
    """Compile on another thread, while this one calls `keep_alive` until that returns False."""
    announced = False

    def host(compile_now: Callable[[], object]) -> object:
        from concurrent.futures import ThreadPoolExecutor, wait

        nonlocal announced
        if not announced:
            announced = True
            print(MESSAGE, file=sys.stderr)
        with ThreadPoolExecutor(1, "compile") as pool:
            result = pool.submit(compile_now)
            while not wait([result], POLL).done:
                if not keep_alive():
                    raise Abandoned
            return result.result()

    jit.compile_hosts.append(host)
    try:
        yield
    finally:
        jit.compile_hosts.remove(host)

"""A worker process: builds one trial and times it, as requests come in on standard input."""

import os
import pickle
import pkgutil
import sys
from time import perf_counter

from benchmarks.trial import Trial


def timed(trial: Trial) -> float:
    trial.before()
    start = perf_counter()
    trial.step()
    return perf_counter() - start


def serve() -> None:
    requests = sys.stdin.buffer
    # Whatever a library prints must not end up among the replies.
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)

        def reply(value: object) -> None:
            pickle.dump(value, replies)
            replies.flush()

        maker, scene = pickle.load(requests)
        trial: Trial = pkgutil.resolve_name(maker)(**scene)
        reply(None)
        while steps := pickle.load(requests):
            reply([timed(trial) for _ in range(steps)])
        reply(trial.outcome())


if __name__ == "__main__":
    serve()

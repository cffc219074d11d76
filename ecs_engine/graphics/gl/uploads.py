"""Joins the changed blocks of a batch into a few runs to upload. The build imports it without OpenGL."""

from ecs_engine.core.kernels import Bools, Ints, UInt32s, helper, kernel
from ecs_engine.graphics.batches import BLOCK_BITS

MOST_UPLOADS = 16
"""Calls for one section in one frame. Beyond it, the nearest runs of changes are sent together."""


@kernel
def take_runs(touched: Bools, length: int, runs: Ints) -> int:
    """Clear `touched`, list (section, start, stop) in `runs` to cover what it marked, and count those."""
    count = 0
    for section in range(len(touched)):
        reach = 1
        while _list_runs(touched, section, length, reach, runs, count) < 0:
            reach *= 2
        count = _list_runs(touched, section, length, reach, runs, count)
        for block in range((length >> BLOCK_BITS) + 1):
            touched[section, block] = False
    return count


@kernel
def any_bits(records: UInt32s, word: int, mask: int, start: int, stop: int) -> bool:
    """Whether a word of any of these records has a bit of `mask`."""
    found = 0
    for record in range(start, stop):
        found |= records[record, word]
    return found & mask != 0


@helper
def _list_runs(touched: Bools, section: int, length: int, reach: int, runs: Ints, listed: int) -> int:
    """Join blocks within `reach` of each other. Returns the new number of runs, or -1 for too many."""
    count, last = listed, -reach - 1
    for block in range(((length - 1) >> BLOCK_BITS) + 1):
        if touched[section, block]:
            if block - last > reach:
                if count - listed == MOST_UPLOADS:
                    return -1
                runs[count, 0], runs[count, 1] = section, block << BLOCK_BITS
                count += 1
            runs[count - 1, 2] = min((block + 1) << BLOCK_BITS, length)
            last = block
    return count

"""Results as Markdown tables."""

import math
from collections.abc import Callable, Sequence
from statistics import median, quantiles
from typing import NamedTuple

Row = tuple[str, ...]


def figure(value: float) -> str:
    """Three significant digits, and never an exponent."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(decimals, 0)}f}"


def milliseconds(seconds: Sequence[float]) -> str:
    """The median, and in brackets the 99th percentile."""
    worst = quantiles(seconds, n=100, method="inclusive")[-1]
    return f"{figure(median(seconds) * 1000)} ({figure(worst * 1000)})"


def marked(text: str, *, holds: bool) -> str:
    return text if holds else f"**{text}, short**"


def line(cells: Row) -> str:
    return f"| {' | '.join(cells)} |"


def heading(columns: Row) -> str:
    return f"{line(columns)}\n|{'---|' * len(columns)}"


def update_table(page: str, columns: Row, rows: Sequence[Row]) -> str:
    """Put rows in the page's table that has these columns, each in place of any with its first cell."""
    before, top, after = page.partition(heading(columns))
    if not top:
        raise ValueError(f"the page has no table that starts with {line(columns)}")
    body, gap, rest = after.partition("\n\n")
    lines = {text.split("|")[1]: text for text in [*body.strip().splitlines(), *map(line, rows)]}
    return "\n".join([before + top, *lines.values()]) + (gap + rest or "\n")


class Study(NamedTuple):
    """A measurement with a table of its own."""

    name: str
    columns: Row
    rows: Callable[[float], list[Row]]
    """Takes the effort: 1 for a full run, and less for fewer samples."""

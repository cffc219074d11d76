"""Results as Markdown tables."""

import math
from collections.abc import Sequence
from statistics import median, quantiles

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


def replace_table(page: str, columns: Row, rows: Sequence[Row]) -> str:
    """Put new rows in the page's table that has these columns."""
    before, top, after = page.partition(heading(columns))
    if not top:
        raise ValueError(f"the page has no table that starts with {line(columns)}")
    _, gap, rest = after.partition("\n\n")
    return "\n".join([before + top, *map(line, rows)]) + (gap + rest or "\n")

"""How widgets look."""

from dataclasses import dataclass


@dataclass(kw_only=True)
class Theme:
    """A resource: the art, font, colours and spacing of every widget.

    `sheet` holds pictures that replace the built-in ones, as frames or clips of the same names. `scale`
    multiplies the art and all the sizes here, for a larger screen. `disabled` multiplies colours.
    """

    sheet: str | None = None
    font: str | None = None
    size: float = 10
    scale: int = 1
    padding: float = 8
    """Inside a panel."""
    gap: float = 4
    inset: tuple[float, float] = (6, 3)
    """Around the words of a control, across and down."""
    bar: float = 5
    """The thickness of a slider's track and of a scroll bar."""
    color: tuple[int, ...] = (255, 250, 240)
    shadow: tuple[int, ...] | None = None
    placeholder: tuple[int, ...] = (109, 116, 156)
    accent: tuple[int, ...] = (255, 210, 77)
    """The caret, and the name of a speaker."""
    disabled: tuple[int, ...] = (140, 135, 160)
    veil: tuple[int, ...] = (33, 26, 51, 170)
    """Over what is behind a modal."""
    tooltip_delay: float = 0.5
    keyboard: tuple[str, ...] = ("1234567890", "abcdefghij", "klmnopqrst", "uvwxyz-'.!")
    """The rows of the on-screen keyboard, with which a pad types."""

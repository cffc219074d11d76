"""The screen that a world is laid out for."""


class Screen:
    """A world resource: the screen's size in game pixels, and the colour behind everything.

    The App and the RenderSystem set the size. It is a setting, so snapshots and saves leave it out.
    """

    def __init__(self, width: int = 480, height: int = 270, background: tuple[int, ...] = (0, 0, 0)) -> None:
        self.width = width
        self.height = height
        self.background = background

    def __repr__(self) -> str:
        return f"Screen({self.width}, {self.height}, background={self.background})"

"""`App`: runs a world as a game."""

import re
from collections.abc import Callable, Sequence
from math import inf
from numbers import Integral
from typing import TYPE_CHECKING

from ecs_engine.app.options import Config
from ecs_engine.core.world import World

if TYPE_CHECKING:
    from ecs_engine.app.game import Game

_PART = r'[^\0-\x1f"*/:<>?\\|]*[^\0-\x1f"*/:<>?\\|. ]'
_FOLDER_NAME = re.compile(f"{_PART}(/{_PART})*")


class App:
    """Steps a world at a fixed rate, draws it in a window, feeds it input and plays its sounds.

    `size` is the screen in game pixels, which is scaled to the window and letterboxed. With
    `pixel_perfect` it is scaled by whole numbers only. `step_rate` is in steps a second. Without `debug`
    there is no inspector, no keys for the draw passes and no reloading of art or code, as suits a release.
    `user_folder` names the game's folder in the platform's usual place. With it, settings and saves last.
    """

    def __init__(
        self,
        world: World,
        *,
        title: str = "Game",
        size: tuple[int, int] = (480, 270),
        pixel_perfect: bool = False,
        fullscreen: bool = False,
        step_rate: float = 60,
        debug: bool = True,
        user_folder: str | None = None,
    ) -> None:
        if not isinstance(world, World):
            hint = f": call it, as in App({world.__name__}())" if hasattr(world, "__name__") else ""
            raise TypeError(f"an App runs a World, not {world!r}{hint}")
        if len(size) != 2 or not all(isinstance(side, Integral) and side > 0 for side in size):
            raise ValueError(f"size must be a width and a height in whole pixels above 0, not {size!r}")
        if not 0 < step_rate < inf:
            raise ValueError(f"step_rate must be a number of steps a second above 0, not {step_rate!r}")
        if user_folder is not None and not _FOLDER_NAME.fullmatch(user_folder):
            raise ValueError(
                f"user_folder must be a name that any platform takes, like 'My game', not {user_folder!r}"
            )
        pixels = int(size[0]), int(size[1])
        self._config = Config(
            str(title), pixels, pixel_perfect, fullscreen, float(step_rate), debug, user_folder
        )
        self._current: World | Game = world
        """The first world until `run`, then the game, so that the world can be freed when it is left."""

    @property
    def world(self) -> World:
        """The scene that is running, or in which the game ended."""
        return self._current if isinstance(self._current, World) else self._current.stack.top

    @property
    def steps(self) -> int:
        """How many steps have run, over all scenes."""
        return 0 if isinstance(self._current, World) else self._current.steps

    def run(self, args: Sequence[str] | None = None, *, bot: Callable[[World], object] | None = None) -> None:
        """Play until the game ends. `args` stand in for the command line; `--help` lists them.

        `bot(world)` is called before each step, to inject input or to quit. A replay that is unreadable or
        differs raises SystemExit with the reason, and so does Ctrl+C.
        """
        from ecs_engine.app.launch import Launch

        if not isinstance(self._current, World):
            raise RuntimeError("this App has already run: make a new one")
        with Launch(self._config, args) as launch:
            self._current = launch.start(self._current, bot)
            launch.play(self._current)
